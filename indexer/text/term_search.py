"""Finding given terms in analysed text, in any of their spellings and inflections."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from taiyaku.indexer.languages import english
from taiyaku.indexer.languages.term_keys import word_key
from taiyaku.indexer.languages.words import Tag
from taiyaku.indexer.text.analysis import analyse_texts
from taiyaku.indexer.text.corpus import Corpus, Vocabulary
from taiyaku.indexer.text.documents import Language
from taiyaku.models.arrays import Ints
from taiyaku.models.text_codes import TextCodes


class Found(NamedTuple):
    """A row an occurrence. Terms that are spellings of each other are found as the first of them."""

    first: Ints  # Tokens.
    last: Ints
    terms: Ints


def key_parts(vocabulary: Vocabulary, language: Language) -> list[str]:
    """A string for each word. Joined, they are the same for all spellings of a term."""
    if language == "en":
        return [word_key(surface.strip()) for surface in vocabulary.surfaces]
    return list(map(_japanese_part, vocabulary.surfaces, vocabulary.terms, vocabulary.tags, strict=True))


def _japanese_part(surface: str, term: str, tag: int) -> str:
    """Sudachi's normal form joins サーバ with サーバー, but names that differ in spelling are different names."""
    if tag <= Tag.SYMBOL:
        return "" if surface.isspace() or surface in "・=＝-" else surface
    if tag == Tag.FOREIGN:
        return surface.casefold()
    return term if term and tag not in (Tag.NAME, Tag.PERSON, Tag.NUMBER) else surface


def keys_of(terms: Sequence[str], language: Language) -> list[str]:
    """Each term's joined `key_parts`."""
    if language == "en":
        return ["".join([word_key(word.strip()) for word in english.TOKEN.findall(term)]) for term in terms]
    corpus = analyse_texts(language, terms)
    parts = key_parts(corpus.vocabulary, language)
    spans = zip(*corpus.token_range(np.arange(len(terms))), strict=True)
    return ["".join([parts[word] for word in corpus.tokens[first:last].tolist()]) for first, last in spans]


class TermFinder:
    def __init__(self, corpus: Corpus, language: Language) -> None:
        self._tokens = corpus.tokens
        self._language: Language = language
        self._parts = TextCodes(key_parts(corpus.vocabulary, language))
        self._breaks = np.zeros(len(corpus.tokens) + 1, bool)
        self._breaks[corpus.sentence_starts] = True

    def find(self, terms: Sequence[str]) -> Found:
        return self.find_keys(keys_of(terms, self._language))

    def find_keys(self, keys: Sequence[str]) -> Found:
        return Found(*self._parts.find(self._tokens, self._breaks, keys))
