"""Array types and the few ragged-array operations that every model needs."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

# For the reader: NumPy's own types lose track of the element type at almost every operation.
Ints: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[Any]
Flags: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Any  # scipy.sparse.csr_array; SciPy ships no types.
Rows: TypeAlias = tuple[Ints, Ints, Floats]  # A matrix as kernels take it: row starts, columns, values.


def rows_of(matrix: Matrix) -> Rows:
    """Fixes the types, so that each kernel compiles once."""
    return (
        matrix.indptr.astype(np.int64, copy=False),
        matrix.indices.astype(np.int32, copy=False),
        matrix.data.astype(np.float32, copy=False),
    )


def starts_of(lengths: Ints | list[int]) -> Ints:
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


def best_of_each(groups: Ints, scores: Floats) -> Ints:
    """For each group in ascending order, the place of its highest score; of equals, the first."""
    order = np.lexsort((-scores, groups))
    ordered = groups[order]
    return np.asarray(order[np.append(True, ordered[1:] != ordered[:-1])[: len(order)]])


def count_matrix(rows: Ints, columns: Ints, shape: tuple[int, int], weights: Floats | None = None) -> Matrix:
    values = np.ones(len(rows), np.float32) if weights is None else weights.astype(np.float32)
    return sparse.csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)


def membership_matrix(members: Iterable[Iterable[int]], columns: int) -> Matrix:
    lists = [sorted(set(row)) for row in members]
    indices = np.fromiter(chain.from_iterable(lists), np.int32)
    return count_matrix(owners(starts_of([len(row) for row in lists])), indices, (len(lists), columns))


def with_values(matrix: Matrix, values: Floats | Flags) -> Matrix:
    return sparse.csr_array((values.astype(np.float32, copy=False), matrix.indices, matrix.indptr), shape=matrix.shape)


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


def scale_columns(matrix: Matrix, weights: Floats) -> Matrix:
    return with_values(matrix, matrix.data * weights[matrix.indices])


def keep_entries(matrix: Matrix, kept: Flags) -> Matrix:
    starts = np.append(0, np.cumsum(kept))[matrix.indptr].astype(matrix.indptr.dtype)
    return sparse.csr_array((matrix.data[kept], matrix.indices[kept], starts), shape=matrix.shape)


def document_frequencies(matrix: Matrix) -> Ints:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def unit_rows(matrix: Matrix) -> Matrix:
    return divide_rows(matrix, np.sqrt(with_values(matrix, matrix.data**2).sum(axis=1)))


def divide_rows(matrix: Matrix, divisors: Floats) -> Matrix:
    return with_values(matrix, matrix.data / np.repeat(np.maximum(divisors, 1e-12), np.diff(matrix.indptr)))


def logistic(logits: Floats) -> Floats:
    probabilities: Floats = 0.5 + 0.5 * np.tanh(0.5 * logits)
    return probabilities
