"""Tells the user how much of each side was aligned, and which long stretches were not."""

from collections.abc import Iterator

import numpy as np

from taiyaku.indexer.text.corpus import Corpus
from taiyaku.miner.alignment.sentences import SentencePairs
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.models.arrays import Flags, Ints, spread

MIN_GAP = 60  # Sentences.
MIN_SHARE = 0.2  # Where less is aligned, the texts are no translations, and gaps are no news.
WINDOW = 15  # Sentences. A lone pair among so many does not end a gap.
MAX_GAPS = 5


def coverage_notes(context: StageContext, pairs: SentencePairs) -> list[str]:
    ja_share, ja_gaps = _coverage(context.ja, pairs.ja_first, pairs.ja_last)
    en_share, en_gaps = _coverage(context.en, pairs.en_first, pairs.en_last)
    summary = f"Aligned: {ja_share:.0%} of the Japanese text and {en_share:.0%} of the English."
    return [summary, *ja_gaps, *en_gaps] if max(ja_share, en_share) >= MIN_SHARE else [summary]


def _coverage(corpus: Corpus, first: Ints, last: Ints) -> tuple[float, Iterator[str]]:
    own = spread(*corpus.sentence_range(np.arange(len(corpus))))
    is_paired = np.zeros(len(corpus.sentence_starts), bool)
    is_paired[spread(first, last)] = True
    is_aligned = is_paired[own]
    words = np.diff(corpus.sentence_starts)[own]
    return words[is_aligned].sum() / max(1, words.sum()), _gaps(corpus, own, is_aligned)


def _gaps(corpus: Corpus, sentences: Ints, is_aligned: Flags) -> Iterator[str]:
    documents = corpus.documents_of(sentences)
    nearby = np.convolve(is_aligned, np.ones(WINDOW, np.int8))[WINDOW // 2 :][: len(sentences)]
    is_open = ~is_aligned | (nearby == 1)
    starts = np.flatnonzero(np.append(True, (np.diff(documents) != 0) | (is_open[1:] != is_open[:-1])))
    lengths = np.diff(starts, append=len(sentences)) * is_open[starts]
    long = np.flatnonzero(lengths >= MIN_GAP)
    for run in long[np.argsort(-lengths[long], kind="stable")[:MAX_GAPS]]:
        first = sentences[starts[run : run + 1]]
        [opening] = corpus.sentences(first, first + 2)
        yield f"Not aligned: {lengths[run]:,} sentences of {corpus.ids[documents[starts[run]]]}, from “{opening[:40]}”"
    if len(long) > MAX_GAPS:
        yield f"Not aligned: {len(long) - MAX_GAPS:,} more stretches of at least {MIN_GAP} sentences"
