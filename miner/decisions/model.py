"""Actions, which change single fields of entries, and the decisions that they add up to."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple

from taiyaku.indexer.languages.term_keys import term_key
from taiyaku.miner.workspace.registry import Pair

Field = Literal["terms", "status", "usage", "side", "note", "concept", "added", "merged_into", "detached", "beside"]
MARKS: tuple[Field, ...] = ("status", "usage", "side", "note")  # As a row shows them.


def entry_id(pair: Pair) -> str:
    """An entry is known for good by the exact terms that it first had."""
    return "\t".join(pair)


def as_pair(terms: str) -> Pair:
    first, second, *_ = terms.split("\t")
    return first, second


def pair_key(subject: str, first: str, second: str) -> Pair:
    """The same for the spellings and inflections of a pair."""
    if subject == "categories":
        return first, second
    languages = subject.split("-")
    return term_key(first, languages[0]), term_key(second, languages[1])


class Change(Struct, array_like=True, frozen=True):
    entry: str
    field: Field
    before: str  # What it was based on.
    after: str


class Origin(Struct, omit_defaults=True, frozen=True):
    """How an entry was met. It shows in that table, with this kind and reading, when no result has it."""

    table: str
    kind: str = ""
    reading: str = ""
    sources: str = ""  # A digest of those that it was mined from.
    was_sure: bool = False


class Action(Struct, omit_defaults=True):
    """One key press, or one import."""

    changes: list[Change]
    origins: dict[str, Origin] = {}  # Of the entries that nothing was decided about before.
    author: str = ""
    tab: str = ""  # Of the browser, which undoes its own actions.
    workbook: str = ""
    undoes: int = 0


class Logged(Struct):
    number: int
    time: str  # UTC.
    action: Action

    def credit(self) -> str:
        who = " in ".join(filter(None, (self.action.author, self.action.workbook)))
        return f"{who or 'someone'} at {self.time[:16]} UTC"


class Decision(Struct):
    """All that stands about one entry. Each field is "" until it is set."""

    id: str
    origin: Origin
    terms: str = ""  # Both, once edited.
    status: str = ""
    usage: str = ""
    side: str = ""  # The language of the term that is forbidden, if the reviewer has said so.
    note: str = ""
    concept: str = ""  # The entry whose concept it joins. Its own id gives it one of its own.
    added: str = ""
    merged_into: str = ""  # The entry that already had the terms that this one was edited to.
    detached: str = ""  # It no longer takes after another spelling.
    beside: str = ""  # The ids of its other spellings that were listed when it was decided, a line each.

    @property
    def pair(self) -> Pair:
        return as_pair(self.terms or self.id)

    @property
    def is_blank(self) -> bool:
        marks = self.status, self.usage, self.note, self.concept
        return not any((*marks, self.terms, self.added, self.merged_into, self.detached))

    @property
    def is_refused(self) -> bool:
        return is_refused(self.status, self.usage)

    @property
    def is_endorsed(self) -> bool:
        return is_endorsed(self.status, self.usage) and not self.merged_into


def is_refused(status: str | None, usage: str | None) -> bool:
    return status == "rejected" or usage == "forbidden"


def is_endorsed(status: str | None, usage: str | None) -> bool:
    return (status == "accepted" or usage == "preferred") and not is_refused(status, usage)


class Ledger:
    """The actions on one subject, replayed."""

    def __init__(self, subject: str) -> None:
        self.subject = subject
        self.revision = 0  # The number of the last row of the log that it holds.
        self.actions: dict[int, Logged] = {}
        self._undone_by: dict[int, int] = {}
        self.decisions: dict[str, Decision] = {}  # In order of their last change.
        self.setters: dict[tuple[str, Field], int] = {}  # The action that last changed each field.
        self.former: dict[Pair, str] = {}  # The entry that last had each pair of terms by an edit.

    def enter(self, logged: Logged) -> None:
        action = logged.action
        for entry, field, _, after in map(astuple, action.changes):
            decision = self.decisions.pop(entry, None) or Decision(entry, action.origins[entry])
            decision.origin = action.origins.get(entry, decision.origin)
            setattr(decision, field, after)
            self.decisions[entry] = decision
            self.setters[entry, field] = logged.number
            if field == "terms" and after:
                self.former[as_pair(after)] = entry
        self.actions[logged.number] = logged
        self._undone_by[action.undoes] = logged.number

    def is_undone(self, number: int) -> bool:
        """To undo an undo brings the action back."""
        return number in self._undone_by and not self.is_undone(self._undone_by[number])

    def standing(self) -> list[Decision]:
        return [decision for decision in self.decisions.values() if not decision.is_blank]

    def survivor(self, entry: str) -> str:
        """The entry itself, or the one that it was merged into."""
        while entry in self.decisions and (other := self.decisions[entry].merged_into):
            entry = other
        return entry
