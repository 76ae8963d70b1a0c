"""A sentence encoder's opinion of the candidates that the other signals leave in doubt."""

from typing import NamedTuple

import numpy as np

from taiyaku.indexer.dictionaries.encoder import Encoder
from taiyaku.miner.stages.terms.from_collections.choice import Choices
from taiyaku.miner.stages.terms.from_collections.listed import NOTHING, Listed
from taiyaku.miner.stages.terms.phrases.inventory import EnglishInventory, JapaneseInventory
from taiyaku.models.arrays import Flags, Floats, logistic, maximum_within, ranks_within
from taiyaku.models.weights import Signals

LEADING = (5000, 6000)  # Terms of each language that are all compared with each other.
CROWD = 10
MAX_TERMS = 3000  # In doubt; those of the highest termhood.
IN_DOUBT = (0.01, 0.8)  # The probability of a term's best candidate.
MIN_SHARE = 0.05
ROMANISED = 0.5  # Of the term. No encoder can read the kanji of a name.
SURE = 1.5  # In log odds.
RECOGNITION = (0.25, 0.55)  # From no trust to full: how far sure pairs lie from chance, on the way to a cosine of 1.
YARDSTICK = 200  # Sure pairs, which show what this model's cosines mean.


class Opinion(NamedTuple):
    """For each candidate. Both are 0 for one that was not encoded."""

    choice: Signals
    confidence: Signals


def proposals(encoder: Encoder, ja: JapaneseInventory, en: EnglishInventory, termhood: tuple[Floats, Floats]) -> Listed:
    """Among each language's leading terms, those that are each other's nearest: 重複排除 and deduplication."""
    terms, phrases = (np.argsort(-values, kind="stable")[:size] for values, size in zip(termhood, LEADING, strict=True))
    if min(len(terms), len(phrases)) <= CROWD:
        return NOTHING
    likeness = encoder.encode([ja.written[term] for term in terms.tolist()]) @ encoder.encode(en.headwords(phrases)).T
    # A term that is near to everything is near to nothing (Conneau and others, 2018).
    crowds = [np.partition(side, -CROWD)[:, -CROWD:].mean(axis=1) for side in (likeness, likeness.T)]
    margins = 2 * likeness - crowds[0][:, None] - crowds[1]
    nearest = margins.argmax(axis=1)
    mutual = np.flatnonzero(margins.argmax(axis=0)[nearest] == np.arange(len(terms)))
    leads = margins[mutual, nearest[mutual]]
    return Listed(terms[mutual], phrases[nearest[mutual]], (leads / np.median(np.abs(leads))).clip(0, 2))


def in_doubt(choices: Choices, logits: Floats, termhood: Floats, proposed: Floats) -> Flags:
    terms, _, signals = choices.candidates
    is_rival = (choices.shares >= MIN_SHARE) | (proposed > 0)
    best = maximum_within(terms, logistic(logits), len(termhood))
    is_open = ((best > IN_DOUBT[0]) | (np.bincount(terms, proposed, len(termhood)) > 0)) & (
        (best < IN_DOUBT[1]) | (np.bincount(terms, is_rival, len(termhood)) > 1)
    )
    is_open &= maximum_within(terms, signals["reading_of_source"] * choices.shares, len(termhood)) < ROMANISED / 2
    is_open &= ranks_within(is_open.astype(np.int8), termhood) < MAX_TERMS
    return np.asarray(is_open[terms] & is_rival)


def ask(
    encoder: Encoder,
    ja: JapaneseInventory,
    en: EnglishInventory,
    choices: Choices,
    logits: Floats,
    asked: Flags,
    proposed: Floats,
) -> Opinion:
    """Likeness runs from 0, for terms paired by chance, to 1, for a typical sure pair, so that any model fits.

    The opinion counts for as much as the model recognises the sure pairs: little, in a field it does not know.
    """
    terms, phrases, _ = choices.candidates
    likeness = np.zeros(len(terms), np.float32)
    trust = 0.0
    if asked.any():
        likely = np.flatnonzero(logits >= min(SURE, float(np.quantile(logits, 0.9))))
        sure = likely[:: len(likely) // YARDSTICK + 1]
        rows = np.append(sure, np.flatnonzero(asked))
        source = encoder.encode([ja.written[term] for term in terms[rows].tolist()])
        target = encoder.encode([en.written(phrase) for phrase in phrases[rows].tolist()])
        found = np.einsum("ij,ij->i", source, target)
        by_chance = source.mean(axis=0) @ target.mean(axis=0)
        recognised = max(np.quantile(found[: len(sure)], 0.3) - by_chance, 0.01)
        likeness[asked] = (found[len(sure) :] - by_chance) / recognised
        trust = float(np.interp(recognised / (1.01 - by_chance), RECOGNITION, (0, 1)))
    weights = (trust * asked).astype(np.float32)
    shares = choices.shares * asked
    usual = np.bincount(terms, likeness * shares) / (np.bincount(terms, shares) + 1e-9)
    likeness = likeness.clip(max=1.3)
    return Opinion(
        {"lead": weights * (likeness - usual[terms]), "nearest": weights * proposed},
        {
            "asked": weights,
            "likeness": weights * likeness,
            "nearest": weights * proposed,
            "rescued": weights * proposed.clip(max=1) * -logits.clip(-5, 0),
        },
    )
