"""Which concept each decided entry belongs to, and which of its terms is meant if it is forbidden."""

from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from xxhash import xxh3_64_hexdigest

from taiyaku.miner.decisions.model import Ledger, as_pair, is_endorsed, is_refused, pair_key
from taiyaku.miner.workspace.tsv import Row

if TYPE_CHECKING:
    from taiyaku.miner.decisions.reviewed_table import Overlay, ReviewedTable


def concept_name(*terms: str) -> str:
    return "c" + xxh3_64_hexdigest("\t".join(terms).encode())[:11]


class Grouping:
    def __init__(self, table: ReviewedTable, ledger: Ledger, overlay: Overlay) -> None:
        self._table = table
        self._ledger = ledger
        self._overlay = overlay
        self._decided = {row["entry"]: row for row in overlay.values() if row}

    def settle(self) -> None:
        for row in self._decided.values():
            if "concept" not in row:
                row["concept"] = self._concept_by_spelling(row)
        for row in self._decided.values():
            if row["usage"] == "forbidden":
                self._settle_forbidden(row)
        joined = {entry: self._joined_concept(entry) for entry in self._decided}
        for entry, concept in joined.items():
            self._decided[entry]["concept"] = concept

    def _concept_by_spelling(self, row: Row) -> str:
        table = self._table
        key = pair_key(table.subject, *table.pair(row))
        alike = (table.mined[place].get("concept") for place in table.spellings(table.pair(row)))
        return next(filter(None, alike), concept_name(*key))

    @cached_property
    def _decided_by_term(self) -> dict[tuple[str, str], list[Row]]:
        rows = defaultdict(list)
        for row in self._decided.values():
            for side in self._table.sides:
                rows[side, row[side].casefold()].append(row)
        return dict(rows)

    def _sharing(self, side: str, term: str) -> list[Row]:
        """The entries that have this term, and may be used."""
        key = side, term.casefold()
        undecided = [
            self._table.mined[place] for place in self._table.by_term.get(key, ()) if place not in self._overlay
        ]
        return undecided + [
            row for row in self._decided_by_term.get(key, ()) if not is_refused(row["status"], row["usage"])
        ]

    def _settle_forbidden(self, row: Row) -> None:
        """Of 交換レート = exchange rate, it is the term for which the glossary has a better one. It joins that concept."""
        first, second = self._table.sides
        options = [
            (is_endorsed(rival.get("status"), rival.get("usage")), int(rival.get("count") or 0), side, rival)
            for side, shared in ((second, first), (first, second))
            if row["side"] in ("", side)
            for rival in self._sharing(shared, row[shared])
        ]
        row["forbids"] = row["side"]
        if options:
            *_, row["forbids"], better = max(options, key=lambda option: option[:2])
            row["concept"] = better.get("concept") or self._concept_by_spelling(better)

    def _joined_concept(self, entry: str) -> str:
        decisions = self._ledger.decisions
        visited: list[str] = []
        while entry in decisions and decisions[entry].concept and entry not in visited:
            visited.append(entry)
            entry = self._ledger.survivor(decisions[entry].concept)
        if entry in visited:  # Split off, or joined in a ring.
            return concept_name(min(visited[visited.index(entry) :]), "apart")
        if entry in self._decided:
            return self._decided[entry]["concept"]
        place = self._table.places.get(entry)
        row = dict(zip(self._table.sides, as_pair(entry), strict=True)) if place is None else self._table.mined[place]
        return row.get("concept") or self._concept_by_spelling(row)
