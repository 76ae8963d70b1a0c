"""Which columns of a table hold each language's terms, and which say that a term is forbidden."""

import re
from collections.abc import Sequence
from pathlib import Path

from taiyaku.indexer.errors import Unreadable
from taiyaku.indexer.languages.scripts import JAPANESE_SCRIPT
from taiyaku.indexer.readers.headers import find_header, language_named, plain_name
from taiyaku.indexer.readers.term_status import is_about_status
from taiyaku.indexer.text.documents import LANGUAGE_NAMES

Sides = tuple[str, str]

WHOLE_ROW = -1  # In place of a term's column.
ANOTHER_LANGUAGE = -2
# Headers that do not say which language is which.
OTHER_HEADERS = {"source", "target", "term", "translation", "原語", "原文", "用語", "訳語", "訳文", "訳"}
OTHER_LANGUAGES = {
    *"de fr es pt ko ru nl zh german french spanish italian portuguese korean russian dutch chinese".split(),
    *"ドイツ語 フランス語 スペイン語 韓国語 中国語".split(),
}
LANGUAGE_CODE = re.compile("[a-z]{2}(?:-[a-z]{2,4})?", re.IGNORECASE)
NAMED_LANGUAGE = re.compile(r"[\[(]([\w-]+)[\])]")  # Status [en]


def both_named(sides: Sides) -> str:
    return "a " + " and an ".join(LANGUAGE_NAMES[side] for side in sides)


def names_its_languages(cells: list[str]) -> bool:
    """As a row of DeepL's multilingual glossaries does."""
    return len(cells) == 4 and all(map(LANGUAGE_CODE.fullmatch, cells[2:])) and not language_named(cells[0])


def pair_columns(path: Path, head: list[list[str]], sides: Sides) -> tuple[int, int, int]:
    """The first row of data and the two columns: by the header, or else by script where that leaves no doubt."""
    start, found = find_header(head, sides)
    if found and not names_its_languages(head[start - 1]):
        return start, found[sides[0]], found[sides[1]]
    if all(len(cells) == 1 and cells[0].startswith("#") for cells in head):  # A glossary that OmegaT has just made.
        return 0, 0, 1
    start = next((row for row, cells in enumerate(head) if sum(map(bool, cells)) > 1), len(head))
    if "en" not in sides or start == len(head) or not (guessed := _unheaded(head[start:], sides)):
        advice = f'head them "{sides[0]}" and "{sides[1]}"'
        raise Unreadable(f"{path}, line 1: cannot find {both_named(sides)} column; {advice}")
    skipped, ja, en = guessed
    return (start + skipped, en, ja) if sides[0] == "en" else (start + skipped, ja, en)


def _unheaded(rows: list[list[str]], sides: Sides) -> tuple[int, int, int] | None:
    """How many rows are a header, the Japanese column and the English one."""
    names = list(map(plain_name, rows[0]))
    if OTHER_LANGUAGES.intersection(names[:3]):
        return None
    named = [place for place, name in enumerate(names) if name in OTHER_HEADERS or language_named(name) in sides]
    has_header = len(named) > 1
    japanese, latin = _by_script(rows[1:], named) if has_header else _by_script(rows, range(len(names)))
    if not japanese or not latin:
        return None
    ja, en = japanese[0], latin[0]
    has_unknown_header = not has_header and (bool(named) or not JAPANESE_SCRIPT.search(names[ja]))
    is_certain = len(latin) == 1 or {ja, en} == {0, 1}  # What follows two terms is a comment.
    if not is_certain or (has_unknown_header and len(names) > 2):
        return None
    return int(has_header), ja, en


def _by_script(rows: list[list[str]], places: Sequence[int]) -> tuple[list[int], list[int]]:
    """The columns that are mostly Japanese, and those that are mostly in Latin letters."""
    japanese, latin = [], []
    for place in places:
        cells = [row[place] for row in rows if place < len(row)]
        others = [cell for cell in cells if not JAPANESE_SCRIPT.search(cell)]
        if 2 * (len(cells) - len(others)) >= len(rows):
            japanese.append(place)
        elif 2 * sum(bool(re.search("[a-zA-Z]{2}", cell)) for cell in others) >= len(rows):
            latin.append(place)
    return japanese, latin


def status_columns(header: list[str], terms: list[int]) -> dict[int, int]:
    """For each column about status, the column of the term that it is about."""
    places = (place for place, name in enumerate(header) if place not in terms and is_about_status(name))
    return {place: _owner(header, terms, place) for place in places}


def _owner(header: list[str], terms: list[int], place: int) -> int:
    name = header[place]
    if language := NAMED_LANGUAGE.search(name):
        own = [term for term in terms if language_named(header[term]) == language_named(language[1])]
        return max((term for term in own if term < place), default=own[0] if own else ANOTHER_LANGUAGE)
    if header.count(name) == 1:
        return WHOLE_ROW
    # A heading that is repeated follows each term.
    previous = max((other for other in range(place) if header[other] == name), default=-1)
    return max((term for term in terms if previous < term < place), default=ANOTHER_LANGUAGE)
