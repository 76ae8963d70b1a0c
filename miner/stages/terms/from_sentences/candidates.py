"""Occurrences of the same two phrases, pooled into candidate glossary entries."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from taiyaku.models.arrays import Flags, Floats, Ints, best_of_each, logistic
from taiyaku.models.similarity import rivals
from taiyaku.models.weights import Signals, weigh

CREDIBLE = 0.1  # An occurrence this likely counts as an occurrence.


class CandidateEntries(NamedTuple):
    """A row a candidate entry, but for `members`, which gives each occurrence's entry."""

    members: Ints
    ja_keys: Ints
    best: Ints  # The likeliest occurrence.
    counts: Ints
    signals: Signals

    def probabilities(self, weights: Mapping[str, float]) -> Floats:
        return logistic(weigh(self.signals, weights).astype(np.float64))


def pool(ja_keys: Ints, en_keys: Ints, logits: Floats, whole: Flags, ja_totals: Ints) -> CandidateEntries:
    """`ja_totals` counts each Japanese phrase's occurrences, sighted or not; `whole` marks uncut ones."""
    _, members = np.unique(ja_keys * (int(en_keys.max(initial=0)) + 1) + en_keys, return_inverse=True)
    best = best_of_each(members, logits)
    chances = logistic(logits)
    mass = np.bincount(members, chances)
    ja, en = ja_keys[best], en_keys[best]
    signals: Signals = {
        "bias": np.ones(len(best)),
        "best": logits[best],
        "consistency": np.bincount(members) / (ja_totals[ja] + 0.5),
        "ja_share": mass / (np.bincount(ja, mass)[ja] + 0.1),
        "en_share": mass / (np.bincount(en, mass)[en] + 0.1),
        "ja_rival": np.log1p(rivals(ja, mass, 1)[:, 0] / mass),
        "whole": np.bincount(members, whole) > 0,
    }
    return CandidateEntries(
        members, ja, best, np.bincount(members, chances >= CREDIBLE).astype(np.int64).clip(min=1), signals
    )
