"""The call behind `review --import`: decisions that were made in an exported workbook."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.languages.scripts import one_line
from taiyaku.indexer.readers.headers import find_header, plain_name
from taiyaku.indexer.readers.tables import sheets
from taiyaku.miner.exporting.writers.excel import MEMORY, Exported
from taiyaku.miner.reviewing.store import Change, ReviewStore
from taiyaku.miner.workspace.folder import DEFAULT, Location
from taiyaku.miner.workspace.options import existing
from taiyaku.miner.workspace.registry import REVIEWABLE

FIELDS = ("status", "usage", "note")
ANSWERS = {
    "status": {"": ""}
    | dict.fromkeys(("accepted", "accept", "a", "yes", "y", "ok", "○", "〇", "採用", "承認"), "accepted")
    | dict.fromkeys(("rejected", "reject", "r", "no", "n", "ng", "×", "却下", "不採用"), "rejected"),
    "usage": {"": "", "preferred": "preferred", "推奨": "preferred", "forbidden": "forbidden", "禁止": "forbidden"},
}


@dataclass(frozen=True)
class Imported:
    rows: int
    changed: int


def import_decisions(workbook: Location, *, workspace: Location = DEFAULT) -> Imported:
    """Takes only the cells that were changed since the export, so it undoes nobody else's work on other cells."""
    existing(workbook)
    store, path = ReviewStore(workspace), Path(workbook)
    changes = [change for sheet, rows in sheets(path) for change in _changes(f"{path}, sheet {sheet}", list(rows))]
    if not changes:
        raise InputError(f"{path}: there is no sheet that `taiyaku export` wrote, with its hidden column {MEMORY!r}")
    wanted = [change for change in changes if change is not None]
    store.decide(wanted)
    return Imported(len(changes), len(wanted))


def _changes(sheet: str, rows: list[tuple[int, list[str]]]) -> Iterator[Change | None]:
    """For each row, its change, or None."""
    start, columns = find_header([cells for _, cells in rows], [MEMORY], {name: [name] for name in (*FIELDS, MEMORY)})
    records = [
        (line, {name: cells[column] for name, column in columns.items()}) for line, cells in rows[start:] if columns
    ]
    table = ""
    for line, cells in sorted(records, key=lambda record: not record[1][MEMORY]):  # New rows follow the others' table.
        try:
            before = msgspec.json.decode(cells[MEMORY], type=Exported) if cells[MEMORY] else None
            table = before.table if before else table
            first, second = (one_line(cells[side]) for side in REVIEWABLE[table].sides)
        except (msgspec.DecodeError, KeyError):
            raise InputError(
                f"{sheet}, line {line}: the hidden column {MEMORY!r}, or a term's column, has been altered"
            ) from None
        if not first or not second:
            raise InputError(
                f"{sheet}, line {line}: an entry needs both of its terms. To drop it, set its status to rejected"
            )
        fields: dict[str, Any] = {name: cells[name] for name in FIELDS if name in cells}
        for name in fields.keys() & ANSWERS:
            if (answer := ANSWERS[name].get(plain_name(fields[name]))) is None:
                allowed = " or ".join(sorted(set(ANSWERS[name].values()) - {""}))
                raise InputError(f"{sheet}, line {line}: the {name} must be {allowed} or empty, not {fields[name]!r}")
            fields[name] = answer
        if before is None:
            fields["status"] = fields.get("status") or "accepted"
            yield Change(table, (first, second), **fields)
            continue
        fields = {name: value for name, value in fields.items() if value.split() != getattr(before, name).split()}
        if (first, second) != tuple(map(one_line, before.pair)):
            fields["edited"] = first, second
        yield Change(table, before.pair, **fields) if fields else None
