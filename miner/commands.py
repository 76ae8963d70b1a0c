"""The calls behind the commands of the same names."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from taiyaku.indexer.documents import LANGUAGES, Language
from taiyaku.indexer.errors import InputError
from taiyaku.miner.manifest import SourceRecord
from taiyaku.miner.report import write_report
from taiyaku.miner.session import Session
from taiyaku.miner.sources import analyse_source, merged
from taiyaku.miner.stages import Settings, StageResult, has_changed
from taiyaku.miner.workspace import DEFAULT, Location, Workspace

if TYPE_CHECKING:
    from taiyaku.miner.searching import Hit

MAX_DAYS = 36_500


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
    workspace: Location = DEFAULT,
    days: int | None = None,
    dictionary: Location | Sequence[Location] = (),
    encoding: str | None = None,
    jobs: int | None = None,
) -> RunResult:
    """Every step from two sources to a glossary. They replace those of an earlier `run`; those from `index` stay."""
    if (ja is None) != (en is None):
        raise InputError("`run` takes a Japanese and an English source, or neither to mine what is already indexed")
    settings = _checked(days=days)
    with Session.start(workspace, jobs, create=ja is not None) as session:
        session.use_dictionaries(dictionary)
        opened, sources = session.workspace, None
        if ja is not None and en is not None:
            options = _given(encoding=encoding)
            added = [
                analyse_source(opened, path, side, "run", options)
                for path, side in zip((ja, en), LANGUAGES, strict=True)
            ]
            sources = merged([source for source in opened.manifest.sources if source.added_by != "run"], added)
        session.commit(sources)
        results = session.ensure("pairs", settings), session.ensure("categories", {}), session.ensure("terms", {})
        return RunResult(opened.manifest.sources, *results, write_report(opened))


def index(
    source: Location,
    language: Language,
    *,
    workspace: Location = DEFAULT,
    encoding: str | None = None,
    jobs: int | None = None,
) -> SourceRecord:
    """Adds a source. Indexing the same file again replaces its documents."""
    if language not in LANGUAGES:
        raise InputError(f"the language must be ja or en, not {language!r}")
    with Session.start(workspace, jobs, create=True) as session:
        added = analyse_source(session.workspace, source, language, "index", _given(encoding=encoding))
        session.commit(merged(session.workspace.manifest.sources, [added]))
        return added


def remove(source: Location, *, workspace: Location = DEFAULT) -> SourceRecord:
    """Takes a source's documents out of the workspace. The file itself is not touched."""
    with Session.start(workspace, None) as session:
        sources, path = session.workspace.manifest.sources, str(Path(source).resolve())
        removed = next((record for record in sources if record.path == path), None)
        if removed is None:
            raise InputError(f"{source} is not a source of this workspace; `taiyaku status` lists them")
        session.commit([record for record in sources if record.path != path])
        return removed


def pairs(
    *,
    workspace: Location = DEFAULT,
    days: int | None = None,
    min_score: float | None = None,
    dictionary: Location | Sequence[Location] | None = None,
    jobs: int | None = None,
) -> StageResult:
    """Finds related documents. Without `days`, the date lag is learnt."""
    return _stage("pairs", _checked(days=days, min_score=min_score), workspace, dictionary, jobs)


def categories(
    *,
    workspace: Location = DEFAULT,
    min_score: float | None = None,
    dictionary: Location | Sequence[Location] | None = None,
    jobs: int | None = None,
) -> StageResult:
    """Matches the categories of the two languages."""
    return _stage("categories", _checked(min_score=min_score), workspace, dictionary, jobs)


def terms(
    *,
    workspace: Location = DEFAULT,
    min_score: float | None = None,
    dictionary: Location | Sequence[Location] | None = None,
    jobs: int | None = None,
) -> StageResult:
    """Extracts sentence pairs and the glossary from the related documents."""
    return _stage("terms", _checked(min_score=min_score), workspace, dictionary, jobs)


def search(
    text: str,
    *,
    workspace: Location = DEFAULT,
    category: str | Sequence[str] = (),
    since: str | date | None = None,
    until: str | date | None = None,
    limit: int = 10,
) -> "list[Hit]":
    """The best documents of each language for a query in either, the Japanese first."""
    from taiyaku.miner.searching import find

    session = Session(Workspace.open(workspace))
    if any(map(has_changed, session.workspace.manifest.sources)):
        with Session.start(workspace, None) as session:
            session.commit()
    return find(session.corpora, text, [category] if isinstance(category, str) else category, since, until, limit)


def _stage(
    stage: str,
    settings: Settings,
    workspace: Location,
    dictionary: Location | Sequence[Location] | None,
    jobs: int | None,
) -> StageResult:
    with Session.start(workspace, jobs) as session:
        session.use_dictionaries(dictionary)
        session.commit()
        result = session.ensure(stage, settings)
        write_report(session.workspace)
        return result


def _given(**options: object) -> Settings:
    return {name: value for name, value in options.items() if value is not None}


def _checked(**options: object) -> Settings:
    settings = _given(**options)
    if not 0 <= settings.get("days", 0) <= MAX_DAYS:
        raise InputError(f"--days must be from 0 to {MAX_DAYS}, not {settings['days']}")
    if not 0 <= settings.get("min_score", 0) <= 1:
        raise InputError(f"--min-score must be from 0 to 1, not {settings['min_score']}")
    return settings
