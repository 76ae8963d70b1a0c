"""Categories learnt from a few positive examples among unlabelled documents, by cautious self-training.

Each round scores every document with SVMs that were not trained on it. Known and hidden positives then score
alike, so the share of all documents above a score, over the share of known positives above it, estimates how large
the category is. The surest part of that many documents joins the positives for the next round.
"""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from taiyaku.models import svm
from taiyaku.models.arrays import Flags, Floats, Ints, Matrix, Rows
from taiyaku.models.matrices import rows_of
from taiyaku.models.parallel import jobs, map_ahead
from taiyaku.models.similarity import top_per_row

MIN_EXAMPLES = FOLDS = 5
ROUNDS = 6
TRUSTED = 0.5  # The share of a category's estimated documents that trains the next round.
MAX_EXAMPLES = 1000
SAMPLE_BUDGET = 300_000  # Unlabelled documents, over all categories and for each.
MIN_SAMPLE = 1200
MAX_GROWTH = 5  # A category's share of all documents, over its share of the labelled ones.
MAX_RIVALS = 40  # With more categories than this, each is learnt alone.
MAX_OVERLAP = 0.15
RIVALRY = 0.5
KEPT_WEIGHTS = 1500  # For a category that is learnt alone.


class Rule(NamedTuple):
    """Categories that were learnt together."""

    weights: Matrix  # Categories by features.
    biases: Floats
    rivals: Flags  # Which two categories were found to share hardly any documents.
    thresholds: Floats


def _contested(scores: Floats, rivals: Flags) -> Floats:
    """A document that belongs to a rival is less likely here, and one that no rival wants is more so."""
    if not rivals.any():
        return scores
    best = np.column_stack([scores[:, others].max(axis=1, initial=-0.5) for others in rivals])
    return np.asarray(scores - RIVALRY * best)


class SelfTraining:
    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, features: Matrix, known: Matrix, on_progress: Callable[[int], object] = int) -> Self:
        """`features` has rows of unit length. `known` is documents by categories, each with 5 positives or more."""
        random = np.random.default_rng(self.random_state)
        size = features.shape[0]
        order = random.permutation(size)
        self._features = rows_of(features)
        self._width = features.shape[1]
        self._sample = order[: max(MIN_SAMPLE, SAMPLE_BUDGET // max(known.shape[1], 1))]
        by_category = known.T.tocsr()
        self._positives = [
            random.permutation(members) for members in np.split(by_category.indices, by_category.indptr[1:-1])
        ]
        labelled = max(int(np.count_nonzero(np.diff(known.indptr))), 1)
        self._largest = (MAX_GROWTH * known.sum(axis=0) / labelled).clip(max=0.9)
        self._rounds = ROUNDS if 2 * labelled < size else 1  # Where most have a label, few positives are hidden.
        categories = np.arange(known.shape[1])
        if len(categories) <= MAX_RIVALS:
            self.rules_ = [self._learn(categories, jobs())]
            on_progress(len(categories))
        else:
            self.rules_ = []
            for rule in map_ahead(lambda alone: self._learn(alone, 1), categories[:, None], jobs()):
                self.rules_.append(
                    rule._replace(weights=top_per_row(rule.weights, KEPT_WEIGHTS, np.abs(rule.weights.data)))
                )
                on_progress(1)
        self._weights = sparse.vstack([rule.weights for rule in self.rules_]).T.tocsr()
        del self._features
        return self

    def decision_function(self, features: Matrix) -> Floats:
        """Documents by categories; positive where the document belongs."""
        scores = (features @ self._weights).toarray() + np.concatenate([rule.biases for rule in self.rules_])
        return np.asarray(
            _contested(scores, self.rules_[0].rivals) - np.concatenate([rule.thresholds for rule in self.rules_])
        )

    def _learn(self, categories: Ints, threads: int) -> Rule:
        examples = np.concatenate([self._positives[category][:MAX_EXAMPLES] for category in categories])
        rows = np.append(self._sample, np.setdiff1d(examples, self._sample)).astype(np.int64)
        known = np.column_stack([np.isin(rows, self._positives[category]) for category in categories])
        sampled = len(self._sample)
        # At first the few positives weigh as much as all the unlabelled documents, which stand in for negatives.
        costs = np.where(known, 0.8, -0.8 * known.sum(axis=0) / len(rows))
        for done in range(self._rounds + 1):
            work = zip(known.T, costs.T, strict=True)
            fits = list(
                map_ahead(lambda columns: _cross_fit(self._features, self._width, rows, *columns), work, threads)
            )
            raw, weights = np.column_stack([fit[0] for fit in fits]), np.stack([fit[1] for fit in fits])
            shares = self._shares(raw, known, categories)
            centres = _score_at(raw[:sampled], shares)
            scales = np.maximum(_medians(raw, known) - np.median(raw[:sampled], axis=0), 0.3)
            standard = (raw - centres) / scales
            overlap = (known.T.astype(np.float32) @ (standard > 0)) / known.sum(axis=0)[:, None]
            rivals = (np.maximum(overlap, overlap.T) < MAX_OVERLAP) & ~np.eye(len(categories), dtype=bool)
            scores = _contested(standard, rivals)
            shares = self._shares(scores, known, categories)
            is_rare = shares * sampled - known[:sampled].sum(axis=0) < 5  # Too few hidden positives to learn from.
            if done == self._rounds or is_rare.all():
                break
            trusted = scores > _score_at(scores[:sampled], TRUSTED * shares)
            outside = scores <= _score_at(scores[:sampled], shares)
            costs = np.where(known, 0.9, np.where(trusted, 0.3, np.where(outside, -0.3, 0)))
        # A sample cannot place the cut-off of a rare category, so there a typical example sets it.
        thresholds = np.maximum(
            _score_at(scores[:sampled], 1.03 * shares), np.where(is_rare, _medians(scores, known), -np.inf)
        )
        biases = (svm.BIAS * weights[:, -1] - centres) / scales
        return Rule(
            sparse.csr_array((weights[:, :-1] / scales[:, None]).astype(np.float32)), biases, rivals, thresholds
        )

    def _shares(self, scores: Floats, known: Flags, categories: Ints) -> Floats:
        shares = []
        for column, is_known in zip(scores.T, known.T, strict=True):
            sample = np.sort(column[: len(self._sample)])
            examples = np.sort(column[is_known])[::-1]
            recall = np.arange(1, len(examples) + 1) / (len(examples) + 1)
            above = 1 - (np.searchsorted(sample, examples) - 0.5) / len(sample)
            # Higher up the examples are too few to count, and lower down other documents crowd in.
            shares.append(np.exp(np.log(above / recall)[(recall >= 0.5) & (recall <= 0.9)].mean()))
        return np.asarray(np.minimum(shares, self._largest[categories]))


def _cross_fit(features: Rows, width: int, rows: Ints, known: Flags, costs: Floats) -> tuple[Floats, Floats]:
    """Each row's score by a model that left it out, and the mean of those models."""
    folds = np.where(known, np.cumsum(known), np.arange(len(rows))) % FOLDS
    scores = np.empty(len(rows), np.float32)
    mean = np.zeros(width + 1, np.float32)
    for fold in range(FOLDS):
        held = folds == fold
        weights, _ = svm.fit(features, width, rows, np.where(held, 0, costs))
        scores[held] = svm.decide(features, rows[held], weights)
        mean += weights
    return scores, mean / FOLDS


def _score_at(scores: Floats, shares: Floats) -> Floats:
    """For each column, the score that this share of the rows exceed."""
    places = np.rint((len(scores) - 1) * (1 - shares.clip(max=1))).astype(np.int64)
    return np.asarray(np.sort(scores, axis=0)[places, np.arange(len(shares))])


def _medians(scores: Floats, known: Flags) -> Floats:
    return np.array([np.median(column[is_known]) for column, is_known in zip(scores.T, known.T, strict=True)])
