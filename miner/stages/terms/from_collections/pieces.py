"""Japanese terms cut into pieces, and English phrases into words, as the coverage model takes them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from taiyaku.indexer.languages import english
from taiyaku.indexer.languages.words import Tag
from taiyaku.indexer.storage.string_table import Numbering
from taiyaku.miner.stages.terms.phrases.inventory import EnglishInventory, JapaneseInventory
from taiyaku.models.arrays import Floats, Ints, best_of_each, owners, ranks_within, spread, starts_of
from taiyaku.models.coverage import MAX_CHARACTERS, Index, Terms
from taiyaku.models.readings import Ragged

LONGEST_RUN = 4  # Words.
LONGEST_INNER = 4  # Characters, of a piece inside a word of kanji.
SHORTEST_LOAN = 3
KATAKANA = re.compile("[ァ-ヺー]+")
KANJI = re.compile("[一-鿿々]")
NO_ONSET = "ーッァィゥェォャュョン"
PREFIXES = ("non", "sub", "multi", "pre", "re", "un", "anti", "inter", "super", "semi", "hyper", "co", "de", "auto")
ENDINGS = ("性", "化", "的", "付け", "済み")  # English has them as the end of a word, not as a word.
MAX_FILED = 400  # Phrases under one word, the commonest.


class Pieces(NamedTuple):
    texts: list[str]
    terms: Terms
    word_terms: Ints  # For each piece that is a word of the corpus, its number among the corpus's terms; or -1.
    words: Ragged  # For each term, the pieces that are its words.
    wholes: Ints  # And the piece that is all of it.
    sizes: Ints  # And how many English words it suggests.


def cut_terms(ja: JapaneseInventory) -> Pieces:
    """A term's pieces are its words, the runs of its words, and the stretches inside each word."""
    tokens = ja.tokens
    surfaces = tokens.vocabulary.surfaces
    starts, places = ja.words()
    words = tokens.words[places]
    owner = owners(starts)
    sizes = np.array([1 if surface.isascii() else len(surface) for surface in surfaces], np.int64)
    before = starts_of(sizes[words])
    offsets = before[:-1] - before[starts[owner]]

    texts = Numbering()
    used, words = np.unique(words, return_inverse=True)
    written = [surfaces[word] for word in used.tolist()]
    whole = texts.of(written)
    inner = [[(texts[word[a:b]], a, b) for a, b in _inner_spans(word)] for word in written]
    inner_starts = starts_of(list(map(len, inner)))
    inner_pieces = np.array([piece for found in inner for piece in found], np.int64).reshape(-1, 3)
    hosts = np.repeat(np.arange(len(words)), np.diff(inner_starts)[words])
    pieces, begin, end = inner_pieces[spread(inner_starts[words], inner_starts[words + 1])].T
    ends = offsets + np.diff(before)
    parts = [(owner, whole[words], offsets, ends), (owner[hosts], pieces, offsets[hosts] + begin, offsets[hosts] + end)]

    remaining = starts[owner + 1] - np.arange(len(words))
    for length in range(2, int(remaining.max(initial=0)) + 1):
        first = np.flatnonzero((remaining >= length) & ((length <= LONGEST_RUN) | (np.diff(starts)[owner] == length)))
        numbers, spellings = tokens.spell(places[first], places[first + length - 1] + 1, _closed_up(surfaces))
        parts.append((owner[first], texts.of(spellings)[numbers], offsets[first], ends[first + length - 1]))

    terms, pieces, begin, end = (np.concatenate(column).astype(np.int64) for column in zip(*parts, strict=True))
    order = np.argsort(terms, kind="stable")
    masks = (1 << end.clip(max=MAX_CHARACTERS)) - (1 << begin.clip(max=MAX_CHARACTERS))
    word_terms = np.full(len(texts), -1, np.int64)
    word_terms[whole] = tokens.terms[used]
    weights = _character_weights(written, words)
    is_within = spread(offsets, ends) < MAX_CHARACTERS
    character_starts = starts_of(np.diff(before[starts]).clip(max=MAX_CHARACTERS))
    piece_starts = starts_of(np.bincount(terms, minlength=len(ja)))
    covered = Terms(piece_starts, pieces[order], masks[order], character_starts, weights[is_within])
    wholes = pieces[best_of_each(terms, end - begin)]
    is_full = np.array([word not in ENDINGS for word in written], bool)[words]
    word_counts = np.bincount(owner, is_full, len(ja)).astype(np.int64)
    return Pieces(list(texts), covered, word_terms, Ragged(starts, whole[words]), wholes, word_counts)


def _closed_up(surfaces: list[str]) -> list[str]:
    return ["" if surface.isspace() or surface == "・" else surface for surface in surfaces]


def _inner_spans(word: str) -> Iterator[tuple[int, int]]:
    if KATAKANA.fullmatch(word):
        cuts = [place for place in range(SHORTEST_LOAN - 1, len(word) - 1) if word[place] not in NO_ONSET]
        spans = [
            (a, b) for a in [0, *cuts] for b in [*cuts, len(word)] if b - a >= SHORTEST_LOAN or a == 0 or b == len(word)
        ]
        yield from (
            span for span in spans if span != (0, len(word)) and 4 < len(word) <= 30 and span[1] - span[0] <= 12
        )
    elif KANJI.search(word):
        for first in range(len(word)):
            if word[first] > "ん":
                last = min(first + LONGEST_INNER, len(word) - (first == 0))
                yield from ((first, end) for end in range(first + 1, last + 1))


def _character_weights(written: list[str], words: Ints) -> Floats:
    """A kanji says most. A word in Latin letters counts as one character, and as two kanji."""

    def weights(word: str) -> list[float]:
        if word.isascii():
            return [2.0]
        if word in ENDINGS:
            return [0.1] * len(word)
        if KATAKANA.fullmatch(word):
            return [max(0.34, 2 / len(word))] * len(word)
        return [0.1 if character <= "ん" and KANJI.search(word) else 1.0 for character in word]

    each = list(map(weights, written))
    starts = starts_of(list(map(len, each)))
    return np.array([weight for found in each for weight in found], np.float32)[
        spread(starts[words], starts[words + 1])
    ]


class Phrases(NamedTuple):
    """Each English term as search terms. One with a closed compound has a second row, in which that is parted."""

    words: Ragged
    terms: Ints  # For each row. The first rows are the terms, in order.
    filing: Index
    merits: Floats


def list_phrases(en: EnglishInventory) -> Phrases:
    starts, places = en.words()
    values = en.tokens.terms[en.tokens.words[places]]
    # The parted row starts from the most open spelling that the text has: "stop word" for "stopword".
    open_starts, open_places = en.words(
        en.best(np.asarray(en.tokens.before[en.last] - en.tokens.before[en.first], float))
    )
    open_words = en.tokens.words[open_places]
    options = _halves(en)[open_words]
    options[:, 0] = np.where(options[:, 1] >= 0, options[:, 0], en.tokens.terms[open_words])
    lengths = np.diff(starts_of((options >= 0).sum(axis=1))[open_starts])
    parted = np.flatnonzero(lengths > np.diff(starts))
    options = options[spread(open_starts[parted], open_starts[parted + 1])]
    rows = Ragged(
        starts_of(np.append(np.diff(starts), lengths[parted])),
        np.append(values, options[options >= 0]).astype(np.int32),
    )
    terms = np.append(np.arange(len(en)), parted)
    merits = ((1 + en.whole_counts) ** 0.04).astype(np.float32)[terms]
    return Phrases(rows, terms, _index(rows, en.counts[terms], len(en.corpus.terms)), merits / merits.max(initial=1))


def _halves(en: EnglishInventory) -> Ints:
    """For each word such as "tablespace" or "subquery", the search terms of its two halves; otherwise -1."""
    known = en.corpus.term_numbers
    halves = np.full((len(en.tokens.terms), 2), -1, np.int64)

    def number(part: str) -> int:
        is_word = part in PREFIXES or (len(part) > 2 and english.lemmas_of(part))
        return known.get(english.describe(part)[3], -1) if is_word else -1

    vocabulary = en.tokens.vocabulary
    for word, (lemma, tag) in enumerate(zip(vocabulary.lemmas, vocabulary.tags, strict=True)):
        if len(lemma) > 6 and tag != Tag.NAME and en.tokens.frequencies[word] > 1:
            for cut in range(len(lemma) - 3, 1, -1):
                if (first := number(lemma[:cut])) >= 0 and (second := number(lemma[cut:])) >= 0:
                    halves[word] = first, second
                    break
    return halves


def _index(rows: Ragged, counts: Ints, width: int) -> Index:
    """A phrase is filed under its rarest word, and under its second rarest in case the first has no link."""
    phrases = owners(rows.starts)
    by_rarity = rows.values[np.lexsort((np.bincount(rows.values)[rows.values], phrases))]
    is_long = np.diff(rows.starts) > 1
    rarest, second = by_rarity[rows.starts[:-1]], by_rarity[rows.starts[:-1] + is_long]
    words, partners = np.append(rarest, second[is_long]), np.append(second, rarest[is_long])
    filed = np.append(np.arange(len(rarest)), np.flatnonzero(is_long))
    is_second = np.arange(len(filed)) >= len(rarest)
    order = np.lexsort((-counts[filed], is_second, words))
    order = order[ranks_within(words[order], np.zeros(len(order))) < MAX_FILED]
    return Index(starts_of(np.bincount(words[order], minlength=width)), filed[order], partners[order])
