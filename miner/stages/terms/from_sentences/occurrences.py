"""Occurrences: a Japanese phrase and its likeliest English span, in one sentence pair."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from taiyaku.miner.alignment.words import Bitext
from taiyaku.miner.stages.terms.phrases.english import BoundaryFeatures
from taiyaku.miner.stages.terms.phrases.japanese import NAME, Phrases
from taiyaku.models.arrays import Flags, Floats, Ints, select_rows, starts_of
from taiyaku.models.spans import FEATURES, Edges, match_spans
from taiyaku.models.weights import Signals, weigh

PHRASE_SIGNALS = ("right_seam", "left_cut", "right_cut", "dotted")


class Occurrences(NamedTuple):
    phrases: Ints  # Rows of `Phrases`.
    pairs: Ints
    en_first: Ints  # Tokens.
    en_last: Ints
    logits: Floats

    def select(self, rows: Ints | Flags) -> Self:
        return select_rows(self, rows)


def find_occurrences(
    bitext: Bitext, phrases: Phrases, rows: Ints, shapes: BoundaryFeatures, weights: Mapping[str, float], keep: int = 1
) -> tuple[Occurrences, Signals]:
    """The `keep` best spans for the phrases in `rows`, and the signals that their log odds are weighed from."""
    ja = bitext.ja
    edges = Edges(*(weigh(signals, weights) for signals in (shapes.opening, shapes.closing, shapes.joining)))
    edges.joining[shapes.barred] = -np.inf
    pairs = ja.rows_of(phrases.first[rows])
    link_weights = np.array([weights[name] for name in FEATURES], np.float32)
    matches = match_spans(
        bitext.links, edges, link_weights, pairs, ja.before[phrases.first[rows]], ja.before[phrases.last[rows]], keep
    )
    found = np.nonzero(np.isfinite(matches.scores))
    rows = rows[found[0]]
    pairs = pairs[found[0]]
    first = matches.first[found]
    last = matches.last[found]

    signals: Signals = dict(zip(FEATURES, matches.features[found].T, strict=True))
    signals |= {name: flags[first] for name, flags in shapes.opening.items()}
    signals |= {name: flags[last - 1] for name, flags in shapes.closing.items()}
    for name, flags in shapes.joining.items():
        totals = starts_of(flags)
        signals[name] = (totals[last] - totals[first + 1]).astype(np.int8)
    signals |= {name: phrases.signals[name][rows] for name in PHRASE_SIGNALS}
    signals["name_in_lower_case"] = (phrases.kinds[rows] == NAME) & ~shapes.capitalised[first]
    # Neither the sentences nor the dictionary vouch for it.
    signals["guess"] = (1 - bitext.pairs.probabilities[pairs].astype(np.float32)) * (1 - matches.support[found])
    signals["bias"] = np.ones(len(rows), np.float32)
    return Occurrences(rows, pairs, shapes.first[first], shapes.last[last - 1], weigh(signals, weights)), signals
