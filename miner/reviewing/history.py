"""The calls behind `review --history` and `review --undo`."""

from dataclasses import dataclass

from taiyaku.miner.decisions.log import DecisionLog
from taiyaku.miner.decisions.model import Change, Ledger, Logged, as_pair
from taiyaku.miner.reviewing.store import ReviewStore
from taiyaku.miner.workspace.folder import DEFAULT, Location, Workspace


@dataclass(frozen=True)
class PastAction:
    number: int
    time: str  # UTC.
    author: str
    workbook: str  # If it was an import.
    undoes: int  # If it was an undo.
    is_undone: bool
    changes: list[str]  # A line an entry.


@dataclass(frozen=True)
class Undone:
    changes: list[str]
    conflicts: list[str]  # Entries that stay as others have left them.


def history(*, workspace: Location = DEFAULT, limit: int | None = None) -> list[PastAction]:
    """The latest first."""
    return past_actions(DecisionLog(Workspace.open(workspace).folder), limit)


def undo(number: int, *, workspace: Location = DEFAULT, name: str | None = None) -> Undone:
    """Takes back one key press, or a whole import."""
    saved = ReviewStore(workspace, name).undo(number)
    return Undone(describe(saved.actions[0].changes), list(saved.conflicts.values()))


def past_actions(log: DecisionLog, limit: int | None, entry: str | None = None) -> list[PastAction]:
    def concerns(change: Change) -> bool:
        return entry in (None, change.entry)

    def past(ledger: Ledger, logged: Logged) -> PastAction:
        action = logged.action
        changes = describe(list(filter(concerns, action.changes)))
        is_undone = ledger.is_undone(logged.number)
        return PastAction(logged.number, logged.time, action.author, action.workbook, action.undoes, is_undone, changes)

    found = [
        (ledger, logged)
        for ledger in log.ledgers().values()
        for logged in ledger.actions.values()
        if any(map(concerns, logged.action.changes))
    ]
    found.sort(key=lambda pair: -pair[1].number)
    return [past(*pair) for pair in found[:limit]]


def describe(changes: list[Change]) -> list[str]:
    """Each entry under the terms that it first had."""
    lines: dict[str, list[str]] = {}
    for change in changes:
        if words := _in_words(change):
            lines.setdefault(change.entry, []).append(words)
    return [f"{_shown(entry)}: {', '.join(parts)}" for entry, parts in lines.items()]


def _shown(entry: str) -> str:
    return " = ".join(as_pair(entry))


def _in_words(change: Change) -> str:
    before, after = change.before, change.after
    match change.field:
        case "status" | "usage":
            return after or f"no longer {before}"
        case "note":
            return f"note “{after}”" if after else "note removed"
        case "side":
            return f"the {after} term is meant" if after else ""
        case "terms":
            return f"edited to {_shown(after or change.entry)}"
        case "added":
            return "added" if after else "withdrawn"
        case "merged_into":
            return f"merged into {_shown(after)}" if after else "no longer merged"
        case "concept" if after == change.entry:
            return "split from its concept"
        case "concept":
            return f"joined the concept of {_shown(after)}" if after else "back in its mined concept"
    return ""
