"""The engine interface on a cluster."""

from collections.abc import Iterator, Sequence

from taiyaku.indexer.cluster import documents
from taiyaku.indexer.cluster.connection import Connection, Json
from taiyaku.indexer.cluster.indices import DATE, KEYWORD, TEXT, Indices
from taiyaku.indexer.cluster.retrieval import Retrieval
from taiyaku.indexer.engine import Hits, Queries, ResultTable, Source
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
        self.connection, self.indices, self.borrowed = connection, indices, borrowed

    def sync(self, sources: Sequence[Source]) -> None:
        if self.borrowed is None:
            documents.store(self.connection, self.indices, sources)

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

    def publish(self, table: ResultTable) -> None:
        """Fills a new index and then moves the alias, so a reader sees the old result or the new, never half."""
        alias = f"{self.indices.prefix}-{table.name}"
        name = f"{alias}-{table.digest[:12]}"
        earlier = {index: mark for index, mark in self.indices.own().items() if index.rpartition("-")[0] == alias}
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

    def withdraw(self, table: str) -> None:
        alias = f"{self.indices.prefix}-{table}"
        self.indices.delete([index for index in self.indices.own() if index.rpartition("-")[0] == alias])

    def drop(self) -> list[str]:
        names = sorted(self.indices.own())
        self.indices.delete(names)
        return names
