"""The company that terms keep, as short dense vectors that both languages share."""

import numpy as np

from taiyaku.models.arrays import Floats, Ints, Matrix
from taiyaku.models.parallel import map_blocks


def principal_axes(texts: Matrix, size: int) -> Floats:
    """Words by axes: the directions in which the texts differ most (Halko, Martinsson and Tropp, 2011)."""
    axes: Floats = np.random.default_rng(0).standard_normal((texts.shape[1], size), np.float32)
    for _ in range(2):
        axes = texts.T @ (texts @ axes)
        # Orthonormal by the small Gram matrix, which is many times quicker than a QR of the tall one.
        values, vectors = np.linalg.eigh((axes.T @ axes).astype(np.float64))
        kept = values > 1e-7 * values.max(initial=0)
        axes = axes @ (vectors[:, kept] / np.sqrt(values[kept])).astype(np.float32)
    return axes


def unit_vectors(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.sqrt(np.einsum("ij,ij->i", vectors, vectors)) + 1e-9)[:, None], np.float32)


def profiles(occurrences: Matrix, texts: Floats) -> Floats:
    """For each term, how its texts differ from texts in general. `occurrences` is terms by texts."""
    return unit_vectors(occurrences @ (texts - texts.mean(axis=0)))


def cosines(source: Floats, target: Floats, sources: Ints, targets: Ints) -> Floats:
    def work(block: slice) -> Floats:
        return np.asarray(np.einsum("ij,ij->i", source[sources[block]], target[targets[block]]))

    return np.concatenate([np.empty(0, np.float32), *map_blocks(work, len(sources), 4096)])
