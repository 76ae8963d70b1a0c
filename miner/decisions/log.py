"""decisions.sqlite: a log that is only ever added to."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from taiyaku.indexer.errors import WorkspaceError
from taiyaku.miner.decisions import format_1
from taiyaku.miner.decisions.model import Action, Ledger, Logged
from taiyaku.miner.workspace.folder import DECISIONS

SCHEMA = """CREATE TABLE IF NOT EXISTS log (
    id INTEGER PRIMARY KEY, subject TEXT NOT NULL, decision TEXT NOT NULL, time TEXT DEFAULT CURRENT_TIMESTAMP)"""


class DecisionLog:
    """SQLite makes each write whole and durable, and lets a review and a run share the file without the lock."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / DECISIONS
        self._ledgers: dict[str, Ledger] = {}

    def ledgers(self) -> dict[str, Ledger]:
        """By subject, with whatever has been logged since the last call."""
        if self.path.exists():
            with self._connected() as database:
                self._catch_up(database)
        return self._ledgers

    def ledger(self, subject: str) -> Ledger:
        return self.ledgers().setdefault(subject, Ledger(subject))

    @contextmanager
    def writing(self) -> Iterator[Callable[[str, Action], int]]:
        """Yields a call that logs an action on a subject, and numbers it. All of them are kept, or none.

        Nobody else can write meanwhile, so what the ledgers say in the block is what the actions are based on.
        """
        with self._connected() as database:
            database.execute(SCHEMA)
            database.execute("BEGIN IMMEDIATE")

            def append(subject: str, action: Action) -> int:
                row = subject, msgspec.json.encode(action).decode()
                return database.execute("INSERT INTO log (subject, decision) VALUES (?, ?)", row).lastrowid or 0

            self._catch_up(database)
            yield append

    def _catch_up(self, database: sqlite3.Connection) -> None:
        if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'log'").fetchone():
            return
        known = max((ledger.revision for ledger in self._ledgers.values()), default=0)
        query = "SELECT id, time, subject, decision FROM log WHERE id > ? ORDER BY id"
        rows = database.execute(query, [known]).fetchall()
        for subject in dict.fromkeys(row[2] for row in rows):
            ledger = self._ledgers.setdefault(subject, Ledger(subject))
            own = [(number, time, self._decode(number, text)) for number, time, of, text in rows if of == subject]
            records = [(number, time, made) for number, time, made in own if isinstance(made, format_1.Record)]
            actions = [Logged(number, time, made) for number, time, made in own if isinstance(made, Action)]
            for logged in [*format_1.as_actions(subject, records), *actions]:
                ledger.enter(logged)
            ledger.revision = own[-1][0]

    def _decode(self, number: int, text: str) -> Action | format_1.Record:
        try:
            if text.startswith('{"changes"'):
                return msgspec.json.decode(text, type=Action)
            return msgspec.json.decode(text, type=format_1.Record)
        except msgspec.DecodeError as error:
            raise WorkspaceError(f"{self.path}: decision {number} is damaged ({error}); restore a backup") from None

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=30)) as database, database:
                yield database
        except sqlite3.Error as error:
            raise WorkspaceError(f"{self.path}: {error}") from None
