"""Texts of both languages as vectors over the target language's terms."""

import numpy as np

from taiyaku.models import bm25
from taiyaku.models.arrays import Floats, Ints, Matrix, maximum_within, owners
from taiyaku.models.matrices import document_frequencies, scale_columns, unit_rows, with_values
from taiyaku.models.similarity import pair_dots, top_per_row

# Of a word's translations, those that the target side uses often are the likelier.
PREFERENCE_FOR_COMMON = 0.3
SMOOTHING = 5.0  # In idf: a text of one or two words is never fully covered.


def damped(counts: Matrix) -> Matrix:
    return with_values(counts, np.log1p(counts.data))


def present(counts: Matrix) -> Matrix:
    return with_values(counts, np.ones_like(counts.data))


class BilingualSpace:
    """`table` gives the strength of each source unit's target terms; the counts are both whole collections'."""

    def __init__(self, table: Matrix, source_counts: Matrix, target_counts: Matrix) -> None:
        self.source_idf = bm25.idf(document_frequencies(source_counts), source_counts.shape[0])
        self.target_frequencies = document_frequencies(target_counts)
        self.target_idf = bm25.idf(self.target_frequencies, target_counts.shape[0])
        units = owners(table.indptr)
        shares = table.data**2 * np.exp(-PREFERENCE_FOR_COMMON * self.target_idf[table.indices])
        strongest = maximum_within(units, table.data, table.shape[0])
        self.shares = with_values(table, shares * strongest[units] / np.bincount(units, shares)[units])
        self._roots = with_values(table, np.sqrt(self.shares.data))

    def queries(self, source_counts: Matrix, terms: int) -> Matrix:
        """The most telling terms of each translated text, with their frequencies."""
        translated = damped(source_counts @ self.shares)
        return top_per_row(translated, terms, translated.data * self.target_idf[translated.indices])

    def source_vectors(self, counts: Matrix) -> Matrix:
        # A match needs a word that is rare on both sides, so each side's idf counts in part.
        translated = scale_columns(damped(counts), np.sqrt(self.source_idf)) @ self.shares
        return unit_rows(with_values(translated, translated.data**0.7 * (self.target_idf**0.75)[translated.indices]))

    def target_vectors(self, counts: Matrix) -> Matrix:
        return unit_rows(scale_columns(damped(counts), self.target_idf))

    def source_coverage(self, source_counts: Matrix, target_counts: Matrix, source: Ints, target: Ints) -> Floats:
        """The share of each source text, by idf, that its target partner translates."""
        weights = scale_columns(present(source_counts), self.source_idf)
        covered = pair_dots(weights @ self.shares, present(target_counts), source, target)
        return np.asarray(covered / (weights.sum(axis=1)[source] + SMOOTHING))

    def target_coverage(
        self, source_counts: Matrix, target_counts: Matrix, source: Ints, target: Ints, weights: Floats | None = None
    ) -> tuple[Floats, Floats]:
        """The weight, by default idf, of the target terms that the source accounts for, and of all of them."""
        wanted = scale_columns(present(target_counts), self.target_idf if weights is None else weights)
        offered = present(source_counts) @ self._roots
        covered = pair_dots(with_values(offered, offered.data.clip(max=1)), wanted, source, target)
        return covered, wanted.sum(axis=1)[target] + SMOOTHING
