"""Chosen sentences of a corpus as one run of tokens, with the tests that term patterns are written in."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from msgspec.structs import astuple

from taiyaku.indexer.languages.words import Tag
from taiyaku.indexer.storage.string_table import Numbering
from taiyaku.indexer.text.corpus import Corpus, Vocabulary
from taiyaku.models.arrays import Flags, Ints, span_codes, spread, starts_of
from taiyaku.models.text_codes import TextCodes
from taiyaku.models.word_alignment import Side


class TokenSequence(NamedTuple):
    """A row is a range of sentences, such as one side of a sentence pair. Only those with a search term are aligned."""

    vocabulary: Vocabulary  # Only the words that the rows use.
    terms: Ints  # Each word's number among the corpus's terms, or -1.
    frequencies: Ints  # In the rows.
    starts: Ints  # Where each row's tokens start.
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

    def rows_of(self, tokens: Ints) -> Ints:
        return np.searchsorted(self.starts, tokens, side="right") - 1

    def row_starts(self) -> Flags:
        """For each token and the end, whether a row starts there."""
        flags = np.zeros(len(self.words) + 1, bool)
        flags[self.starts] = True
        return flags

    def where(self, test: Callable[[str], object]) -> Flags:
        """Which tokens' surfaces pass the test."""
        return np.array(list(map(test, self.vocabulary.surfaces)), bool)[self.words]

    def among(self, *surfaces: str) -> Flags:
        """Which tokens are one of these, whatever space precedes them."""
        return self.where({space + surface for surface in surfaces for space in ("", " ")}.__contains__)

    def with_lemma(self, *lemmas: str) -> Flags:
        wanted = set(lemmas)
        return np.array([lemma in wanted for lemma in self.vocabulary.lemmas], bool)[self.words]

    def tagged(self, *tags: Tag) -> Flags:
        return np.take(np.isin(np.arange(len(Tag)), tags), self.tags)

    def shifted(self, flags: Flags, step: int) -> Flags:
        """For each token, the flag of its neighbour (step -1 or 1) in the sentence."""
        moved = np.roll(flags, -step)
        moved[self.starts[:-1] if step < 0 else self.starts[1:] - 1] = False
        return moved

    def codes(self, first: Ints, last: Ints, parts: Sequence[str]) -> Ints:
        """The `TextCodes` of token spans, spelt with `parts`, a string a word."""
        return TextCodes(parts).of_spans(self.words, first, last)

    def spell(self, first: Ints, last: Ints, parts: Sequence[str]) -> tuple[Ints, list[str]]:
        """Spells token spans with `parts`, a string a word. Returns each span's number, and the distinct spellings."""
        codes = span_codes(self.words, first, last)
        _, examples, sequences = np.unique(codes, return_index=True, return_inverse=True)
        pieces = [parts[word] for word in self.words[spread(first[examples], last[examples])].tolist()]
        numbers = Numbering()
        bounds = pairwise(starts_of(last[examples] - first[examples]).tolist())
        spellings = numbers.of("".join(pieces[begin:end]) for begin, end in bounds)
        return spellings.astype(np.int64)[sequences], list(numbers)

    def texts(self, first: Ints, last: Ints, parts: Sequence[str] | None = None) -> list[str]:
        """Many spans, by default as they stand."""
        numbers, spellings = self.spell(first, last, self.vocabulary.surfaces if parts is None else parts)
        return [spellings[number] for number in numbers.tolist()]

    def text(self, first: int, last: int) -> str:
        return "".join([self.vocabulary.surfaces[word] for word in self.words[first:last].tolist()])
