"""Links between the keywords of paired lists, by each of the methods."""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from taiyaku.indexer import sounds
from taiyaku.indexer.keyword_analysis import analyse_keywords, repeat_keywords, spoken
from taiyaku.indexer.keyword_store import Column
from taiyaku.indexer.lookup import Numbering
from taiyaku.indexer.progress import bar
from taiyaku.indexer.translation import Translator, UserDictionary
from taiyaku.miner.bitext import Half, word_priors
from taiyaku.models.arrays import Floats, Ints, best_of_each, owners, starts_of
from taiyaku.models.keyword_hmm import KeywordHmm, Lists
from taiyaku.models.keyword_matching import KeywordMatcher
from taiyaku.models.threads import blocks, jobs
from taiyaku.models.word_alignment import Cells, Side

MIN_WORD_LINK = 0.4  # Of the keyword link's own chance.


class Keywords:
    """One language's lists, end to end, with their words."""

    def __init__(self, language: str, column: Column) -> None:
        self.language = language
        self.distinct, self.numbers, self.starts = column
        self.analysed = analyse_keywords(language, self.distinct)
        self.corpus = repeat_keywords(self.analysed, self.numbers)
        self.half = Half.of(self.corpus, self.starts[:-1], self.starts[1:])
        self.word_starts = self.half.before[self.corpus.sentence_starts]  # For each keyword.

    @cached_property
    def side(self) -> Side:
        """The keywords as the model counts them, whatever their case."""
        return Side(self.starts, Numbering().of(map(str.casefold, self.distinct))[self.numbers])

    def keywords_of_words(self) -> Ints:
        return np.repeat(
            np.arange(len(self.numbers)) - self.starts[owners(self.starts)], np.diff(self.word_starts)
        ).astype(np.int16)

    @cached_property
    def words(self) -> list[str]:
        return [surface.strip() for surface in self.half.vocabulary.surfaces]


class KeywordLinks(NamedTuple):
    lists: Ints
    ja: Ints  # Places in `Keywords.numbers`.
    en: Ints
    scores: Floats
    words: list[str]  # The word links inside each.


def link_keywords(
    ja: Keywords, en: Keywords, method: str, dictionary: UserDictionary, min_score: float
) -> KeywordLinks:
    slots = Cells.of(ja.side, en.side)
    lists = Lists(Cells.of(ja.half.side(), en.half.side()), ja.keywords_of_words(), en.keywords_of_words())
    if method == "mono":
        pairs, rows, columns = slots.locate(slots.diagonals()[1])
        return KeywordLinks(pairs, rows, columns, np.ones(len(pairs)), [""] * len(pairs))
    if method == "default":
        matcher = KeywordMatcher()
        with bar("Aligning keywords", matcher.iterations + 2, "passes") as progress:
            priors = _priors(ja, en, lists.cells, dictionary)
            progress.update()
            likenesses = _likenesses(ja, en, slots)
            progress.update()
            matcher.fit(lists, slots, priors, likenesses, progress.update)
        chosen, links = np.flatnonzero(matcher.chances_ > min_score), matcher.links_
        scores = matcher.chances_[chosen]
    else:
        model = KeywordHmm(constrained=method == "paper")
        with bar("Aligning keywords", model.iterations + 1, "passes") as progress:
            links = model.fit(lists, progress.update).links_
        chosen, scores = _slots_on_path(ja, lists, slots, links)
        chosen, scores = chosen[scores > min_score], scores[scores > min_score]
    pairs, rows, columns = slots.locate(chosen)
    return KeywordLinks(
        pairs, rows, columns, scores, _word_links(ja, en, lists, slots, chosen, links, scores * MIN_WORD_LINK)
    )


def _priors(ja: Keywords, en: Keywords, cells: Cells, dictionary: UserDictionary) -> Floats:
    translator = Translator(en.analysed, dictionary)
    translation = translator.translate_chinese(ja.corpus) if ja.language == "zh" else translator.translate(ja.corpus)
    return word_priors(translation, ja.half, en.half, cells, chinese=ja.language == "zh")


def _likenesses(ja: Keywords, en: Keywords, slots: Cells) -> list[Ints]:
    """How alike the two keywords of each slot are in sound, and in length."""
    ja_sounds, en_sounds = spoken(ja.language, ja.analysed), spoken("en", en.analysed)
    strings = [[np.array(texts, object) for texts in (side, sounds.skeletons(side))] for side in (ja_sounds, en_sounds)]
    ja_lengths, en_lengths = (
        np.log(np.array([len(keyword.encode()) + 2 for keyword in side.distinct], np.float32)) for side in (ja, en)
    )
    sound, length = np.empty((2, slots.starts[-1]), np.int8)
    for block in blocks(len(sound), 1 << 20):
        _, rows, columns = slots.locate(np.arange(block.start, block.stop))
        pairs, inverse = np.unique(
            ja.numbers[rows].astype(np.int64) * len(en.distinct) + en.numbers[columns], return_inverse=True
        )
        a, b = np.divmod(pairs, len(en.distinct))
        ratios = [
            process.cpdist(left[a].tolist(), right[b].tolist(), scorer=fuzz.QRatio, workers=jobs())
            for left, right in zip(*strings, strict=True)
        ]
        sound[block] = ((ratios[0] + ratios[1]) // 16)[inverse]
        length[block] = (4 * (ja_lengths[a] - en_lengths[b]) + 8).clip(0, 15)[inverse]
    return [sound, length]


def _slots_of(lists: Lists, slots: Cells, cells: Ints) -> tuple[Ints, Ints, Ints]:
    """The slot that each cell lies in, and the cell's two words."""
    pairs, rows, columns = lists.cells.locate(cells)
    return (
        slots.starts[pairs] + lists.ja_keywords[rows] * np.diff(slots.en.starts)[pairs] + lists.en_keywords[columns],
        rows,
        columns,
    )


def _slots_on_path(ja: Keywords, lists: Lists, slots: Cells, links: Floats) -> tuple[Ints, Floats]:
    """Each keyword goes with the English one that most of its words come from."""
    cells = np.flatnonzero(links)
    found, members = np.unique(_slots_of(lists, slots, cells)[0], return_inverse=True)
    _, rows, _ = slots.locate(found)
    scores = np.bincount(members, links[cells]) / np.diff(ja.word_starts)[rows]
    best = best_of_each(rows, scores)
    return found[best], scores[best]


def _word_links(
    ja: Keywords, en: Keywords, lists: Lists, slots: Cells, chosen: Ints, links: Floats, floors: Floats
) -> list[str]:
    cells = np.flatnonzero(links > floors.min(initial=1))
    found, rows, columns = _slots_of(lists, slots, cells)
    places = np.searchsorted(chosen, found).clip(max=max(len(chosen) - 1, 0))
    kept = np.flatnonzero((chosen[places] == found) & (links[cells] > floors[places]))
    kept = kept[np.argsort(places[kept], kind="stable")]
    words = (
        ja.half.words[ja.half.aligned[rows[kept]]].astype(np.int64) * len(en.words)
        + en.half.words[en.half.aligned[columns[kept]]]
    )
    distinct, numbers = np.unique(words, return_inverse=True)
    names = [f"{ja.words[word // len(en.words)]}={en.words[word % len(en.words)]}" for word in distinct.tolist()]
    texts = list(map(names.__getitem__, numbers.tolist()))
    bounds = starts_of(np.bincount(places[kept], minlength=len(chosen))).tolist()
    return [" ".join(texts[first:last]) for first, last in pairwise(bounds)]
