"""Scores for pairs of categories: from the documents that pair up, and from what the categories talk about."""

from typing import NamedTuple

import numpy as np

from taiyaku.models.arrays import Floats, Ints, Matrix, owners
from taiyaku.models.matrices import divide_rows, with_values

DOUBT = 3.0  # Imagined pairs that contradict a match, so that two or three real ones prove little.
MIN_LIFT = 1.3
MIN_LIKENESS = 0.17
MIN_DOCUMENTS = 5


class Profiles(NamedTuple):
    """Each category's mean document vector, and the mean of all documents."""

    centroids: Matrix
    background: Floats
    sizes: Ints

    @classmethod
    def of(cls, categories: Matrix, vectors: Matrix) -> Profiles:
        sizes = categories.sum(axis=0)
        return cls(
            divide_rows(categories.T.tocsr(), sizes) @ vectors, vectors.sum(axis=0) / max(vectors.shape[0], 1), sizes
        )


def overlap_scores(source_categories: Matrix, target_categories: Matrix) -> Floats:
    """Scores every two categories from those of the paired documents, which have a row a pair.

    The score is the mean of their cosine and of how far the smaller lies within the larger, so one category can
    match all the parts that the other side splits it into.
    """
    both = np.flatnonzero((np.diff(source_categories.indptr) > 0) & (np.diff(target_categories.indptr) > 0))
    source_categories, target_categories = source_categories[both], target_categories[both]
    joint = (source_categories.T @ target_categories).tocsr()
    source = owners(joint.indptr)
    target = joint.indices
    counts = joint.data
    source_sizes, target_sizes = source_categories.sum(axis=0)[source], target_categories.sum(axis=0)[target]
    cosine = counts / np.sqrt((source_sizes + DOUBT) * (target_sizes + DOUBT))
    containment = counts / (np.minimum(source_sizes, target_sizes) + DOUBT)
    # Everything lies within a category that nearly all documents carry; that is a match only if it is mutual.
    telling = (counts * len(both) >= MIN_LIFT * source_sizes * target_sizes) | (cosine > 0.75)
    return np.asarray(with_values(joint, np.where(telling, (cosine + containment) / 2, 0)).toarray())


def likeness(source: Profiles, target: Profiles) -> Floats:
    """The cosine of every two centroids, each less its side's background. It needs no document to have a partner."""

    def norms(side: Profiles) -> Floats:
        squares = (
            (side.centroids**2).sum(axis=1) - 2 * (side.centroids @ side.background) + side.background @ side.background
        )
        return np.asarray(np.sqrt(np.maximum(squares, 1e-4)))

    products = (source.centroids @ target.centroids.T).toarray() + source.background @ target.background
    products -= (source.centroids @ target.background)[:, None] + (target.centroids @ source.background)[None, :]
    return np.asarray(
        products
        / np.outer(norms(source), norms(target))
        * np.outer(source.sizes >= MIN_DOCUMENTS, target.sizes >= MIN_DOCUMENTS)
    )


def likeness_scores(alike: Floats) -> Floats:
    """At least 0.5 for two categories that are alike, and each other's likest."""
    mutual = (alike == alike.max(axis=0, initial=0)) & (alike == alike.max(axis=1, initial=0)[:, None])
    return np.asarray(
        np.where(mutual & (alike >= MIN_LIKENESS), 0.5 + (alike - MIN_LIKENESS) / 2, alike.clip(min=0) / 2)
    )
