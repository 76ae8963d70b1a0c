"""Sentence pairs with their words linked."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from msgspec.structs import astuple

from taiyaku.indexer.dictionaries.kanji_readings import spell
from taiyaku.indexer.dictionaries.translation import Translation
from taiyaku.indexer.languages.words import Tag
from taiyaku.indexer.progress import bar
from taiyaku.indexer.storage.string_table import Numbering
from taiyaku.indexer.text.corpus import Corpus, Vocabulary
from taiyaku.miner.alignment.sentences import SentencePairs
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.models.arrays import Flags, Floats, Ints, Numbers, best_of_each, owners, span_codes, spread, starts_of
from taiyaku.models.matrices import rows_of
from taiyaku.models.parallel import run_blocks
from taiyaku.models.readings import raise_reading_priors
from taiyaku.models.spans import Links
from taiyaku.models.word_alignment import BLOCK, Cells, Side, WordAligner, raise_priors


class TokenSequence(NamedTuple):
    """One language's tokens of all the pairs, end to end. Only those with a search term are aligned."""

    vocabulary: Vocabulary  # Only the words that the pairs use.
    terms: Ints  # Each word's number among the corpus's terms, or -1.
    frequencies: Ints  # In the pairs.
    starts: Ints  # Where each pair's tokens start.
    origins: Ints  # Where they start in the corpus.
    words: Ints  # Each token's number in the vocabulary.
    tags: Ints
    aligned: Ints  # The tokens that are aligned.
    before: Ints  # For each token and the end, how many aligned tokens precede it.

    @classmethod
    def of(cls, corpus: Corpus, first: Ints, last: Ints) -> Self:
        begin, end = corpus.sentence_starts[first], corpus.sentence_starts[last]
        tokens = corpus.tokens[spread(begin, end)]
        frequencies = np.bincount(tokens, minlength=len(corpus.tags))
        used = np.flatnonzero(frequencies)
        has_term = corpus.word_terms[tokens] >= 0
        return cls(
            vocabulary=Vocabulary(*([column[word] for word in used.tolist()] for column in astuple(corpus.vocabulary))),
            terms=corpus.word_terms[used],
            frequencies=frequencies[used],
            starts=starts_of(end - begin),
            origins=begin,
            words=(np.cumsum(frequencies > 0, dtype=np.int32) - 1)[tokens],
            tags=corpus.tags[tokens],
            aligned=np.flatnonzero(has_term).astype(np.int32),
            before=starts_of(has_term).astype(np.int32),
        )

    def side(self) -> Side:
        return Side(self.before[self.starts], self.terms[self.words[self.aligned]])

    def pairs_of(self, tokens: Ints) -> Ints:
        return np.searchsorted(self.starts, tokens, side="right") - 1

    def where(self, test: Callable[[str], object]) -> Flags:
        """Which tokens' surfaces pass the test."""
        return np.array(list(map(test, self.vocabulary.surfaces)), bool)[self.words]

    def among(self, *surfaces: str) -> Flags:
        """Which tokens are one of these, whatever space precedes them."""
        return self.where({space + surface for surface in surfaces for space in ("", " ")}.__contains__)

    def tagged(self, *tags: Tag) -> Flags:
        return np.isin(np.arange(len(Tag)), tags)[self.tags]

    def shifted(self, flags: Flags, step: int) -> Flags:
        """For each token, the flag of its neighbour (step -1 or 1) in the sentence."""
        moved = np.roll(flags, -step)
        moved[self.starts[:-1] if step < 0 else self.starts[1:] - 1] = False
        return moved

    def spell(self, first: Ints, last: Ints, parts: Sequence[str]) -> tuple[Ints, list[str]]:
        """Spells token spans with `parts`, a string a word. Returns each span's number, and the distinct spellings."""
        codes = span_codes(self.words, first, last)
        _, examples, sequences = np.unique(codes, return_index=True, return_inverse=True)
        pieces = [parts[word] for word in self.words[spread(first[examples], last[examples])].tolist()]
        numbers = Numbering()
        bounds = pairwise(starts_of(last[examples] - first[examples]).tolist())
        spellings = numbers.of("".join(pieces[begin:end]) for begin, end in bounds)
        return spellings.astype(np.int64)[sequences], list(numbers)

    def text(self, first: int, last: int) -> str:
        return "".join([self.vocabulary.surfaces[word] for word in self.words[first:last].tolist()])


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
