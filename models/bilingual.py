"""Japanese and English texts as vectors over the same, English, terms."""

import numpy as np

from taiyaku.models import bm25
from taiyaku.models.arrays import (
    Floats,
    Ints,
    Matrix,
    document_frequencies,
    maximum_within,
    owners,
    scale_columns,
    unit_rows,
    with_values,
)
from taiyaku.models.similarity import pair_dots, top_per_row

# Of a word's translations, those that the English side uses often are the likelier.
PREFERENCE_FOR_COMMON = 0.3
SMOOTHING = 5.0  # In idf: a text of one or two words is never fully covered.


def damped(counts: Matrix) -> Matrix:
    return with_values(counts, np.log1p(counts.data))


def present(counts: Matrix) -> Matrix:
    return with_values(counts, np.ones_like(counts.data))


class BilingualSpace:
    """`table` gives the strength of each Japanese unit's English terms; the counts are both whole collections'."""

    def __init__(self, table: Matrix, ja_counts: Matrix, en_counts: Matrix) -> None:
        self.ja_idf = bm25.idf(document_frequencies(ja_counts), ja_counts.shape[0])
        self.en_idf = bm25.idf(document_frequencies(en_counts), en_counts.shape[0])
        units = owners(table.indptr)
        shares = table.data**2 * np.exp(-PREFERENCE_FOR_COMMON * self.en_idf[table.indices])
        strongest = maximum_within(units, table.data, table.shape[0])
        self.shares = with_values(table, shares * strongest[units] / np.bincount(units, shares)[units])
        self._roots = with_values(table, np.sqrt(self.shares.data))

    def queries(self, ja_counts: Matrix, terms: int) -> Matrix:
        """The most telling terms of each translated text, with their frequencies."""
        translated = damped(ja_counts @ self.shares)
        return top_per_row(translated, terms, translated.data * self.en_idf[translated.indices])

    def ja_vectors(self, counts: Matrix) -> Matrix:
        # A match needs a word that is rare on both sides, so each side's idf counts in part.
        translated = scale_columns(damped(counts), np.sqrt(self.ja_idf)) @ self.shares
        return unit_rows(with_values(translated, translated.data**0.7 * (self.en_idf**0.75)[translated.indices]))

    def en_vectors(self, counts: Matrix) -> Matrix:
        return unit_rows(scale_columns(damped(counts), self.en_idf))

    def ja_coverage(self, ja_counts: Matrix, en_counts: Matrix, ja: Ints, en: Ints) -> Floats:
        """The share of each Japanese text, by idf, that its English partner translates."""
        weights = scale_columns(present(ja_counts), self.ja_idf)
        covered = pair_dots(weights @ self.shares, present(en_counts), ja, en)
        return np.asarray(covered / (weights.sum(axis=1)[ja] + SMOOTHING))

    def en_coverage(
        self, ja_counts: Matrix, en_counts: Matrix, ja: Ints, en: Ints, weights: Floats | None = None
    ) -> tuple[Floats, Floats]:
        """The weight, by default idf, of the English terms that the Japanese accounts for, and of all of them."""
        wanted = scale_columns(present(en_counts), self.en_idf if weights is None else weights)
        offered = present(ja_counts) @ self._roots
        covered = pair_dots(with_values(offered, offered.data.clip(max=1)), wanted, ja, en)
        return covered, wanted.sum(axis=1)[en] + SMOOTHING
