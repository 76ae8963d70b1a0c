"""One language's own terms, from all its text, with every occurrence."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from taiyaku.indexer.text.corpus import Corpus
from taiyaku.indexer.text.documents import Language
from taiyaku.indexer.text.term_search import TermFinder, key_parts, keys_of
from taiyaku.indexer.text.token_sequence import TokenSequence
from taiyaku.miner.stages.terms.phrases.canonical_form import CanonicalForms
from taiyaku.miner.stages.terms.phrases.english import find_spans
from taiyaku.miner.stages.terms.phrases.japanese import NOUN, find_phrases, written_parts
from taiyaku.models.arrays import (
    Flags,
    Floats,
    Ints,
    Matrix,
    maximum_within,
    owners,
    places_in,
    ranks_within,
    select_rows,
    span_codes,
    spread,
    starts_of,
)
from taiyaku.models.bilingual import present
from taiyaku.models.matrices import count_matrix
from taiyaku.models.text_codes import TextCodes

MAX_TOKENS = 8_000_000  # Beyond this, terms are sought in an even sample of the documents.
SMALL = 400_000  # Tokens. In so little text, one occurrence is all that a term may have.
EXAMPLE_TOKENS = 22
MAX_WANTED = 200  # Occurrences of a wanted term, from beyond that sample.


class Spans(NamedTuple):
    """Occurrences of phrases, and whether nothing before or after each seems to belong to it."""

    first: Ints
    last: Ints
    opens: Flags
    closes: Flags


def _distinct_sentences(corpus: Corpus, step: int) -> Ints:
    """Reposts and boilerplate count once."""
    sentences = spread(*corpus.sentence_range(np.arange(0, len(corpus), step)))
    codes = span_codes(corpus.tokens, corpus.sentence_starts[sentences], corpus.sentence_starts[sentences + 1])
    return sentences[np.sort(np.unique(codes, return_index=True)[1])]


class Inventory:
    """`first`, `last`, `terms`, `rows` and `is_whole` have a row an occurrence; the other arrays, a row a term.

    `tokens` has a row a sentence. With `wanted` terms, those are taken wherever they occur.
    """

    language: Language
    usual: Ints  # For each term, an occurrence that is written as most are.

    def __init__(self, corpus: Corpus, wanted: Sequence[str] = ()) -> None:
        self.corpus = corpus
        self.step = len(corpus.tokens) // MAX_TOKENS + 1  # One document in so many is read.
        self.sentences = _distinct_sentences(corpus, self.step)
        if wanted and self.step > 1:
            found = TermFinder(corpus, self.language).find(wanted)
            places = found.first[ranks_within(found.terms, np.zeros(len(found.terms))) < MAX_WANTED]
            self.sentences = np.union1d(self.sentences, np.searchsorted(corpus.sentence_starts, places, "right") - 1)
        self.documents = corpus.documents_of(self.sentences)
        self.tokens = TokenSequence.of(corpus, self.sentences, self.sentences + 1)
        self._wanted = wanted

    def _settle(self, spans: Spans) -> Ints:
        """Keeps the phrases that recur, and are not always part of a longer one. Returns the spans kept, or -1."""
        tokens, size = self.tokens, len(spans.first)
        parts = TextCodes(key_parts(tokens.vocabulary, self.language))
        extra: Ints = np.empty(0, np.uint64)
        if self._wanted:
            first, last, _ = parts.find(tokens.words, tokens.row_starts(), keys_of(self._wanted, self.language))
            extra = parts.of_spans(tokens.words, first, last)
            is_new = ~np.isin(first * len(tokens.words) + last, spans.first * len(tokens.words) + spans.last)
            free = np.ones(is_new.sum(), bool)
            spans = Spans._make(map(np.append, spans, (first[is_new], last[is_new], free, free), strict=True))
        codes, keys, counts = np.unique(
            parts.of_spans(tokens.words, spans.first, spans.last), return_inverse=True, return_counts=True
        )
        is_kept = counts >= (1 if len(tokens.words) < SMALL else 2)
        is_kept &= self._stands_alone(spans, keys, len(codes))
        is_kept[places_in(codes, extra)] = True
        kept = np.flatnonzero(is_kept[keys])
        self.first, self.last, opens, closes = select_rows(spans, kept)
        self.terms = (np.cumsum(is_kept) - 1)[keys[kept]]
        self.rows = owners(tokens.starts)[self.first]
        self.is_whole = opens & closes
        self.codes, self.counts = codes[is_kept], counts[is_kept]
        self.whole_counts = self.total(self.is_whole)
        self.opening_share = self.total(opens) / self.counts
        self.closing_share = self.total(closes) / self.counts
        return np.where(kept < size, kept, -1)

    def _stands_alone(self, spans: Spans, keys: Ints, size: int) -> Flags:
        return np.asarray((np.bincount(keys, spans.opens, size) > 0) & (np.bincount(keys, spans.closes, size) > 0))

    def __len__(self) -> int:
        return len(self.codes)

    def numbers(self, keys: Sequence[str]) -> Ints:
        """The term that has each key, or -1."""
        return places_in(self.codes, TextCodes(keys).codes)

    def total(self, values: Flags | Floats) -> Floats:
        """For each term, the sum over its occurrences."""
        return np.asarray(np.bincount(self.terms, values, len(self)), np.float64)

    def best(self, merits: Floats) -> Ints:
        """For each term, its first occurrence of the highest merit."""
        highest = maximum_within(self.terms, merits, len(self), -np.inf)
        tied = np.flatnonzero(merits == highest[self.terms])[::-1]
        chosen = np.zeros(len(self), np.int64)
        chosen[self.terms[tied]] = tied
        return chosen

    @cached_property
    def forms(self) -> Ints:
        """Numbers the occurrences by how they are written."""
        return self._numbered([word.strip() or " " for word in self.tokens.vocabulary.surfaces])

    def _numbered(self, parts: Sequence[str]) -> Ints:
        codes = self.tokens.codes(self.first, self.last, parts)
        return np.unique(codes + self.terms.astype(np.uint64), return_inverse=True)[1]  # 宗 is a form of two terms.

    def _commonest_form(self, weights: Floats) -> Ints:
        return self.best(np.bincount(self.forms, weights)[self.forms] + weights / 1000)

    @cached_property
    def example_merits(self) -> Floats:
        """The best occurrence stands by itself, in a full sentence of a readable length."""
        lengths = np.diff(self.tokens.starts)
        return np.asarray(2.0 * self.is_whole - (np.abs(np.log(lengths / EXAMPLE_TOKENS)) + self.is_heading)[self.rows])

    @cached_property
    def examples(self) -> Ints:
        return self.best(self.example_merits + 3.0 * (self.forms == self.forms[self.usual][self.terms]))

    @cached_property
    def is_heading(self) -> Flags:
        """For each sentence: a heading has no full stop."""
        tokens = self.tokens
        has_stop = tokens.among("。", "．", ".", "!", "！", "?", "？", ":", ";", ",", "、", "」", "”", '"', ")", "）")
        ends = tokens.starts[1:] - 1
        return np.asarray(self.corpus.in_title(self.sentences) | ~has_stop[ends])

    @cached_property
    def by_sentence(self) -> Matrix:
        return present(count_matrix(self.terms, self.rows, (len(self), len(self.sentences))))

    @cached_property
    def by_document(self) -> Matrix:
        """Terms by the corpus's documents: how often each occurs there."""
        return count_matrix(self.terms, self.documents[self.rows], (len(self), len(self.corpus)))

    def words(self, occurrences: Ints | None = None) -> tuple[Ints, Ints]:
        """The content words of each term's usual form, or of these: where they start in the list, and their tokens."""
        chosen = self.usual if occurrences is None else occurrences
        begin, end = self.tokens.before[self.first[chosen]], self.tokens.before[self.last[chosen]]
        return starts_of(end - begin), self.tokens.aligned[spread(begin, end)]

    def headwords(self, terms: Ints) -> list[str]:
        """As a glossary writes them."""
        return self.texts(self.usual[terms])

    def texts(self, occurrences: Ints) -> list[str]:
        """As they stand."""
        return [text.strip() for text in self.tokens.texts(self.first[occurrences], self.last[occurrences])]

    def sentence_texts(self, occurrences: Ints) -> list[str]:
        sentences = self.sentences[self.rows[occurrences]]
        return self.corpus.sentences(sentences, sentences + 1)


class JapaneseInventory(Inventory):
    language = "ja"

    def __init__(self, corpus: Corpus, wanted: Sequence[str] = ()) -> None:
        super().__init__(corpus, wanted)
        found = find_phrases(self.tokens)
        kept = self._settle(Spans(found.first, found.last, ~found.signals["left_cut"], ~found.signals["right_cut"]))
        self.usual = self._commonest_form(0.1 + self.is_whole)
        self.kinds = np.append(found.kinds, NOUN)[kept[self.usual]]
        self.named = np.append(found.named, False)[kept[self.usual]]
        self.written = self.spellings(self.usual)

    def _stands_alone(self, spans: Spans, keys: Ints, size: int) -> Flags:
        return np.ones(size, bool)  # `find_phrases` has seen to that.

    def spellings(self, occurrences: Ints) -> list[str]:
        return self.tokens.texts(self.first[occurrences], self.last[occurrences], written_parts(self.tokens))

    def readings(self, occurrences: Ints) -> list[str]:
        return self.tokens.texts(self.first[occurrences], self.last[occurrences], self.tokens.vocabulary.readings)


class EnglishInventory(Inventory):
    language = "en"

    def __init__(self, corpus: Corpus, wanted: Sequence[str] = ()) -> None:
        super().__init__(corpus, wanted)
        self.canonical = CanonicalForms(self.tokens)
        self._settle(Spans(*find_spans(self.tokens)))
        self.is_styled = (
            self.is_heading[self.rows] | self.tokens.row_starts()[self.first]
        )  # Capitals prove nothing there.
        weights = np.where(self.is_styled, 0.01, 1.0)
        # First the spelling, whatever its case and number; then the commonest form of that.
        spellings = self._numbered(self.canonical.spelling_parts())
        totals = np.asarray(np.bincount(spellings, weights), np.float64)[spellings]
        self.usual = self._commonest_form(
            weights * (totals == maximum_within(self.terms, totals, len(self))[self.terms])
        )

    @cached_property
    def capital_share(self) -> Floats:
        """How often each term starts with a capital where that proves something."""
        is_capital = self.tokens.where(lambda word: word.lstrip()[:1].isupper())[self.first]
        return (self.total(is_capital & ~self.is_styled) + 0.25) / (self.total(~self.is_styled) + 0.5)

    def headwords(self, terms: Ints) -> list[str]:
        return list(map(self.written, terms.tolist()))

    def written(self, term: int, is_name: bool = False) -> str:
        usual = self.usual[term]
        return self.canonical.term(self.first[usual], self.last[usual], self.is_styled[usual], is_name)
