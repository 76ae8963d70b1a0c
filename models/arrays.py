"""Array types and the few ragged-array operations that every model needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Ints = NDArray[np.integer[Any]]
type Floats = NDArray[np.floating[Any]]
type Flags = NDArray[np.bool_]
type Numbers = Ints | Floats | Flags
type Matrix = Any  # scipy.sparse.csr_array; SciPy ships no types.
type Rows = tuple[Ints, Ints, Floats]  # A matrix as kernels take it: row starts, columns, values.


def starts_of(lengths: Ints | Flags | list[int]) -> Ints:
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)


def owners(starts: Ints) -> Ints:
    """The run that each element belongs to."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def spread(first: Ints, last: Ints) -> Ints:
    """The ranges first[i]:last[i], end to end."""
    starts = starts_of(last - first)
    return np.asarray(np.repeat(first - starts[:-1], last - first) + np.arange(starts[-1]))


def span_codes(values: Ints, first: Ints, last: Ints) -> Ints:
    """A 64-bit hash of each span values[first[i]:last[i]], none of them empty."""
    if not len(first):
        return np.empty(0, np.uint64)
    lengths = last - first
    factors = np.random.default_rng(0).integers(2**63, size=lengths.max(), dtype=np.uint64) * 2 + 1
    places = spread(first, last)
    terms = (values[places].astype(np.uint64) + 1) * factors[places - np.repeat(first, lengths)]
    return np.asarray(np.add.reduceat(terms, starts_of(lengths)[:-1]))


def best_of_each(groups: Ints, scores: Floats | Ints) -> Ints:
    """For each group in ascending order, the place of its highest score; of equals, the first."""
    order = np.lexsort((-scores, groups))
    ordered = groups[order]
    return np.asarray(order[np.append(True, ordered[1:] != ordered[:-1])[: len(order)]])


def ranks_within(groups: Ints, scores: Floats) -> Ints:
    """Each element's place in its group, 0 for the highest score; ties keep their order."""
    order = np.lexsort((-scores, groups))
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks


def maximum_within(groups: Ints, values: Floats, size: int, floor: float = 0.0) -> Floats:
    highest = np.full(size, floor, values.dtype)
    np.maximum.at(highest, groups, values)
    return highest


def select_rows[Columns: tuple[Any, ...]](table: Columns, rows: Ints | Flags) -> Columns:
    """The same rows of each array of a named tuple."""
    return type(table)(*(column[rows] for column in table))


def logistic(logits: Floats) -> Floats:
    probabilities: Floats = 0.5 + 0.5 * np.tanh(0.5 * logits)
    return probabilities


def shares_within(groups: Ints, scores: Floats) -> Floats:
    """The softmax of each group's scores."""
    highest = maximum_within(groups, scores, int(groups.max(initial=-1)) + 1, -np.inf)
    odds = np.exp((scores - highest[groups]).clip(min=-60))
    return np.asarray(odds / np.bincount(groups, odds)[groups], np.float32)


def places_in(sorted_keys: Ints, wanted: Ints) -> Ints:
    """Where each wanted key is, or -1."""
    if not len(sorted_keys):
        return np.full(len(wanted), -1)
    places = np.searchsorted(sorted_keys, wanted).clip(max=len(sorted_keys) - 1)
    return np.where(sorted_keys[places] == wanted, places, -1)
