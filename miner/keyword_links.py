"""Links between the keywords of paired lists, by each of the methods."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from taiyaku.indexer import sounds
from taiyaku.indexer.corpus import Corpus
from taiyaku.indexer.keyword_analysis import analyse_keywords, repeat_keywords, spoken, word_sounds
from taiyaku.indexer.keyword_store import Column
from taiyaku.indexer.lookup import Numbering
from taiyaku.indexer.progress import bar
from taiyaku.indexer.translation import Translator, UserDictionary
from taiyaku.miner.bitext import Half, word_priors
from taiyaku.models.arrays import Floats, Ints, best_of_each, owners, spread, starts_of
from taiyaku.models.keyword_hmm import KeywordHmm, Lists
from taiyaku.models.keyword_matching import BYTE, LIKENESS_BINS, KeywordMatcher, Memory
from taiyaku.models.threads import blocks, jobs, map_ahead
from taiyaku.models.word_alignment import Cells, Side

MIN_WORD_LINK = 0.4  # Of the keyword link's own chance.


class Keywords:
    """One language's lists, end to end, with their words."""

    def __init__(self, language: str, column: Column, analysed: Corpus) -> None:
        self.language = language
        self.distinct, self.numbers, self.starts = column
        self.analysed = analysed
        corpus = repeat_keywords(self.analysed, self.numbers)
        self.half = Half.of(corpus, self.starts[:-1], self.starts[1:])
        self.word_starts = self.half.before[corpus.sentence_starts]  # For each keyword.

    @cached_property
    def side(self) -> Side:
        """The keywords as the model counts them, whatever their case."""
        return Side(self.starts, Numbering().of(map(str.casefold, self.distinct))[self.numbers])

    def keywords_of_words(self) -> Ints:
        return np.repeat(
            np.arange(len(self.numbers)) - self.starts[owners(self.starts)], np.diff(self.word_starts)
        ).astype(np.int16)

    def sounds(self, numbers: Ints) -> list[NDArray[np.object_]]:
        """How these distinct keywords sound: in full, and by their consonants."""
        full = spoken(self._word_sounds, repeat_keywords(self.analysed, numbers))
        return [np.array(texts, object) for texts in (full, sounds.skeletons(full))]

    @cached_property
    def _word_sounds(self) -> list[str]:
        return word_sounds(self.language, self.analysed.vocabulary)

    def lengths(self, numbers: Ints) -> Floats:
        return np.log(np.array([len(self.distinct[number].encode()) + 2 for number in numbers.tolist()], np.float32))

    @cached_property
    def words(self) -> list[str]:
        return [surface.strip() for surface in self.half.vocabulary.surfaces]


def both_sides(language: str, columns: tuple[Column, Column]) -> list[Keywords]:
    sides = [
        (side, column, analyse_keywords(side, column.distinct))
        for side, column in zip((language, "en"), columns, strict=True)
    ]
    return list(map_ahead(lambda side: Keywords(*side), sides, jobs()))


class KeywordLinks(NamedTuple):
    lists: Ints
    ja: Ints  # Places in `Keywords.numbers`.
    en: Ints
    scores: Floats
    words: Callable[[Ints], list[str]]  # The word links inside some of them.


def link_keywords(
    ja: Keywords, en: Keywords, method: str, dictionary: UserDictionary, min_score: float
) -> KeywordLinks:
    slots = Cells.of(ja.side, en.side)
    lists = Lists(Cells.of(ja.half.side(), en.half.side()), ja.keywords_of_words(), en.keywords_of_words())
    if method == "mono":
        pairs, rows, columns = slots.locate(slots.diagonals()[1])
        return KeywordLinks(pairs, rows, columns, np.ones(len(pairs)), lambda links: [""] * len(links))
    if method == "default":
        matcher = KeywordMatcher()
        with bar("Aligning keywords", matcher.iterations + 1, "passes") as progress:
            with ThreadPoolExecutor(1) as helper:  # Numbering needs no GIL, and the dictionaries little else.
                numbered = helper.submit(lambda: (Memory.of(lists.cells, np.uint8), Memory.of(slots, np.float32)))
                priors = _priors(ja, en, lists.cells, dictionary)
            progress.update()
            matcher.fit(lists, slots, numbered.result(), priors, partial(_likenesses, ja, en, slots), progress.update)
            del priors, numbered
        chosen, links = np.flatnonzero(matcher.chances_ > min_score), matcher.links_
        scores = matcher.chances_[chosen]
    else:
        model = KeywordHmm(constrained=method == "paper")
        with bar("Aligning keywords", model.iterations + 1, "passes") as progress:
            links = model.fit(lists, progress.update).links_
        chosen, scores = _slots_on_path(ja, lists, slots, links)
        chosen, scores = chosen[scores > min_score], scores[scores > min_score]
    pairs, rows, columns = slots.locate(chosen)

    def words(wanted: Ints) -> list[str]:
        floors = scores[wanted] * MIN_WORD_LINK * (BYTE if method == "default" else 1)
        return _word_links(ja, en, lists.cells, links, pairs[wanted], rows[wanted], columns[wanted], floors)

    return KeywordLinks(pairs, rows, columns, scores, words)


def _priors(ja: Keywords, en: Keywords, cells: Cells, dictionary: UserDictionary) -> Floats:
    translator = Translator(en.analysed, dictionary)
    translate = translator.translate_chinese if ja.language == "zh" else translator.translate
    translation = translate(repeat_keywords(ja.analysed, ja.numbers))
    return word_priors(translation, ja.half, en.half, cells, chinese=ja.language == "zh", as_bytes=True)


def _likenesses(ja: Keywords, en: Keywords, slots: Cells, wanted: Ints) -> list[Ints]:
    """How alike the two keywords of each wanted slot are in sound, and in length."""
    sound, length = np.empty((2, len(wanted)), np.int8)
    for block in blocks(len(wanted), 1 << 18):
        _, rows, columns = slots.locate(wanted[block])
        (a, a_rows), (b, b_rows) = (
            np.unique(side.numbers[at], return_inverse=True) for side, at in ((ja, rows), (en, columns))
        )
        ratios = [
            process.cpdist(left[a_rows].tolist(), right[b_rows].tolist(), scorer=fuzz.QRatio, workers=jobs())
            for left, right in zip(ja.sounds(a), en.sounds(b), strict=True)
        ]
        sound[block] = (ratios[0] + ratios[1]) // 16
        length[block] = (4 * (ja.lengths(a)[a_rows] - en.lengths(b)[b_rows]) + 8).clip(0, LIKENESS_BINS - 1)
    return [sound, length]


def _slots_on_path(ja: Keywords, lists: Lists, slots: Cells, links: Floats) -> tuple[Ints, Floats]:
    """Each keyword goes with the English one that most of its words come from."""
    cells = np.flatnonzero(links)
    pairs, ja_words, en_words = lists.cells.locate(cells)
    ja_keywords = slots.ja.starts[pairs] + lists.ja_keywords[ja_words]
    en_keywords = slots.en.starts[pairs] + lists.en_keywords[en_words]
    found, members = np.unique(slots.at(pairs, ja_keywords, en_keywords), return_inverse=True)
    _, rows, _ = slots.locate(found)
    scores = np.bincount(members, links[cells]) / np.diff(ja.word_starts)[rows]
    best = best_of_each(rows, scores)
    return found[best], scores[best]


def _word_links(
    ja: Keywords, en: Keywords, cells: Cells, links: Floats, pairs: Ints, first: Ints, second: Ints, floors: Floats
) -> list[str]:
    """For the keywords first[i] and second[i] of the list pairs[i]: their words whose links exceed floors[i]."""
    rows = spread(ja.word_starts[first], ja.word_starts[first + 1])
    owner = np.repeat(np.arange(len(first)), np.diff(ja.word_starts)[first])
    columns = spread(en.word_starts[second[owner]], en.word_starts[second[owner] + 1])
    rows, owner = (np.repeat(values, np.diff(en.word_starts)[second[owner]]) for values in (rows, owner))
    kept = links[cells.at(pairs[owner], rows, columns)] > floors[owner]
    ja_words, en_words = (
        side.half.words[side.half.aligned[at[kept]]].tolist() for side, at in ((ja, rows), (en, columns))
    )
    texts = list(map("{}={}".format, map(ja.words.__getitem__, ja_words), map(en.words.__getitem__, en_words)))
    bounds = starts_of(np.bincount(owner[kept], minlength=len(first))).tolist()
    return [" ".join(texts[begin:end]) for begin, end in pairwise(bounds)]
