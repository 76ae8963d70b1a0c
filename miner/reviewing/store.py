"""A workspace's results with their decisions, for reading and judging. It needs no lock, so a run can go on beside it."""

import getpass
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from taiyaku.indexer.errors import InputError, WorkspaceError
from taiyaku.miner.decisions.drafting import ConflictError, Draft, Request
from taiyaku.miner.decisions.guidance import sources_digest
from taiyaku.miner.decisions.log import DecisionLog
from taiyaku.miner.decisions.model import Action, Ledger
from taiyaku.miner.decisions.reviewed_table import Overlay, ReviewedTable
from taiyaku.miner.decisions.undoing import undoing
from taiyaku.miner.workspace.folder import Location, Workspace
from taiyaku.miner.workspace.freshness import current_stages, has_changed
from taiyaku.miner.workspace.registry import REVIEWABLE, STAGE_OF
from taiyaku.miner.workspace.tsv import Row, read_table


class Saved(NamedTuple):
    actions: list[Action]
    numbers: list[int]  # Theirs in the log: one for each subject that changed.
    changed: int  # Requests, or for an undo, entries.
    conflicts: dict[int, str]  # By the place of the request.


class ReviewStore:
    def __init__(self, location: Location, author: str | None = None) -> None:
        self.folder = Workspace.open(location).folder
        self.log = DecisionLog(self.folder)
        self._author = author
        self._tables: dict[str, tuple[object, ReviewedTable]] = {}
        self._overlays: dict[str, tuple[object, Overlay]] = {}

    def names(self) -> list[str]:
        """The tables that there is something to show for: a result, or decisions that have outlived one."""
        decided = {made.origin.table for ledger in self.log.ledgers().values() for made in ledger.standing()}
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

    def version(self, name: str) -> str:
        """It changes whenever the table is mined again."""
        if name not in REVIEWABLE:
            raise InputError(f"{name!r} is not a result that can be reviewed")
        path = self._path(name)
        return f"{path.stat().st_mtime_ns}-{path.stat().st_size}" if path.is_file() else ""

    def table(self, name: str) -> ReviewedTable:
        version = self.version(name)
        if name not in self._tables or self._tables[name][0] != version:
            try:
                self._tables[name] = version, ReviewedTable(name, read_table(self._path(name)) if version else [])
            except ValueError:
                raise WorkspaceError(f"{self._path(name)} has been altered; `taiyaku run` writes it again") from None
        return self._tables[name][1]

    def ledger(self, name: str) -> Ledger:
        return self.log.ledger(self.table(name).subject)

    def overlay(self, name: str) -> Overlay:
        table, ledger = self.table(name), self.ledger(name)
        if name not in self._overlays or self._overlays[name][0] != (table, ledger.revision):
            self._overlays[name] = (table, ledger.revision), table.overlay(ledger)
        return self._overlays[name][1]

    def rows(self, name: str) -> list[Row]:
        return self.table(name).rows(self.overlay(name))

    def decide(self, requests: Sequence[Request], tab: str = "", workbook: str = "", overrule: bool = False) -> Saved:
        """Records the requests that are in no conflict, as one action. With `overrule`, none is."""
        subjects = {self.table(name).subject for name in {request.table for request in requests}}
        tables = [self.table(name) for name, spec in REVIEWABLE.items() if spec.subject in subjects]
        sources = sources_digest(Workspace.open(self.folder))
        changed = 0
        conflicts = {}
        with self.log.writing() as append:
            drafts = {
                subject: Draft(self.log.ledger(subject), [own for own in tables if own.subject == subject], sources)
                for subject in sorted(subjects)
            }
            for place, request in enumerate(requests):
                try:
                    changed += drafts[REVIEWABLE[request.table].subject].take(request, overrule)
                except ConflictError as conflict:
                    conflicts[place] = str(conflict)
            actions = {
                subject: Action(draft.action.changes, draft.action.origins, self.author(), tab, workbook)
                for subject, draft in drafts.items()
                if draft.action.changes
            }
            numbers = [append(subject, action) for subject, action in actions.items()]
        return Saved(list(actions.values()), numbers, changed, conflicts)

    def undo(self, number: int, tab: str = "") -> Saved:
        """Takes back what an action did, except where someone has built on it since."""
        with self.log.writing() as append:
            ledger = next((own for own in self.log.ledgers().values() if number in own.actions), None)
            if ledger is None:
                raise InputError(f"there is no action {number}; `taiyaku review --history` lists them")
            if ledger.is_undone(number):
                raise InputError(f"action {number} has been undone already")
            changes, conflicts = undoing(ledger, number)
            # Even if nothing could be taken back, the next undo must reach the action before.
            action = Action(changes, {}, self.author(), tab, undoes=number)
            logged = append(ledger.subject, action)
        return Saved([action], [logged], len({change.entry for change in changes}), dict(enumerate(conflicts)))

    def last_of(self, tab: str) -> int | None:
        """The latest action of a browser's tab that still stands."""
        numbers = [
            number
            for ledger in self.log.ledgers().values()
            for number, logged in ledger.actions.items()
            if logged.action.tab == tab and not logged.action.undoes and not ledger.is_undone(number)
        ]
        return max(numbers, default=None)

    def author(self) -> str:
        try:
            return self._author or getpass.getuser()
        except KeyError, OSError:  # A container's user may have no name.
            return ""

    def _path(self, name: str) -> Path:
        mined = self.folder / "mined" / name
        return mined if mined.is_file() else self.folder / "results" / name
