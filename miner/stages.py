"""Which stages there are, and whether a stage's results still follow from its inputs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from taiyaku.indexer.documents import LANGUAGES, Language
from taiyaku.indexer.files import digest
from taiyaku.miner.manifest import SourceRecord
from taiyaku.miner.signatures import analysis_recipe, mining_recipe, sign, stamp
from taiyaku.miner.tables import Row, read_table
from taiyaku.miner.workspace import Workspace

Settings = dict[str, Any]

STAGES = ("placement", "pairs", "categories", "terms", "lookup", "classify")  # In running order.
FILE_SETTINGS = ("apply", "aligned", "pairs", "wanted")  # Their files' content is part of the signature.


def needs(stage: str, settings: Settings) -> tuple[str, ...]:
    """The stages whose results a stage reads."""
    if stage == "categories":
        return () if settings.get("method") == "paper" else ("placement", "pairs")
    if stage in ("terms", "lookup") and "aligned" not in settings:
        return ("placement",) if "pairs" in settings else ("placement", "pairs")
    return ()


def languages(stage: str, settings: Settings) -> Sequence[Language]:
    """The languages whose documents a stage reads."""
    return [settings["language"]] if stage == "classify" else () if "aligned" in settings else LANGUAGES


@dataclass(frozen=True)
class StageResult:
    stage: str
    skipped: bool  # Its results were already up to date.
    counts: dict[str, int]
    notes: list[str]
    files: list[Path]  # The main result first.

    def rows(self, limit: int | None = None) -> list[Row]:
        """The main result, best row first."""
        return read_table(self.files[0], limit)


@dataclass
class Outcome:
    """What a stage hands back to be written."""

    tables: dict[str, dict[str, Any]]  # Columns by name, for each file.
    counts: dict[str, int]
    notes: list[str] = field(default_factory=list)


def signature(workspace: Workspace, stage: str, settings: Settings) -> str:
    manifest = workspace.manifest
    paths = map(Path, [*manifest.dictionaries, *(settings[name] for name in FILE_SETTINGS if name in settings)])
    files = [digest(path) if path.is_file() else None for path in paths]
    upstream = [manifest.stages[name].files if name in manifest.stages else None for name in needs(stage, settings)]
    sources = [source.key for source in manifest.sources if source.language in languages(stage, settings)]
    return sign(mining_recipe(), sources, files, upstream, settings, stage == "pairs" and manifest.cluster is None)


def is_current(workspace: Workspace, stage: str, settings: Settings) -> bool:
    record = workspace.manifest.stages.get(stage)
    if record is None or record.signature != signature(workspace, stage, settings):
        return False
    paths = {workspace.results / name: expected for name, expected in record.files.items()}
    return all(path.is_file() and digest(path) == expected for path, expected in paths.items())


def current_stages(workspace: Workspace) -> list[str]:
    records, current = workspace.manifest.stages, []
    for stage in filter(records.__contains__, STAGES):
        settings = records[stage].settings
        if set(needs(stage, settings)) <= set(current) and is_current(workspace, stage, settings):
            current.append(stage)
    return current


def has_changed(source: SourceRecord) -> bool:
    """A source that has been moved or deleted lives on in its stored analysis."""
    path = Path(source.path)
    return (
        source.added_by != "cluster"
        and path.exists()
        and (source.stamp, source.recipe) != (stamp(path), analysis_recipe())
    )


def result_of(workspace: Workspace, stage: str, skipped: bool) -> StageResult:
    record = workspace.manifest.stages[stage]
    return StageResult(stage, skipped, record.counts, record.notes, [workspace.results / name for name in record.files])
