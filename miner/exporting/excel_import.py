"""The call behind `review --import`: decisions that were made in an exported workbook."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from rapidfuzz.fuzz import partial_ratio

from taiyaku.indexer.errors import InputError, WorkspaceBusy
from taiyaku.indexer.languages.scripts import one_line
from taiyaku.indexer.readers.headers import find_header, plain_name
from taiyaku.indexer.readers.tables import sheets
from taiyaku.miner.decisions.drafting import MAX_NOTE, MAX_TERM, Request, Seen
from taiyaku.miner.decisions.model import entry_id
from taiyaku.miner.exporting.writers.excel import MEMORY, Exported
from taiyaku.miner.reviewing.history import describe
from taiyaku.miner.reviewing.store import ReviewStore
from taiyaku.miner.workspace.folder import DEFAULT, Location
from taiyaku.miner.workspace.options import existing
from taiyaku.miner.workspace.registry import REVIEWABLE, Pair

FIELDS = ("status", "usage", "forbids", "note", "concept")
ANSWERS = {
    "status": {"": ""}
    | dict.fromkeys(("accepted", "accept", "a", "yes", "y", "ok", "○", "〇", "採用", "承認"), "accepted")
    | dict.fromkeys(("rejected", "reject", "r", "no", "n", "ng", "×", "却下", "不採用"), "rejected"),
    "usage": {"": "", "preferred": "preferred", "推奨": "preferred", "forbidden": "forbidden", "禁止": "forbidden"},
    "forbids": {name: name for name in ("", "ja", "en", "zh")},
}
MOVED_TERMS = 3  # So many that have moved to another row are no corrections.
SAME_TERM = 60  # Percent, for a correction to be of the same term.


@dataclass(frozen=True)
class Imported:
    rows: int
    changed: int  # Rows.
    changes: list[str]  # A line an entry.
    conflicts: list[str]  # Rows that were not taken, since someone has decided otherwise since the export.
    actions: list[int]  # For `undo`.


class _Line(NamedTuple):
    place: str
    table: str
    pair: Pair
    cells: dict[str, str]
    before: Exported | None  # None for a new row.


def import_decisions(
    workbook: Location, *, workspace: Location = DEFAULT, name: str | None = None, overrule: bool = False
) -> Imported:
    """Takes only the cells that were changed since the export, so it undoes nobody else's work."""
    existing(workbook)
    store = ReviewStore(workspace, name)
    path = Path(workbook)
    found = [list(_lines(f"{path}, sheet {sheet}", list(rows))) for sheet, rows in sheets(path, hidden=True)]
    if not any(found):
        raise InputError(f"{path}: there is no sheet that `taiyaku export` wrote, with its hidden column {MEMORY!r}")
    requests = [placed for lines in found for placed in _requests(lines)]
    with suppress(WorkspaceBusy):
        store.refresh({request.table for _, request in requests})
    saved = store.decide([request for _, request in requests], workbook=path.name, overrule=overrule)
    changes = describe([change for action in saved.actions for change in action.changes])
    conflicts = [f"{requests[place][0]}: {conflict}" for place, conflict in saved.conflicts.items()]
    return Imported(sum(map(len, found)), saved.changed, changes, conflicts, saved.numbers)


def _lines(sheet: str, rows: list[tuple[int, list[str]]]) -> Iterator[_Line]:
    start, columns = find_header([cells for _, cells in rows], [MEMORY], {name: [name] for name in (*FIELDS, MEMORY)})
    records = [
        (line, {name: cells[column] for name, column in columns.items()}) for line, cells in rows[start:] if columns
    ]
    table = ""
    for line, cells in sorted(records, key=lambda record: not record[1][MEMORY]):  # New rows follow the others' table.
        place = f"{sheet}, line {line}"
        try:
            before = msgspec.json.decode(cells[MEMORY], type=Exported) if cells[MEMORY] else None
            table = before.table if before else table
            first, second = (one_line(cells[side]) for side in REVIEWABLE[table].sides)
        except msgspec.DecodeError, KeyError:
            raise InputError(f"{place}: the hidden column {MEMORY!r}, or a term's column, has been altered") from None
        if not first or not second:
            raise InputError(f"{place}: an entry needs both of its terms. To drop it, set its status to rejected")
        if len(cells.get("note", "")) > MAX_NOTE or (max(len(first), len(second)) > MAX_TERM and not before):
            raise InputError(f"{place}: a term has at most {MAX_TERM} characters, and a note {MAX_NOTE:,}")
        fields = {name: cells[name] for name in FIELDS if name in cells}
        for name in fields.keys() & ANSWERS:
            if (answer := ANSWERS[name].get(plain_name(fields[name]))) is None:
                allowed = " or ".join(sorted(set(ANSWERS[name].values()) - {""}))
                raise InputError(f"{place}: the {name} must be {allowed} or empty, not {fields[name]!r}")
            fields[name] = answer
        yield _Line(place, table, (first, second), fields, before)


def _refuse_displaced(lines: list[_Line]) -> None:
    """When only some columns are sorted, or cells are shifted, rows get the terms that others have lost."""
    shown = {line.pair for line in lines}
    changed = [(line, line.before.pair) for line in lines if line.before and line.before.pair not in shown]
    changed_or_moved = [(line, line.before.pair) for line in lines if line.before and line.before.pair != line.pair]
    stayed = {line.pair for line in lines if line.before and line.before.pair == line.pair}
    lost = {before for _, before in changed_or_moved} - stayed
    displaced = [line for line in lines if line.pair in lost and (not line.before or line.before.pair != line.pair)]
    if len(displaced) < 2:  # One row may be corrected to what another has been corrected from.
        displaced = []
    for side in (0, 1):
        gone = {before[side] for line, before in changed if before[side] != line.pair[side]}
        moved = [line for line, before in changed if line.pair[side] != before[side] and line.pair[side] in gone]
        displaced = displaced or (moved if len(moved) >= MOVED_TERMS else [])
    if displaced:
        raise InputError(
            f"{displaced[0].place}: this row and {len(displaced) - 1:,} more hold the terms of other rows, so the columns "
            f"no longer belong together. Nothing was imported. Undo the sorting, or sort all columns, the hidden {MEMORY!r} too"
        )


def _requests(lines: list[_Line]) -> Iterator[tuple[str, Request]]:
    _refuse_displaced(lines)
    lines = _without_copies(lines)
    # A concept is joined through any entry that stays in it, or else the first that names it.
    anchors = {line.cells.get("concept"): _entry(line) for line in reversed(lines)}
    anchors |= {
        line.before.concept: _entry(line)
        for line in lines
        if line.before and line.before.concept == line.cells.get("concept")
    }
    for line in lines:
        before = line.before or Exported(line.table, line.pair)
        fields: dict[str, Any] = {
            name: value for name, value in line.cells.items() if value.split() != getattr(before, name).split()
        }
        if "forbids" in fields:
            fields["side"] = fields.pop("forbids")
        if "concept" in fields:
            concept = fields.pop("concept")
            fields["joins"] = anchors[concept] if concept else _entry(line)
        if line.before is None:
            fields["status"] = fields.get("status") or ("" if fields.get("usage") == "forbidden" else "accepted")
            yield line.place, Request(line.table, line.pair, adds=True, **fields)
        elif fields or line.pair != before.pair:
            seen = Seen(before.status, before.usage, before.side, before.note)
            yield (
                line.place,
                Request(line.table, before.pair, edited=line.pair, seen=seen, entry=before.entry or None, **fields),
            )


def _entry(line: _Line) -> str:
    return (line.before.entry or entry_id(line.before.pair)) if line.before else entry_id(line.pair)


def _without_copies(lines: list[_Line]) -> list[_Line]:
    """A row that was copied and overtyped, or given two other terms, is a new entry. The original is left alone."""
    stayed = {line.pair for line in lines if line.before and line.before.pair == line.pair}
    edits = Counter[Pair]()
    kept = []
    for line in lines:
        if (before := line.before) and before.pair != line.pair:
            is_related = max(map(partial_ratio, before.pair, line.pair, strict=True)) >= SAME_TERM
            edits[before.pair] += is_related
            if before.pair in stayed or not is_related or edits[before.pair] > 1:
                # What was copied along is about the original, and its concept holds only for a term that they share.
                copied = {name for name, value in line.cells.items() if value == getattr(before, name)}
                copied -= {"concept"} if set(before.pair) & set(line.pair) else set()
                line = line._replace(
                    before=None, cells={name: value for name, value in line.cells.items() if name not in copied}
                )
        kept.append(line)
    return kept
