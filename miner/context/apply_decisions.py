"""A result's rows as review leaves them: marked, respelt, replaced and added to."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from taiyaku.miner.workspace.decisions import Decision, pair_key
from taiyaku.miner.workspace.registry import REVIEWABLE, Pair
from taiyaku.miner.workspace.tsv import LIST_SEPARATOR, Row, as_rows

Standing = Mapping[Pair, Decision]


class ReviewedTable:
    def __init__(self, name: str, mined: Sequence[Row]) -> None:
        self.name, self.mined = name, mined
        self.subject = REVIEWABLE[name].subject
        self.sides = REVIEWABLE[name].sides

    def key(self, pair: Pair) -> Pair:
        return pair_key(self.subject, *pair)

    def pair(self, row: Row) -> Pair:
        return row[self.sides[0]], row[self.sides[1]]

    @cached_property
    def places(self) -> dict[Pair, list[int]]:
        """The rows that each key stands for. Another mining may head an entry with another of its spellings."""
        places: dict[Pair, list[int]] = {}
        for place, row in enumerate(self.mined):
            places.setdefault(self.key(self.pair(row)), []).append(place)
        for place, row in enumerate(self.mined):
            for variant in row["variants"].split(LIST_SEPARATOR) if row.get("variants") else ():
                places.setdefault(self.key((variant, row[self.sides[1]])), [place])
        return places

    def evidence(self, decision: Decision) -> Row | None:
        found = (self.places.get(self.key(pair)) for pair in (decision.pair, *reversed(decision.origins)))
        return next((self.mined[places[0]] for places in found if places), None)

    def marked(self, decision: Decision, row: Row | None) -> Row:
        """Without a mined row, the decision stands by itself."""
        shown = dict(row or {"kind": decision.kind, "reading": decision.reading})
        if row and self.key(self.pair(row))[0] != decision.key[0] and "reading" in row:
            shown |= {"reading": decision.reading, "variants": ""}
        marks = {"status": decision.status, "usage": decision.usage, "note": decision.note, "folded": ""}
        return shown | dict(zip(self.sides, decision.pair, strict=True)) | marks

    def rows(self, standing: Standing, unmined: bool = True) -> list[Row]:
        """In the result's order. Decisions on pairs that it lacks come first if accepted, and otherwise last."""
        rows: list[Row | None] = list(self.mined)
        loose = []
        for key, decision in standing.items():
            places = self.places.get(key, ())
            for place in places:
                rows[place] = None
            if decision.status != "replaced":
                if places:
                    rows[places[0]] = self.marked(decision, self.mined[places[0]])
                else:
                    loose.append(decision)
        first: list[Row] = []
        last: list[Row] = []
        for decision in reversed(loose):
            origins = (place for pair in decision.origins for place in self.places.get(self.key(pair), ()))
            if (vacant := next((place for place in origins if rows[place] is None), None)) is not None:
                rows[vacant] = self.marked(decision, self.mined[vacant])
            elif unmined and decision.table == self.name:
                (first if decision.status == "accepted" else last).append(self.marked(decision, None))
        return [*first, *filter(None, rows), *last]


def without_refused(name: str, columns: dict[str, Any], standing: Standing) -> dict[str, Any]:
    """A new result, with the edits made and without what was rejected or forbidden."""
    if not standing:
        return columns
    rows = ReviewedTable(name, as_rows(columns)).rows(standing, unmined=False)
    kept = [row for row in rows if row.get("status") != "rejected" and row.get("usage") != "forbidden"]
    return {column: [row[column] for row in kept] for column in columns}
