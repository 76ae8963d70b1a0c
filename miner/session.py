"""One command's hold on a workspace: it runs the stages that are out of date, and only those."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from taiyaku.indexer.documents import LANGUAGE_NAMES, LANGUAGES
from taiyaku.indexer.embedded import EmbeddedEngine
from taiyaku.indexer.errors import InputError, WorkspaceError
from taiyaku.indexer.files import aside, digest, remove
from taiyaku.indexer.keyword_store import PARTNERS
from taiyaku.indexer.workers import meanwhile
from taiyaku.miner.corpora import Corpora
from taiyaku.miner.decisions import DecisionLog
from taiyaku.miner.guidance import Guidance
from taiyaku.miner.list_sources import refreshed_lists
from taiyaku.miner.manifest import SourceRecord, StageRecord
from taiyaku.miner.options import EMBEDDED, Options, check
from taiyaku.miner.publishing import PUBLISHED, result_table
from taiyaku.miner.sources import refreshed, stored, use_sources
from taiyaku.miner.stages import (
    STAGES,
    Outcome,
    Settings,
    StageResult,
    current_stages,
    input_files,
    is_current,
    languages,
    list_languages,
    missing_input,
    needs,
    result_of,
    revision,
    signature,
)
from taiyaku.miner.tables import write_table
from taiyaku.miner.workspace import DEFAULT, Workspace
from taiyaku.models.threads import requested_jobs

if TYPE_CHECKING:
    from taiyaku.indexer.cluster.engine import ClusterEngine

SMALL_WORKSPACE = 40_000  # Documents.


class Session:
    """Options are checked at once, and reach the workspace on disk only with `commit`."""

    def __init__(self, workspace: Workspace, options: Options | None = None) -> None:
        self.workspace = workspace
        options = options or {}
        if (locations := options.get("dictionary")) is not None:
            paths = [locations] if isinstance(locations, str | PathLike) else locations
            workspace.manifest.dictionaries = [str(Path(path).resolve()) for path in paths]
        # Read before the decisions themselves, so that one made meanwhile leaves the results out of date.
        self._revisions = DecisionLog(workspace.folder).revisions()
        self.guidance = Guidance(workspace)
        self.cluster = self._connect(options)
        self._ready: dict[str, Callable[[], Outcome]] = {}
        self._ensured: dict[str, StageResult] = {}

    @classmethod
    @contextmanager
    def start(cls, options: Options, create: bool = False) -> Iterator[Self]:
        check(options)
        token, thresholds = requested_jobs.set(options.get("jobs")), gc.get_threshold()
        gc.set_threshold(500_000, 50, 100)  # Stages make millions of small objects and few cycles.
        try:
            with Workspace.edit(options.get("workspace", DEFAULT), create or bool(options.get("prefix"))) as workspace:
                yield cls(workspace, options)
        finally:
            requested_jobs.reset(token)
            gc.set_threshold(*thresholds)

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
        workspace.manifest.lists = refreshed_lists(workspace)
        # Saved first, so that whatever reaches a cluster has an owner, and an interrupted upload can go on.
        workspace.save()
        self.corpora.sync()

    @cached_property
    def corpora(self) -> Corpora:
        workspace = self.workspace
        sources = [stored(workspace, record) for record in workspace.manifest.sources]
        lists = {side: [workspace.sources / record.key for record in workspace.lists(side)] for side in PARTNERS}
        return Corpora(sources, self.cluster or EmbeddedEngine(), self.guidance, lists)

    def ensure(self, stage: str, settings: Settings | None = None, decisions: bool = True) -> StageResult:
        """Brings a stage up to date. Without settings, and for the stages it needs, their last settings hold.

        Without `decisions`, new ones are no reason to mine again.
        """
        workspace, stages = self.workspace, self.workspace.manifest.stages
        if settings is None:
            if stage in self._ensured:
                return self._ensured[stage]
            settings = stages[stage].settings if stage in stages else {}
        if lack := self._lacking(stage, settings):
            raise WorkspaceError(lack)
        for needed in needs(workspace, stage, settings):
            self.ensure(needed, decisions=decisions)
        skipped = is_current(workspace, stage, settings)
        skipped = skipped and (not decisions or stages[stage].revision == revision(self._revisions, stage))
        if not skipped:
            self._build(stage, settings)
        for name, content in stages[stage].files.items():
            if self.cluster and name in PUBLISHED:
                self.cluster.publish(result_table(workspace.results / name, content))
        self._ensured[stage] = result_of(workspace, stage, skipped)
        return self._ensured[stage]

    @contextmanager
    def placing(self) -> Iterator[None]:
        """Nothing in `pairs` needs the placement, so a small one is worked out meanwhile, on another core."""
        workspace = self.workspace
        is_wanted = not self._lacking("placement", {}) and not is_current(workspace, "placement", {})
        is_small = sum(source.documents for source in workspace.manifest.sources) < SMALL_WORKSPACE
        in_parallel = (
            is_wanted
            and is_small
            and not self.cluster
            and any(() in self.corpora[side].catalogue.categories for side in LANGUAGES)
        )
        with meanwhile(lambda: self._outcome("placement", {}), in_parallel) as outcome:
            yield
            self._ready["placement"] = outcome
            self.ensure("placement")

    def ensure_rest(self) -> None:
        """Leaves no stale result: each is made again, or removed if its input has gone."""
        self.discard_orphans()
        stages = self.workspace.manifest.stages
        for stage in filter(stages.__contains__, STAGES):
            if not missing_input(stages[stage].settings):
                self.ensure(stage)
            elif stage not in current_stages(self.workspace):
                self._discard(stage)

    def discard_orphans(self) -> None:
        """Removes the results of documents or lists of which none are left."""
        for stage, record in list(self.workspace.manifest.stages.items()):
            if self._lacking(stage, record.settings):
                self._discard(stage)

    def _discard(self, stage: str) -> None:
        for name in self.workspace.manifest.stages[stage].files:
            if self.cluster and name in PUBLISHED:
                self.cluster.withdraw(PUBLISHED[name])
            remove(self.workspace.results / name)
        del self.workspace.manifest.stages[stage]
        self.workspace.save()

    def _lacking(self, stage: str, settings: Settings) -> str | None:
        has_no = f"{self.workspace.folder} has no"
        for language in languages(stage, settings):
            if not self.corpora.sources(language):
                return f"{has_no} {LANGUAGE_NAMES[language]} documents. Add them with `taiyaku index SOURCE --language {language}`"
        for side in list_languages(stage):
            if not self.workspace.lists(side):
                return f"{has_no} {LANGUAGE_NAMES[side]}-English keyword lists. Add them with `taiyaku keywords LISTS`"
        return None

    def _outcome(self, stage: str, settings: Settings) -> Outcome:
        module, *variant = stage.split("-")
        # A stage's module is imported only when it has to run.
        build: Callable[..., Outcome] = import_module(f"taiyaku.miner.{module}_stage").build
        return build(self.corpora, self.workspace.results, *variant, **settings)

    def _build(self, stage: str, settings: Settings) -> None:
        workspace = self.workspace
        if path := missing_input(settings):
            raise WorkspaceError(f"the results of `{stage}` are out of date, and {path}, which it last read, is gone")
        signed, inputs = signature(workspace, stage, settings), input_files(workspace, stage, settings)
        outcome = self._ready.pop(stage)() if stage in self._ready else self._outcome(stage, settings)
        with ExitStack() as drafts:  # None is renamed until all are written, so a full disk replaces none.
            for name, columns in outcome.tables.items():
                write_table(drafts.enter_context(aside(workspace.results / name)), columns)
        files = {name: digest(workspace.results / name) for name in outcome.tables}
        keys, heeded = [source.key for source in workspace.manifest.sources], revision(self._revisions, stage)
        workspace.manifest.stages[stage] = StageRecord(
            settings, signed, files, outcome.counts, outcome.notes, keys, inputs, heeded
        )
        workspace.save()
