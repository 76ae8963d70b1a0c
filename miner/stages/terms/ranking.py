"""The order of a glossary: the field's terms first, and a core of the size that a person can review."""

from typing import NamedTuple

import numpy as np

from taiyaku.miner.stages.terms.entry import Entry, weights_of
from taiyaku.miner.stages.terms.glossary import Glossary
from taiyaku.miner.stages.terms.phrases.japanese import KINDS, NAME, UNTRANSLATED, VERB_NOUN
from taiyaku.miner.stages.terms.phrases.termhood import as_termhood
from taiyaku.models.arrays import Floats
from taiyaku.models.weights import Signals, weigh

UNKNOWN = -9.0  # The termhood of a phrase that is too rare for the inventory.
LEAST_KEPT = 0.45  # Of its probability, as the score of an entry that is no term at all.
# In log odds. No gold lists these kinds, or only these, so they cannot be fitted.
KIND_SHIFTS = {KINDS[NAME]: -1.0, KINDS[UNTRANSLATED]: -1.5}
OTHER_SPELLING = -0.5
EXPRESSION = -7.0  # The termhood of a verb-noun expression that is seen once.
MAX_RECURRENCE = 30
CORE_SHARE = 0.15
CORE_SIZES = (100, 1000)
CORE_PROBABILITY = 0.5
MAX_NAMES = 0.2  # Of the core.


class Ranking(NamedTuple):
    termhood: Floats  # From 0 to 1.
    scores: Floats


def rank_signals(glossary: Glossary, entries: list[Entry]) -> Signals:
    ja, en = glossary.terms_of(entries)
    ja_termhood, en_termhood = (np.append(values.clip(min=UNKNOWN), UNKNOWN) for values in glossary.termhood)
    is_english = np.array([entry.kind == KINDS[UNTRANSLATED] for entry in entries], bool)
    chances = np.array([entry.probability for entry in entries])
    return {
        "bias": np.ones(len(entries)),
        "ja": np.where(is_english, en_termhood[en], ja_termhood[ja]),
        "en": en_termhood[en],
        "fixed": np.log(chances + 1e-6),
    }


def rank(glossary: Glossary, entries: list[Entry]) -> Ranking:
    """A score is the probability, lowered by as much as the entry is not a term of the field."""
    signals = rank_signals(glossary, entries)
    logits = weigh(signals, weights_of("rank")).astype(np.float64)
    logits += [KIND_SHIFTS.get(entry.kind, 0) + (0 if entry.is_usual else OTHER_SPELLING) for entry in entries]
    expressions = np.flatnonzero([entry.kind == KINDS[VERB_NOUN] for entry in entries])
    logits[expressions] = _expression_logits(glossary, [entries[row] for row in expressions.tolist()])
    termhood = as_termhood(logits)
    return Ranking(
        termhood, np.array([entry.probability for entry in entries]) * (LEAST_KEPT + (1 - LEAST_KEPT) * termhood)
    )


def _expression_logits(glossary: Glossary, entries: list[Entry]) -> Floats:
    """A collocation recurs, and its verb does not go with just any noun."""
    found = glossary.collocations
    rows = {key: row for row, key in enumerate(zip(found.nouns.tolist(), found.verbs, strict=True))}
    nouns, _ = glossary.terms_of(entries)
    places = np.array(
        [rows.get((noun, entry.ending), -1) for noun, entry in zip(nouns.tolist(), entries, strict=True)], np.int64
    )
    counts, shares = np.append(found.counts, 1)[places], np.append(found.shares, 0)[places]
    return np.asarray(EXPRESSION + np.log(counts.clip(max=MAX_RECURRENCE)) * (0.7 + 0.6 * np.sqrt(shares)))


def core_of(entries: list[Entry], concepts: list[str]) -> list[bool]:
    """`entries` are best first. The core is the best concepts that are likely and recur, with all their entries."""
    size = int(np.clip(CORE_SHARE * len(entries), *CORE_SIZES))
    chosen: set[str] = set()
    names = 0
    for entry, concept in zip(entries, concepts, strict=True):
        is_name = entry.kind == KINDS[NAME]
        recurs = entry.count > 1 or len(entries) <= 2 * CORE_SIZES[0]
        if entry.probability >= CORE_PROBABILITY and recurs and not (is_name and names >= MAX_NAMES * size):
            names += is_name and concept not in chosen
            chosen.add(concept)
        if len(chosen) == size:
            break
    return [concept in chosen for concept in concepts]
