"""One command's hold on a workspace: it runs the stages that are out of date, and only those."""

import gc
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import Self

from taiyaku.indexer.errors import InputError, WorkspaceError
from taiyaku.indexer.storage.files import atomic_write, digest, is_whole, remove
from taiyaku.indexer.text.corpus import Corpus
from taiyaku.indexer.text.documents import LANGUAGES
from taiyaku.indexer.text.keyword_store import PARTNERS
from taiyaku.indexer.text.segments import analyse_segments
from taiyaku.indexer.workers import in_background
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.context.user_input import UserInput
from taiyaku.miner.decisions.results import OWN_TERMS, write_reviewed
from taiyaku.miner.runner.engine import borrowed_sources, connect
from taiyaku.miner.runner.other_material import refuse_other_material
from taiyaku.miner.runner.publish import result_table
from taiyaku.miner.workspace import memory
from taiyaku.miner.workspace.crossing import with_crossed
from taiyaku.miner.workspace.document_sources import refreshed, stored, use_sources
from taiyaku.miner.workspace.folder import DEFAULT, Workspace
from taiyaku.miner.workspace.freshness import (
    current_stages,
    input_files,
    is_current,
    lacking,
    missing_input,
    needs,
    signature,
)
from taiyaku.miner.workspace.keyword_sources import refreshed_lists
from taiyaku.miner.workspace.manifest import SourceRecord, StageRecord
from taiyaku.miner.workspace.options import Options, check
from taiyaku.miner.workspace.outcomes import Outcome, StageResult, result_of
from taiyaku.miner.workspace.registry import STAGES, TABLES, Settings
from taiyaku.miner.workspace.tsv import write_table
from taiyaku.models.parallel import requested_jobs


class Session:
    """Options are checked at once, and reach the workspace on disk only with `commit`."""

    def __init__(self, workspace: Workspace, options: Options | None = None) -> None:
        self.workspace = workspace
        options = options or {}
        if (given := options.get("dictionary")) is not None:
            workspace.manifest.dictionaries = [
                str(Path(path).resolve()) for path in memory.dictionaries(workspace, given)
            ]
        self.user_input = UserInput(workspace)
        self._keep_decisions = bool(options.get("keep_decisions"))
        self.engine = connect(workspace, options)
        self._ensured: dict[str, StageResult] = {}

    @classmethod
    @contextmanager
    def start(cls, options: Options, create: bool = False) -> Iterator[Self]:
        check(options)
        token = requested_jobs.set(options.get("jobs"))
        thresholds = gc.get_threshold()
        gc.set_threshold(500_000, 50, 100)  # Stages make millions of small objects and few cycles.
        try:
            with Workspace.edit(options.get("workspace", DEFAULT), create or bool(options.get("prefix"))) as workspace:
                yield cls(workspace, options)
        finally:
            requested_jobs.reset(token)
            gc.set_threshold(*thresholds)

    def commit(self, sources: Sequence[SourceRecord] | None = None) -> None:
        """Settles the sources, by default those already there, analysing again any whose file has changed."""
        workspace = self.workspace
        records = workspace.manifest.sources if sources is None else sources
        cluster = workspace.manifest.cluster
        if cluster and (prefix := cluster.borrowed):
            if sources is not None or any(record.added_by != "cluster" for record in records):
                raise InputError(
                    f"the prefix {prefix} belongs to another workspace. Mine its documents from a workspace without "
                    "sources of its own, or choose another --prefix"
                )
            records = borrowed_sources(workspace, self.engine, prefix)
        records = with_crossed(workspace, refreshed(workspace, records))
        if {record.key for record in records}.isdisjoint(record.key for record in workspace.manifest.sources):
            before, after = (
                [stored(workspace, record) for record in own] for own in (workspace.manifest.sources, records)
            )
            whole = [source for source in before if is_whole(source.folder)]
            self._guard((source.corpus for source in whole), (source.corpus for source in after))
        use_sources(workspace, records)
        workspace.manifest.lists = refreshed_lists(workspace)
        # Saved first, so that whatever reaches a cluster has an owner, and an interrupted upload can go on.
        workspace.save()
        self.context.sync()

    def _guard(self, before: Iterable[Corpus], after: Iterable[Corpus]) -> None:
        """Before other text takes the place of what was reviewed."""
        guidance = self.user_input.guidance
        if not self._keep_decisions and (decided := len(guidance.ledger("ja-en").standing())):
            refuse_other_material(self.workspace.folder, decided, list(before), list(after))

    def _guard_aligned(self, before: Settings, after: Settings) -> None:
        def material(settings: Settings) -> Iterator[Corpus]:
            if "aligned" not in settings:
                yield from (self.context[language] for language in LANGUAGES)
            elif Path(settings["aligned"]).exists():
                yield from analyse_segments(Path(settings["aligned"]), settings.get("encoding"))[:2]

        if before.get("aligned") != after.get("aligned"):
            self._guard(material(before), material(after))

    @cached_property
    def context(self) -> StageContext:
        workspace = self.workspace
        sources = [stored(workspace, record) for record in workspace.manifest.sources]
        lists = {side: [workspace.sources / record.key for record in workspace.lists(side)] for side in PARTNERS}
        return StageContext(sources, self.engine, self.user_input, lists, workspace.folder / "cache")

    def ensure(
        self,
        stage: str,
        settings: Settings | None = None,
        decisions: bool = True,
        build: Callable[[], Outcome] | None = None,
    ) -> StageResult:
        """Brings a stage up to date. Without settings, and for the stages it needs, their last settings hold.

        Without `decisions`, new ones are no reason to mine again. `build` gives an outcome that is already under way.
        """
        workspace = self.workspace
        records = workspace.manifest.stages
        if settings is None:
            if stage in self._ensured:
                return self._ensured[stage]
            settings = records[stage].settings if stage in records else {}
        if lack := lacking(workspace, stage, settings):
            raise WorkspaceError(lack)
        for needed in needs(workspace, stage, settings):
            self.ensure(needed, decisions=decisions)
        guidance = self.user_input.guidance
        is_mined = is_current(workspace, stage, settings)
        is_mined = is_mined and (not decisions or records[stage].learnt == guidance.digest(stage))
        skipped = is_mined and (not decisions or guidance.is_heeded(stage))
        if not is_mined:
            self._record(stage, settings, build or partial(self._build, stage, settings))
        elif not skipped:
            self._mark(stage, records[stage])
            workspace.save()
        for table in STAGES[stage].tables:
            if table.published_as and (content := records[stage].files.get(table.name)):
                path = workspace.results / table.name
                self.engine.publish(table.published_as, partial(result_table, table.published_as, path, content))
        self._ensured[stage] = result_of(workspace, stage, skipped)
        return self._ensured[stage]

    @contextmanager
    def alongside(self, stage: str, is_worth_a_core: Callable[[], bool]) -> Iterator[None]:
        """Brings a stage that needs no other up to date, on another core while the block runs if that pays."""
        workspace = self.workspace
        is_due = not lacking(workspace, stage, {}) and not is_current(workspace, stage, {})
        with in_background(partial(self._build, stage, {}), is_due and is_worth_a_core()) as outcome:
            yield
            self.ensure(stage, build=outcome)

    def ensure_rest(self) -> None:
        """Leaves no stale result: each is made again, or removed if its input has gone."""
        self.discard_orphans()
        records = self.workspace.manifest.stages
        for stage in [stage for stage in STAGES if stage in records]:
            if not missing_input(stage, records[stage].settings):
                self.ensure(stage)
            elif stage not in current_stages(self.workspace):
                self._discard(stage)

    def discard_orphans(self) -> None:
        """Removes the results of documents or lists of which none are left."""
        for stage, record in list(self.workspace.manifest.stages.items()):
            if lacking(self.workspace, stage, record.settings):
                self._discard(stage)

    def _remove(self, names: Iterable[str]) -> None:
        for name in names:
            if name in TABLES and TABLES[name].published_as:
                self.engine.withdraw(TABLES[name].published_as)
            remove(self.workspace.results / name)
            remove(self.workspace.mined / name)

    def _discard(self, stage: str) -> None:
        self._remove(self.workspace.manifest.stages[stage].files)
        del self.workspace.manifest.stages[stage]
        self.workspace.save()

    def _build(self, stage: str, settings: Settings) -> Outcome:
        spec = STAGES[stage]
        build: Callable[..., Outcome] = import_module(f"taiyaku.miner.stages.{spec.module}").build
        return build(self.context, self.workspace.results, *spec.arguments, **settings)

    def _record(self, stage: str, settings: Settings, build: Callable[[], Outcome]) -> None:
        workspace = self.workspace
        if path := missing_input(stage, settings):
            raise WorkspaceError(f"the results of `{stage}` are out of date, and {path}, which it last read, is gone")
        if stage == "terms" and stage in workspace.manifest.stages:
            self._guard_aligned(workspace.manifest.stages[stage].settings, settings)
        inputs = input_files(workspace, stage, settings)
        signed = signature(workspace, stage, settings, inputs)
        outcome = build()
        main = next(iter(outcome.tables))
        is_marked = STAGES[stage].marked_as and main not in OWN_TERMS
        marked = [name for name in outcome.tables if is_marked and (name == main or name in OWN_TERMS)]
        with ExitStack() as drafts:  # None is renamed until all are written, so a full disk replaces none.
            written = {}
            for name, columns in outcome.tables.items():
                folder = workspace.mined if name in marked else workspace.results
                written[name] = drafts.enter_context(atomic_write(folder / name))
                write_table(written[name], columns)
            record = StageRecord(
                settings=settings,
                signature=signed,
                files={name: digest(draft) for name, draft in written.items()},
                counts=outcome.counts,
                notes=outcome.notes,
                sources=[source.key for source in workspace.manifest.sources],
                inputs=inputs,
                learnt=self.user_input.guidance.digest(stage),
            )
            record.mined = {name: record.files[name] for name in marked}
            self._mark(stage, record, written)
        if earlier := workspace.manifest.stages.get(stage):
            self._remove(earlier.files.keys() - outcome.tables.keys())
        workspace.manifest.stages[stage] = record
        workspace.save()

    def _mark(self, stage: str, record: StageRecord, drafts: Mapping[str, Path] | None = None) -> None:
        """Writes the results that decisions apply to, from the miner's own rows or from their drafts."""
        workspace, guidance = self.workspace, self.user_input.guidance
        record.revision = guidance.revision(stage)
        if not record.mined:
            return
        table = STAGES[stage].marked_as
        mined = {name: drafts[name] if drafts else workspace.mined / name for name in record.mined}
        with ExitStack() as stack:
            targets = {name: stack.enter_context(atomic_write(workspace.results / name)) for name in mined}
            record.left_out = write_reviewed(table, guidance.ledger(TABLES[table].subject), mined, targets)
            record.files |= {name: digest(draft) for name, draft in targets.items()}
