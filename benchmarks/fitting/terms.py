"""Occurrences of the gold's terms in sentence pairs, and the entries that they are pooled into."""

from collections import defaultdict

import numpy as np
import score
import sets

from fitting.logistic import Examples, fit_logistic, paired
from taiyaku.miner.alignment.sentences import pair_sentences
from taiyaku.miner.alignment.words import align_words
from taiyaku.miner.context.results import read_pairs
from taiyaku.miner.stages.terms.from_sentences.extractor import TermExtractor
from taiyaku.miner.stages.terms.from_sentences.occurrences import find_occurrences
from taiyaku.miner.stages.terms.phrases.english import find_boundaries

SETS = ("kyoto", "optech")
# A signal counts against a span unless it is listed here.
FOR = ("linked", "supported", "share", "whole", "alike")
BOUNDS = dict.fromkeys(
    ["bias", "words", "opens_sentence", "closes_sentence", "closes_before_bracket", "joins_by_hyphen"], (None, None)
)
# A gold lists whole terms only, so it hardly shows phrases that are translated in part, or by chance. These hold regardless.
BOUNDS |= {"source_unanswered": (None, -1.8), "guess": (None, -3.0), "best": (0.6, None), "consistency": (0, 1.4)}
# These choose the spans to learn from.
START = defaultdict(float, target_least_linked=2, source_unanswered=-1.5, left_behind=-1, claimed=-1, share=1)
OCCURRENCES_A_TERM = 6


def bounds(name):
    return BOUNDS.get(name, (0, None) if name.endswith(FOR) else (None, 0))


def gold_pairs(data):
    return score.rows(min(data.glob("gold/terms*.tsv")), "ja", "en")  # With the easy terms, where they are listed.


def tuning_gold(data) -> dict[str, set[str]]:
    gold = defaultdict(set)
    for ja, en in gold_pairs(data):
        if not sets.is_held_back(score.fold(ja)):
            gold[score.fold(ja)] |= score.spellings(en)
    return dict(gold)


class AlignedSet:
    def __init__(self, data, scratch) -> None:
        context, results = paired(data, scratch / data.name)
        self.bitext = align_words(context, pair_sentences(context, *read_pairs(context, results)))
        self.extractor = TermExtractor(context, self.bitext)
        self.phrases = phrases = self.extractor.phrases
        gold = tuning_gold(data)
        self.terms, spellings = self.bitext.ja.spell(phrases.first, phrases.last, self.bitext.ja.vocabulary.surfaces)
        self.answers = [gold.get(score.fold(spelling), set()) for spelling in spellings]
        self.judged = np.array(list(map(bool, self.answers)))[self.terms]
        self.weight = len(gold) ** -0.5  # So that a small set is not drowned.

    def right(self, occurrences):
        en = self.bitext.en
        numbers, spellings = en.spell(occurrences.en_first, occurrences.en_last, en.vocabulary.surfaces)
        keys = list(map(score.spellings, spellings))
        found = zip(numbers, self.terms[occurrences.phrases], strict=True)
        return np.array([bool(keys[number] & self.answers[term]) for number, term in found])

    def occurrences(self) -> Examples:
        counts = np.bincount(self.terms)[self.terms]
        drawn = np.random.default_rng(0).random(len(counts)) < OCCURRENCES_A_TERM / counts
        rows = np.flatnonzero(self.judged & drawn)
        boundaries = find_boundaries(self.bitext.en)
        found, signals = find_occurrences(self.bitext, self.phrases, rows, boundaries, START, keep=6)
        right = self.right(found)
        terms = self.terms[found.phrases]
        findable = (np.bincount(terms, right) > 0)[terms]
        return Examples(signals, right, findable * self.weight / np.minimum(counts[found.phrases], OCCURRENCES_A_TERM))

    def entries(self) -> Examples:
        candidates = self.extractor.noun_pool()
        best = self.extractor.occurrences.select(candidates.best)
        return Examples(candidates.signals, self.right(best), self.judged[best.phrases] * self.weight)


def fit_occurrences(folder, scratch):
    return fit_logistic([AlignedSet(folder / name, scratch).occurrences() for name in SETS], bounds)


def fit_entries(folder, scratch):
    return fit_logistic([AlignedSet(folder / name, scratch).entries() for name in SETS], bounds)
