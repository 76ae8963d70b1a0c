"""One command's hold on a workspace: it runs the stages that are out of date, and only those."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module
from os import PathLike
from pathlib import Path

from taiyaku.indexer.documents import LANGUAGE_NAMES, LANGUAGES
from taiyaku.indexer.embedded import EmbeddedEngine
from taiyaku.indexer.engine import Engine
from taiyaku.indexer.errors import InputError, WorkspaceError
from taiyaku.indexer.files import digest
from taiyaku.indexer.readers.dictionaries import read_dictionary
from taiyaku.miner.corpora import Corpora
from taiyaku.miner.manifest import SourceRecord, StageRecord
from taiyaku.miner.sources import refreshed, stored, use_sources
from taiyaku.miner.stages import NEEDS, Outcome, Settings, StageResult, is_current, result_of, signature
from taiyaku.miner.tables import write_table
from taiyaku.miner.workspace import Location, Workspace
from taiyaku.models.threads import requested_jobs

# Each module has `build(corpora, results, **settings)`, and is imported only when its stage has to run.
BUILDERS = {"pairs": "pairs_stage", "categories": "categories_stage", "terms": "terms_stage"}


class Session:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    @classmethod
    @contextmanager
    def start(cls, location: Location, jobs: int | None, create: bool = False) -> Iterator["Session"]:
        if jobs is not None and jobs < 1:
            raise InputError(f"--jobs must be 1 or more, not {jobs}")
        token = requested_jobs.set(jobs)
        try:
            with Workspace.edit(location, create) as workspace:
                yield cls(workspace)
        finally:
            requested_jobs.reset(token)

    def use_dictionaries(self, locations: Location | Sequence[Location] | None) -> None:
        """None keeps those that the workspace remembers. Reads them at once, so that a bad one changes nothing."""
        if isinstance(locations, str | PathLike):
            locations = [locations]
        if locations is not None:
            self.workspace.manifest.dictionaries = [str(Path(location).resolve()) for location in locations]
        self.dictionary  # noqa: B018

    def commit(self, sources: Sequence[SourceRecord] | None = None) -> None:
        """Settles the sources, by default those already there, analysing again any whose file has changed."""
        use_sources(
            self.workspace, refreshed(self.workspace, self.workspace.manifest.sources if sources is None else sources)
        )
        self.corpora.sync()
        self.workspace.save()

    @cached_property
    def dictionary(self) -> dict[str, list[str]]:
        entries: dict[str, list[str]] = defaultdict(list)
        for path in map(Path, self.workspace.manifest.dictionaries):
            if not path.is_file():
                raise InputError(f"{path}: there is no such dictionary. `taiyaku run` without --dictionary forgets it")
            for ja, en in read_dictionary(path):
                entries[ja].append(en)
        return dict(entries)

    @cached_property
    def engine(self) -> Engine:
        return EmbeddedEngine()

    @cached_property
    def corpora(self) -> Corpora:
        sources = [stored(self.workspace, record) for record in self.workspace.manifest.sources]
        return Corpora(sources, self.engine, self.dictionary)

    def ensure(self, stage: str, settings: Settings | None = None) -> StageResult:
        """Brings a stage up to date. Without settings, and for the stages it needs, their last settings hold."""
        workspace = self.workspace
        for language in LANGUAGES:
            if not self.corpora.sources(language):
                raise WorkspaceError(
                    f"{workspace.folder} has no {LANGUAGE_NAMES[language]} documents. "
                    f"Add them with `taiyaku index SOURCE --language {language}`"
                )
        for needed in NEEDS[stage]:
            self.ensure(needed)
        if settings is None:
            settings = workspace.manifest.stages[stage].settings if stage in workspace.manifest.stages else {}
        if is_current(workspace, stage, settings):
            return result_of(workspace, stage, skipped=True)
        signed = signature(workspace, stage, settings)
        build: Callable[..., Outcome] = import_module(f"taiyaku.miner.{BUILDERS[stage]}").build
        outcome = build(self.corpora, workspace.results, **settings)
        for name, columns in outcome.tables.items():
            write_table(workspace.results / name, columns)
        files = {name: digest(workspace.results / name) for name in outcome.tables}
        workspace.manifest.stages[stage] = StageRecord(settings, signed, files, outcome.counts, outcome.notes)
        workspace.save()
        return result_of(workspace, stage, skipped=False)
