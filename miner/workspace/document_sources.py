"""Adding sources to a workspace, and keeping their analyses in step with the files."""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from taiyaku.indexer.engines.protocol import Source
from taiyaku.indexer.errors import InputError, WorkspaceError, WrongLanguage
from taiyaku.indexer.readers.dates import UNDATED
from taiyaku.indexer.readers.sources import read_documents
from taiyaku.indexer.storage.files import atomic_write, is_whole
from taiyaku.indexer.storage.folders import files_of
from taiyaku.indexer.text.analysis import SMALL_SOURCE, SourceAnalysis, load_others, save_others
from taiyaku.indexer.text.documents import LANGUAGES, Found, Known, Language, other
from taiyaku.indexer.workers import in_background
from taiyaku.miner.workspace.folder import Location, Workspace
from taiyaku.miner.workspace.manifest import Origin, SourceRecord
from taiyaku.miner.workspace.signatures import analysis_recipe, reading_recipe, sign
from taiyaku.miner.workspace.source_identity import identify, is_fresh


def analyse_source(
    workspace: Workspace,
    location: Location,
    language: Language,
    added_by: Origin,
    options: dict[str, Any],
) -> SourceRecord:
    """Stores the analysis, unless it is there already. The workspace does not use it until `use_sources`."""
    identity = identify(location, language, options, reading_recipe())
    if known := identity.among(workspace, workspace.manifest.sources):
        return replace(known, added_by=added_by)
    record = SourceRecord(identity.path, language, added_by, identity.key, options, identity.stamp)
    return store_analysis(workspace, record, read_documents(Path(location), **options), str(location))


def analyse_for_run(workspace: Workspace, locations: Sequence[Location], options: dict[str, Any]) -> list[SourceRecord]:
    """The Japanese source and the English one, or a single source in either language or both."""
    if len(locations) == 1:
        try:
            return [analyse_source(workspace, locations[0], "ja", "run", options)]
        except WrongLanguage:
            return [analyse_source(workspace, locations[0], "en", "run", options)]
    ja, en = locations
    is_small = Path(en).exists() and sum(file.stat().st_size for file in files_of(Path(en))) < SMALL_SOURCE["en"]
    with in_background(lambda: analyse_source(workspace, en, "en", "run", options), is_small) as english:
        return [analyse_source(workspace, ja, "ja", "run", options), english()]


def store_analysis(workspace: Workspace, record: SourceRecord, documents: Iterable[Found], name: str) -> SourceRecord:
    analysis = SourceAnalysis(name, record.language)
    corpus = analysis.analyse(documents)
    with atomic_write(workspace.sources / record.key) as folder:
        corpus.save(folder)
        save_others(folder, analysis.others)
    return replace(
        record,
        recipe=analysis_recipe(),
        documents=len(corpus),
        dated=int((corpus.days != UNDATED).sum()),
        categories=len({name for names in corpus.catalogue.categories for name in names}),
        skipped=analysis.skipped,
        mixed=len(analysis.others),
    )


def merged(kept: Sequence[SourceRecord], added: Sequence[SourceRecord]) -> list[SourceRecord]:
    """The same file, or the same content moved elsewhere, replaces its earlier self."""
    paths = {(source.language, source.path) for source in added}
    keys = {source.key for source in added}
    return [
        *(source for source in kept if (source.language, source.path) not in paths and source.key not in keys),
        *added,
    ]


def refreshed(workspace: Workspace, records: Sequence[SourceRecord]) -> list[SourceRecord]:
    def fresh(record: SourceRecord) -> SourceRecord:
        if is_fresh(workspace, record):
            return record
        if Path(record.path).exists():
            return analyse_source(workspace, record.path, record.language, record.added_by, record.options)
        if not is_whole(workspace.sources / record.key):
            raise WorkspaceError(
                f"the workspace's copy of {record.path} is damaged or missing, and the file is gone. "
                "Put it back, or drop it with `taiyaku index SOURCE --remove`"
            )
        documents = chain(
            (Known(record.language, own) for own in stored(workspace, record).corpus.documents(record.path)),
            (Known(other(record.language), rest) for rest in load_others(workspace.sources / record.key)),
        )
        renamed = replace(record, key=sign(record.key, analysis_recipe()))
        return replace(store_analysis(workspace, renamed, documents, record.path), skipped=record.skipped)

    return [fresh(record) for record in records if record.added_by != "crossing"]


def use_sources(workspace: Workspace, records: Sequence[SourceRecord]) -> None:
    """Sources go in order of path, so the order in which they were added changes no result."""
    ordered = sorted(records, key=lambda record: (LANGUAGES.index(record.language), record.path, record.key))
    if {record.key for record in ordered} != {record.key for record in workspace.manifest.sources}:
        _check_ids(workspace, ordered)
    workspace.manifest.sources = ordered


def stored(workspace: Workspace, record: SourceRecord) -> Source:
    folder = workspace.sources / record.key
    return Source(record.key, record.language, record.documents, folder, Path(record.path).name, record.recipe)


def _check_ids(workspace: Workspace, records: Sequence[SourceRecord]) -> None:
    for language in LANGUAGES:
        same_language = [record for record in records if record.language == language]
        owners: dict[str, str] = {}
        for record in same_language if len(same_language) > 1 else ():
            ids = stored(workspace, record).corpus.ids
            if clash := next(filter(owners.__contains__, ids), None):
                raise InputError(
                    f"{record.path}: the id {clash!r} is also used in {owners[clash]}. Give the documents ids of their "
                    "own, or drop one source with `taiyaku index SOURCE --remove`"
                )
            owners |= dict.fromkeys(ids, record.path)
