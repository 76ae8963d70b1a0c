"""What a stage hands back, and what its caller is told."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from taiyaku.miner.workspace.columns import Value, typed
from taiyaku.miner.workspace.folder import Workspace
from taiyaku.miner.workspace.tsv import Row, read_table


@dataclass(frozen=True)
class StageResult:
    stage: str
    skipped: bool  # Its results were already up to date.
    counts: dict[str, int]
    notes: list[str]
    files: list[Path]  # The main result first.

    def rows(self, limit: int | None = None) -> list[Row]:
        """The main result, best row first."""
        return read_table(self.files[0], limit) if self.files else []

    def records(self, limit: int | None = None) -> list[dict[str, Value]]:
        """The same rows, with numbers, flags and lists as such."""
        return list(map(typed, self.rows(limit)))


@dataclass
class Outcome:
    """What a stage hands back to be written."""

    tables: dict[str, dict[str, Any]]  # Columns by name, for each file.
    counts: dict[str, int]
    notes: list[str] = field(default_factory=list)


def result_of(workspace: Workspace, stage: str, skipped: bool) -> StageResult:
    record = workspace.manifest.stages[stage]
    counts = {name: count - record.left_out * (name == "glossary entries") for name, count in record.counts.items()}
    return StageResult(stage, skipped, counts, record.notes, [workspace.results / name for name in record.files])
