"""The engine that needs no server: memory-mapped postings beside each analysed source."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy import sparse

from taiyaku.indexer.engines.protocol import Hits, LentSource, Queries, ResultTable, Source
from taiyaku.indexer.readers.dates import UNDATED
from taiyaku.indexer.storage.arrays import load_array, save_arrays
from taiyaku.indexer.storage.files import atomic_write, is_whole
from taiyaku.indexer.storage.string_table import hashes
from taiyaku.models import bm25
from taiyaku.models.arrays import Floats, Ints, owners, places_in
from taiyaku.models.matrices import count_matrix, document_frequencies, rows_of
from taiyaku.models.parallel import map_blocks

BLOCK = 256  # Queries.


class EmbeddedEngine:
    def is_synced(self, sources: Sequence[Source]) -> bool:
        return all(is_whole(source.folder / "postings") for source in sources)

    def sync(self, sources: Sequence[Source]) -> None:
        for source in sources:
            if not self.is_synced([source]):
                _write_postings(source)

    def search(self, sources: Sequence[Source], queries: Queries, limit: int) -> Iterator[tuple[int, Hits]]:
        used = np.flatnonzero(document_frequencies(queries.frequencies))
        keys = hashes([queries.terms[term] for term in used.tolist()])
        segments = [_Segment(source, keys) for source in sources]
        size = sum(source.size for source in sources)
        idf = np.zeros(len(queries.terms), np.float32)
        idf[used] = bm25.idf(np.sum([segment.document_frequencies for segment in segments], axis=0), size)
        mean_length = sum(int(segment.lengths.sum()) for segment in segments) / max(size, 1)
        offsets = np.cumsum([0, *(source.size for source in sources)])
        for segment in segments:
            segment.prepare(queries, used, idf, mean_length)

        def answer(block: slice) -> tuple[int, Hits]:
            count = block.stop - block.start
            found = np.zeros((count, limit), np.int32)
            scores = np.zeros((count, limit), np.float32)
            for segment, offset in zip(segments, offsets.tolist(), strict=False):
                # The kernel reports a source's own numbers, so earlier hits are moved into that frame and back.
                found -= offset
                bm25.top_documents(*segment.arguments, block.start, found, scores)
                found += offset
            rows, ranks = np.nonzero(scores)
            return count, Hits(rows + block.start, found[rows, ranks].astype(np.int64), scores[rows, ranks])

        return map_blocks(answer, len(queries), BLOCK)

    def lent_sources(self) -> list[LentSource]:
        return []

    def publish(self, name: str, table: Callable[[], ResultTable]) -> None:
        """Nobody else reads this engine."""

    def withdraw(self, name: str) -> None:
        """Nothing is ever published."""

    def drop(self) -> list[str]:
        return []


def _write_postings(source: Source) -> None:
    corpus = source.corpus
    order = np.argsort(corpus.days, kind="stable")
    keys = hashes(corpus.terms)
    by_key = np.argsort(keys)
    counts = corpus.term_counts
    ranks = np.argsort(by_key).astype(np.int32)
    frequencies = counts.data.clip(max=2**16 - 1).astype(np.uint16)
    postings = sparse.csr_array((frequencies, ranks[counts.indices], counts.indptr), shape=counts.shape)[order].tocsc()
    with atomic_write(source.folder / "postings") as folder:
        save_arrays(
            folder,
            keys=keys[by_key],
            starts=postings.indptr.astype(np.int64),
            documents=postings.indices.astype(np.int32, copy=False),
            frequencies=postings.data,
            names=order.astype(np.int32),
            days=corpus.days[order],
            lengths=corpus.term_counts.sum(axis=1)[order].astype(np.int32),
        )


class _Segment:
    """One source's postings, and a batch of queries in that source's numbering."""

    def __init__(self, source: Source, keys: Ints) -> None:
        self._source = source
        folder = source.folder / "postings"
        self._postings = bm25.Postings(*(load_array(folder, name) for name in bm25.Postings._fields))
        self._names, self._days, self.lengths = (load_array(folder, name) for name in ("names", "days", "lengths"))
        self._terms = places_in(load_array(folder, "keys"), keys)
        starts = self._postings.starts
        self.document_frequencies = np.where(self._terms >= 0, starts[self._terms + 1] - starts[self._terms], 0)

    def prepare(self, queries: Queries, used: Ints, idf: Floats, mean_length: float) -> None:
        matrix = queries.frequencies
        own_terms = np.zeros(matrix.shape[1], np.int32)
        own_terms[used] = self._terms
        terms = own_terms[matrix.indices]
        weights = idf[matrix.indices] * bm25.query_weight(matrix.data)
        starts = np.append(0, np.cumsum(terms >= 0))[matrix.indptr]
        weighted = (starts, terms[terms >= 0].astype(np.int32), weights[terms >= 0].astype(np.float32))
        own = sparse.csr_array((self._source.size, 1))
        wanted = sparse.csr_array((len(queries), 1))
        if queries.categories is not None:
            corpus = self._source.corpus
            numbers = {name: number for number, name in enumerate(corpus.category_names)}
            # A category that this source lacks must still count as a filter, so it gets a number of its own.
            columns = np.array([numbers.get(name, len(numbers)) for name in queries.category_names], np.int32)
            rows = owners(queries.categories.indptr)
            shape = (len(queries), len(numbers) + 1)
            own = corpus.lineages
            wanted = count_matrix(rows, columns[queries.categories.indices], shape)
        norms = bm25.length_norm(self.lengths, mean_length)
        self.arguments = (
            self._postings,
            bm25.impacts(self._postings, norms, self._terms[self._terms >= 0]),
            self._names,
            rows_of(own),
            weighted,
            self._ranges(queries),
            rows_of(wanted),
        )

    def _ranges(self, queries: Queries) -> Ints:
        ranges = np.zeros((len(queries), 2, 2), np.int64)
        if queries.windows is None:
            ranges[:, 0, 1] = self._source.size
        else:
            ranges[:, 0, 1] = np.searchsorted(self._days, UNDATED, side="right") if queries.undated else 0
            ranges[:, 1, 0] = np.searchsorted(self._days, np.maximum(queries.windows[:, 0], UNDATED + 1))
            ranges[:, 1, 1] = np.searchsorted(self._days, queries.windows[:, 1], side="right")
        return ranges
