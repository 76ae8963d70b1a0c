"""Whole pairs that someone has written down: a dictionary, the user, or an author in brackets."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from taiyaku.indexer.dictionaries.jmdict import general_dictionary
from taiyaku.indexer.dictionaries.translation import UserDictionary
from taiyaku.indexer.languages.term_keys import english_key
from taiyaku.miner.stages.terms.phrases.inventory import EnglishInventory, JapaneseInventory
from taiyaku.models.arrays import Floats, Ints

LATIN_GLOSS = re.compile(r"(?:(?:英語?|以下|略称)\W+)?([A-Za-z][A-Za-zÀ-ž\d '’-]+)(?:[,、，:：;；].*)?")
LONGEST_GLOSS = 24  # Tokens.
USES_A_GLOSS = 8  # Authors gloss a term once, and then use it about so often.


class Listed(NamedTuple):
    ja: Ints
    en: Ints
    weights: Floats  # From 0 to 1.


NOTHING = Listed(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))


def _attested(pairs: list[tuple[int, str, float]], en: EnglishInventory) -> Listed:
    found = en.numbers([english_key(text) for _, text, _ in pairs])
    terms, weights = np.array([pair[0] for pair in pairs], np.int64), np.array([pair[2] for pair in pairs])
    return Listed(terms[found >= 0], found[found >= 0], weights[found >= 0])


def in_dictionaries(ja: JapaneseInventory, en: EnglishInventory, *own: UserDictionary) -> Listed:
    """The first gloss of the first sense weighs most."""
    headwords = [term.replace(" ", "") for term in ja.written]
    entries = general_dictionary().words(headwords)
    pairs = [
        (term, gloss.removeprefix("to "), 1 / (1 + 0.5 * sense_rank + 0.25 * gloss_rank))
        for term, head in enumerate(headwords)
        for sense_rank, sense in enumerate(entries.get(head, ()))
        for gloss_rank, gloss in enumerate(sense)
    ]
    return Listed._make(map(np.append, _attested(pairs, en), vouched_for(ja, en, *own), strict=True))


def vouched_for(ja: JapaneseInventory, en: EnglishInventory, *own: UserDictionary) -> Listed:
    glosses = ((term, words.get(head, ())) for words in own if words for term, head in enumerate(ja.written))
    return _attested([(term, gloss, 1.0) for term, found in glosses for gloss in found], en)


def in_brackets(ja: JapaneseInventory, en: EnglishInventory) -> Listed:
    """安定版 (stable). A bracket that follows a common word only now and then is more likely an example."""
    counts = Counter(_glosses(ja))
    pairs = [(term, text, min(1.0, USES_A_GLOSS * count / ja.counts[term])) for (term, text), count in counts.items()]
    return _attested(pairs, en)


def _glosses(ja: JapaneseInventory) -> Iterator[tuple[int, str]]:
    tokens = ja.tokens
    closers = np.append(np.flatnonzero(tokens.among(")", "）")), len(tokens.words))
    opener = np.append(tokens.among("(", "（"), [False, False])
    is_gap = np.append(tokens.among(" ", "」", "』"), False)
    places = ja.last + is_gap[ja.last]
    glossed = np.flatnonzero(opener[places] & ja.is_whole)
    glossed = glossed[np.lexsort((ja.first[glossed], places[glossed]))]
    glossed = glossed[np.unique(places[glossed], return_index=True)[1]]  # The longest term before each bracket.
    ends = closers[np.searchsorted(closers, places[glossed])]
    for term, begin, end in zip(ja.terms[glossed].tolist(), places[glossed].tolist(), ends.tolist(), strict=True):
        if end - begin <= LONGEST_GLOSS and (found := LATIN_GLOSS.fullmatch(tokens.text(begin + 1, end).strip())):
            yield term, found[1]
