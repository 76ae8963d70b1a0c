"""Which candidates are true pairs: a logistic model that trains itself on the pairs it is sure of.

A pair that beats its rivals is a positive example. Those rivals are negative ones, and show what the best
candidate of a text without a partner looks like. So the model finds its own cut-off, whatever share has a partner.
"""

from collections.abc import Mapping
from typing import Self

import numpy as np

from taiyaku.models.arrays import Flags, Floats, Ints, logistic
from taiyaku.models.similarity import rivals

# Below 1, so that two equally good reports of one event both pair, while a clearly better one displaces the other.
RIVALRY = 0.8
# The pairs that train the model are clearer than true pairs in general, which makes it too shy by about this much.
SHYNESS = 0.5
# Chance alone gives a few texts in a hundred a passable partner. Below this share, the odds fall in proportion.
CHANCE_SHARE = 0.05
NO_RIVAL = -30.0


def compete(left: Ints, right: Ints, logits: Floats) -> Floats:
    """Lowers each pair's log odds by its best rival's, unless that rival has a better partner of its own."""

    def pressure(groups: Ints, scores: Floats) -> Floats:
        return np.asarray(np.logaddexp(0, rivals(groups, scores, 1, NO_RIVAL)[:, 0]))

    def free(groups: Ints) -> Floats:
        lead = pressure(groups, logits) - np.maximum(logits, 0)
        return np.asarray(logits - 2 * np.maximum(lead, 0))

    strongest: Floats = np.maximum(pressure(left, free(right)), pressure(right, free(left)))
    return logits - RIVALRY * strongest


def fit_logistic(features: Floats, labels: Flags, prior: Floats, stiffness: float) -> Floats:
    """Newton's method, with a penalty that pulls towards `prior`, not zero: few examples change little."""
    design = features.astype(np.float64)

    def loss(weights: Floats) -> float:
        logits = design @ weights
        return float((np.logaddexp(0, logits) - labels * logits).sum() + stiffness * ((weights - prior) ** 2).sum() / 2)

    weights = prior
    current = loss(prior)
    for _ in range(25):
        predicted = logistic(design @ weights)
        gradient = design.T @ (predicted - labels) + stiffness * (weights - prior)
        curvature = (design.T * (predicted * (1 - predicted))) @ design + stiffness * np.eye(len(prior))
        step = np.linalg.solve(curvature, gradient)
        if step @ gradient < 1e-2:
            break
        while (trial := loss(weights - step)) > current:
            step /= 2
        weights = weights - step
        current = trial
    return weights


class PairModel:
    """`prior` maps each signal's name to its weight before training; "bias" is the intercept.

    After `fit`, `probabilities_` has one probability a candidate.
    """

    def __init__(self, prior: Mapping[str, float], rounds: int = 3, stiffness: float = 0.5) -> None:
        self.prior = prior
        self.rounds = rounds
        self.stiffness = stiffness

    def fit(self, left: Ints, right: Ints, signals: Mapping[str, Floats], doubts: Floats | float = 0) -> Self:
        """`doubts` lower the log odds, whatever training finds."""
        columns = {"bias": np.ones(len(left), np.float32), **signals}
        features = np.column_stack([columns[name] for name in self.prior])
        prior: Floats = np.array(list(self.prior.values()), np.float64)
        weights = prior
        for _ in range(self.rounds):
            logits: Floats = features @ weights - doubts
            sure = compete(left, right, logits) > 0
            # Rivals far below the cut-off teach nothing, and are most of the candidates.
            known = (np.isin(left, left[sure]) | np.isin(right, right[sure])) & (logits > -9)
            weights = fit_logistic(features[known], sure[known], prior, self.stiffness)
        logits = compete(left, right, features @ weights - doubts) + SHYNESS
        self.probabilities_ = _discount_if_rare(
            logits, min(int(np.count_nonzero(np.bincount(side))) for side in (left, right))
        )
        return self


def _discount_if_rare(logits: Floats, texts: int) -> Floats:
    """EM on the share of texts with a partner: it settles where pairs are clear, and sinks where all are marginal."""
    probabilities = logistic(logits)
    for _ in range(20):
        share = (probabilities[probabilities > 0.2].sum() + 0.1) / texts
        if share >= CHANCE_SHARE:
            break
        probabilities = logistic(logits + np.log(share / CHANCE_SHARE))
    return probabilities
