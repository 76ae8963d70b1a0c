"""BM25 as Fukumoto and Suzuki use it, with Lucene's idf, over postings sorted by date."""

from typing import NamedTuple

import numpy as np

from taiyaku.models.arrays import Floats, Ints, Rows
from taiyaku.models.jit import kernel

K1 = 1.0
B = 0.75
K3 = 1000.0
SCAN = 128  # Scores that are passed over at once if none is good enough.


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
def impacts(postings: Postings, norms: Floats, terms: Ints) -> Floats:
    """Each posting's score for a query weight of 1. Only these terms' are filled in; the rest take no memory."""
    starts, documents, frequencies = postings
    found = np.empty(len(documents), np.float32)
    for term in terms:
        for posting in range(np.uint64(starts[term]), np.uint64(starts[term + 1])):
            frequency = np.float32(frequencies[posting])
            found[posting] = np.float32(K1 + 1) * frequency / (norms[np.uint32(documents[posting])] + frequency)
    return found


@kernel
def _peaks(bits: Ints, peaks: Ints) -> None:
    """The highest of each block. Scores are not negative, so they compare as integers do, and that vectorises."""
    for block in range(len(peaks)):
        part = bits[block * SCAN : (block + 1) * SCAN]
        highest = np.int32(0)
        for at in range(len(part)):
            highest = max(highest, part[at])
        peaks[block] = highest


@kernel
def _nth_highest(values: Floats, best: Floats) -> float:
    """`best` is room for as many as n."""
    best[:] = 0
    for value in values:
        place = len(best)
        while place > 0 and value > best[place - 1]:
            place -= 1
            if place + 1 < len(best):
                best[place + 1] = best[place]
            best[place] = value
    return best[-1]  # type: ignore[no-any-return]


@kernel
def top_documents(
    postings: Postings,
    impact: Floats,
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
    starts, documents, _ = postings
    query_starts, terms, weights = queries
    own_starts, own, _ = document_categories
    wanted_starts, wanted, _ = query_categories
    scores = np.zeros(len(names), np.float32)
    peaks = np.empty(len(names) // SCAN + 1, np.float32)
    room = np.empty(found.shape[1], np.float32)
    last = found.shape[1] - 1
    for row in range(len(found)):
        query = first_query + row
        best, best_scores = found[row], found_scores[row]
        for window in range(windows.shape[1]):
            low, high = windows[query, window, 0], windows[query, window, 1]
            if low >= high:
                continue
            for entry in range(query_starts[query], query_starts[query + 1]):
                begin = starts[terms[entry]]
                end = starts[terms[entry] + 1]
                if high - low < len(names):
                    begin = _first_at_least(documents, begin, end, low)
                    end = _first_at_least(documents, begin, min(end, begin + high - low), high)
                weight = weights[entry]
                for posting in range(np.uint64(begin), np.uint64(end)):
                    scores[np.uint32(documents[posting])] += weight * impact[posting]
            filter_start = wanted_starts[query]
            filter_end = wanted_starts[query + 1]
            blocks = -((low - high) // SCAN)
            _peaks(scores[low:high].view(np.int32), peaks[:blocks].view(np.int32))
            floor = max(best_scores[last], np.float32(1e-30))
            if filter_start == filter_end:  # Then each block's peak is a hit, and nothing below enough of them can be.
                floor = max(floor, _nth_highest(peaks[:blocks], room))
            for block in range(blocks):
                first = low + block * SCAN
                for candidate in range(first, min(first + SCAN, high) if peaks[block] >= floor else first):
                    score = scores[candidate]
                    if score < floor:
                        continue
                    name = names[candidate]
                    allowed = filter_start == filter_end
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
