"""The few operations on sparse matrices that every model needs."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
from scipy import sparse

from taiyaku.models.arrays import Flags, Floats, Ints, Matrix, Rows, owners, starts_of


def rows_of(matrix: Matrix) -> Rows:
    """Fixes the types, so that each kernel compiles once."""
    return (
        matrix.indptr.astype(np.int64, copy=False),
        matrix.indices.astype(np.int32, copy=False),
        matrix.data.astype(np.float32, copy=False),
    )


def count_matrix(rows: Ints, columns: Ints, shape: tuple[int, int], weights: Floats | Ints | None = None) -> Matrix:
    values = np.ones(len(rows), np.float32) if weights is None else weights.astype(np.float32)
    return sparse.csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)


def membership_matrix(members: Iterable[Iterable[int]], columns: int) -> Matrix:
    lists = [sorted(set(row)) for row in members]
    indices = np.fromiter(chain.from_iterable(lists), np.int32)
    return count_matrix(owners(starts_of([len(row) for row in lists])), indices, (len(lists), columns))


def with_values(matrix: Matrix, values: Floats | Flags) -> Matrix:
    return sparse.csr_array((values.astype(np.float32, copy=False), matrix.indices, matrix.indptr), shape=matrix.shape)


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
