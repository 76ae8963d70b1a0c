"""The engine interface on a cluster."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from taiyaku.indexer.engines.cluster import documents
from taiyaku.indexer.engines.cluster.connection import Connection, Json
from taiyaku.indexer.engines.cluster.indices import DATE, KEYWORD, TEXT, Indices
from taiyaku.indexer.engines.cluster.retrieval import Retrieval
from taiyaku.indexer.engines.protocol import Hits, LentSource, Queries, ResultTable, Source
from taiyaku.indexer.errors import EngineError

COLUMN_TYPES: dict[str, Json] = {
    "keyword": KEYWORD,
    "text": TEXT,
    "term": {**TEXT, "fields": {"exact": KEYWORD}},
    "float": {"type": "float"},
    "integer": {"type": "integer"},
    "boolean": {"type": "boolean"},
    "date": DATE,
}


class ClusterEngine:
    """Writes under its own prefix. It searches the documents there, or else another workspace's, at `borrowed`."""

    def __init__(self, connection: Connection, indices: Indices, borrowed: str | None = None) -> None:
        self.connection = connection
        self.indices = indices
        self.borrowed = borrowed

    def is_synced(self, sources: Sequence[Source]) -> bool:
        return False  # Anyone with an account may have changed the indices.

    def sync(self, sources: Sequence[Source]) -> None:
        if self.borrowed is None:
            documents.store(self.indices, sources)

    def search(self, sources: Sequence[Source], queries: Queries, limit: int) -> Iterator[tuple[int, Hits]]:
        index = documents.index_name(self.borrowed or self.indices.prefix, sources[0].language)
        yield from Retrieval(self.connection, index, sources, queries).run(limit)
        # Documents that vanished during the search would otherwise just be missing from the result.
        if self.indices.count(index, documents.of_sources([source.key for source in sources])) != sum(
            source.size for source in sources
        ):
            raise EngineError(
                f"{index} lacks documents that it should hold. Run `taiyaku run` in its workspace to restore them"
            )

    def lent_sources(self) -> list[LentSource]:
        if self.borrowed is None:
            return []
        lent = []
        for language, mark in documents.listed_sources(self.connection, self.borrowed).items():
            for key, listed in mark.get("sources", {}).items():
                name = f"{documents.index_name(self.borrowed, language)}/{listed['name']}"
                scan = partial(documents.scan, self.connection, self.borrowed, language, key, listed["size"])
                lent.append(LentSource(key, language, name, listed["recipe"], scan))
        return lent

    def publish(self, name: str, table: Callable[[], ResultTable]) -> None:
        self._publish(f"{self.indices.prefix}-{name}", table())

    def _versions(self, alias: str) -> dict[str, Json]:
        """The indices that stand, or have stood, behind an alias, with their marks."""
        return {index: mark for index, mark in self.indices.own().items() if index.rpartition("-")[0] == alias}

    def _publish(self, alias: str, table: ResultTable) -> None:
        """Fills a new index and then moves the alias, so a reader sees the old result or the new, never half."""
        name = f"{alias}-{table.digest[:12]}"
        earlier = self._versions(alias)
        if not earlier.get(name, {}).get("published") or self.indices.count(name) != table.size:
            self.indices.check_free(alias)
            if name not in earlier:
                self.indices.create(name, {column: COLUMN_TYPES[kind] for column, kind in table.columns.items()})
            self.indices.fill(name, enumerate(table.rows()), table.size)
        elif len(earlier) == 1:
            return
        actions = [
            {"remove_index": {"index": index}} for index in self.indices.own() if index in earlier and index != name
        ]
        try:
            self.connection.request(
                "POST", "/_aliases", {"actions": [{"add": {"index": name, "alias": alias}}, *actions]}
            )
        except EngineError:
            if not actions or len(earlier.keys() & self.indices.own().keys() - {name}):  # Else a retry found it done.
                raise
        self.indices.annotate(name, published=True)

    def withdraw(self, name: str) -> None:
        self.indices.delete(self._versions(f"{self.indices.prefix}-{name}"))

    def drop(self) -> list[str]:
        names = sorted(self.indices.own())
        self.indices.delete(names)
        return names
