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
    spread,
    starts_of,
)
from taiyaku.models.pairing import compete
from taiyaku.models.parallel import map_blocks
from taiyaku.models.similarity import pair_dots

BLOCK = 512  # Document pairs.
REACH = 150  # Sentences either side of the diagonal; the bound keeps very long documents linear.
MIN_COSINE = 0.07
MIN_PROBABILITY = 0.05  # Loosely related sentences still share terms.
LOOSE_COSINE = 0.1
MERGE_GAIN = 0.04  # In cosine.


class SentencePairs(NamedTuple):
    """Sentence ranges, numbered through each corpus."""

    ja_first: Ints
    ja_last: Ints
    en_first: Ints
    en_last: Ints
    probabilities: Floats

    def select(self, rows: Ints | Flags) -> Self:
        return type(self)(*(column[rows] for column in self))


def pair_sentences(context: StageContext, ja_documents: Ints, en_documents: Ints) -> SentencePairs:
    if not len(ja_documents):
        return SentencePairs(ja_documents, ja_documents, en_documents, en_documents, np.empty(0))
    context.space  # noqa: B018 (built once, before the threads need it)
    parts = map_blocks(lambda block: _pair(context, ja_documents[block], en_documents[block]), len(ja_documents), BLOCK)
    steps = -(-len(ja_documents) // BLOCK)
    return SentencePairs(*map(np.concatenate, zip(*track(parts, "Pairing sentences", steps, "blocks"), strict=True)))


class _Sentences:
    """The sentences of some documents, numbered from 0."""

    def __init__(self, corpus: Corpus, documents: Ints) -> None:
        first, last = corpus.sentence_range(documents)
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


def _pair(context: StageContext, ja_documents: Ints, en_documents: Ints) -> SentencePairs:
    space = context.space
    ja_side, en_side = _Sentences(context.ja, ja_documents), _Sentences(context.en, en_documents)
    ja_counts, en_counts = context.translation.count_units(*ja_side.tokens), context.en.count_terms(*en_side.tokens)
    ja_vectors, en_vectors = space.source_vectors(ja_counts), space.target_vectors(en_counts)
    ja, en = _candidates(ja_side, en_side)
    cosines = pair_dots(ja_vectors, en_vectors, ja, en)
    titles = ja_side.is_title[ja] & en_side.is_title[en]
    kept = (cosines >= MIN_COSINE) | titles
    ja, en, cosines, titles = ja[kept], en[kept], cosines[kept], titles[kept]

    covered, total = space.target_coverage(ja_counts, en_counts, ja, en)
    lengths = np.log((ja_counts.sum(axis=1)[ja] + 3) / (en_counts.sum(axis=1)[en] + 3))
    logits = -4.5 + 6 * cosines + 5 * covered / total + 5 * space.source_coverage(ja_counts, en_counts, ja, en)
    logits += 3.5 * titles - 2 * np.abs(lengths - 0.1)
    logits += 1.5 * _in_order(ja_side.documents[ja], ja, en, compete(ja, en, logits) > 0)
    odds = compete(ja, en, logits)
    best = (odds == maximum_within(ja, odds, len(ja_side.numbers), -99)[ja]) & (logistic(odds) >= MIN_PROBABILITY)
    best &= odds == maximum_within(en, odds, len(en_side.numbers), -99)[en]
    kept = _first_of_each(en, _first_of_each(ja, np.flatnonzero(best)))
    loose = _loose(ja_side.documents[ja], ja, cosines, kept, (odds > 0) & ~titles)
    ja_loose, en_loose = ja_side.numbers[ja[loose]], en_side.numbers[en[loose]]
    extra = [ja_loose, ja_loose + 1, en_loose, en_loose + 1, np.zeros(len(loose))]
    ja, en, cosines = ja[kept], en[kept], cosines[kept]

    def ja_cosines(counts: Matrix, rows: Ints) -> Floats:
        return pair_dots(space.source_vectors(counts), en_vectors, np.arange(len(rows)), en[rows])

    def en_cosines(counts: Matrix, rows: Ints) -> Floats:
        return pair_dots(ja_vectors, space.target_vectors(counts), ja[rows], np.arange(len(rows)))

    ja_steps = _merges(ja_side, ja_counts, ja, cosines, ja_cosines)
    en_steps = _merges(en_side, en_counts, en, cosines, en_cosines) * (ja_steps == 0)
    ranges = [
        bound
        for numbers, steps in ((ja_side.numbers[ja], ja_steps), (en_side.numbers[en], en_steps))
        for bound in (numbers + steps.clip(max=0), numbers + steps.clip(min=0) + 1)
    ]
    return SentencePairs._make(map(np.append, [*ranges, logistic(odds[kept])], extra))


def _loose(documents: Ints, ja: Ints, cosines: Floats, paired: Ints, parallel: Flags) -> Ints:
    """In documents with no parallel sentences, each sentence left over meets the one that shares most with it.

    Such a pair has a probability of 0: it is evidence from the documents, and only for terms with other support.
    """
    rows = np.flatnonzero(
        ~np.isin(documents, documents[parallel]) & ~np.isin(ja, ja[paired]) & (cosines >= LOOSE_COSINE)
    )
    return np.asarray(rows[best_of_each(ja[rows], cosines[rows])])


def _candidates(ja: _Sentences, en: _Sentences) -> tuple[Ints, Ints]:
    ja_first, ja_size = ja.starts[ja.documents], np.diff(ja.starts)[ja.documents]
    en_first, en_size = en.starts[ja.documents], np.diff(en.starts)[ja.documents]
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
    steps, best = np.zeros(len(paired), np.int64), cosines + MERGE_GAIN
    taken = paired
    for step in (1, -1):
        near = side.neighbours(paired, step)
        rows = np.flatnonzero((near >= 0) & ~np.isin(near, taken))
        merged = measure(counts[paired[rows]] + counts[near[rows]], rows)
        better = merged > best[rows]
        steps[rows[better]], best[rows[better]] = step, merged[better]
        taken = np.append(taken, near[rows[better]])
    return steps
