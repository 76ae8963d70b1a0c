"""A result's rows as review leaves them: marked, respelt, regrouped and added to."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from taiyaku.indexer.languages.term_keys import term_key
from taiyaku.miner.decisions.grouping import Grouping
from taiyaku.miner.decisions.model import (
    MARKS,
    Decision,
    Ledger,
    as_pair,
    entry_id,
    is_endorsed,
    pair_key,
)
from taiyaku.miner.workspace.registry import REVIEWABLE, Pair
from taiyaku.miner.workspace.tsv import LIST_SEPARATOR, Row

# What decisions make of the rows that they touch: by the place of a mined row, or by id if there is none.
# None stands for a row that has become part of another.
Overlay = dict[int | str, Row | None]


class ReviewedTable:
    def __init__(self, name: str, mined: Sequence[Row]) -> None:
        self.name = name
        self.mined = mined
        self.subject = REVIEWABLE[name].subject
        self.sides = REVIEWABLE[name].sides

    def pair(self, row: Row) -> Pair:
        return row[self.sides[0]], row[self.sides[1]]

    def entry(self, row: Row) -> str:
        return row.get("entry") or entry_id(self.pair(row))

    @cached_property
    def places(self) -> dict[str, int]:
        """Of the mined rows, by id."""
        return {entry_id(self.pair(row)): place for place, row in enumerate(self.mined)}

    @cached_property
    def by_term(self) -> dict[tuple[str, str], list[int]]:
        """The same places, by each language and its term in lower case."""
        places = defaultdict(list)
        for place, row in enumerate(self.mined):
            for side in self.sides:
                places[side, row[side].casefold()].append(place)
        return dict(places)

    @cached_property
    def _by_first_term(self) -> dict[str, list[int]]:
        """Another mining may head an entry with another of its variants."""
        places = defaultdict(list)
        for place, row in enumerate(self.mined):
            written = row[self.sides[0]], *filter(None, row.get("variants", "").split(LIST_SEPARATOR))
            for key in {term_key(term, self.sides[0]) for term in written}:
                places[key].append(place)
        return dict(places)

    def spellings(self, pair: Pair) -> list[int]:
        """The mined rows that are spellings or inflections of a pair, with the pair itself."""
        if self.subject == "categories":
            return []
        first, second = pair_key(self.subject, *pair)
        language = self.sides[1]
        places = self._by_first_term.get(first, ())
        return [place for place in places if term_key(self.mined[place][language], language) == second]

    def rows(self, overlay: Overlay) -> list[Row]:
        """In the result's order. Entries that it lacks come first if they are endorsed, and otherwise last."""
        loose = [row for slot, row in reversed(overlay.items()) if isinstance(slot, str) and row]
        first = [row for row in loose if is_endorsed(row["status"], row["usage"])]
        last = [row for row in loose if not is_endorsed(row["status"], row["usage"])]
        return [*first, *filter(None, map(overlay.get, range(len(self.mined)), self.mined, strict=True)), *last]

    def overlay(self, ledger: Ledger) -> Overlay:
        standing = ledger.standing()
        owners, heirs = self.claims(standing)
        places = defaultdict(list)
        for place in sorted(owners):
            places[ledger.survivor(owners[place].id)].append(place)
        overlay: Overlay = dict.fromkeys(owners)
        for entry in dict.fromkeys([*(decision.id for decision in standing), *places]):
            decision = ledger.decisions.get(entry)
            if decision is None or decision.merged_into:
                continue
            if own := places.get(entry):
                evidence = next((place for place in own if self.pair(self.mined[place]) == decision.pair), own[0])
                overlay[own[0]] = self._marked(decision, self.mined[evidence])
            elif decision.origin.table == self.name:
                overlay[entry] = self._marked(
                    decision, {"kind": decision.origin.kind, "reading": decision.origin.reading}
                )
        overlay |= {place: self.inheriting(place, decision) for place, decision in heirs.items()}
        if overlay and self.subject != "categories":
            Grouping(self, ledger, overlay).settle()
        return overlay

    def claims(self, standing: list[Decision]) -> tuple[dict[int, Decision], dict[int, Decision]]:
        """The mined rows that are decided entries, and those that only take after one, as a new spelling of it."""
        owners = {self.places[decision.id]: decision for decision in standing if decision.id in self.places}
        for decision in standing:
            if not decision.merged_into and (place := self.places.get(entry_id(decision.pair))) is not None:
                owners.setdefault(place, decision)
        has_row = {decision.id for decision in owners.values()}
        heirs: dict[int, Decision] = {}
        for decision in reversed(standing):
            is_homeless = decision.id not in has_row and decision.origin.table == self.name
            for place, is_superseded in self._new_spellings(decision):
                if place in owners or place in heirs:
                    continue
                if is_superseded or is_homeless:
                    owners[place] = decision
                    is_homeless = False
                else:
                    heirs[place] = decision
        return owners, heirs

    def _new_spellings(self, decision: Decision) -> Iterator[tuple[int, bool]]:
        """Those that the reviewer had not seen, and whether each is one of the terms that an edit has corrected."""
        current = [] if decision.merged_into else self.spellings(decision.pair)
        corrected = self.spellings(as_pair(decision.id)) if decision.terms or decision.merged_into else []
        seen = decision.beside.split("\n")
        for place in dict.fromkeys(current + corrected):
            pair = self.pair(self.mined[place])
            # To forbid "heat stroke" says nothing against "heatstroke".
            is_other_spelling = decision.usage == "forbidden" and not _is_spelt_alike(pair, decision.pair)
            if entry_id(pair) not in seen and not is_other_spelling:
                yield place, place in corrected

    def inheriting(self, place: int, decision: Decision) -> Row:
        row = self.mined[place]
        usage = decision.usage if _is_spelt_alike(self.pair(row), decision.pair) else ""
        marks = {"status": decision.status, "usage": usage, "side": decision.side, "note": decision.note}
        return row | marks | {"entry": self.entry(row), "inherited": " = ".join(decision.pair)}

    def _marked(self, decision: Decision, row: Row) -> Row:
        language = self.sides[0]
        shown = row | dict(zip(self.sides, decision.pair, strict=True))
        if row.get("variants") or row.get("reading"):
            before = row.get(language) or as_pair(decision.id)[0]
            if term_key(before, language) != term_key(shown[language], language):
                shown |= {"reading": "", "variants": ""}
        return shown | {mark: getattr(decision, mark) for mark in MARKS} | {"entry": decision.id}


def _is_spelt_alike(first: Pair, second: Pair) -> bool:
    """For spellings of one pair: whether they differ only in case and number."""

    def shape(pair: Pair) -> tuple[str, list[str]]:
        term, translation = (unicodedata.normalize("NFKC", text).casefold() for text in pair)
        return term, re.sub(r"(?:ies|e?s|[ye])\b", "", translation).split()

    return shape(first) == shape(second)
