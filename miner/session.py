"""One command's hold on a workspace: it runs the stages that are out of date, and only those."""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from taiyaku.indexer.documents import LANGUAGE_NAMES
from taiyaku.indexer.embedded import EmbeddedEngine
from taiyaku.indexer.errors import InputError, WorkspaceError
from taiyaku.indexer.files import digest
from taiyaku.indexer.readers.dictionaries import read_dictionary
from taiyaku.miner.corpora import Corpora
from taiyaku.miner.manifest import SourceRecord, StageRecord
from taiyaku.miner.options import EMBEDDED, Options, check
from taiyaku.miner.publishing import PUBLISHED, result_table
from taiyaku.miner.sources import refreshed, stored, use_sources
from taiyaku.miner.stages import Outcome, Settings, StageResult, is_current, languages, needs, result_of, signature
from taiyaku.miner.tables import write_table
from taiyaku.miner.workspace import DEFAULT, Workspace
from taiyaku.models.threads import requested_jobs

if TYPE_CHECKING:
    from taiyaku.indexer.cluster.engine import ClusterEngine


class Session:
    """Options are checked at once, and reach the workspace on disk only with `commit`."""

    def __init__(self, workspace: Workspace, options: Options | None = None) -> None:
        self.workspace = workspace
        options = options or {}
        if (locations := options.get("dictionary")) is not None:
            paths = [locations] if isinstance(locations, str | PathLike) else locations
            workspace.manifest.dictionaries = [str(Path(path).resolve()) for path in paths]
        self.dictionary = self._read_dictionaries()
        self.cluster = self._connect(options)

    @classmethod
    @contextmanager
    def start(cls, options: Options, create: bool = False) -> Iterator[Self]:
        check(options)
        token, thresholds = requested_jobs.set(options.get("jobs")), gc.get_threshold()
        gc.set_threshold(200_000)  # Stages make millions of small objects and few cycles.
        try:
            with Workspace.edit(options.get("workspace", DEFAULT), create or bool(options.get("prefix"))) as workspace:
                yield cls(workspace, options)
        finally:
            requested_jobs.reset(token)
            gc.set_threshold(*thresholds)

    def _read_dictionaries(self) -> dict[str, list[str]]:
        entries: dict[str, list[str]] = defaultdict(list)
        for path in map(Path, self.workspace.manifest.dictionaries):
            if not path.is_file():
                raise InputError(f"{path}: there is no such dictionary. `taiyaku run` without --dictionary forgets it")
            for ja, en in read_dictionary(path):
                entries[ja].append(en)
        return dict(entries)

    def _connect(self, options: Options) -> "ClusterEngine | None":
        manifest = self.workspace.manifest
        if options.get("engine") == EMBEDDED:
            manifest.cluster = None
        elif options.get("engine") or manifest.cluster:
            from taiyaku.miner.clusters import connect

            return connect(self.workspace, options)
        if any(options.get(name) is not None for name in ("prefix", "ca_file", "shards", "replicas")):
            raise InputError("--prefix, --ca-file, --shards and --replicas need --engine URL")
        return None

    def commit(self, sources: Sequence[SourceRecord] | None = None) -> None:
        """Settles the sources, by default those already there, analysing again any whose file has changed."""
        workspace = self.workspace
        records = workspace.manifest.sources if sources is None else sources
        if self.cluster and (prefix := self.cluster.borrowed):
            from taiyaku.miner.clusters import borrowed_sources

            if sources is not None or any(record.added_by != "cluster" for record in records):
                raise InputError(
                    f"the prefix {prefix} belongs to another workspace. Mine its documents from a workspace without "
                    "sources of its own, or choose another --prefix"
                )
            records = borrowed_sources(workspace, self.cluster, prefix)
        use_sources(workspace, refreshed(workspace, records))
        # Saved first, so that whatever reaches a cluster has an owner, and an interrupted upload can go on.
        workspace.save()
        self.corpora.sync()

    @cached_property
    def corpora(self) -> Corpora:
        sources = [stored(self.workspace, record) for record in self.workspace.manifest.sources]
        return Corpora(sources, self.cluster or EmbeddedEngine(), self.dictionary)

    def ensure(self, stage: str, settings: Settings | None = None) -> StageResult:
        """Brings a stage up to date. Without settings, and for the stages it needs, their last settings hold."""
        workspace, stages = self.workspace, self.workspace.manifest.stages
        if settings is None:
            settings = stages[stage].settings if stage in stages else {}
        for language in languages(stage, settings):
            if not self.corpora.sources(language):
                raise WorkspaceError(
                    f"{workspace.folder} has no {LANGUAGE_NAMES[language]} documents. "
                    f"Add them with `taiyaku index SOURCE --language {language}`"
                )
        for needed in needs(stage, settings):
            self.ensure(needed)
        skipped = is_current(workspace, stage, settings)
        if not skipped:
            self._build(stage, settings)
        for name, content in stages[stage].files.items():
            if self.cluster and name in PUBLISHED:
                self.cluster.publish(result_table(workspace.results / name, content))
        return result_of(workspace, stage, skipped)

    def _build(self, stage: str, settings: Settings) -> None:
        workspace = self.workspace
        signed = signature(workspace, stage, settings)
        # A stage's module is imported only when it has to run.
        build: Callable[..., Outcome] = import_module(f"taiyaku.miner.{stage}_stage").build
        outcome = build(self.corpora, workspace.results, **settings)
        for name, columns in outcome.tables.items():
            write_table(workspace.results / name, columns)
        files = {name: digest(workspace.results / name) for name in outcome.tables}
        workspace.manifest.stages[stage] = StageRecord(settings, signed, files, outcome.counts, outcome.notes)
        workspace.save()
