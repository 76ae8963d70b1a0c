"""Tables with a column a language: glossaries as people and tools write them, and aligned segments."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, product
from pathlib import Path

from taiyaku.indexer.errors import InputError, Unreadable
from taiyaku.indexer.languages.scripts import JAPANESE_SCRIPT
from taiyaku.indexer.readers.headers import HEAD_ROWS, find_header, language_named, plain_name
from taiyaku.indexer.readers.tables import Rows
from taiyaku.indexer.readers.term_status import forbids, is_about_status
from taiyaku.indexer.text.documents import LANGUAGE_NAMES

Sides = tuple[str, str]
MarkedPair = tuple[str, str, str]  # The last is the language whose term is forbidden, "both", "pair", or "".

# Headers that do not say which language is which.
OTHER_HEADERS = {"source", "target", "term", "translation", "原語", "原文", "用語", "訳語", "訳文", "訳"}
OTHER_LANGUAGES = {
    *"de fr es it pt ko ru nl zh german french spanish italian portuguese korean russian dutch chinese".split(),
    *"ドイツ語 フランス語 スペイン語 韓国語 中国語".split(),
}
LANGUAGE_CODE = re.compile("[a-z]{2}(?:-[a-z]{2,4})?", re.IGNORECASE)
NAMED_LANGUAGE = re.compile(r"[\[(]([\w-]+)[\])]")  # Status [en]
FORMULA_GUARD = re.compile("^'(?=[=+@-])")  # What keeps a cell from being a formula.


def table_pairs(path: Path, rows: Rows, sides: Sides = ("ja", "en"), synonyms: bool = True) -> Iterator[Sides]:
    return ((first, second) for first, second, _ in marked_pairs(path, rows, sides, synonyms))


def marked_pairs(path: Path, rows: Rows, sides: Sides = ("ja", "en"), synonyms: bool = True) -> Iterator[MarkedPair]:
    """A row with one side still empty gives that side as "". Columns with the same heading hold `synonyms`."""
    head = list(islice(rows, HEAD_ROWS))
    if head and all(_names_its_languages(cells) for _, cells in head):
        yield from _directed(chain(head, rows), sides)
        return
    start, *places = pair_columns(path, [cells for _, cells in head], sides)
    header = head[start - 1][1] if start and len(head[start - 1][1]) > max(places) else []
    columns = [
        [other for other, name in enumerate(header) if name == header[place]] if header and synonyms else [place]
        for place in places
    ]
    marks = _status_columns(header, [*columns[0], *columns[1]])
    forbidding = next((place for place, name in enumerate(header) if name == "forbids"), None)
    for number, cells in chain(head[start:], rows):
        if len(cells) <= max(places) and cells[0].startswith("#"):
            continue
        if len(cells) <= max(places):
            raise InputError(f"{path}, line {number}: the row needs both {_named(sides)} column")
        cells = cells + [""] * (len(header) - len(cells))
        refused = {owner for place, owner in marks.items() if forbids(header[place], cells[place])}
        filled = [[place for place in own if cells[place]] or own[:1] for own in columns]
        for both in product(*filled):
            languages = [side for side, place in zip(sides, both, strict=True) if place in refused]
            mark = "both" if len(languages) == 2 else "".join(languages)
            if None in refused:
                mark = (forbidding is not None and cells[forbidding]) or "pair"
            if any(cells[place] for place in both):
                yield FORMULA_GUARD.sub("", cells[both[0]]), FORMULA_GUARD.sub("", cells[both[1]]), mark


def _named(sides: Sides) -> str:
    return "a " + " and an ".join(LANGUAGE_NAMES[side] for side in sides)


def _names_its_languages(cells: list[str]) -> bool:
    """As a row of DeepL's multilingual glossaries does."""
    return len(cells) == 4 and all(map(LANGUAGE_CODE.fullmatch, cells[2:])) and not language_named(cells[0])


def _directed(rows: Rows, sides: Sides) -> Iterator[MarkedPair]:
    for _, (source, target, *codes) in rows:
        terms = dict(zip(map(language_named, codes), (source, target), strict=False))
        if terms.keys() == set(sides):
            yield terms[sides[0]], terms[sides[1]], ""


def _status_columns(header: list[str], terms: list[int]) -> dict[int, int | None]:
    """For each column about status, the column of the term that it is about, or None for the whole row.

    A heading that is repeated is about the term before it, which may be in a third language.
    """
    owners: dict[int, int | None] = {}
    for place, name in enumerate(header):
        if place not in terms and is_about_status(name):
            if language := NAMED_LANGUAGE.search(name):
                own = [term for term in terms if language_named(header[term]) == language_named(language[1])]
                owners[place] = max((term for term in own if term < place), default=own[0] if own else -1)
            elif header.count(name) > 1:
                last = max((other for other in range(place) if header[other] == name), default=-1)
                owners[place] = max(
                    (term for term in terms if last < term < place), default=None if place < min(terms) else -1
                )
            else:
                owners[place] = None
    return owners


def pair_columns(path: Path, head: list[list[str]], sides: Sides) -> tuple[int, int, int]:
    """The first row of data and the two columns: by the header, or else by script where that leaves no doubt."""
    start, found = find_header(head, sides)
    if found and not _names_its_languages(head[start - 1]):
        return start, found[sides[0]], found[sides[1]]
    start = next((row for row, cells in enumerate(head) if sum(map(bool, cells)) > 1), len(head))
    if start == len(head) and all(cells[0].startswith("#") for cells in head):  # A glossary that OmegaT has just made.
        return 0, 0, 1
    names = list(map(plain_name, head[start])) if start < len(head) else []
    named = [place for place, name in enumerate(names) if name in OTHER_HEADERS or language_named(name) in sides]
    start += len(named) > 1
    ja, latin = _by_script(head[start:], named if len(named) > 1 else range(len(names)))
    if len(latin) > 1 and {*ja[:1], latin[0]} == {0, 1}:  # What follows two terms is a comment.
        latin = latin[:1]
    is_headed = bool(ja) and len(named) < 2 and (bool(named) or not JAPANESE_SCRIPT.search(names[ja[0]]))
    is_unclear = (is_headed and len(names) > 2) or OTHER_LANGUAGES.intersection(names[:3])
    if not ja or len(latin) != 1 or "en" not in sides or is_unclear:
        raise Unreadable(f'{path}, line 1: cannot find {_named(sides)} column; head them "{sides[0]}" and "{sides[1]}"')
    return (start, latin[0], ja[0]) if sides[0] == "en" else (start, ja[0], latin[0])


def _by_script(rows: list[list[str]], places: Sequence[int]) -> tuple[list[int], list[int]]:
    """The columns that are mostly Japanese, and those that are mostly in Latin letters."""
    japanese, latin = [], []
    for place in places:
        cells = [row[place] for row in rows if place < len(row)]
        count = sum(bool(JAPANESE_SCRIPT.search(cell)) for cell in cells)
        if 2 * count >= len(rows):
            japanese.append(place)
        elif 2 * (sum(bool(re.search("[a-zA-Z]{2}", cell)) for cell in cells) - count) >= len(rows):
            latin.append(place)
    return japanese, latin
