"""Which entries an export is asked for."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

import msgspec

from taiyaku.indexer.text.documents import lineage
from taiyaku.miner.query.matching import matcher
from taiyaku.miner.workspace.tsv import LIST_SEPARATOR, PREDICTED, Row

NEWNESS: dict[str, Callable[[Row], bool]] = {
    "new": lambda row: row.get("termbase", "new") == "new",
    "unlisted": lambda row: row.get("termbase", "new") == "new" and row.get("in_dictionary") != "yes",
    "known": lambda row: row.get("termbase") == "known",
    "conflict": lambda row: row.get("termbase") == "conflict",
}
STATUSES: dict[str, Callable[[Row], bool]] = {
    "undecided": lambda row: not is_reviewed(row),
    "accepted": lambda row: is_reviewed(row),
    "preferred": lambda row: row.get("usage") == "preferred",
    "forbidden": lambda row: row.get("usage") == "forbidden",
}


def is_reviewed(row: Row) -> bool:
    """Whether a reviewer has put it in the termbase, if only as a warning."""
    return row.get("status") == "accepted" or bool(row.get("usage") and not row.get("status"))


def probability_of(row: Row) -> float:
    """In the glossaries from keyword lists, the score is one."""
    return float(row.get("probability") or row.get("score") or 1)


def count_of(row: Row) -> int:
    """A pivot pair is as well attested as its weaker link."""
    return min((int(row[name]) for name in ("count", "ja_count", "zh_count") if row.get(name)), default=0)


class Filters(msgspec.Struct, frozen=True):
    """An entry must pass each, and any one value of each."""

    search: str | None = None
    min_score: float | None = None
    kinds: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    newness: tuple[str, ...] = ()
    statuses: tuple[str, ...] = ()
    min_count: int | None = None
    min_probability: float | None = None
    core: bool = False

    def apply(self, rows: Sequence[Row]) -> Sequence[Row]:
        if self.statuses:
            rows = [row for row in rows if any(STATUSES[name](row) for name in self.statuses)]
        if self.kinds:
            rows = [row for row in rows if row.get("kind") in self.kinds]
        if self.min_score:  # An entry that the user added has no score or count, and passes.
            rows = [row for row in rows if float(row.get("score") or 1) >= self.min_score]
        if self.min_probability:
            rows = [row for row in rows if probability_of(row) >= self.min_probability]
        if self.min_count:
            rows = [row for row in rows if not row.get("score") or count_of(row) >= self.min_count]
        if self.core:
            rows = [row for row in rows if row.get("core") == "yes" or is_reviewed(row)]
        if self.newness:
            rows = [row for row in rows if any(NEWNESS[name](row) for name in self.newness)]
        if self.categories:
            is_within = cache(lambda cell: not categories_in([cell]).isdisjoint(self.categories))
            rows = [row for row in rows if is_within(row.get("categories", ""))]
        return list(filter(matcher(self.search), rows)) if self.search else rows


def categories_in(cells: Iterable[str]) -> set[str]:
    """Those named in cells of category pairs, predicted or not, with their ancestors."""
    names = (name for cell in set(cells) for pair in cell.split(LIST_SEPARATOR) for name in pair.split(" = "))
    return {path for name in set(names) if name for path in lineage(name.removesuffix(PREDICTED))}
