"""What the miner asks of a search engine."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

from taiyaku.indexer.text.corpus import Corpus
from taiyaku.indexer.text.documents import Document, Language
from taiyaku.models.arrays import Floats, Ints, Matrix


@dataclass(frozen=True)
class Source:
    """One analysed source. Its key changes whenever its content does."""

    key: str
    language: Language
    size: int
    folder: Path
    name: str = ""
    recipe: str = ""  # The versions that analysed it.

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus.load(self.folder)


@dataclass(frozen=True)
class Queries:
    """A batch of weighted BM25 queries, a row each, with their filters."""

    terms: Sequence[str]
    frequencies: Matrix  # Queries by terms: BM25's qtf.
    windows: Ints | None = None  # The first and last day for each query.
    undated: bool = False  # Whether documents without a date pass every window.
    category_names: Sequence[str] = field(default_factory=list)
    categories: Matrix | None = None  # Queries by category_names. A parent finds its children; an empty row finds all.

    def __len__(self) -> int:
        return int(self.frequencies.shape[0])


class Hits(NamedTuple):
    """By query, and best first. Documents are numbered through their language's sources, in order."""

    queries: Ints
    documents: Ints
    scores: Floats


class ResultTable(NamedTuple):
    """A result, for an engine that other people read."""

    digest: str
    size: int
    columns: dict[str, str]  # Each column's type.
    rows: Callable[[], Iterator[dict[str, object]]]


class LentSource(NamedTuple):
    """A source that another workspace put in the engine."""

    key: str
    language: Language
    name: str
    recipe: str
    documents: Callable[[], Iterator[Document]]


class Engine(Protocol):
    def is_synced(self, sources: Sequence[Source]) -> bool:
        """Whether `search` can go ahead without `sync`."""

    def sync(self, sources: Sequence[Source]) -> None:
        """Makes the engine hold exactly these sources. Safe to repeat, and cheap when it already does."""

    def search(self, sources: Sequence[Source], queries: Queries, limit: int) -> Iterator[tuple[int, Hits]]:
        """Searches all the sources of one language. Yields, in order, a number of queries and their hits."""

    def lent_sources(self) -> list[LentSource]:
        """Those of the workspace whose documents this one borrows."""

    def publish(self, name: str, table: Callable[[], ResultTable]) -> None:
        """Shows a result to other people, if the engine has any."""

    def withdraw(self, name: str) -> None:
        """Takes a published result away."""

    def drop(self) -> list[str]:
        """Deletes whatever the engine keeps outside the workspace, and names it."""
