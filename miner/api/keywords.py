"""The calls behind `keywords` and `pivot`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from taiyaku.indexer.errors import InputError, WorkspaceError
from taiyaku.miner.api.documents import run_stage
from taiyaku.miner.runner.report import write_report
from taiyaku.miner.runner.session import Session
from taiyaku.miner.workspace.folder import Location
from taiyaku.miner.workspace.keyword_sources import add_lists
from taiyaku.miner.workspace.manifest import ListsRecord
from taiyaku.miner.workspace.memory import Documents, documents, on_disk
from taiyaku.miner.workspace.options import Options, existing, given, one_of
from taiyaku.miner.workspace.outcomes import StageResult


@dataclass(frozen=True)
class KeywordsResult:
    sources: list[ListsRecord]
    results: dict[str, StageResult]  # For "ja" and "zh", as far as the sources have them.


def keywords(
    *lists: Documents,
    method: str = "default",
    min_score: float | None = None,
    encoding: str | None = None,
    **options: Unpack[Options],
) -> KeywordsResult:
    """Adds sources of keyword lists, and aligns all the workspace's lists in their languages."""
    settings = given(method=one_of("method", method, ("default", "paper", "hmm", "mono")), min_score=min_score)
    with Session.start(options, create=bool(lists)) as session:
        workspace = session.workspace
        added = [
            add_lists(workspace, on_disk(workspace, documents(source)), given(encoding=encoding)) for source in lists
        ]
        session.commit()
        if not (sources := added or workspace.manifest.lists):
            raise WorkspaceError(f"{workspace.folder} has no keyword lists. Name a file of them")
        languages = sorted({language for source in sources for language in source.lists})
        results = {language: session.ensure(f"keywords-{language}", settings) for language in languages}
        session.discard_orphans()
        write_report(workspace)
        return KeywordsResult(sources, results)


def remove_lists(source: Location, **options: Unpack[Options]) -> ListsRecord:
    """Takes a source's keyword lists out of the workspace. The file itself is not touched."""
    with Session.start(options) as session:
        manifest = session.workspace.manifest
        path = str(Path(source).resolve())
        removed = next((record for record in manifest.lists if record.path == path), None)
        if removed is None:
            raise InputError(f"{source} is not among this workspace's keyword lists; `taiyaku status` names them")
        manifest.lists.remove(removed)
        session.commit()
        session.discard_orphans()
        write_report(session.workspace)
        return removed


def pivot(
    *,
    method: str = "default",
    top: int | None = None,
    labels: Location | None = None,
    min_score: float | None = None,
    encoding: str | None = None,
    **options: Unpack[Options],
) -> StageResult:
    """Joins the Japanese-English and Chinese-English keyword glossaries into a Japanese-Chinese one."""
    chosen = one_of("method", method, ("default", "paper", "raw", "top-k"))
    if method in ("raw", "top-k") and labels is not None:
        raise InputError("--labels trains the default method or --method paper")
    if method == "raw" and top is not None:
        raise InputError("--method raw filters nothing; --top goes with --method top-k")
    settings = given(method=chosen, top=top, labels=existing(labels), min_score=min_score, encoding=encoding)
    return run_stage("pivot", settings, options)
