"""Review decisions: the one thing in a workspace that cannot be rebuilt, so its log is only ever added to."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal

import msgspec

from taiyaku.indexer.errors import WorkspaceError
from taiyaku.miner.workspace.registry import REVIEWABLE, Pair

FILE = "decisions.sqlite"
SCHEMA = """CREATE TABLE IF NOT EXISTS log (
    id INTEGER PRIMARY KEY, subject TEXT NOT NULL, decision TEXT NOT NULL, time TEXT DEFAULT CURRENT_TIMESTAMP)"""
IGNORED = re.compile(r"[\s・‐-]+")
IGNORED_IN_ENGLISH = re.compile(r"\b(?:an?|the) (?=.)|(?<=[^\Ws]\w)(?<!s)s\b|[\s‐-]+")

Status = Literal["", "accepted", "rejected", "replaced"]
Usage = Literal["", "preferred", "forbidden"]


class Decision(msgspec.Struct, frozen=True, omit_defaults=True):
    """All that is decided about one pair. An edit replaces one pair and accepts another."""

    table: str  # Where it was made, and where it shows when no result has the pair.
    pair: Pair
    status: Status = ""
    usage: Usage = ""
    note: str = ""
    kind: str = ""
    reading: str = ""
    origins: tuple[Pair, ...] = ()  # The pairs it was edited from, whose evidence it inherits.

    @property
    def key(self) -> Pair:
        return pair_key(REVIEWABLE[self.table].subject, *self.pair)

    @property
    def is_endorsed(self) -> bool:
        return self.status == "accepted" and self.usage != "forbidden"

    @property
    def is_refused(self) -> bool:
        return self.status in ("rejected", "replaced") or self.usage == "forbidden"


def pair_key(subject: str, first: str, second: str) -> Pair:
    """Ignores what can differ from one mining to the next: width, case, spacing, articles and a plural s."""
    if subject == "categories":
        return first, second
    first, second = (unicodedata.normalize("NFKC", text).casefold() for text in (first, second))
    return IGNORED.sub("", first), (IGNORED_IN_ENGLISH if subject.endswith("en") else IGNORED).sub("", second)


def enter(standing: dict[Pair, Decision], decision: Decision) -> None:
    """Keeps `standing` in order of age. A decision with nothing in it withdraws the one before."""
    standing.pop(key := decision.key, None)
    if decision.status or decision.usage or decision.note:
        standing[key] = decision


class DecisionLog:
    """SQLite makes each write whole and durable, and lets a review and a run share the file without the lock."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE

    def revisions(self) -> dict[str, int]:
        """For each subject, a number that grows with every decision."""
        return dict(self._query("SELECT subject, max(id) FROM log GROUP BY subject"))

    def standing(self, subject: str) -> dict[Pair, Decision]:
        standing: dict[Pair, Decision] = {}
        decode = msgspec.json.Decoder(Decision).decode
        for number, text in self._query("SELECT id, decision FROM log WHERE subject = ? ORDER BY id", subject):
            try:
                enter(standing, decode(text))
            except (msgspec.DecodeError, KeyError) as error:
                raise WorkspaceError(f"{self.path}: decision {number} is damaged ({error}); restore a backup") from None
        return standing

    def append(self, decisions: Iterable[Decision]) -> None:
        """All of them, or none."""
        rows = [(REVIEWABLE[made.table].subject, msgspec.json.encode(made).decode()) for made in decisions]
        with self._connected() as database:
            database.execute(SCHEMA)
            database.executemany("INSERT INTO log (subject, decision) VALUES (?, ?)", rows)

    def _query(self, query: str, *values: str) -> list[tuple[Any, Any]]:
        if not self.path.exists():
            return []
        with self._connected() as database:
            is_started = database.execute("SELECT 1 FROM sqlite_master WHERE name = 'log'").fetchone()
            return database.execute(query, values).fetchall() if is_started else []

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=30)) as database, database:
                yield database
        except sqlite3.Error as error:
            raise WorkspaceError(f"{self.path}: {error}") from None
