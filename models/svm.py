"""A linear SVM that is cheap to train again and again on the same documents, as self-training does."""

import numpy as np

from taiyaku.models.arrays import Floats, Ints, Rows
from taiyaku.models.jit import kernel

BIAS = 0.5  # The value of the constant feature.


@kernel
def decide(features: Rows, rows: Ints, weights: Floats) -> Floats:
    """`weights` has one more entry than there are features: the constant's."""
    starts, columns, values = features
    scores = np.empty(len(rows), np.float32)
    for place in range(len(rows)):
        total = np.float32(BIAS) * weights[-1]
        for entry in range(np.uint64(starts[rows[place]]), np.uint64(starts[rows[place] + 1])):
            total += weights[np.uint32(columns[entry])] * values[entry]
        scores[place] = total
    return scores


@kernel
def train(features: Rows, rows: Ints, costs: Floats, duals: Floats, weights: Floats, epochs: int) -> None:
    """Dual coordinate descent on the squared hinge loss (Hsieh and others, 2008), for rows of unit length.

    The sign of a cost is its row's label, and 0 leaves the row out. `duals` and `weights` start at zero, or at an
    earlier solution for other costs, and are updated in place.
    """
    starts, columns, values = features
    resting = np.zeros(len(rows), np.bool_)
    for epoch in range(epochs):
        for place in range(len(rows)):
            cost, dual = costs[place], duals[place]
            if resting[place] and epoch % 8:
                continue
            first = np.uint64(starts[rows[place]])
            last = np.uint64(starts[rows[place] + 1])
            wanted = np.float32(0)
            if cost != 0:
                score = np.float32(BIAS) * weights[-1]
                label = np.float32(1 if cost > 0 else -1)
                for entry in range(first, last):
                    score += weights[np.uint32(columns[entry])] * values[entry]
                slack = 0.5 / abs(cost)
                wanted = np.float32(dual + (label - score - slack * dual) / (1 + BIAS**2 + slack))
                wanted = wanted if wanted * label > 0 else np.float32(0)
                resting[place] = wanted == 0 and score * label > 1.1
            if wanted != dual:
                step = np.float32(wanted - dual)
                for entry in range(first, last):
                    weights[np.uint32(columns[entry])] += step * values[entry]
                weights[-1] += step * np.float32(BIAS)
                duals[place] = wanted


def fit(features: Rows, width: int, rows: Ints, costs: Floats | Ints, epochs: int = 5) -> tuple[Floats, Floats]:
    """Trains from zero. Returns the weights and the duals, which are nonzero for the support vectors."""
    weights = np.zeros(width + 1, np.float32)
    duals = np.zeros(len(rows), np.float32)
    train(features, rows, costs.astype(np.float32), duals, weights, epochs)
    return weights, duals
