"""Where a termbase's terms stand in one side of a translation."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from taiyaku.indexer.languages import english
from taiyaku.indexer.languages.term_keys import cjk_key
from taiyaku.indexer.text.corpus import Corpus
from taiyaku.indexer.text.documents import Language
from taiyaku.indexer.text.term_search import Found, TermFinder, keys_of
from taiyaku.models.arrays import Ints

ENDING = re.compile("(?<=..)する$|(?<=[一-鿿ァ-ー]{2})[なの]$")  # It inflects.


def search_keys(terms: Sequence[str], language: Language) -> list[str]:
    return keys_of([ENDING.sub("", term) for term in terms], language)


def longest(found: Found) -> Found:
    """In order, and without those that lie within another: 金利 within 政策金利."""
    order = np.lexsort((-found.last, found.first))
    reach = np.maximum.accumulate(found.last[order])
    kept = order[np.diff(reach, prepend=-1) > 0]
    return Found(found.first[kept], found.last[kept], found.terms[kept])


class Side:
    """Segments are ranges of sentences. A term is known by its number, which its other spellings share."""

    def __init__(self, corpus: Corpus, language: Language, first: Ints, last: Ints, terms: Sequence[str]) -> None:
        self.corpus = corpus
        self.language = language
        self.terms = terms
        self._starts, self._ends = corpus.sentence_starts[first], corpus.sentence_starts[last]
        keys = search_keys(terms, language)
        firsts = dict(zip(reversed(keys), reversed(range(len(keys))), strict=True))
        self.numbers = {term: firsts[key] for term, key in zip(terms, keys, strict=True)}
        found = TermFinder(corpus, language).find_keys(keys)
        self.anywhere = self._by_segment(found)
        self.whole = self._by_segment(longest(found))

    def _by_segment(self, found: Found) -> dict[int, dict[int, tuple[int, int]]]:
        """For each segment, its terms with the tokens of one occurrence."""
        order = np.argsort(self._starts, kind="stable")
        segments = order[np.searchsorted(self._starts[order], found.first, side="right") - 1]
        inside = (found.first >= self._starts[segments]) & (found.last <= self._ends[segments])
        spans: dict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
        for segment, first, last, term in zip(*(part[inside].tolist() for part in (segments, *found)), strict=True):
            spans[segment][term] = first, last
        return spans

    def text(self, segment: int) -> str:
        return self.corpus.text(self._starts[segment], self._ends[segment]).strip()

    def written(self, segment: int, term: int) -> str:
        return self.corpus.text(*self.whole[segment][term]).strip()

    def has_inflected(self, segment: int, term: int) -> bool:
        """A slower look, for a verb's forms, another word order, or a compound that was cut differently."""
        if self.language == "ja":
            return _compound(ENDING.sub("", self.terms[term])) in _compound(self.text(segment))
        words = self.corpus.tokens[self._starts[segment] : self._ends[segment]].tolist()
        stems = [stem for word in words if (stem := self.corpus.vocabulary.terms[word])]
        wanted = _stems(self.terms[term])
        windows = (stems[place : place + len(wanted) + 1] for place, stem in enumerate(stems) if stem in wanted)
        return any(map(wanted.issubset, windows))


def _compound(text: str) -> str:
    """デフォルトの値 is デフォルト値."""
    return cjk_key(text.replace("の", ""))


@cache
def _stems(term: str) -> frozenset[str]:
    return frozenset(english.terms(term))
