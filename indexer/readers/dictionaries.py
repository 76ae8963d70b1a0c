"""The user's own Japanese-English dictionary: a table, EDICT or TBX."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from taiyaku.indexer.dictionaries.jmdict import NOTE
from taiyaku.indexer.errors import InputError
from taiyaku.indexer.languages.scripts import JAPANESE_SCRIPT, one_line, usual_width
from taiyaku.indexer.readers.headers import (
    HEAD_ROWS,
    find_header,
    plain_name,
)
from taiyaku.indexer.readers.tables import SPREADSHEETS, Rows, table_rows
from taiyaku.indexer.readers.text import numbered_lines
from taiyaku.indexer.text.documents import LANGUAGE_NAMES

EDICT_LINE = re.compile(r"([^\s\[/,]+) (?:\[[^\]]*\] )?/(.*)/\s*")
# Headers that do not say which language is which.
OTHER_HEADERS = {"source", "target", "term", "translation", "原語", "原文", "用語", "訳語", "訳文", "訳"}
MARK_COLUMNS = ("status", "usage", "ステータス", "状態", "用法")
REFUSALS = ("forbidden", "rejected", "deprecated", "禁止", "使用禁止", "却下", "非推奨")
FORMULA_GUARD = re.compile("^'(?=[=+@-])")  # What keeps a cell from being a formula.

Sides = tuple[str, str]


def read_dictionary(path: Path, encoding: str | None = None) -> list[tuple[str, str]]:
    """The pairs to use: not those that it forbids, nor terms that await a translation."""
    if path.suffix.lower() in (".tbx", ".xml"):
        from taiyaku.indexer.readers.tbx import Termbase

        pairs = Termbase(path).pairs(("ja", "en"), forbidden=False)
    else:
        lines = () if path.suffix.lower() in SPREADSHEETS else numbered_lines(path, encoding)
        head = [line for _, line in islice(lines, HEAD_ROWS) if line.strip()]
        is_edict = 2 * sum(bool(EDICT_LINE.fullmatch(line)) for line in head) > len(head)
        pairs = _edict(path, encoding) if is_edict else table_pairs(path, table_rows(path, encoding), forbidden=False)
    entries = [(one_line(usual_width(ja)), one_line(usual_width(en))) for ja, en in pairs if ja and en]
    if not entries:
        raise InputError(f"{path}: there are no entries; each row needs a Japanese term and its English")
    return entries


def _edict(path: Path, encoding: str | None) -> Iterator[tuple[str, str]]:
    for number, line in numbered_lines(path, encoding):
        if found := EDICT_LINE.fullmatch(line):
            glosses = (NOTE.sub("", re.sub(r"\{.*?\}", "", gloss)).strip() for gloss in found[2].split("/"))
            for gloss in glosses:
                if gloss and not gloss.startswith("EntL"):
                    yield from ((head, gloss) for head in NOTE.sub("", found[1]).split(";"))
        elif line.strip() and number > 1 and not line.rstrip().endswith(" /"):  # Line 1 is a version stamp.
            raise InputError(f"{path}, line {number}: an EDICT entry looks like 金利 [きんり] /interest rate/")


def table_pairs(
    path: Path, rows: Rows, forbidden: bool = True, sides: Sides = ("ja", "en")
) -> Iterator[tuple[str, str]]:
    """A row with one side still empty gives that side as ""."""
    head = list(islice(rows, HEAD_ROWS))
    start, *columns = pair_columns(path, [cells for _, cells in head], sides)
    header = head[start - 1][1] if start else []
    marks = [column for column, name in enumerate(header) if plain_name(name) in MARK_COLUMNS]
    for number, cells in chain(head[start:], rows):
        first, second = (FORMULA_GUARD.sub("", cells[column]) if column < len(cells) else "" for column in columns)
        if len(cells) <= max(columns) and not cells[0].startswith("#"):
            raise InputError(
                f"{path}, line {number}: the row needs both a {' and an '.join([LANGUAGE_NAMES[side] for side in sides])} column"
            )
        is_refused = any(plain_name(cells[column]) in REFUSALS for column in marks if column < len(cells))
        if (first or second) and len(cells) > max(columns) and (forbidden or not is_refused):
            yield first, second


def pair_columns(path: Path, head: list[list[str]], sides: Sides) -> tuple[int, int, int]:
    """The first row of data and the two columns: by the header, or else by script."""
    start, found = find_header(head, sides)
    if found:
        return start, found[sides[0]], found[sides[1]]
    start = next((row for row, cells in enumerate(head) if sum(map(bool, cells)) > 1), len(head))
    if start < len(head) and sum(plain_name(cell) in OTHER_HEADERS for cell in head[start]) > 1:
        start += 1
    body = head[start:]
    columns = [
        [cells[column] for cells in body if column < len(cells)] for column in range(max(map(len, body), default=0))
    ]
    japanese = [sum(bool(JAPANESE_SCRIPT.search(cell)) for cell in cells) for cells in columns]
    latin = [
        sum(bool(re.search("[a-zA-Z]{2}", cell)) for cell in cells) - count
        for cells, count in zip(columns, japanese, strict=True)
    ]
    ja = next((column for column, count in enumerate(japanese) if 2 * count >= len(body)), None)
    en = next((column for column, count in enumerate(latin) if 2 * count >= len(body) and column != ja), None)
    if ja is None or en is None or "en" not in sides:
        names = " and an ".join([LANGUAGE_NAMES[side] for side in sides])
        raise InputError(f'{path}, line 1: cannot find a {names} column; head them "{sides[0]}" and "{sides[1]}"')
    return (start, en, ja) if sides[0] == "en" else (start, ja, en)
