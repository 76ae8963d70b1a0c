"""Links between the keywords of paired lists, by each of the methods."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from taiyaku.indexer.dictionaries.translation import Translator, UserDictionary
from taiyaku.indexer.languages import romanisation
from taiyaku.indexer.progress import bar
from taiyaku.indexer.storage.string_table import Numbering
from taiyaku.indexer.text.corpus import Corpus
from taiyaku.indexer.text.keyword_analysis import analyse_keywords, repeat_keywords, spoken, word_sounds
from taiyaku.indexer.text.keyword_store import Column
from taiyaku.indexer.text.token_sequence import TokenSequence
from taiyaku.miner.alignment.words import fill_priors
from taiyaku.models.arrays import Floats, Ints, best_of_each, owners, spread, starts_of
from taiyaku.models.keyword_hmm import KeywordHmm, Lists
from taiyaku.models.keyword_matching import BYTE, LIKENESS_BINS, KeywordMatcher, LinkCounts
from taiyaku.models.parallel import blocks, jobs, map_ahead
from taiyaku.models.word_alignment import Cells, Side

MIN_WORD_LINK = 0.4  # Of the keyword link's own chance.


class Keywords:
    """One language's lists, end to end, with their words."""

    def __init__(self, language: str, column: Column, analysed: Corpus) -> None:
        self.language = language
        self.distinct, self.numbers, self.starts = column
        self.analysed = analysed
        corpus = repeat_keywords(self.analysed, self.numbers)
        self.tokens = TokenSequence.of(corpus, self.starts[:-1], self.starts[1:])
        self.word_starts = self.tokens.before[corpus.sentence_starts]  # For each keyword.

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
        return [np.array(texts, object) for texts in (full, romanisation.skeletons(full))]

    @cached_property
    def _word_sounds(self) -> list[str]:
        return word_sounds(self.language, self.analysed.vocabulary)

    def lengths(self, numbers: Ints) -> Floats:
        return np.log(np.array([len(self.distinct[number].encode()) + 2 for number in numbers.tolist()], np.float32))

    @cached_property
    def words(self) -> list[str]:
        return [surface.strip() for surface in self.tokens.vocabulary.surfaces]


def both_sides(language: str, columns: tuple[Column, Column]) -> list[Keywords]:
    sides = [
        (side, column, analyse_keywords(side, column.distinct))
        for side, column in zip((language, "en"), columns, strict=True)
    ]
    return list(map_ahead(lambda side: Keywords(*side), sides, jobs()))


class KeywordLinks(NamedTuple):
    lists: Ints
    source: Ints  # Places in `Keywords.numbers`.
    target: Ints
    scores: Floats
    words: Callable[[Ints], list[str]]  # The word links inside some of them.


def link_keywords(
    source: Keywords, target: Keywords, method: str, dictionary: UserDictionary, min_score: float
) -> KeywordLinks:
    slots = Cells.of(source.side, target.side)
    lists = Lists(
        Cells.of(source.tokens.side(), target.tokens.side()), source.keywords_of_words(), target.keywords_of_words()
    )
    if method == "mono":
        pairs, rows, columns = slots.locate(slots.diagonals()[1])
        return KeywordLinks(pairs, rows, columns, np.ones(len(pairs)), lambda links: [""] * len(links))
    chosen: Ints
    links: Floats
    if method == "default":
        matcher = KeywordMatcher()
        with bar("Aligning keywords", matcher.iterations + 1, "passes") as progress:
            with ThreadPoolExecutor(1) as helper:  # Numbering needs no GIL, and the dictionaries little else.
                numbered = helper.submit(
                    lambda: (LinkCounts.of(lists.cells, np.uint8), LinkCounts.of(slots, np.float32))
                )
                priors = _priors(source, target, lists.cells, dictionary)
            progress.update()
            matcher.fit(
                lists, slots, numbered.result(), priors, partial(_likenesses, source, target, slots), progress.update
            )
            del priors, numbered
        chosen = np.flatnonzero(matcher.chances_ > min_score)
        links = matcher.links_
        scores = matcher.chances_[chosen]
    else:
        model = KeywordHmm(constrained=method == "paper")
        with bar("Aligning keywords", model.iterations + 1, "passes") as progress:
            links = model.fit(lists, progress.update).links_
        chosen, scores = _slots_on_path(source, lists, slots, links)
        chosen, scores = chosen[scores > min_score], scores[scores > min_score]
    pairs, rows, columns = slots.locate(chosen)

    def words(wanted: Ints) -> list[str]:
        floors = scores[wanted] * MIN_WORD_LINK * (BYTE if method == "default" else 1)
        return _word_links(source, target, lists.cells, links, pairs[wanted], rows[wanted], columns[wanted], floors)

    return KeywordLinks(pairs, rows, columns, scores, words)


def _priors(source: Keywords, target: Keywords, cells: Cells, dictionary: UserDictionary) -> Ints:
    translator = Translator(target.analysed, dictionary)
    translate = translator.translate_chinese if source.language == "zh" else translator.translate
    translation = translate(repeat_keywords(source.analysed, source.numbers))
    priors = np.zeros(cells.starts[-1], np.uint8)
    fill_priors(priors, BYTE, translation, source.tokens, target.tokens, cells, chinese=source.language == "zh")
    return priors


def _likenesses(source: Keywords, target: Keywords, slots: Cells, wanted: Ints) -> list[Ints]:
    """How alike the two keywords of each wanted slot are in sound, and in length."""
    sound, length = np.empty((2, len(wanted)), np.int8)
    for block in blocks(len(wanted), 1 << 18):
        _, rows, columns = slots.locate(wanted[block])
        (a, a_rows), (b, b_rows) = (
            np.unique(side.numbers[at], return_inverse=True) for side, at in ((source, rows), (target, columns))
        )
        ratios = [
            process.cpdist(left[a_rows].tolist(), right[b_rows].tolist(), scorer=fuzz.QRatio, workers=jobs())
            for left, right in zip(source.sounds(a), target.sounds(b), strict=True)
        ]
        sound[block] = (ratios[0] + ratios[1]) // 16
        length[block] = (4 * (source.lengths(a)[a_rows] - target.lengths(b)[b_rows]) + 8).clip(0, LIKENESS_BINS - 1)
    return [sound, length]


def _slots_on_path(source: Keywords, lists: Lists, slots: Cells, links: Floats) -> tuple[Ints, Floats]:
    """Each keyword goes with the English one that most of its words come from."""
    cells = np.flatnonzero(links)
    pairs, source_words, target_words = lists.cells.locate(cells)
    source_keywords = slots.source.starts[pairs] + lists.source_keywords[source_words]
    target_keywords = slots.target.starts[pairs] + lists.target_keywords[target_words]
    found, members = np.unique(slots.at(pairs, source_keywords, target_keywords), return_inverse=True)
    _, rows, _ = slots.locate(found)
    scores = np.bincount(members, links[cells]) / np.diff(source.word_starts)[rows]
    best = best_of_each(rows, scores)
    return found[best], scores[best]


def _word_links(
    source: Keywords,
    target: Keywords,
    cells: Cells,
    links: Floats,
    pairs: Ints,
    first: Ints,
    second: Ints,
    floors: Floats,
) -> list[str]:
    """For the keywords first[i] and second[i] of the list pairs[i]: their words whose links exceed floors[i]."""
    rows = spread(source.word_starts[first], source.word_starts[first + 1])
    owner: Ints = np.repeat(np.arange(len(first)), np.diff(source.word_starts)[first])
    columns = spread(target.word_starts[second[owner]], target.word_starts[second[owner] + 1])
    widths = np.diff(target.word_starts)[second[owner]]
    rows = np.repeat(rows, widths)
    owner = np.repeat(owner, widths)
    kept = links[cells.at(pairs[owner], rows, columns)] > floors[owner]
    source_words, target_words = (
        side.tokens.words[side.tokens.aligned[at[kept]]].tolist() for side, at in ((source, rows), (target, columns))
    )
    texts = [f"{source.words[a]}={target.words[b]}" for a, b in zip(source_words, target_words, strict=True)]
    bounds = starts_of(np.bincount(owner[kept], minlength=len(first))).tolist()
    return [" ".join(texts[begin:end]) for begin, end in pairwise(bounds)]
