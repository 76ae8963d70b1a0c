"""Batches of BM25 queries through _msearch, scored again so that every cluster agrees with the embedded engine.

Lucene rounds lengths, takes idf from one shard, and knows no k3. So the cluster finds a few more documents than are
wanted, and their exact scores settle the order.
"""

from collections.abc import Iterator, Sequence

import msgspec
import numpy as np
from scipy import sparse

from taiyaku.indexer.engines.cluster.connection import Connection, Json
from taiyaku.indexer.engines.cluster.documents import first_number, of_sources
from taiyaku.indexer.engines.cluster.indices import CONCURRENCY
from taiyaku.indexer.engines.protocol import Hits, Queries, Source
from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.dates import CALENDAR, iso
from taiyaku.models import bm25
from taiyaku.models.arrays import Floats, Ints, Matrix, owners, ranks_within, starts_of
from taiyaku.models.matrices import count_matrix, document_frequencies, keep_entries, with_values
from taiyaku.models.parallel import blocks, map_ahead
from taiyaku.models.similarity import pair_dots, top_per_row

BLOCK = 128  # Queries a request.
MAX_TERMS = 1000  # Servers allow 1,024 clauses. Further terms still count when hits are scored again.
MAX_HITS = 10_000
BOOSTS = [b',"boost":%.4g}}},' % np.exp((step - 500) / 50) for step in range(1000)]  # 2% apart.
ANSWER = "responses.status,responses.error,responses.timed_out,responses._shards,responses.hits.hits.fields"


class Retrieval:
    def __init__(self, connection: Connection, index: str, sources: Sequence[Source], queries: Queries) -> None:
        self._connection = connection
        self._index = index
        self._queries = queries
        self._keys = [source.key for source in sources]
        firsts = np.array(list(map(first_number, self._keys)))
        self._firsts = np.sort(firsts)
        self._offsets = starts_of([source.size for source in sources])[np.argsort(firsts)]
        counts = sparse.vstack([_counts(source, queries.terms) for source in sources], format="csr")
        lengths = np.concatenate([source.corpus.term_counts.sum(axis=1) for source in sources])
        norms = bm25.length_norm(lengths, lengths.mean())[owners(counts.indptr)]
        self._documents = with_values(counts, (bm25.K1 + 1) * counts.data / (norms + counts.data))
        frequencies = document_frequencies(counts)
        known = keep_entries(queries.frequencies, frequencies[queries.frequencies.indices] > 0)
        boosts = with_values(known, bm25.query_weight(known.data))
        self._weights = with_values(boosts, boosts.data * bm25.idf(frequencies, len(lengths))[boosts.indices])
        self._boosts = top_per_row(boosts, MAX_TERMS, self._weights.data)
        # Encoding millions of clauses one by one would take as long as the server takes to run them.
        used = np.unique(self._boosts.indices).tolist()
        self._clauses = {
            term: b'{"term":{"terms":{"value":' + msgspec.json.encode(queries.terms[term]) for term in used
        }
        self._boost_steps = np.rint(np.log(self._boosts.data) * 50 + 500).clip(0, len(BOOSTS) - 1).astype(np.int16)

    def run(self, limit: int) -> Iterator[tuple[int, Hits]]:
        if limit > MAX_HITS:
            raise InputError(f"a cluster returns at most {MAX_HITS:,} documents a query")
        return map_ahead(lambda block: self._answer(block, limit), blocks(len(self._queries), BLOCK), CONCURRENCY)

    def _answer(self, block: slice, limit: int) -> tuple[int, Hits]:
        asked = np.flatnonzero(np.diff(self._boosts.indptr[block.start : block.stop + 1])) + block.start
        searches: list[Json] = [
            ({}, self._search(query, min(limit + limit // 20 + 5, MAX_HITS))) for query in asked.tolist()
        ]
        answers = self._connection.batch(f"/{self._index}/_msearch", searches, ANSWER) if searches else []
        found = [[hit["fields"]["number"][0] for hit in answer.get("hits", {}).get("hits", ())] for answer in answers]
        rows = np.repeat(asked, np.array(list(map(len, found)), np.int64))
        numbers = np.array([number for numbers in found for number in numbers], np.int64)
        source = np.searchsorted(self._firsts, numbers, side="right") - 1
        documents = numbers - self._firsts[source] + self._offsets[source]
        scores = pair_dots(self._weights[block], self._documents[documents], rows - block.start, np.arange(len(rows)))
        return block.stop - block.start, _best(rows, documents, scores, limit)

    def _search(self, query: int, size: int) -> Json:
        entries = slice(*self._boosts.indptr[query : query + 2])
        clauses = map(self._clauses.__getitem__, self._boosts.indices[entries].tolist())
        boosts = map(BOOSTS.__getitem__, self._boost_steps[entries].tolist())
        should = msgspec.Raw(b"[" + b"".join(map(bytes.__add__, clauses, boosts, strict=True))[:-1] + b"]")
        return {
            "query": {"bool": {"should": should, "minimum_should_match": 1, "filter": list(self._filters(query))}},
            "size": size,
            "track_total_hits": False,
            "stored_fields": "_none_",
            "docvalue_fields": ["number"],
        }

    def _filters(self, query: int) -> Iterator[Json]:
        queries = self._queries
        yield of_sources(self._keys)
        if queries.windows is not None:
            first, last = map(iso, queries.windows[query].clip(*CALENDAR).tolist())
            dated = {"range": {"date": {"gte": first, "lte": last}}}
            undated = {"bool": {"must_not": {"exists": {"field": "date"}}}}
            yield {"bool": {"should": [dated, undated]}} if queries.undated else dated
        if queries.categories is not None:
            wanted = queries.categories.indices[slice(*queries.categories.indptr[query : query + 2])]
            if len(wanted):
                yield {"terms": {"category_paths": [queries.category_names[category] for category in wanted]}}


def _counts(source: Source, terms: Sequence[str]) -> Matrix:
    """A source's documents by the queries' terms."""
    corpus = source.corpus
    own = np.array([corpus.term_numbers.get(term, -1) for term in terms], np.int64)
    return corpus.term_counts @ count_matrix(own[own >= 0], np.flatnonzero(own >= 0), (len(corpus.terms), len(terms)))


def _best(rows: Ints, documents: Ints, scores: Floats, limit: int) -> Hits:
    order = np.lexsort((documents, -scores, rows))
    order = order[ranks_within(rows[order], scores[order]) < limit]
    return Hits(rows[order], documents[order], scores[order])
