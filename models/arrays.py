"""Array types and the few ragged-array operations that every model needs."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Flags: TypeAlias = NDArray[np.bool_]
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
    return np.repeat(first - starts[:-1], last - first) + np.arange(starts[-1])


def count_matrix(rows: Ints, columns: Ints, shape: tuple[int, int], weights: Floats | None = None) -> Matrix:
    values = np.ones(len(rows), np.float32) if weights is None else weights.astype(np.float32)
    return sparse.csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)


def membership_matrix(members: Iterable[Iterable[int]], columns: int) -> Matrix:
    lists = [sorted(set(row)) for row in members]
    indices = np.fromiter(chain.from_iterable(lists), np.int32)
    return count_matrix(owners(starts_of([len(row) for row in lists])), indices, (len(lists), columns))


def with_values(matrix: Matrix, values: Floats | Flags) -> Matrix:
    return sparse.csr_array((values.astype(np.float32), matrix.indices, matrix.indptr), shape=matrix.shape)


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


def top_per_row(matrix: Matrix, limit: int) -> Matrix:
    rows = owners(matrix.indptr)
    kept = ranks_within(rows, matrix.data) < limit
    return count_matrix(rows[kept], matrix.indices[kept], matrix.shape, matrix.data[kept])


def unit_rows(matrix: Matrix) -> Matrix:
    rows = owners(matrix.indptr)
    norms = np.sqrt(np.bincount(rows, matrix.data**2, matrix.shape[0]))
    return with_values(matrix, matrix.data / np.maximum(norms, 1e-12)[rows])


def logistic(logits: Floats) -> Floats:
    probabilities: Floats = 0.5 + 0.5 * np.tanh(0.5 * logits)
    return probabilities
