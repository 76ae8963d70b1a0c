"""The filters that review and export share."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import msgspec

from taiyaku.indexer.text.documents import lineage
from taiyaku.miner.workspace.tsv import LIST_SEPARATOR, PREDICTED, Row

SEARCHED = ("ja", "en", "zh", "variants", "reading", "note")
KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
NEWNESS: dict[str, Callable[[Row], bool]] = {
    "new": lambda row: row.get("termbase", "new") == "new",
    "unlisted": lambda row: row.get("termbase", "new") == "new" and row.get("in_dictionary") != "yes",
    "known": lambda row: row.get("termbase") == "known",
    "conflict": lambda row: row.get("termbase") == "conflict",
}
STATUSES = ("undecided", "accepted", "rejected", "preferred", "forbidden")


class Filters(msgspec.Struct, frozen=True):
    search: str | None = None
    kind: str | None = None
    category: str | None = None
    min_score: float | None = None
    newness: str | None = None
    status: str | None = None

    def apply(self, rows: Sequence[Row]) -> Sequence[Row]:
        if self.status:
            rows = [row for row in rows if self.status in (row.get("status") or "undecided", row.get("usage"))]
        if self.kind:
            rows = [row for row in rows if row.get("kind") == self.kind]
        if self.min_score:  # A term that the user added has no score, and passes.
            rows = [row for row in rows if float(row.get("score") or 1) >= self.min_score]
        if self.newness:
            rows = list(filter(NEWNESS[self.newness], rows))
        if self.category:
            is_within = cache(lambda cell: self.category in categories_in([cell]))
            rows = [row for row in rows if is_within(row.get("categories", ""))]
        if text := _fold((self.search or "").strip()):
            rows = [row for row in rows if text in (row.get("folded") or _remember_folded(row))]
        return rows


def categories_in(cells: Iterable[str]) -> set[str]:
    """Those named in cells of category pairs, predicted or not, with their ancestors."""
    names = (name for cell in set(cells) for pair in cell.split(LIST_SEPARATOR) for name in pair.split(" = "))
    return {path for name in set(names) if name for path in lineage(name.removesuffix(PREDICTED))}


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().translate(KATAKANA)


def _remember_folded(row: Row) -> str:
    row["folded"] = _fold("\t".join([row.get(column, "") for column in SEARCHED]))
    return row["folded"]
