"""The calls behind the commands that index, mine and search."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from taiyaku.indexer.errors import InputError, missing_extra
from taiyaku.indexer.storage.files import digest, is_whole
from taiyaku.indexer.text.documents import LANGUAGES, Language
from taiyaku.miner.runner.report import write_report
from taiyaku.miner.runner.session import Session
from taiyaku.miner.workspace import memory
from taiyaku.miner.workspace.document_sources import analyse_for_run, analyse_source, merged
from taiyaku.miner.workspace.folder import DEFAULT, Location, Workspace
from taiyaku.miner.workspace.freshness import has_changed, is_current
from taiyaku.miner.workspace.manifest import SourceRecord
from taiyaku.miner.workspace.memory import Documents, InMemory, Pairs, Terms
from taiyaku.miner.workspace.options import Options, check, existing, for_method, given, listed
from taiyaku.miner.workspace.outcomes import StageResult
from taiyaku.miner.workspace.registry import Settings

if TYPE_CHECKING:
    from taiyaku.miner.query.search import Hit


SMALL_WORKSPACE = 40_000  # Documents.


@dataclass(frozen=True)
class RunResult:
    sources: list[SourceRecord]
    placement: StageResult
    pairs: StageResult
    categories: StageResult
    terms: StageResult
    report: Path


def run(
    ja: Documents | None = None,
    en: Documents | None = None,
    *,
    method: str = "default",
    days: int | None = None,
    encoder: Location | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    **options: Unpack[Options],
) -> RunResult:
    """Every step from sources to a glossary. They replace those of an earlier `run`; those from `index` stay.

    One source may hold both languages. If it holds only one, the result is that language's own terms.
    """
    settings = for_method(method, {}, days=days)
    term_settings = for_method(method, {}, encoder=_encoder(encoder, method))
    with Session.start(options, create=ja is not None or en is not None) as session:
        workspace = session.workspace
        sources = None
        if locations := [_stored(session, source) for source in (ja, en) if source is not None]:
            added = analyse_for_run(workspace, locations, _reading(encoding, columns))
            sources = merged([source for source in workspace.manifest.sources if source.added_by != "run"], added)
        session.commit(sources)
        if len({source.language for source in workspace.manifest.sources}) == 1:
            return _one_language(session)
        with session.alongside("placement", lambda: _has_few_to_place(session)):
            pairs = session.ensure("pairs", settings)
        categories = session.ensure("categories", for_method(method, {}))
        terms = session.ensure("terms", term_settings)
        session.ensure_rest()
        placement = session.ensure("placement")
        return RunResult(workspace.manifest.sources, placement, pairs, categories, terms, write_report(workspace))


def _one_language(session: Session) -> RunResult:
    session.discard_orphans()
    terms = session.ensure("terms", {})
    session.ensure_rest()
    placement, pairs, categories = (
        StageResult(stage, True, {}, [], []) for stage in ("placement", "pairs", "categories")
    )
    return RunResult(
        session.workspace.manifest.sources, placement, pairs, categories, terms, write_report(session.workspace)
    )


def _has_few_to_place(session: Session) -> bool:
    """In a large workspace, each stage keeps every core busy by itself."""
    if sum(source.documents for source in session.workspace.manifest.sources) >= SMALL_WORKSPACE:
        return False
    return any(() in session.context[side].catalogue.categories for side in LANGUAGES)


def index(
    source: Documents,
    language: Language,
    *,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    **options: Unpack[Options],
) -> SourceRecord:
    """Adds a source. Indexing the same file again replaces its documents."""
    given(language=language)
    with Session.start(options, create=True) as session:
        added = analyse_source(
            session.workspace, _stored(session, source), language, "index", _reading(encoding, columns)
        )
        session.commit(merged(session.workspace.manifest.sources, [added]))
        return added


def remove(source: Location, **options: Unpack[Options]) -> SourceRecord:
    """Takes a source's documents out of the workspace. The file itself is not touched."""
    with Session.start(options) as session:
        sources = session.workspace.manifest.sources
        path = str(Path(source).resolve())
        removed = next((record for record in sources if record.path == path), None)
        if removed is None:
            raise InputError(f"{source} is not a source of this workspace; `taiyaku status` lists them")
        session.commit([record for record in sources if record.path != path])
        session.discard_orphans()
        write_report(session.workspace)
        return removed


def pairs(
    *,
    method: str = "default",
    days: int | None = None,
    min_score: float | None = None,
    similarity: str | None = None,
    hierarchy: str | None = None,
    threshold: float | None = None,
    **options: Unpack[Options],
) -> StageResult:
    """Finds related documents. Without `days`, the date lag is learnt."""
    if method == "paper" and min_score is not None:
        raise InputError("the paper's scores are not probabilities; move its cut-off with --threshold")
    paper: Settings = {"similarity": similarity, "hierarchy": hierarchy, "threshold": threshold}
    return run_stage("pairs", for_method(method, paper, days=days, min_score=min_score), options)


def categories(
    *,
    method: str = "default",
    min_score: float | None = None,
    flat: bool = False,
    direction: str | None = None,
    **options: Unpack[Options],
) -> StageResult:
    """Matches the categories of the two languages."""
    return run_stage(
        "categories", for_method(method, {"flat": flat or None, "direction": direction}, min_score=min_score), options
    )


def terms(
    *,
    method: str = "default",
    min_score: float | None = None,
    category: str | Sequence[str] = (),
    wanted: Terms | None = None,
    aligned: Pairs | None = None,
    pairs: Pairs | None = None,
    steps: int | None = None,
    encoder: Location | None = None,
    encoding: str | None = None,
    **options: Unpack[Options],
) -> StageResult:
    """Extracts sentence pairs and the glossary, or looks up the terms listed in the file `wanted`."""
    if aligned is not None and pairs is not None:
        raise InputError("--aligned and --pairs each name the material to mine; give one")
    if wanted is not None and method != "default":
        raise InputError("--for goes with the default method")
    files = {
        "wanted": _input(wanted, memory.terms),
        "aligned": _input(aligned, memory.pairs),
        "pairs": _input(pairs, memory.pairs),
    }
    settings = for_method(
        method,
        {"steps": steps},
        min_score=min_score,
        category=list(listed(category)) or None,
        encoding=encoding,
        encoder=_encoder(encoder, method),
        **files,
    )
    stage = "lookup" if wanted is not None else "field" if category else "terms"
    return run_stage(stage, settings, options, create=aligned is not None)


def classify(
    language: Language,
    *,
    apply: Documents | None = None,
    method: str = "default",
    correction: bool = True,
    boosting: bool = True,
    min_score: float | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    **options: Unpack[Options],
) -> StageResult:
    """Learns each category from the documents that carry it, and labels the rest, or the source `apply`."""
    paper: Settings = {"correction": None if correction else False, "boosting": None if boosting else False}
    settings = for_method(
        method,
        paper,
        language=language,
        apply=_input(apply, memory.documents),
        min_score=min_score,
        **_reading(encoding, columns),
    )
    return run_stage("classify", settings, options)


def search(
    text: str,
    *,
    category: str | Sequence[str] = (),
    since: str | date | None = None,
    until: str | date | None = None,
    limit: int = 10,
    **options: Unpack[Options],
) -> "list[Hit]":  # noqa: UP037 (help() could not evaluate it)
    """The best documents of each language for a query in either, the Japanese first."""
    from taiyaku.miner.context.lexicon import LEXICON
    from taiyaku.miner.context.results import read_predicted
    from taiyaku.miner.query.search import Lexicon, find

    given(limit=limit)
    session = _reading_session(options)
    workspace = session.workspace
    predicted = {
        side: read_predicted(workspace.results, side) for side in LANGUAGES if is_current(workspace, "placement", {})
    }
    record = workspace.manifest.stages.get("pairs")
    path = workspace.results / LEXICON
    keys = {source.key for source in workspace.manifest.sources}
    is_usable = (
        record and keys.issuperset(record.sources) and path.is_file() and digest(path) == record.files.get(LEXICON)
    )
    lexicon = Lexicon(path, record.sources) if record and is_usable else Lexicon()
    return find(session.context, lexicon, predicted, text, list(listed(category)), since, until, limit)


def _stored(session: Session, source: Documents) -> Location:
    return memory.on_disk(session.workspace, memory.documents(source))


def _input[Given](given: Given | None, convert: Callable[[Given], Location | InMemory]) -> str | InMemory | None:
    found = None if given is None else convert(given)
    return found if isinstance(found, InMemory) else existing(found)


def _encoder(model: Location | None, method: str) -> str | None:
    """Checked before any mining, which may take minutes."""
    if model is None:
        return None
    if method != "default":
        raise InputError("--encoder goes with the default method")
    if find_spec("sentence_transformers") is None:
        raise missing_extra("--encoder", "encoder")
    return str(Path(model).resolve() if Path(model).is_dir() else model)


def _reading(encoding: str | None, columns: Mapping[str, str] | None) -> Settings:
    return given(encoding=encoding, columns=dict(columns) if columns else None)


def run_stage(stage: str, settings: Settings, options: Options, create: bool = False) -> StageResult:
    with Session.start(options, create) as session:
        settings |= {
            name: memory.on_disk(session.workspace, value)
            for name, value in settings.items()
            if isinstance(value, InMemory)
        }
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
        is_stored = all(is_whole(workspace.sources / source.key) for source in manifest.sources)
        if is_stored and not any(map(has_changed, manifest.sources)):
            session = Session(workspace, options)
            if session.context.is_synced():
                return session
    with Session.start(options) as session:
        session.commit()
        return session
