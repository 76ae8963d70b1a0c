"""From what a reviewer asks for to changes of fields, or to a named conflict."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.languages.scripts import one_line
from taiyaku.miner.decisions.model import MARKS, Action, Change, Decision, Field, Ledger, Origin, as_pair, entry_id
from taiyaku.miner.decisions.reviewed_table import ReviewedTable
from taiyaku.miner.workspace.registry import Pair
from taiyaku.miner.workspace.tsv import Row

MAX_TERM = 500  # Characters.
MAX_NOTE = 10_000
SURE = 0.7  # The probability of an entry that the miner has learnt from by itself.


class Seen(Struct, frozen=True):
    """An entry's marks as the reviewer saw them."""

    status: str = ""
    usage: str = ""
    side: str = ""
    note: str = ""


class Request(Struct, forbid_unknown_fields=True):
    """What to alter about one entry. None leaves a field as it is."""

    table: str
    pair: Pair  # As the reviewer saw it.
    status: Literal["", "accepted", "rejected"] | None = None
    usage: Literal["", "preferred", "forbidden"] | None = None
    side: Literal["", "ja", "en", "zh"] | None = None
    note: str | None = None
    edited: Pair | None = None
    joins: str | None = None  # The id of an entry whose concept it joins; its own id splits it off.
    seen: Seen = Seen()
    entry: str | None = None  # Its id, where that is known.
    adds: bool = False


class ConflictError(InputError):
    """A request that is based on something that has changed since."""


class Draft:
    """One action in the making. Each request is taken whole or not at all, and sees the effect of those before."""

    def __init__(self, ledger: Ledger, tables: Sequence[ReviewedTable], sources: str) -> None:
        self.action = Action([], {})
        self._ledger = ledger
        self._tables = {table.name: table for table in tables}
        self._sources = sources
        self._pending: dict[str, Decision] = {}
        self._claimed: dict[str, dict[int, Decision]] = {}
        self._inherited: dict[tuple[str, str], Row] = {}
        for table in tables:
            self._claimed[table.name], heirs = table.claims(ledger.standing())
            for place, decision in heirs.items():
                self._inherited[table.name, table.entry(table.mined[place])] = table.inheriting(place, decision)
        self._owners = {made.pair: made.id for made in ledger.standing() if not made.merged_into}

    def take(self, request: Request, overrule: bool = False) -> bool:
        """Returns whether it changed anything."""
        if len(request.note or "") > MAX_NOTE:
            raise InputError(f"a note has at most {MAX_NOTE:,} characters")
        table = self._tables[request.table]
        pair = _tidy(request.pair, MAX_TERM if request.adds else None)
        edited = pair if request.edited is None else _tidy(request.edited, MAX_TERM)
        if edited != pair and table.subject == "categories":
            raise InputError("a category match can be accepted, rejected or added, but not edited")
        entry = self._identify(request, pair)
        current = self._current(entry, table)
        wanted: dict[Field, str] = {mark: value for mark in MARKS if (value := getattr(request, mark)) is not None}
        if request.adds:
            wanted = {field: value for field, value in wanted.items() if value}
            wanted["note"] = _joined(current.note, request.note or "")
            if not self._holder(pair):
                wanted["added"] = "yes"
        elif edited != pair and request.status is None:
            wanted["status"] = "accepted"
        if not overrule:
            self._check(request, current, wanted, pair, edited)

        size = len(self.action.changes)
        if request.joins is not None:
            wanted["concept"] = request.joins
        holder = self._holder(edited) if edited != pair else None
        if holder and holder != entry:
            self._merge(replace(current, **wanted), self._current(holder, table), table)
        else:
            if edited != pair:
                wanted["terms"] = "" if entry_id(edited) == entry else entry_id(edited)
            self._write(current, wanted, table)
        return len(self.action.changes) > size

    def _stored(self, entry: str) -> Decision | None:
        decision = self._pending.get(entry) or self._ledger.decisions.get(entry)
        return None if decision is None or decision.is_blank else decision

    def _holder(self, pair: Pair) -> str | None:
        """The entry that has these terms now."""
        entry = entry_id(pair)
        is_mined = any(entry in table.places for table in self._tables.values())
        return self._owners.get(pair) or (entry if is_mined and not self._stored(entry) else None)

    def _identify(self, request: Request, pair: Pair) -> str:
        entry = entry_id(pair)
        if request.adds and not self._holder(pair):
            while self._stored(entry):  # It once had these terms, and has been edited.
                entry += "\t"
            return entry
        if request.entry is None or not self._stored(request.entry):
            entry = self._holder(pair) or (entry if self._stored(entry) else self._ledger.former.get(pair, entry))
        else:
            entry = request.entry
        while (decision := self._stored(entry)) and decision.merged_into:
            entry = decision.merged_into
        return entry

    def _current(self, entry: str, table: ReviewedTable) -> Decision:
        """As the reviewer would see it now, with what it inherits."""
        if decision := self._stored(entry):
            return decision
        row: Row = table.mined[table.places[entry]] if entry in table.places else {}
        is_sure = float(row.get("probability") or 0) >= SURE
        origin = Origin(table.name, row.get("kind", ""), row.get("reading", ""), self._sources, is_sure)
        if shown := self._inherited.get((table.name, entry)):
            return Decision(entry, origin, detached="yes", **{mark: shown[mark] for mark in MARKS})
        return Decision(entry, origin)

    def _check(self, request: Request, current: Decision, wanted: dict[Field, str], pair: Pair, edited: Pair) -> None:
        """A verdict is about the terms that were seen, and an edit about an entry with the verdicts that were seen."""
        is_verdict = any(field != "note" and getattr(current, field) != value for field, value in wanted.items())
        if current.pair not in (pair, edited) and (is_verdict or edited != pair):
            merged = self._stored(request.entry or entry_id(pair))
            cause: tuple[str, Field] = (
                (merged.id, "merged_into") if merged and merged.merged_into else (current.id, "terms")
            )
            raise self._conflict(pair, f"it was edited to {' = '.join(current.pair)}", *cause)
        relevant = {*wanted, *(("status", "usage") if edited not in (pair, current.pair) else ())}
        for mark in (mark for mark in MARKS if mark in relevant and not (request.adds and mark == "note")):
            now = getattr(current, mark)
            if now.split() not in (getattr(request.seen, mark).split(), wanted.get(mark, "\0").split()):
                raise self._conflict(
                    pair, f"its {mark} was {f'set to “{now}”' if now else 'cleared'}", current.id, mark
                )

    def _conflict(self, pair: Pair, what: str, entry: str, field: Field) -> ConflictError:
        logged = self._ledger.actions.get(self._ledger.setters.get((entry, field), 0))
        is_own = any((change.entry, change.field) == (entry, field) for change in self.action.changes)
        who = " by an earlier row" if is_own else f" by {logged.credit()}" if logged else ""
        return ConflictError(f"{' = '.join(pair)}: {what}{who}")

    def _merge(self, edited: Decision, holder: Decision, table: ReviewedTable) -> None:
        """The entry that had the terms first keeps its marks, and gains those that it lacks."""
        gained: dict[Field, str] = {mark: getattr(holder, mark) or getattr(edited, mark) for mark in MARKS}
        self._write(holder, gained | {"note": _joined(holder.note, edited.note)}, table)
        self._write(self._current(edited.id, table), {"merged_into": holder.id}, table)

    def _write(self, current: Decision, wanted: dict[Field, str], table: ReviewedTable) -> None:
        after = replace(current, **wanted)
        if after == current:
            return
        standing = self._stored(current.id)
        if standing is None or wanted.keys() & {"status", "usage", "terms", "merged_into"}:
            after.beside = self._listed_spellings(after)
        if standing is None:
            self.action.origins[current.id] = current.origin
        before = (
            self._pending.get(current.id)
            or self._ledger.decisions.get(current.id)
            or Decision(current.id, current.origin)
        )
        fields: list[Field] = ["terms", *MARKS, "concept", "added", "merged_into", "detached", "beside"]
        for field in fields:
            if getattr(before, field) != getattr(after, field):
                self.action.changes.append(Change(current.id, field, getattr(before, field), getattr(after, field)))
        self._pending[current.id] = after
        if self._owners.get(current.pair) == current.id:
            del self._owners[current.pair]
        if not after.merged_into and not after.is_blank:
            self._owners[after.pair] = after.id

    def _listed_spellings(self, decision: Decision) -> str:
        """Those that stand as rows of their own. The decision is not about them."""
        listed = set()
        for table in self._tables.values():
            owners = self._claimed[table.name]
            for place in {*table.spellings(decision.pair), *table.spellings(as_pair(decision.id))}:
                if place not in owners or owners[place].id != decision.id:
                    listed.add(entry_id(table.pair(table.mined[place])))
        return "\n".join(sorted(listed - {decision.id, entry_id(decision.pair)}))


def _joined(*notes: str) -> str:
    lines = (line for note in notes for line in note.split("\n"))
    return "\n".join(dict.fromkeys(filter(None, lines))) if all(notes) else "".join(notes)


def _tidy(pair: Pair, limit: int | None) -> Pair:
    first, second = map(one_line, pair)
    if not first or not second:
        raise InputError("an entry needs both of its terms")
    if limit and max(len(first), len(second)) > limit:
        raise InputError(f"a term has at most {limit} characters")
    return first, second
