"""The probability that two candidate documents are related, from their words, dates and categories."""

import numpy as np

from taiyaku.indexer.languages.words import Tag
from taiyaku.indexer.progress import track
from taiyaku.indexer.text.corpus import Corpus
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.pairs.bootstrap import with_learnt_terms
from taiyaku.miner.stages.pairs.retrieval import Candidates, clear_winners, lags
from taiyaku.miner.stages.pairs.siblings import swapped_words
from taiyaku.models import pair_evidence
from taiyaku.models.arrays import Flags, Floats, Ints, Matrix
from taiyaku.models.bilingual import BilingualSpace
from taiyaku.models.pairing import PairModel
from taiyaku.models.parallel import map_blocks
from taiyaku.models.similarity import pair_dots, rivals

Signals = dict[str, Floats]

# Where training starts, and what a small collection stays close to.
WEIGHTS = {
    "bias": -8.5,
    "cosine": 10.0,
    "headings": 3.0,
    "ja_heading": 2.0,
    "en_heading": 3.0,
    "ja_coverage": 5.0,
    "en_coverage": 8.0,
    "en_covered": 5.0,
    "heading_numbers": 0.0,
    "ja_neighbours": -8.0,
    "en_neighbours": -10.0,
    "length": 3.0,
    "lag": 5.0,
    "categories": 2.5,
}
SCALE = 5.0  # Logarithms are divided by this, so that one penalty suits them and the cosines alike.
SIBLINGS = 9.0  # In log odds.
FEW_DOCUMENTS = 7.0
ENOUGH = 200  # Documents a side.
NEIGHBOURS = 6
CHANCE_PAIRS = 200_000
BLOCK = 2048  # Japanese documents.


def relate(context: StageContext, candidates: Candidates) -> Floats:
    ja, en = candidates.ja, candidates.en
    if not len(ja):
        return np.empty(0)
    signals = _text_signals(context, context.space, ja, en)
    if (table := with_learnt_terms(context, ja, en, signals["cosine"])) is not None:
        signals = _text_signals(context, BilingualSpace(table, context.unit_counts, context.en.term_counts), ja, en)
    signals["ja_neighbours"] = rivals(ja, signals["cosine"], NEIGHBOURS).mean(axis=1)
    signals["en_neighbours"] = rivals(en, signals["cosine"], NEIGHBOURS).mean(axis=1)
    sure = clear_winners(ja, en, signals["cosine"])
    doubts = _doubts(context, ja, en, signals)
    # Far from the usual lag, one coincidence would otherwise vouch for the next.
    found, known = lags(context, ja, en)
    least, most = candidates.window or (-np.inf, np.inf)
    usual = ~known | ((found >= least) & (found <= most))
    circumstances = _Circumstances(context, ja, en, found, known)
    for _ in range(2):
        model = PairModel(WEIGHTS).fit(ja, en, signals | circumstances.signals(sure & usual), doubts)
        sure = model.probabilities_ > 0.5
    return model.probabilities_


def _doubts(context: StageContext, ja: Ints, en: Ints, signals: Signals) -> Floats:
    """In log odds. Training cannot find these: where no pair is related, the best of the rest would teach it."""
    swapped = np.zeros(len(ja))
    rows = np.flatnonzero(signals["headings"] > 0.1)
    swapped[rows] = swapped_words(context, *_heading_counts(context), ja[rows], en[rows])
    # Among a few documents, every word looks rare, and no rival shows what chance alone gives.
    inexperience = max(0, min(len(context.ja), len(context.en)) ** -0.5 - ENOUGH**-0.5)
    thinness = np.interp(signals["en_covered"] * SCALE, (1, 3), (1, 0.5))
    return np.asarray(SIBLINGS * swapped + FEW_DOCUMENTS * inexperience * thinness, np.float32)


def _heading_counts(context: StageContext) -> tuple[Matrix, Matrix]:
    ja, en = (_headings(corpus, np.arange(len(corpus))) for corpus in (context.ja, context.en))
    return context.translation.count_units(*ja), context.en.count_terms(*en)


def _headings(corpus: Corpus, documents: Ints) -> tuple[Ints, Ints]:
    """The tokens of each document's first sentence, which is its title if it has one."""
    first, last = corpus.sentence_range(documents)
    return corpus.sentence_starts[first], corpus.sentence_starts[np.minimum(first + 1, last)]


def _text_signals(context: StageContext, space: BilingualSpace, all_ja: Ints, all_en: Ints) -> Signals:
    english = context.en
    ja_headings, en_headings = _heading_counts(context)
    number_idf = space.target_idf * np.isin(
        np.arange(len(english.terms)), english.word_terms[english.tags == Tag.NUMBER]
    )

    def measure(block: slice) -> Signals:
        pairs = slice(*np.searchsorted(all_ja, [block.start, block.stop]))
        ja = all_ja[pairs] - block.start
        used, en = np.unique(all_en[pairs], return_inverse=True)
        ja_text = context.unit_counts[block]
        ja_heading = ja_headings[block]
        en_text = english.term_counts[used]
        en_heading = en_headings[used]
        ja_vector, ja_heading_vector = space.source_vectors(ja_text), space.source_vectors(ja_heading)
        en_vector, en_heading_vector = space.target_vectors(en_text), space.target_vectors(en_heading)
        covered, total = space.target_coverage(ja_text, en_text, ja, en)
        numbers_covered, numbers = space.target_coverage(ja_heading, en_heading, ja, en, number_idf)
        return {
            "cosine": pair_dots(ja_vector, en_vector, ja, en),
            "headings": pair_dots(ja_heading_vector, en_heading_vector, ja, en),
            "ja_heading": pair_dots(ja_heading_vector, en_vector, ja, en),
            "en_heading": pair_dots(ja_vector, en_heading_vector, ja, en),
            "ja_coverage": space.source_coverage(ja_text, en_text, ja, en),
            "en_coverage": covered / total,
            "en_covered": np.log1p(covered) / SCALE,
            "heading_numbers": (numbers_covered + 2) / numbers - 0.4,
        }

    steps = -(-len(context.ja) // BLOCK)
    parts = list(track(map_blocks(measure, len(context.ja), BLOCK), "Comparing documents", steps, "blocks"))
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


class _Circumstances:
    """The candidates' lengths, lags and categories, whose worth depends on which pairs are sure."""

    def __init__(self, context: StageContext, ja: Ints, en: Ints, days_apart: Ints, is_dated: Flags) -> None:
        self._categories = context.ja.categories[ja], context.en.categories[en]
        ja_lengths = np.log(context.unit_counts.sum(axis=1) + 5)
        en_lengths = np.log(context.en.term_counts.sum(axis=1) + 5)
        self._lengths = ja_lengths[ja] - en_lengths[en]
        self._is_dated = is_dated
        self._lags = days_apart[is_dated]
        random = np.random.default_rng(0)
        drawn = [random.integers(len(side), size=CHANCE_PAIRS) for side in (context.ja, context.en)]
        chance, has_lag = lags(context, *drawn)
        self._chance_lags = chance[has_lag]

    def signals(self, sure: Flags) -> Signals:
        lag = np.zeros(len(sure))
        lag[self._is_dated] = pair_evidence.lag_evidence(self._lags, sure[self._is_dated], self._chance_lags)
        evidence = {
            "length": pair_evidence.length_evidence(self._lengths, sure),
            "lag": lag,
            "categories": pair_evidence.category_evidence(*self._categories, sure),
        }
        return {name: (values / SCALE).astype(np.float32) for name, values in evidence.items()}
