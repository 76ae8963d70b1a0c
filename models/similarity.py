"""Similarities of chosen pairs of sparse rows, and how far each stands above its rivals."""

import numpy as np

from taiyaku.models.arrays import Flags, Floats, Ints, Matrix, Rows
from taiyaku.models.jit import kernel
from taiyaku.models.matrices import keep_entries, rows_of
from taiyaku.models.parallel import run_blocks


def pair_dots(left: Matrix, right: Matrix, left_rows: Ints, right_rows: Ints) -> Floats:
    """The dot product of each listed pair of rows. Quickest when pairs that share a left row are together."""
    products = np.zeros(len(left_rows), np.float32)
    operands = rows_of(left), rows_of(right), left.shape[1]
    lefts, rights = left_rows.astype(np.int64), right_rows.astype(np.int64)
    run_blocks(lambda block: _dots(*operands, lefts[block], rights[block], products[block]), len(products), 65_536)
    return products


@kernel
def _dots(left: Rows, right: Rows, width: int, left_rows: Ints, right_rows: Ints, products: Floats) -> None:
    (left_starts, left_columns, left_values), (right_starts, right_columns, right_values) = left, right
    dense = np.zeros(width, np.float32)
    for pair in range(len(products)):
        row = left_rows[pair]
        if pair == 0 or row != left_rows[pair - 1]:
            for entry in range(left_starts[row], left_starts[row + 1]):
                dense[left_columns[entry]] = left_values[entry]
        total = np.float32(0)
        for entry in range(np.uint64(right_starts[right_rows[pair]]), np.uint64(right_starts[right_rows[pair] + 1])):
            total += dense[np.uint32(right_columns[entry])] * right_values[entry]
        products[pair] = total
        if pair + 1 == len(products) or row != left_rows[pair + 1]:
            for entry in range(left_starts[row], left_starts[row + 1]):
                dense[left_columns[entry]] = 0


def best_scores(groups: Ints, scores: Floats | Ints, size: int, count: int, floor: float = 0.0) -> Floats:
    """Each group's `count` highest distinct scores, best first, padded with `floor`."""
    best = np.full((size, count), floor, np.float32)
    _keep_best(groups.astype(np.int64), scores.astype(np.float32), best)
    return best


@kernel
def _keep_best(groups: Ints, scores: Floats, best: Floats) -> None:
    for entry in range(len(groups)):
        row = best[groups[entry]]
        score = scores[entry]
        if score > row[-1]:
            for place in range(len(row)):
                if score == row[place]:
                    break
                if score > row[place]:
                    row[place], score = score, row[place]


def rivals(groups: Ints, scores: Floats | Ints, count: int, floor: float = 0.0) -> Floats:
    """For each score, the `count` highest others of its group, best first. Copies, which tie, are not rivals."""
    best = best_scores(groups, scores, int(groups.max(initial=0)) + 1, count + 1, floor)[groups]
    return np.where(best[:, :-1] > scores.astype(np.float32)[:, None], best[:, :-1], best[:, 1:])


def top_per_row(matrix: Matrix, limit: int, importance: Floats | None = None) -> Matrix:
    """Keeps each row's `limit` most important entries, by default the largest. Of equals, the first."""
    kept = np.zeros(matrix.nnz, np.bool_)
    values = (matrix.data if importance is None else importance).astype(np.float32)
    starts = matrix.indptr.astype(np.int64)
    run_blocks(
        lambda block: _mark_top(starts[block.start : block.stop + 1], values, limit, kept), matrix.shape[0], 4096
    )
    return keep_entries(matrix, kept)


@kernel
def _mark_top(starts: Ints, values: Floats, limit: int, kept: Flags) -> None:
    best = np.empty(limit, np.int64)
    for row in range(len(starts) - 1):
        size = 0
        for entry in range(starts[row], starts[row + 1]):
            if size == limit and values[entry] <= values[best[-1]]:
                continue
            size = min(size + 1, limit)
            place = size - 1
            while place > 0 and values[best[place - 1]] < values[entry]:
                best[place] = best[place - 1]
                place -= 1
            best[place] = entry
        for place in range(size):
            kept[best[place]] = True
