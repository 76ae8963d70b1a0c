"""BM25 as Fukumoto and Suzuki use it, with Lucene's idf, over postings sorted by date."""

from typing import NamedTuple

import numpy as np

from taiyaku.models.arrays import Floats, Ints, Rows
from taiyaku.models.threads import kernel

K1 = 1.0
B = 0.75
K3 = 1000.0


class Postings(NamedTuple):
    """Documents are numbered in date order, the undated first, so a date window is a slice of each list."""

    starts: Ints
    documents: Ints
    frequencies: Ints


def idf(document_frequency: Ints | Floats, documents: int) -> Floats:
    weights: Floats = np.log1p((documents - document_frequency + 0.5) / (document_frequency + 0.5))
    return weights.astype(np.float32)


def query_weight(frequency: Floats) -> Floats:
    return (K3 + 1) * frequency / (K3 + frequency)


def length_norm(lengths: Ints | Floats, mean_length: float) -> Floats:
    return np.asarray(K1 * (1 - B + B * lengths / max(mean_length, 1e-9)), np.float32)


@kernel
def _first_at_least(values: Ints, low: int, high: int, wanted: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        if values[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def top_documents(
    postings: Postings,
    norms: Floats,
    names: Ints,
    document_categories: Rows,
    queries: Rows,
    windows: Ints,
    query_categories: Rows,
    first_query: int,
    found: Ints,
    found_scores: Floats,
) -> None:
    """Merges one set of postings into each query's best hits so far, for queries first_query and up.

    `queries` hold idf times the query weight. `windows[q]` lists the ranges of documents to search. A query
    with categories finds only their documents. `names` are the numbers reported; of equal scores the lower wins.
    """
    starts, documents, frequencies = postings
    query_starts, terms, weights = queries
    own_starts, own, _ = document_categories
    wanted_starts, wanted, _ = query_categories
    scores = np.zeros(len(norms), np.float32)
    last = found.shape[1] - 1
    for row in range(len(found)):
        query = first_query + row
        best, best_scores = found[row], found_scores[row]
        for window in range(windows.shape[1]):
            low, high = windows[query, window, 0], windows[query, window, 1]
            if low >= high:
                continue
            for entry in range(query_starts[query], query_starts[query + 1]):
                end = starts[terms[entry] + 1]
                begin = _first_at_least(documents, starts[terms[entry]], end, low)
                end = _first_at_least(documents, begin, end, high)
                weight = weights[entry] * np.float32(K1 + 1)
                for posting in range(np.uint64(begin), np.uint64(end)):
                    document, frequency = np.uint32(documents[posting]), np.float32(frequencies[posting])
                    scores[document] += weight * frequency / (norms[document] + frequency)
            filter_start, filter_end = wanted_starts[query], wanted_starts[query + 1]
            floor = max(best_scores[last], np.float32(1e-30))
            for candidate in range(np.uint64(low), np.uint64(high)):
                score = scores[candidate]
                if score < floor:
                    continue
                name, allowed = names[candidate], filter_start == filter_end
                for entry in range(own_starts[name], own_starts[name + 1]):
                    at = _first_at_least(wanted, filter_start, filter_end, own[entry])
                    allowed |= at < filter_end and wanted[at] == own[entry]
                place = last + 1
                while allowed and place > 0 and (score, -name) > (best_scores[place - 1], -best[place - 1]):
                    if place <= last:
                        best[place], best_scores[place] = best[place - 1], best_scores[place - 1]
                    place -= 1
                if place <= last:
                    best[place], best_scores[place] = name, score
                    floor = max(best_scores[last], floor)
            scores[low:high] = 0
