"""What a workspace holds, without loading any of it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from taiyaku.indexer.engines.settings import ClusterRecord
from taiyaku.miner.decisions.guidance import Guidance
from taiyaku.miner.decisions.log import DecisionLog
from taiyaku.miner.workspace.folder import DEFAULT, Location, Workspace
from taiyaku.miner.workspace.freshness import current_stages, has_changed
from taiyaku.miner.workspace.manifest import ListsRecord, SourceRecord
from taiyaku.miner.workspace.outcomes import StageResult, result_of
from taiyaku.miner.workspace.registry import STAGES

State = Literal["up to date", "out of date", "not run"]


@dataclass(frozen=True)
class Status:
    workspace: Path
    format: int
    sources: list[SourceRecord]
    lists: list[ListsRecord]
    changed: list[str]  # Sources whose files have changed since they were read.
    dictionaries: list[str]
    cluster: ClusterRecord | None
    states: dict[str, State]
    results: dict[str, StageResult]


def status(workspace: Location = DEFAULT) -> Status:
    """The workspace's sources, and the state of each stage."""
    opened = Workspace.open(workspace)
    manifest = opened.manifest
    changed = [source.path for source in manifest.sources if has_changed(source)]
    changed += [source.path for source in manifest.lists if has_changed(source)]
    guidance = Guidance(opened, DecisionLog(opened.folder).ledgers())
    current = [] if changed else current_stages(opened)
    current = [stage for stage in current if guidance.is_heeded(stage)]
    states: dict[str, State] = dict.fromkeys(("pairs", "categories", "terms") if manifest.sources else (), "not run")
    states |= {
        stage: "up to date" if stage in current else "out of date" for stage in STAGES if stage in manifest.stages
    }
    results = {stage: result_of(opened, stage, skipped=True) for stage in STAGES if stage in manifest.stages}
    return Status(
        opened.folder,
        manifest.format,
        manifest.sources,
        manifest.lists,
        changed,
        manifest.dictionaries,
        manifest.cluster,
        states,
        results,
    )
