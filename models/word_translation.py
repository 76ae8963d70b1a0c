"""Which words translate which, from pairs of short phrases: IBM Model 1 in both directions, counted where they agree."""

import numpy as np

from taiyaku.models.arrays import Floats, Matrix
from taiyaku.models.matrices import count_matrix
from taiyaku.models.word_alignment import Cells

UNLINKED = 0.002  # The weight of a word's coming from nothing.


def link_counts(cells: Cells, weights: Floats, shape: tuple[int, int], iterations: int = 6) -> Matrix:
    """Source words by target words: how often they are expected to be linked. Each pair of phrases has a weight."""
    pairs, rows, columns = cells.locate(np.arange(cells.starts[-1]))
    numbers, size = cells.word_pairs()
    sources, targets = cells.words_of(numbers, size)
    forward = backward = np.ones(len(numbers))
    for _ in range(iterations):
        to_source = forward / (np.bincount(columns, forward)[columns] + UNLINKED)
        to_target = backward / (np.bincount(rows, backward)[rows] + UNLINKED)
        counts = np.bincount(numbers, weights[pairs] * np.sqrt(to_source * to_target), size)
        forward = (counts / (np.bincount(sources, counts)[sources] + 1))[numbers]
        backward = (counts / (np.bincount(targets, counts)[targets] + 1))[numbers]
    return count_matrix(sources, targets, shape, counts)
