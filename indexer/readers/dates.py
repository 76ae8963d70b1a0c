"""Dates as people write them, to days since 1970-01-01."""

import re
import unicodedata
import warnings
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime

from dateutil import parser

from taiyaku.indexer.errors import InputError

UNDATED = -(2**31)
EPOCH = date(1970, 1, 1).toordinal()
CALENDAR = (date.min.toordinal() - EPOCH, date.max.toordinal() - EPOCH)
ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "大正": 1911, "明治": 1867, "R": 2018, "H": 1988, "S": 1925}
YEAR_FIRST = re.compile(rf"(?:(\d{{4}})|({'|'.join(ERAS)}) ?(\d\d?|元)) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)")
YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)")
ALL_SHORT = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d\d?(?!\d)")
EXCEL_SERIAL = re.compile(r"[2-5]\d{4}(?:\.\d+)?")
UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")
MONTHS = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
IN_NAME = re.compile(
    rf"(?<!\d)(?:(?:19|20)\d\d(?:[-/. 年]\d\d?[-/. 月]\d\d?|\d{{4}}(?=(?:\d{{4}}|\d{{6}})?(?!\d)))"
    rf"|(?:令和|平成|昭和)(?:\d\d?|元)年\d\d?月\d\d?|\d\d?[-.]\d\d?[-.](?:19|20)\d\d"
    rf"|\d\d?[- ]?{MONTHS}[- ]?(?:19|20)\d\d|{MONTHS}[- ]\d\d?,?[- ](?:19|20)\d\d)"
)


def date_in_name(name: str) -> str:
    """The last date in a file's path, as written. Digits that make no date are just a number."""
    for written in reversed(IN_NAME.findall(unicodedata.normalize("NFKC", name).replace("_", "-"))):
        for day_first in (True, False):
            with suppress(ValueError, OverflowError):
                _read(written, day_first, not day_first)
                return str(written)
    return ""


def day_of(when: date) -> int:
    return when.toordinal() - EPOCH


def iso(day: int) -> str:
    return "" if day == UNDATED else date.fromordinal(day + EPOCH).isoformat()


def read_days(written: Sequence[str], places: Sequence[str]) -> list[int]:
    """Reads one source's dates together: a single 25/03/2024 settles what 03/04/2024 means."""
    first_place = dict(zip(reversed(written), reversed(places), strict=True))
    spellings = {text: unicodedata.normalize("NFKC", text).strip() for text in dict.fromkeys(written)}
    year_last = [found for text in spellings.values() if (found := YEAR_LAST.match(text))]
    day_first, month_first = (any(int(found[part]) > 12 for found in year_last) for part in (1, 2))
    days = {}
    for text, spelling in spellings.items():
        try:
            days[text] = _read(spelling, day_first, month_first) if spelling else UNDATED
        except (ValueError, OverflowError) as error:
            raise InputError(
                f"{first_place[text]}: cannot read the date {text[:60]!r}: {error}. Write it as 2024-03-05"
            ) from None
    return [days[text] for text in written]


def _read(text: str, day_first: bool, month_first: bool) -> int:
    if found := YEAR_FIRST.match(text):
        year = int(found[1]) if found[1] else ERAS[found[2]] + int(found[3].replace("元", "1"))
        return day_of(date(year, int(found[4]), int(found[5])))
    if found := YEAR_LAST.match(text):
        first, second, year = map(int, found.groups())
        if day_first == month_first and first != second:
            cause = "the source mixes both orders" if day_first else "no other date in the source settles it"
            raise ValueError(f"the day or the month could come first, and {cause}")
        return day_of(date(year, second, first) if day_first else date(year, first, second))
    if found := UNIX_TIME.fullmatch(text):
        return int(found[1]) // 86_400
    if EXCEL_SERIAL.fullmatch(text):  # What a date cell becomes when its format is lost.
        return day_of(date(1899, 12, 30)) + int(text[:5])
    if ALL_SHORT.match(text):
        raise ValueError("any of its parts could be the year")
    try:
        # The parser fills gaps from its default, so two defaults expose a date without a day, month or year.
        with warnings.catch_warnings(action="ignore"):
            readings = {parser.parse(text[:100], default=datetime(2000 + 4 * n, n, n)).date() for n in (1, 3)}
    except parser.ParserError:
        raise ValueError("it is in no known form") from None
    if len(readings) > 1:
        raise ValueError("it needs a year, a month and a day")
    return day_of(readings.pop())
