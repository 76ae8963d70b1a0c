"""Fukumoto and Suzuki's classifier for one category: PEBL, with error correction and boosting."""

from typing import Self

import numpy as np

from taiyaku.models import svm
from taiyaku.models.arrays import Flags, Floats, Ints, Matrix, logistic
from taiyaku.models.association import phi_squared
from taiyaku.models.matrices import document_frequencies, rows_of, unit_rows

MARKERS = 100  # Words.
ENSEMBLE = 100  # SVMs.
MAX_ROUNDS = 60
HELD_OUT = 300  # Documents.
EPOCHS = 10


class Pebl:
    def __init__(self, correction: bool = True, boosting: bool = True, random_state: int = 0) -> None:
        self.correction = correction
        self.boosting = boosting
        self.random_state = random_state

    def fit(self, counts: Matrix, known: Flags) -> Self:
        """After it, `ensemble_` has one row of weights an SVM, and `rounds_` says when no new negative appeared."""
        random = np.random.default_rng(self.random_state)
        unit = unit_rows(counts)
        self._features = rows_of(unit)
        self._width = counts.shape[1]
        order = random.permutation(len(known))
        held_out = counts[order[~known[order]][:HELD_OUT]]
        labels = np.where(known, 1, np.where(first_negatives(counts, known), -1, 0))
        self.rounds_ = 0
        while self.rounds_ < MAX_ROUNDS:
            self.rounds_ += 1
            rows = order[labels[order] != 0]
            if self.correction:
                _, duals = svm.fit(self._features, self._width, rows, labels[rows], EPOCHS)
                labels[_errors(counts, rows, labels[rows], duals < 0, held_out)] = 1
            self.ensemble_ = self._train(rows, labels[rows])
            left = np.flatnonzero(labels == 0)
            negatives = left[self._votes(unit[left]) <= 0]
            if not len(negatives):
                break
            labels[negatives] = -1
        del self._features
        return self

    def decision_function(self, counts: Matrix) -> Floats:
        """The ensemble's majority, from -1 to 1."""
        return self._votes(unit_rows(counts))

    def _votes(self, unit: Matrix) -> Floats:
        scores = unit @ np.ascontiguousarray(self.ensemble_[:, :-1].T) + svm.BIAS * self.ensemble_[:, -1]
        return np.asarray(np.sign(scores).mean(axis=1))

    def _train(self, rows: Ints, labels: Ints) -> Floats:
        """AdaBoost's reweighting. Each SVM starts from the one before it."""
        emphasis = np.ones(len(rows), np.float32)
        weights, duals = svm.fit(self._features, self._width, rows, labels, EPOCHS)
        ensemble = [weights.copy()]
        while self.boosting and len(ensemble) < ENSEMBLE:
            wrong = (svm.decide(self._features, rows, weights) > 0) != (labels > 0)
            error = emphasis[wrong].sum() / emphasis.sum()
            if not 0 < error < 0.5:
                break
            emphasis *= np.where(wrong, 0.5 / error, 0.5 / (1 - error))
            svm.train(
                self._features, rows, (labels * emphasis.clip(min=1e-6)).astype(np.float32), duals, weights, EPOCHS
            )
            ensemble.append(weights.copy())
        return np.stack(ensemble)


def first_negatives(counts: Matrix, known: Flags) -> Flags:
    """The unlabelled documents with none of the words that mark the positives; failing any, those with fewest."""
    strength = phi_squared(
        document_frequencies(counts[np.flatnonzero(known)]), document_frequencies(counts), int(known.sum()), len(known)
    )
    markers = np.argsort(-strength, kind="stable")[:MARKERS]
    found = np.diff(counts[:, markers[strength[markers] > 0]].indptr)
    return np.asarray(~known & (found <= found[~known].min(initial=MARKERS)))


def _errors(counts: Matrix, rows: Ints, labels: Ints, suspect: Flags, held_out: Matrix) -> Ints:
    """The negative support vectors that naive Bayes calls positive, and is surer of the held-out documents for."""
    totals = np.stack([counts[rows[~suspect & (labels == label)]].sum(axis=0) + 1.0 for label in (1, -1)])
    sizes = np.array([(~suspect & (labels == label)).sum() + 1.0 for label in (1, -1)])

    def log_odds(documents: Matrix, totals: Floats, sizes: Floats) -> Floats:
        likelihoods = np.log(totals / totals.sum(axis=1, keepdims=True))
        return np.asarray(documents @ (likelihoods[0] - likelihoods[1]) + np.log(sizes[0] / sizes[1]))

    def loss(words: Floats, side: int) -> float:
        one = np.eye(2)[side]
        chances = logistic(log_odds(held_out, totals + np.outer(one, words), sizes + one)).clip(1e-12, 1 - 1e-12)
        return float(-(chances * np.log(chances) + (1 - chances) * np.log1p(-chances)).mean())

    candidates = rows[suspect][log_odds(counts[rows[suspect]], totals, sizes) > 0]
    vectors = (counts[[row]].toarray()[0] for row in candidates)
    return np.asarray(candidates[np.array([loss(words, 0) < loss(words, 1) for words in vectors], bool)])
