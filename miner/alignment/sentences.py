"""Pairs the sentences of related documents, one to one or one to two."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from taiyaku.indexer.progress import track
from taiyaku.indexer.text.corpus import Corpus
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.models.arrays import (
    Flags,
    Floats,
    Ints,
    Matrix,
    best_of_each,
    logistic,
    maximum_within,
    owners,
    select_rows,
    spread,
    starts_of,
)
from taiyaku.models.bilingual import BilingualSpace
from taiyaku.models.pairing import compete
from taiyaku.models.parallel import map_blocks
from taiyaku.models.similarity import pair_dots
from taiyaku.models.weights import Signals, Weights, fits, weigh

BLOCK = 512  # Document pairs.
REACH = 150  # Sentences either side of the diagonal; the bound keeps very long documents linear.
MIN_COSINE = 0.07
MIN_PROBABILITY = 0.05  # Loosely related sentences still share terms.
LOOSE_COSINE = 0.1
USUAL_LOG_RATIO = 0.1  # Of a Japanese sentence's words to its translation's.
MERGE_GAIN = 0.04  # In cosine.


class SentencePairs(NamedTuple):
    """Sentence ranges, numbered through each corpus."""

    ja_first: Ints
    ja_last: Ints
    en_first: Ints
    en_last: Ints
    probabilities: Floats

    def select(self, rows: Ints | Flags) -> Self:
        return select_rows(self, rows)

    def ranges(self) -> list[tuple[int, int, int, int]]:
        return list(
            zip(
                self.ja_first.tolist(),
                self.ja_last.tolist(),
                self.en_first.tolist(),
                self.en_last.tolist(),
                strict=True,
            )
        )

    def documents(self, context: StageContext) -> list[tuple[int, int]]:
        ja, en = context.ja.documents_of(self.ja_first), context.en.documents_of(self.en_first)
        return list(zip(ja.tolist(), en.tolist(), strict=True))


class Stretches(NamedTuple):
    """Pairs of sentence ranges that may translate each other: whole documents, or parts of long ones."""

    ja_first: Ints
    ja_last: Ints
    en_first: Ints
    en_last: Ints

    @classmethod
    def of_documents(cls, context: StageContext, ja: Ints, en: Ints) -> Self:
        return cls(*context.ja.sentence_range(ja), *context.en.sentence_range(en))


def pair_sentences(context: StageContext, ja_documents: Ints, en_documents: Ints) -> SentencePairs:
    return pair_within(context, context.space, Stretches.of_documents(context, ja_documents, en_documents))


def pair_within(context: StageContext, space: BilingualSpace, stretches: Stretches, step: int = BLOCK) -> SentencePairs:
    count = len(stretches.ja_first)
    if not count:
        return SentencePairs(*stretches, np.empty(0))

    def pair(block: slice) -> SentencePairs:
        return _pair(context, space, Stretches._make(side[block] for side in stretches))

    parts = map_blocks(pair, count, step)
    steps = -(-count // step)
    return SentencePairs(*map(np.concatenate, zip(*track(parts, "Pairing sentences", steps, "blocks"), strict=True)))


class _Sentences:
    """The sentences of some stretches, numbered from 0."""

    def __init__(self, corpus: Corpus, first: Ints, last: Ints) -> None:
        self.numbers = spread(first, last)
        self.starts = starts_of(last - first)
        self.documents = owners(self.starts)
        self.tokens = corpus.sentence_starts[self.numbers], corpus.sentence_starts[self.numbers + 1]
        self.is_title = corpus.in_title(self.numbers)

    def neighbours(self, sentences: Ints, step: int) -> Ints:
        """The next or previous sentence of the same passage, or -1."""
        near = (sentences + step).clip(0, len(self.numbers) - 1)
        together = (self.documents[near] == self.documents[sentences]) & (
            self.is_title[near] == self.is_title[sentences]
        )
        return np.where(together & (near != sentences), near, -1)


class SentenceCandidates:
    """Every two sentences of the same pair of documents that have enough in common, and what speaks for them."""

    def __init__(self, context: StageContext, space: BilingualSpace, stretches: Stretches) -> None:
        self.ja_side = _Sentences(context.ja, stretches.ja_first, stretches.ja_last)
        self.en_side = _Sentences(context.en, stretches.en_first, stretches.en_last)
        self.ja_counts = context.translation.count_units(*self.ja_side.tokens)
        self.en_counts = context.en.count_terms(*self.en_side.tokens)
        self.ja_vectors = space.source_vectors(self.ja_counts)
        self.en_vectors = space.target_vectors(self.en_counts)
        ja, en = _candidates(self.ja_side, self.en_side)
        cosines = pair_dots(self.ja_vectors, self.en_vectors, ja, en)
        titles = self.ja_side.is_title[ja] & self.en_side.is_title[en]
        kept = (cosines >= MIN_COSINE) | titles
        self.ja, self.en = ja[kept], en[kept]
        self.cosines, self.titles = cosines[kept], titles[kept]
        compared = self.ja_counts, self.en_counts, self.ja, self.en
        covered, total = space.target_coverage(*compared)
        lengths = np.log((self.ja_counts.sum(axis=1)[self.ja] + 3) / (self.en_counts.sum(axis=1)[self.en] + 3))
        self._signals: Signals = {
            "bias": np.ones(len(self.ja), np.float32),
            "cosine": self.cosines,
            "target_coverage": covered / total,
            "source_coverage": space.source_coverage(*compared),
            "titles": self.titles,
            "length_gap": np.abs(lengths - USUAL_LOG_RATIO),
        }

    def odds(self, weights: Weights) -> Floats:
        """Log odds, once the order of the sure pairs and each sentence's other options are counted in."""
        logits = weigh(self._signals, weights)
        sure = compete(self.ja, self.en, logits) > 0
        agreement = _in_order(self.ja_side.documents[self.ja], self.ja, self.en, sure)
        return compete(self.ja, self.en, logits + weigh({"in_order": agreement}, weights))


def _pair(context: StageContext, space: BilingualSpace, stretches: Stretches) -> SentencePairs:
    found = SentenceCandidates(context, space, stretches)
    ja_side, en_side = found.ja_side, found.en_side
    ja, en = found.ja, found.en
    odds = found.odds(fits(__package__)["sentence"].weights)
    best = (odds == maximum_within(ja, odds, len(ja_side.numbers), -99)[ja]) & (logistic(odds) >= MIN_PROBABILITY)
    best &= odds == maximum_within(en, odds, len(en_side.numbers), -99)[en]
    kept = _first_of_each(en, _first_of_each(ja, np.flatnonzero(best)))
    loose = _loose(ja_side.documents[ja], ja, found.cosines, kept, (odds > 0) & ~found.titles)
    # Code, and English that was left as it is, match themselves and translate nothing.
    is_japanese = context.ja.has_japanese(*ja_side.tokens)[ja]
    kept, loose = kept[is_japanese[kept]], loose[is_japanese[loose]]
    ja_loose, en_loose = ja_side.numbers[ja[loose]], en_side.numbers[en[loose]]
    extra = [ja_loose, ja_loose + 1, en_loose, en_loose + 1, np.zeros(len(loose))]
    ja = ja[kept]
    en = en[kept]
    cosines = found.cosines[kept]

    def ja_cosines(counts: Matrix, rows: Ints) -> Floats:
        return pair_dots(space.source_vectors(counts), found.en_vectors, np.arange(len(rows)), en[rows])

    def en_cosines(counts: Matrix, rows: Ints) -> Floats:
        return pair_dots(found.ja_vectors, space.target_vectors(counts), ja[rows], np.arange(len(rows)))

    ja_steps = _merges(ja_side, found.ja_counts, ja, cosines, ja_cosines)
    en_steps = _merges(en_side, found.en_counts, en, cosines, en_cosines) * (ja_steps == 0)
    ranges = [
        bound
        for numbers, steps in ((ja_side.numbers[ja], ja_steps), (en_side.numbers[en], en_steps))
        for bound in (numbers + steps.clip(max=0), numbers + steps.clip(min=0) + 1)
    ]
    return SentencePairs._make(map(np.append, [*ranges, logistic(odds[kept])], extra, strict=True))


def _loose(documents: Ints, ja: Ints, cosines: Floats, paired: Ints, parallel: Flags) -> Ints:
    """In documents with no parallel sentences, each sentence left over meets the one that shares most with it.

    Such a pair has a probability of 0: it is evidence from the documents, and only for terms with other support.
    """
    rows = np.flatnonzero(
        ~np.isin(documents, documents[parallel]) & ~np.isin(ja, ja[paired]) & (cosines >= LOOSE_COSINE)
    )
    return np.asarray(rows[best_of_each(ja[rows], cosines[rows])])


def _candidates(ja: _Sentences, en: _Sentences) -> tuple[Ints, Ints]:
    ja_first = ja.starts[ja.documents]
    ja_size = np.diff(ja.starts)[ja.documents]
    en_first = en.starts[ja.documents]
    en_size = np.diff(en.starts)[ja.documents]
    diagonal = (np.arange(len(ja.numbers)) - ja_first) * en_size // ja_size
    first = en_first + (diagonal - REACH).clip(0, (en_size - 2 * REACH).clip(min=0))
    last = np.minimum(first + 2 * REACH, en_first + en_size)
    return owners(starts_of(last - first)), spread(first, last)


def _in_order(documents: Ints, ja: Ints, en: Ints, sure: Flags) -> Floats:
    """From -1 to 1: whether each candidate keeps the order of the sure pairs before and after it."""
    agreement = np.zeros(len(ja))
    anchors = np.flatnonzero(sure)
    for side, step in (("left", -1), ("right", 1)) if len(anchors) else ():
        place = np.searchsorted(ja[anchors], ja, side) + min(step, 0)  # type: ignore[call-overload]
        anchor = anchors[place.clip(0, len(anchors) - 1)]
        near = (documents[anchor] == documents) & ((ja[anchor] - ja) * step > 0)
        gap = (en[anchor] - en) * step
        agreement += near * np.where(gap < 0, -0.5, np.where((gap > 0) & (gap <= 3), 0.5, 0))
    return agreement


def _first_of_each(groups: Ints, rows: Ints) -> Ints:
    return np.sort(rows[np.unique(groups[rows], return_index=True)[1]])


def _merges(
    side: _Sentences, counts: Matrix, paired: Ints, cosines: Floats, measure: Callable[[Matrix, Ints], Floats]
) -> Ints:
    """For each pair, the step (-1, 0 or 1) to an unpaired neighbour that the other side translates too."""
    steps = np.zeros(len(paired), np.int64)
    best = cosines + MERGE_GAIN
    taken = paired
    for step in (1, -1):
        near = side.neighbours(paired, step)
        rows = np.flatnonzero((near >= 0) & ~np.isin(near, taken))
        merged = measure(counts[paired[rows]] + counts[near[rows]], rows)
        better = merged > best[rows]
        steps[rows[better]] = step
        best[rows[better]] = merged[better]
        taken = np.append(taken, near[rows[better]])
    return steps
