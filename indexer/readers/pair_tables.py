"""Tables with a column a language: glossaries as people and tools write them, and aligned segments."""

import re
from collections.abc import Iterator
from itertools import chain, islice, product
from pathlib import Path

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.headers import HEAD_ROWS, language_named
from taiyaku.indexer.readers.pair_columns import (
    WHOLE_ROW,
    Sides,
    both_named,
    names_its_languages,
    pair_columns,
    status_columns,
)
from taiyaku.indexer.readers.tables import Rows
from taiyaku.indexer.readers.term_status import forbidden_side, forbids

MarkedPair = tuple[str, str, str]  # The last is the language whose term is forbidden, "both", "pair", or "".

FORMULA_GUARD = re.compile("^'(?=[=+@-])")  # What keeps a cell from being a formula.
SIDE_COLUMN = "forbids"  # Of taiyaku's own exports.


def table_pairs(path: Path, rows: Rows, sides: Sides = ("ja", "en"), synonyms: bool = True) -> Iterator[Sides]:
    return ((first, second) for first, second, _ in marked_pairs(path, rows, sides, synonyms))


def marked_pairs(path: Path, rows: Rows, sides: Sides = ("ja", "en"), synonyms: bool = True) -> Iterator[MarkedPair]:
    """A row with one side still empty gives that side as "". Columns with the same heading hold `synonyms`."""
    head = list(islice(rows, HEAD_ROWS))
    if head and all(names_its_languages(cells) for _, cells in head):
        yield from _directed(chain(head, rows), sides)
        return
    start, *places = pair_columns(path, [cells for _, cells in head], sides)
    above = head[start - 1][1] if start else []
    layout = _Layout(above if len(above) > max(places) else [], places, sides, synonyms)
    for number, cells in chain(head[start:], rows):
        if len(cells) > max(places):
            yield from layout.pairs(cells)
        elif not cells[0].startswith("#"):
            raise InputError(f"{path}, line {number}: the row needs both {both_named(sides)} column")


class _Layout:
    def __init__(self, header: list[str], places: list[int], sides: Sides, synonyms: bool) -> None:
        self._header = header
        self._sides = sides
        self._terms = [[place] for place in places]
        if header and synonyms:
            self._terms = [[other for other, name in enumerate(header) if name == header[place]] for place in places]
        self._statuses = status_columns(header, [*self._terms[0], *self._terms[1]])

    def pairs(self, cells: list[str]) -> Iterator[MarkedPair]:
        header = self._header
        cells = cells + [""] * (len(header) - len(cells))
        refused = {owner for place, owner in self._statuses.items() if forbids(header[place], cells[place])}
        filled = [[place for place in own if cells[place]] or own[:1] for own in self._terms]
        for both in product(*filled):
            if WHOLE_ROW in refused:
                mark = dict(zip(header, cells, strict=False)).get(SIDE_COLUMN) or "pair"
            else:
                mark = forbidden_side([side for side, place in zip(self._sides, both, strict=True) if place in refused])
            first, second = (FORMULA_GUARD.sub("", cells[place]) for place in both)
            if first or second:
                yield first, second, mark


def _directed(rows: Rows, sides: Sides) -> Iterator[MarkedPair]:
    for _, cells in rows:
        terms = dict(zip(map(language_named, cells[2:]), cells[:2], strict=False))
        if terms.keys() == set(sides):
            yield terms[sides[0]], terms[sides[1]], ""
