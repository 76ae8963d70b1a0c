"""The order of a glossary: the field's terms first, and a core of the size that a person can review."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from taiyaku.indexer.text.documents import LANGUAGES
from taiyaku.miner.stages.terms.entry import COLLECTIONS, Entry, weights_of
from taiyaku.miner.stages.terms.glossary import Glossary
from taiyaku.miner.stages.terms.phrases.japanese import KINDS, NAME, NOUN, UNTRANSLATED, VERB_NOUN
from taiyaku.models.arrays import Flags, Floats, best_of_each, logistic
from taiyaku.models.weights import Signals, weigh

HEAD_SHARE = 0.3  # Of the entries, up to HEAD_SIZE: those that count as the field's terms.
HEAD_SIZE = 800
SHARPNESS = 2.0
LEAST_TERMHOOD = 0.2  # Beyond the head, the probability alone decides the order.
# What is left of that for a word that any dictionary has, and for a common one.
HEADWORD = 0.8
EVERYDAY = 0.6
UNCONFIRMED = 0.7  # What is left of a score beyond the head if no sentence pair shows the entry.
GUESSWORK = ((0.5, 0.8), (0.25, 1))  # Probabilities, and what is left of a score at each.
OTHER_SPELLING = 0.4
UNTRANSLATED_HEAD = 0.25  # Of the head's size, among the English terms.
EXPRESSIONS = (0.05, 0.35)  # The termhood of a verb-noun expression that is seen once, and of the firmest.
MAX_RECURRENCE = 30
CORE_SHARE = 0.15
CORE_SIZES = (100, 1000)
CORE_PROBABILITY = 0.5
MAX_NAMES = 0.2  # Of the head, and of the core.


class Ranking(NamedTuple):
    termhood: Floats  # From 0 to 1.
    scores: Floats


def rank_signals(glossary: Glossary, entries: list[Entry]) -> Signals:
    """How each language's authors treat their side of an entry, and how fixed the translation is."""
    signals: Signals = {
        "bias": np.ones(len(entries)),
        "fixed": np.log([entry.probability + 1e-6 for entry in entries]),
        "count": np.log([entry.count for entry in entries]),
        "from_collections": np.array([entry.evidence == COLLECTIONS for entry in entries], bool),
    }
    for language, terms, own in zip(LANGUAGES, glossary.terms_of(entries), glossary.termhood_signals, strict=True):
        signals |= {f"{language}_{name}": np.append(values, 0)[terms] for name, values in own.items()}
    return signals


def rank(glossary: Glossary, entries: list[Entry]) -> Ranking:
    """A score is the probability, lowered by as much as the entry is not a term of the field."""
    signals = rank_signals(glossary, entries)
    probabilities = np.array([entry.probability for entry in entries])
    kinds = np.array([entry.kind for entry in entries], str)
    is_usual = np.array([entry.is_usual for entry in entries], bool)
    # A term's likeliest translation speaks for it, so that no rival overtakes that one.
    _, terms = np.unique([entry.ja for entry in entries], return_inverse=True)
    likeliest = best_of_each(terms, probabilities + 1e-6 * is_usual)
    leads = likeliest[terms] == np.arange(len(entries))

    prominence = _prominence(glossary, entries, weigh(signals, weights_of("rank")), kinds, leads)
    floor = (
        LEAST_TERMHOOD * np.where(signals["ja_headword"], HEADWORD, 1) * np.where(signals["ja_everyday"], EVERYDAY, 1)
    )
    termhood = floor + (1 - floor) * prominence * np.where(is_usual, 1, OTHER_SPELLING)
    expressions = np.flatnonzero(kinds == KINDS[VERB_NOUN])
    firmness = _firmness(glossary, [entries[row] for row in expressions.tolist()])
    termhood[expressions] = np.interp(firmness, (0, 1), EXPRESSIONS)
    weights = termhood * np.where(signals["from_collections"], np.interp(prominence, (0, 1), (UNCONFIRMED, 1)), 1)
    # A guess from the collections stays out of the head, however much of a term its Japanese is.
    weights *= np.where(signals["from_collections"], np.interp(probabilities, *GUESSWORK), 1)
    return Ranking(termhood, probabilities * np.minimum(weights, weights[likeliest][terms]))


def _prominence(
    glossary: Glossary, entries: list[Entry], logits: Floats, kinds: NDArray[np.str_], leads: Flags
) -> Floats:
    """Near 1 in the head of the glossary, and near 0 beyond it."""
    size = min(HEAD_SIZE, HEAD_SHARE * leads.sum())
    is_name = kinds == KINDS[NAME]
    margins = logits - _at_rank(logits[leads & (kinds == KINDS[NOUN])], (1 - MAX_NAMES / 2) * size)
    margins[is_name] -= max(0, _at_rank(margins[leads & is_name], MAX_NAMES * size))
    # Names that were lowered to their share of the head must not then crowd its very top.
    margins[is_name & (margins > 0)] /= 2
    is_english = kinds == KINDS[UNTRANSLATED]
    english = glossary.termhood[1]
    margins[is_english] = english[glossary.terms_of(entries)[1][is_english]] - _at_rank(
        english, UNTRANSLATED_HEAD * size
    )
    margins[kinds == KINDS[VERB_NOUN]] = -np.inf
    # The second part keeps the head in order, where the first has reached 1.
    return np.asarray(logistic(SHARPNESS * margins) * logistic(margins / SHARPNESS + 1), np.float64)


def _at_rank(values: Floats, rank: float) -> float:
    """0 if there are none."""
    return float(np.sort(values)[-min(int(rank) + 1, len(values))]) if len(values) else 0


def _firmness(glossary: Glossary, entries: list[Entry]) -> Floats:
    """From 0 to 1. A collocation recurs, and its verb does not go with just any noun."""
    found = glossary.collocations
    rows = {key: row for row, key in enumerate(zip(found.nouns.tolist(), found.verbs, strict=True))}
    nouns, _ = glossary.terms_of(entries)
    places = np.array(
        [rows.get((noun, entry.ending), -1) for noun, entry in zip(nouns.tolist(), entries, strict=True)], np.int64
    )
    counts, shares = np.append(found.counts, 1)[places], np.append(found.shares, 0)[places]
    return np.asarray(np.log(counts.clip(max=MAX_RECURRENCE)) / np.log(MAX_RECURRENCE) * (1 + np.sqrt(shares)) / 2)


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
