"""The indices under one prefix. Each carries its owner's mark, and no index without that mark is ever changed."""

from collections.abc import Iterable, Iterator
from typing import Any

from taiyaku.indexer.engines.cluster.connection import Connection, Json
from taiyaku.indexer.errors import EngineError
from taiyaku.indexer.progress import bar
from taiyaku.models.parallel import map_ahead

FORMAT = 1
BULK_ITEMS = 1000
BULK_CHARACTERS = 2_000_000
BULK_ANSWER = "items.*.status,items.*.error"
MAX_HITS = 10_000  # The servers' default limit.
MAX_NAMED = 50
CONCURRENCY = 4  # Requests in flight.

KEYWORD = {"type": "keyword", "ignore_above": 2000}  # Lucene refuses a term of over 32,766 bytes.
TEXT = {"type": "text"}
# The stock `cjk` analyser lets Kibana find Japanese words without a plug-in. A minimal build has only the other.
ANALYSERS = ("cjk", "standard")
DATE = {"type": "date", "format": "strict_date"}


def marks(connection: Connection, prefix: str) -> dict[str, dict[str, Any]]:
    """Every index whose name starts with the prefix, with taiyaku's mark on it, which is empty on other people's."""
    found = connection.request("GET", f"/{prefix}-*/_mapping", expand_wildcards="all")
    result = {name: index["mappings"].get("_meta", {}).get("taiyaku", {}) for name, index in found.items()}
    if any(mark.get("prefix") == prefix and mark["format"] > FORMAT for mark in result.values()):
        raise EngineError(f"a newer taiyaku wrote the indices {prefix}-*; upgrade taiyaku")
    return result


class Indices:
    def __init__(
        self, connection: Connection, prefix: str, owner: str, shards: int | None, replicas: int | None
    ) -> None:
        self._connection = connection
        self.prefix = prefix
        self._mark = {"format": FORMAT, "prefix": prefix, "owner": owner}
        # Only what the user asked for: Elastic Serverless refuses both.
        asked = {"number_of_shards": shards, "number_of_replicas": replicas}
        self._settings = {name: value for name, value in asked.items() if value is not None}

    def own(self) -> dict[str, dict[str, Any]]:
        return {name: mark for name, mark in marks(self._connection, self.prefix).items() if self._is_own(mark)}

    def _is_own(self, mark: dict[str, Any]) -> bool:
        return (mark.get("prefix"), mark.get("owner")) == (self.prefix, self._mark["owner"])

    def check_free(self, name: str) -> None:
        """The name must be unused, or lead only to indices of this workspace."""
        found = self._connection.request("GET", f"/{name}/_mapping", ignore_unavailable="true", expand_wildcards="all")
        if not all(self._is_own(index["mappings"].get("_meta", {}).get("taiyaku", {})) for index in found.values()):
            raise EngineError(f"the index {name} exists and is not this workspace's. Choose another --prefix")

    def create(self, name: str, fields: Json, settings: Json = None, **mappings: Json) -> None:
        self.check_free(name)
        mappings |= {"dynamic": "strict", "_meta": {"taiyaku": self._mark}, "properties": fields}
        for analyser in ANALYSERS:
            analysis = {"analysis": {"analyzer": {"default": {"type": analyser}}}}
            body = {"settings": self._settings | analysis | (settings or {}), "mappings": mappings}
            try:
                self._connection.request("PUT", f"/{name}", body)
                return
            except EngineError as error:
                if name in self.own():  # A retry finds the index that its first attempt made.
                    return
                if "[cjk]" not in str(error):
                    raise

    def annotate(self, name: str, **notes: Json) -> None:
        self._connection.request("PUT", f"/{name}/_mapping", {"_meta": {"taiyaku": self._mark | notes}})

    def delete(self, names: Iterable[str]) -> None:
        for name in names:
            self._connection.request("DELETE", f"/{name}", ignore_unavailable="true")

    def fill(self, name: str, documents: Iterable[tuple[int, dict[str, Json]]], size: int, where: Json = None) -> None:
        """Documents are named by number, so that ids of any length fit and a repeated request changes nothing."""

        refused: list[tuple[str, Json]] = []

        def send(items: list[Json]) -> int:
            answers = self._connection.batch(f"/{name}/_bulk", items, BULK_ANSWER)
            failed = (pair for pair in zip(items, answers, strict=True) if "error" in pair[1])
            refused.extend(
                (row.get("id") or f"row {int(action['index']['_id']) + 1}", answer) for (action, row), answer in failed
            )
            return len(items)

        with bar(f"Indexing {name}", size, "rows") as progress:
            for sent in map_ahead(send, _bulks(documents), CONCURRENCY):
                progress.update(sent)
        self._connection.request("POST", f"/{name}/_refresh")
        if refused:
            names = sorted(row for row, _ in refused)
            listed = ", ".join(row[:100] for row in names[:MAX_NAMED]) + ", …" * (len(names) > MAX_NAMED)
            cause = self._connection.explain(refused[0][1])
            raise EngineError(f"{name} refused {len(names):,} of {size:,} rows ({cause}): {listed}")
        if (held := self.count(name, where)) != size:
            raise EngineError(f"{name} holds {held:,} of {size:,} rows. Run the command again to continue")

    def remove(self, name: str, where: Json) -> None:
        """Deletes the documents that match."""
        body = {"query": where, "size": MAX_HITS, "_source": False}
        while hits := self._connection.request("POST", f"/{name}/_search", body)["hits"]["hits"]:
            deletions = [[{"delete": {"_id": hit["_id"]}}] for hit in hits]
            for answer in self._connection.batch(f"/{name}/_bulk", deletions, BULK_ANSWER):
                if "error" in answer:
                    raise EngineError(f"{name} refused a deletion ({self._connection.explain(answer)})")
            self._connection.request("POST", f"/{name}/_refresh")
        if not self._connection.is_serverless:
            # Until their segments merge, deleted documents still count in BM25's statistics.
            self._connection.request("POST", f"/{name}/_forcemerge", only_expunge_deletes="true")

    def count(self, name: str, where: Json = None) -> int:
        body = {"size": 0, "track_total_hits": True, "query": where or {"match_all": {}}}
        return int(self._connection.request("POST", f"/{name}/_search", body)["hits"]["total"]["value"])


def _bulks(documents: Iterable[tuple[int, dict[str, Json]]]) -> Iterator[list[Json]]:
    items: list[Json] = []
    size = 0
    for number, document in documents:
        items.append(({"index": {"_id": str(number)}}, document))
        size += sum(len(value) for value in document.values() if isinstance(value, str))
        if len(items) == BULK_ITEMS or size > BULK_CHARACTERS:
            yield items
            items = []
            size = 0
    if items:
        yield items
