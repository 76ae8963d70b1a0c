"""A workspace's results with their decisions, for reading and judging. It needs no lock, so a run can go on beside it."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from taiyaku.indexer.errors import InputError, WorkspaceError
from taiyaku.indexer.languages.scripts import one_line
from taiyaku.miner.context.apply_decisions import ReviewedTable
from taiyaku.miner.workspace.decisions import Decision, DecisionLog, Status, Usage, enter
from taiyaku.miner.workspace.folder import Location, Workspace
from taiyaku.miner.workspace.freshness import current_stages, has_changed
from taiyaku.miner.workspace.registry import REVIEWABLE, STAGE_OF, Pair
from taiyaku.miner.workspace.tsv import Row, read_table

MAX_TERM = 500  # Characters.
MAX_NOTE = 10_000


class Change(msgspec.Struct, forbid_unknown_fields=True):
    """What to alter about one pair. None leaves a field as it is."""

    table: str
    pair: Pair
    status: Status | None = None
    usage: Usage | None = None
    note: str | None = None
    edited: Pair | None = None


class ReviewStore:
    def __init__(self, location: Location) -> None:
        self.folder = Workspace.open(location).folder
        self._log = DecisionLog(self.folder)
        self._tables: dict[str, tuple[object, ReviewedTable]] = {}
        self._standing: dict[str, tuple[int, dict[Pair, Decision]]] = {}
        self._rows: dict[str, tuple[object, list[Row]]] = {}

    def names(self) -> list[str]:
        """The tables that there is something to show for: a result, or decisions that have outlived one."""
        decided = {made.table for subject in self._log.revisions() for made in self.standing(subject).values()}
        return [name for name in REVIEWABLE if self._path(name).is_file() or name in decided]

    def refresh(self, names: Iterable[str]) -> None:
        """Mines again if the sources or settings behind these tables have changed, but not for new decisions."""
        workspace = Workspace.open(self.folder)
        manifest = workspace.manifest
        stages = [stage for name in names if (stage := STAGE_OF[name]) in manifest.stages]
        is_changed = any(map(has_changed, manifest.sources)) or any(map(has_changed, manifest.lists))
        if is_changed or not set(stages) <= set(current_stages(workspace)):
            from taiyaku.miner.runner.report import write_report
            from taiyaku.miner.runner.session import Session

            with Session.start({"workspace": self.folder}) as session:
                session.commit()
                for stage in stages:
                    session.ensure(stage, decisions=False)
                write_report(session.workspace)

    def table(self, name: str) -> ReviewedTable:
        if name not in REVIEWABLE:
            raise InputError(f"{name!r} is not a result that can be reviewed")
        path = self._path(name)
        state = (path.stat().st_mtime_ns, path.stat().st_size) if path.is_file() else None
        if name not in self._tables or self._tables[name][0] != state:
            try:
                self._tables[name] = state, ReviewedTable(name, read_table(path) if state else [])
            except ValueError:
                raise WorkspaceError(f"{path} has been altered; `taiyaku run` writes it again") from None
        return self._tables[name][1]

    def standing(self, subject: str) -> dict[Pair, Decision]:
        revision = self._log.revisions().get(subject, 0)
        if subject not in self._standing or self._standing[subject][0] != revision:
            self._standing[subject] = revision, self._log.standing(subject)
        return self._standing[subject][1]

    def rows(self, name: str) -> list[Row]:
        table = self.table(name)
        standing = self.standing(table.subject)
        state = table, self._standing[table.subject][0]
        if name not in self._rows or self._rows[name][0] != state:
            self._rows[name] = state, table.rows(standing)
        return self._rows[name][1]

    def decide(self, changes: Iterable[Change]) -> tuple[list[Decision], list[Decision]]:
        """Records all the changes or none. Returns the new decisions, and those that would undo them."""
        made: list[Decision] = []
        undone: list[Decision] = []
        tables: dict[str, tuple[ReviewedTable, dict[Pair, Decision]]] = {}
        for change in changes:
            if change.table not in tables:
                tables[change.table] = (table := self.table(change.table)), self.standing(table.subject)
            after, before = _decisions(change, *tables[change.table])
            made += after
            undone += before
        self.record(made)
        return made, undone[::-1]

    def record(self, decisions: Sequence[Decision]) -> None:
        if unknown := {decision.table for decision in decisions} - REVIEWABLE.keys():
            raise InputError(f"{min(unknown)!r} is not a result that can be reviewed")
        before = self._log.revisions()
        self._log.append(decisions)
        after = self._log.revisions()
        # Unless another process wrote too, what is in memory need not be read again.
        if max(after.values(), default=0) - max(before.values(), default=0) == len(decisions):
            for subject, (revision, standing) in list(self._standing.items()):
                if revision == before.get(subject, 0):
                    for decision in decisions:
                        if REVIEWABLE[decision.table].subject == subject:
                            enter(standing, decision)
                    self._standing[subject] = after.get(subject, 0), standing

    def _path(self, name: str) -> Path:
        return self.folder / "results" / name


def _decisions(
    change: Change, table: ReviewedTable, standing: dict[Pair, Decision]
) -> tuple[list[Decision], list[Decision]]:
    """The decisions that carry out a change, and what stood in the place of each."""

    def current(pair: Pair) -> Decision:
        blank = Decision(table.name, pair)
        row = table.evidence(blank) or {}
        return standing.get(table.key(pair)) or replace(blank, kind=row.get("kind", ""), reading=row.get("reading", ""))

    if len(change.note or "") > MAX_NOTE:
        raise InputError(f"a note has at most {MAX_NOTE:,} characters")
    old = current(_tidy(change.pair, None))
    fields = {name: value for name in ("status", "usage", "note") if (value := getattr(change, name)) is not None}
    new = replace(old, **fields)
    edited = old.pair if change.edited is None else _tidy(change.edited, MAX_TERM)
    if change.status == "replaced":
        raise InputError("only an edit replaces an entry")
    if change.status is None and (edited != old.pair or (change.usage and new.status != "accepted")):
        new = replace(new, status="accepted")
    if table.key(edited) == old.key:
        return [replace(new, pair=edited)], [old]
    if table.subject == "categories":
        raise InputError("a category match can be accepted, rejected or added, but not edited")
    rival = current(edited)
    note = "\n".join(dict.fromkeys(filter(None, (rival.note, new.note))))
    reading = new.reading if table.key(edited)[0] == old.key[0] else rival.reading
    successor = replace(new, pair=edited, note=note, reading=reading, origins=(*old.origins, old.pair))
    return [replace(old, status="replaced", usage="", note=""), successor], [old, rival]


def _tidy(pair: Pair, limit: int | None) -> Pair:
    first, second = map(one_line, pair)
    if not first or not second:
        raise InputError("an entry needs both of its terms")
    if limit and max(len(first), len(second)) > limit:
        raise InputError(f"a term has at most {limit} characters")
    return first, second
