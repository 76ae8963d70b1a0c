"""The calls behind the commands that index, mine and search."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from taiyaku.indexer.documents import LANGUAGES, Language
from taiyaku.indexer.errors import InputError
from taiyaku.miner.manifest import SourceRecord
from taiyaku.miner.options import Options, check, given
from taiyaku.miner.report import write_report
from taiyaku.miner.session import Session
from taiyaku.miner.sources import analyse_source, merged
from taiyaku.miner.stages import Settings, StageResult, has_changed
from taiyaku.miner.workspace import DEFAULT, Location, Workspace

if TYPE_CHECKING:
    from taiyaku.miner.searching import Hit


@dataclass(frozen=True)
class RunResult:
    sources: list[SourceRecord]
    pairs: StageResult
    categories: StageResult
    terms: StageResult
    report: Path


def run(
    ja: Location | None = None,
    en: Location | None = None,
    *,
    days: int | None = None,
    encoding: str | None = None,
    **options: Unpack[Options],
) -> RunResult:
    """Every step from two sources to a glossary. They replace those of an earlier `run`; those from `index` stay."""
    if (ja is None) != (en is None):
        raise InputError("`run` takes a Japanese and an English source, or neither to mine what is already indexed")
    settings = given(days=days)
    options["dictionary"] = options.get("dictionary") or ()
    with Session.start(options, create=ja is not None) as session:
        workspace, sources = session.workspace, None
        if ja is not None and en is not None:
            reading = given(encoding=encoding)
            added = [
                analyse_source(workspace, path, side, "run", reading)
                for path, side in zip((ja, en), LANGUAGES, strict=True)
            ]
            sources = merged([source for source in workspace.manifest.sources if source.added_by != "run"], added)
        session.commit(sources)
        results = session.ensure("pairs", settings), session.ensure("categories", {}), session.ensure("terms", {})
        return RunResult(workspace.manifest.sources, *results, write_report(workspace))


def index(
    source: Location, language: Language, *, encoding: str | None = None, **options: Unpack[Options]
) -> SourceRecord:
    """Adds a source. Indexing the same file again replaces its documents."""
    if language not in LANGUAGES:
        raise InputError(f"the language must be ja or en, not {language!r}")
    with Session.start(options, create=True) as session:
        added = analyse_source(session.workspace, source, language, "index", given(encoding=encoding))
        session.commit(merged(session.workspace.manifest.sources, [added]))
        return added


def remove(source: Location, **options: Unpack[Options]) -> SourceRecord:
    """Takes a source's documents out of the workspace. The file itself is not touched."""
    with Session.start(options) as session:
        sources, path = session.workspace.manifest.sources, str(Path(source).resolve())
        removed = next((record for record in sources if record.path == path), None)
        if removed is None:
            raise InputError(f"{source} is not a source of this workspace; `taiyaku status` lists them")
        session.commit([record for record in sources if record.path != path])
        return removed


def pairs(*, days: int | None = None, min_score: float | None = None, **options: Unpack[Options]) -> StageResult:
    """Finds related documents. Without `days`, the date lag is learnt."""
    return run_stage("pairs", given(days=days, min_score=min_score), options)


def categories(*, min_score: float | None = None, **options: Unpack[Options]) -> StageResult:
    """Matches the categories of the two languages."""
    return run_stage("categories", given(min_score=min_score), options)


def terms(*, min_score: float | None = None, **options: Unpack[Options]) -> StageResult:
    """Extracts sentence pairs and the glossary from the related documents."""
    return run_stage("terms", given(min_score=min_score), options)


def search(
    text: str,
    *,
    category: str | Sequence[str] = (),
    since: str | date | None = None,
    until: str | date | None = None,
    limit: int = 10,
    **options: Unpack[Options],
) -> "list[Hit]":
    """The best documents of each language for a query in either, the Japanese first."""
    from taiyaku.miner.searching import find

    given(limit=limit)
    return find(
        _reading_session(options).corpora,
        text,
        [category] if isinstance(category, str) else category,
        since,
        until,
        limit,
    )


def run_stage(stage: str, settings: Settings, options: Options) -> StageResult:
    with Session.start(options) as session:
        session.commit()
        result = session.ensure(stage, settings)
        write_report(session.workspace)
        return result


def _reading_session(options: Options) -> Session:
    """Takes the lock only if there is something to bring up to date, so a search can run beside another command."""
    check(options)
    if not options.get("engine"):
        workspace = Workspace.open(options.get("workspace", DEFAULT))
        manifest = workspace.manifest
        indexed = all((workspace.sources / source.key / "postings").is_dir() for source in manifest.sources)
        if manifest.cluster is None and indexed and not any(map(has_changed, manifest.sources)):
            return Session(workspace, options)
    with Session.start(options) as session:
        session.commit()
        return session
