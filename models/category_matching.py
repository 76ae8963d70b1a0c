"""Scores for pairs of categories: from the documents that pair up, and from what the categories talk about."""

from typing import NamedTuple

import numpy as np

from taiyaku.models.arrays import Floats, Ints, Matrix, divide_rows, owners, with_values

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
    def of(cls, categories: Matrix, vectors: Matrix) -> "Profiles":
        sizes = categories.sum(axis=0)
        return cls(
            divide_rows(categories.T.tocsr(), sizes) @ vectors, vectors.sum(axis=0) / max(vectors.shape[0], 1), sizes
        )


def overlap_scores(ja_categories: Matrix, en_categories: Matrix) -> Floats:
    """Scores every two categories from those of the paired documents, which have a row a pair.

    The score is the mean of their cosine and of how far the smaller lies within the larger, so one category can
    match all the parts that the other side splits it into.
    """
    both = np.flatnonzero((np.diff(ja_categories.indptr) > 0) & (np.diff(en_categories.indptr) > 0))
    ja_categories, en_categories = ja_categories[both], en_categories[both]
    joint = (ja_categories.T @ en_categories).tocsr()
    ja, en, counts = owners(joint.indptr), joint.indices, joint.data
    ja_sizes, en_sizes = ja_categories.sum(axis=0)[ja], en_categories.sum(axis=0)[en]
    cosine = counts / np.sqrt((ja_sizes + DOUBT) * (en_sizes + DOUBT))
    containment = counts / (np.minimum(ja_sizes, en_sizes) + DOUBT)
    # Everything lies within a category that nearly all documents carry; that is a match only if it is mutual.
    telling = (counts * len(both) >= MIN_LIFT * ja_sizes * en_sizes) | (cosine > 0.75)
    return np.asarray(with_values(joint, np.where(telling, (cosine + containment) / 2, 0)).toarray())


def likeness(ja: Profiles, en: Profiles) -> Floats:
    """The cosine of every two centroids, each less its side's background. It needs no document to have a partner."""

    def norms(side: Profiles) -> Floats:
        squares = (
            (side.centroids**2).sum(axis=1) - 2 * (side.centroids @ side.background) + side.background @ side.background
        )
        return np.asarray(np.sqrt(np.maximum(squares, 1e-4)))

    products = (ja.centroids @ en.centroids.T).toarray() + ja.background @ en.background
    products -= (ja.centroids @ en.background)[:, None] + (en.centroids @ ja.background)[None, :]
    return np.asarray(
        products / np.outer(norms(ja), norms(en)) * np.outer(ja.sizes >= MIN_DOCUMENTS, en.sizes >= MIN_DOCUMENTS)
    )


def likeness_scores(alike: Floats) -> Floats:
    """At least 0.5 for two categories that are alike, and each other's likest."""
    mutual = (alike == alike.max(axis=0, initial=0)) & (alike == alike.max(axis=1, initial=0)[:, None])
    return np.asarray(
        np.where(mutual & (alike >= MIN_LIKENESS), 0.5 + (alike - MIN_LIKENESS) / 2, alike.clip(min=0) / 2)
    )
