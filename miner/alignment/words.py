"""Sentence pairs with their words linked."""

from typing import NamedTuple

import numpy as np

from taiyaku.indexer.dictionaries.kanji_readings import spell
from taiyaku.indexer.dictionaries.translation import Translation
from taiyaku.indexer.languages.words import Tag
from taiyaku.indexer.progress import bar
from taiyaku.indexer.text.corpus import Corpus
from taiyaku.indexer.text.token_sequence import TokenSequence
from taiyaku.miner.alignment.sentences import SentencePairs
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.models.arrays import Floats, Ints, Numbers, best_of_each, owners, span_codes
from taiyaku.models.matrices import rows_of
from taiyaku.models.parallel import run_blocks
from taiyaku.models.readings import raise_reading_priors
from taiyaku.models.spans import Links
from taiyaku.models.word_alignment import BLOCK, Cells, WordAligner, raise_priors


class Bitext(NamedTuple):
    pairs: SentencePairs
    ja: TokenSequence
    en: TokenSequence
    links: Links


def align_words(context: StageContext, pairs: SentencePairs) -> Bitext:
    pairs = pairs.select(_once(context.ja, pairs.ja_first, pairs.ja_last, pairs.probabilities))
    distinct = _once(context.en, pairs.en_first, pairs.en_last, pairs.probabilities)
    pairs = pairs.select(np.union1d(distinct, np.flatnonzero(pairs.probabilities == 0)))
    ja = TokenSequence.of(context.ja, pairs.ja_first, pairs.ja_last)
    en = TokenSequence.of(context.en, pairs.en_first, pairs.en_last)
    cells = Cells.of(ja.side(), en.side())
    aligner = WordAligner()
    with bar("Aligning words", aligner.iterations + 1, "passes") as progress:
        priors = np.zeros(cells.starts[-1], np.float32)
        fill_priors(priors, 1.0, context.translation, ja, en, cells)
        progress.update()
        aligner.fit(cells, priors, progress.update)
    return Bitext(pairs, ja, en, Links(cells, priors, aligner.to_source_, aligner.to_target_))


def _once(corpus: Corpus, first: Ints, last: Ints, probabilities: Floats) -> Ints:
    """The best pair of each distinct sentence, so that reposts and boilerplate are not counted twice."""
    codes = span_codes(corpus.tokens, corpus.sentence_starts[first], corpus.sentence_starts[last])
    return np.sort(best_of_each(codes, probabilities))


def fill_priors(
    priors: Numbers,
    scale: float,
    translation: Translation,
    source: TokenSequence,
    target: TokenSequence,
    cells: Cells,
    chinese: bool = False,
) -> None:
    """Enters each cell's support from dictionaries and readings, from 0 to `scale`."""
    _add_dictionary(translation, source, cells, priors, scale)
    _add_readings(source, target, cells, priors, scale, chinese)


def _add_dictionary(
    translation: Translation, source: TokenSequence, cells: Cells, priors: Numbers, scale: float
) -> None:
    pairs, found = translation.compounds_within(source.origins, source.origins + np.diff(source.starts))
    first = translation.compound_starts[found] - source.origins[pairs] + source.starts[pairs]
    positions = np.arange(len(source.aligned), dtype=np.int32)
    words = owners(cells.source.starts), positions, positions + 1, cells.source.words
    compounds = (
        pairs,
        source.before[first],
        source.before[first + translation.compound_lengths[found]],
        translation.compound_units[found],
    )
    for items in (words, compounds):
        pair, begin, end, unit = (column.astype(np.int32, copy=False) for column in items)
        raise_priors(cells, rows_of(translation.table), (pair, begin, end, unit), priors, scale)


def _add_readings(
    source: TokenSequence, target: TokenSequence, cells: Cells, priors: Numbers, scale: float, chinese: bool
) -> None:
    words = zip(target.vocabulary.surfaces, target.vocabulary.tags, strict=True)
    spellings = spell(
        source.vocabulary.surfaces, [word if tag in (Tag.NAME, Tag.FOREIGN) else "" for word, tag in words], chinese
    )
    adjacent = (np.diff(source.aligned, prepend=-2) == 1).astype(np.int8)
    arguments = source.words[source.aligned], target.words[target.aligned], adjacent, spellings, priors, scale
    run_blocks(
        lambda block: raise_reading_priors(cells, block.start, block.stop, *arguments), len(source.origins), BLOCK
    )
