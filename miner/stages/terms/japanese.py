"""The Japanese spans that could be terms."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from taiyaku.indexer.languages.words import NOMINAL, Tag
from taiyaku.miner.alignment.words import TokenSequence
from taiyaku.models.arrays import Flags, Ints, owners, spread, starts_of

KINDS = ("noun", "name", "noun-noun", "adjective-noun", "verb-noun")
NOUN, NAME, NOUN_NOUN, ADJECTIVE_NOUN, VERB_NOUN = range(len(KINDS))
LONGEST = 8  # Tokens.
KATAKANA = re.compile("[ァ-ヺー]+")
HIRAGANA = re.compile("[ぁ-ゖー]{1,2}")
TIME_UNITS = "年 月 日 時 分 秒 世紀 歳 年代 年間 日間 年度 週間 時間 か月 ヶ月".split()
# Words that place or count a term without being part of it.
TRAILERS = (
    "的 等 中 内 後 前 時 上 間 頃 側 用 以降 以外 以上 以下 同士 自体 自身 ら 毎 ごと なし 経由 向け 関連 出身".split()
)
LEADERS = ("各", "同", "約", "計", "当", "第", "お", "ご", "当該")
ADVERBS = "現在 以前 以後 以降 当時 当初 今回 今後 最近 その後 はじめ のち 通常 本来 複数 多く 一部 自分 次 すべて 全て".split()


class Phrases(NamedTuple):
    first: Ints  # Tokens.
    last: Ints
    kinds: Ints
    named: Flags  # Has a proper noun.
    keys: Ints  # Spelling variants share a number.
    signals: dict[str, Flags]


def find_phrases(ja: TokenSequence, wanted: Collection[str] = ()) -> Phrases:
    """A `wanted` spelling is a phrase even where it is only part of a compound."""
    nominal = _nominal(ja)
    joiner = _joiners(ja, nominal)
    inside = nominal | joiner
    opens = inside & ~ja.shifted(inside, -1)
    closes = inside & ~ja.shifted(inside, 1)
    run_first = np.flatnonzero(opens)
    run_last = np.flatnonzero(closes) + 1

    person, number = ja.tagged(Tag.PERSON), ja.tagged(Tag.NUMBER)
    leader, trailer = ja.among(*LEADERS), ja.among(*TRAILERS)
    # Where one term plainly ends and another starts, though no particle says so.
    seam = ja.shifted(joiner | leader | ja.tagged(Tag.ADVERBIAL, Tag.COUNTER), -1) | joiner | number | trailer
    seam |= person & ~ja.shifted(person | ja.tagged(Tag.PREFIX), -1)
    can_open = nominal & (opens | ~ja.tagged(Tag.SUFFIX) & ~ja.shifted(number, -1)) & ~(leader & ja.tagged(Tag.PREFIX))
    can_open &= ~ja.among(*ADVERBS)
    can_close = nominal & ~ja.tagged(Tag.PREFIX, Tag.ADJECTIVE) & ~trailer
    can_close &= ~ja.where(lambda surface: len(surface) > 2 and surface.endswith("的"))
    can_close &= ~(number & ~ja.shifted(ja.tagged(Tag.FOREIGN), -1)) & ~(ja.among(*TIME_UNITS) & ja.shifted(number, -1))

    starts = np.flatnonzero(can_open)
    limits = np.minimum(run_last[np.searchsorted(run_first, starts, side="right") - 1], starts + LONGEST)
    first = starts[owners(starts_of(limits - starts))]
    last = spread(starts, limits) + 1
    kinds = np.zeros(len(first), np.int64)
    extra = _two_part_phrases(ja, run_first, run_last, can_open)
    first, last, kinds = (np.concatenate(parts) for parts in zip((first, last, kinds), *extra, strict=True))

    def count(flags: Flags) -> Ints:
        totals = starts_of(flags)
        return np.asarray(totals[last] - totals[first])

    native = ja.where(lambda surface: not surface.isascii() and not HIRAGANA.fullmatch(surface))
    core = ja.tagged(Tag.NOUN, Tag.ACTION, Tag.NAME, Tag.PERSON)
    quantity = number & ja.where(lambda surface: surface[:1].isascii()) & ~ja.shifted(ja.tagged(Tag.FOREIGN), -1)
    usable = can_close[last - 1] & (count(quantity) == 0) & (count(native & nominal) > 0) & (last - first <= LONGEST)
    core |= ja.tagged(Tag.FOREIGN) & ja.shifted(ja.tagged(Tag.ADJECTIVE, Tag.PREFIX), -1)  # フルRBF, 非ASCII.
    usable &= (count(core) > 0) | (last - first > 2)
    named = count(ja.tagged(Tag.NAME, Tag.PERSON)) > 0
    kinds = np.where((kinds == NOUN) & named, NAME, kinds)
    has_joiner = count(joiner & ja.among("・"))[usable] > 0
    first = first[usable]
    last = last[usable]
    kinds = kinds[usable]
    named = named[usable]

    left_whole = opens[first] | (kinds == ADJECTIVE_NOUN)
    right_whole = closes[last - 1]
    left_seam = ~left_whole & seam[first]
    right_seam = ~right_whole & np.append(seam, False)[last]
    keys, spellings = ja.spell(first, last, variant_parts(ja))
    dot = joiner & ja.among("・", "=", "＝")  # It may part two terms, or only the words of one name.
    left_end = left_seam & ~ja.shifted(dot, -1)[first]
    right_end = right_seam & ~np.append(dot, False)[last]
    alone = np.bincount(keys[(left_whole | left_end) & (right_whole | right_end)], minlength=len(spellings))[keys] > 0
    if wanted:
        written, spellings = ja.spell(first, last, ja.vocabulary.surfaces)
        alone |= np.array([spelling in wanted for spelling in spellings], bool)[written]
    signals = {
        "left_seam": left_seam,
        "right_seam": right_seam,
        "left_cut": ~left_whole & ~left_seam,
        "right_cut": ~right_whole & ~right_seam,
        "dotted": has_joiner,
        "whole_sentence": np.isin(first, ja.starts) & np.isin(last, ja.starts),
    }
    # A part of a compound is a term only if it also stands by itself somewhere.
    return Phrases(
        first[alone],
        last[alone],
        kinds[alone],
        named[alone],
        keys[alone],
        {name: flags[alone] for name, flags in signals.items()},
    )


def variant_parts(ja: TokenSequence) -> list[str]:
    """Sudachi's normal form joins サーバ with サーバー, but names that differ in spelling are different names."""
    vocabulary = ja.vocabulary
    return [
        "" if tag <= Tag.SYMBOL else term if term and tag not in (Tag.NAME, Tag.PERSON, Tag.NUMBER) else surface
        for surface, term, tag in zip(vocabulary.surfaces, vocabulary.terms, vocabulary.tags, strict=True)
    ]


def light_verbs(ja: TokenSequence) -> Flags:
    """する and できる, which turn the noun before them into a verb."""
    return np.array([lemma in ("する", "できる", "出来る") for lemma in ja.vocabulary.lemmas], bool)[ja.words]


def _nominal(ja: TokenSequence) -> Flags:
    nominal = ja.tagged(*NOMINAL) & ~(ja.tagged(Tag.ACTION) & ja.shifted(light_verbs(ja), 1))
    stems = ja.tagged(Tag.ADJECTIVE) & ja.where(lambda surface: surface[-1:] > "ゖ")  # 重要 in 重要文化財.
    return nominal | stems & ja.shifted(nominal, 1)


def _joiners(ja: TokenSequence, nominal: Flags) -> Flags:
    """The dots, spaces and hyphens that lie inside a term."""

    def between(before: Flags, after: Flags) -> Flags:
        return ja.shifted(before & nominal, -1) & ja.shifted(after & nominal, 1)

    person, latin = ja.tagged(Tag.PERSON), ja.tagged(Tag.FOREIGN)
    foreign = latin | ja.where(KATAKANA.fullmatch)
    spaced = between(person, nominal) | between(latin, foreign | ja.tagged(Tag.NUMBER))
    return (
        ja.among("・", "=", "＝") & between(foreign, foreign)
        | ja.among("-") & between(latin, latin)
        | (ja.where((" ", "\u3000").__contains__) & spaced)
    )


def _two_part_phrases(
    ja: TokenSequence, run_first: Ints, run_last: Ints, can_open: Flags
) -> list[tuple[Ints, Ints, Ints]]:
    """応仁の乱, and 新しい規則 or 重要な変更 or 一時的な措置."""
    adjoining = (run_first[1:] == run_last[:-1] + 1) & can_open[run_first[:-1]]
    adjoining &= ~np.isin(run_first[1:], ja.starts) & ~np.isin(run_last[:-1], ja.starts)
    linked = adjoining & ja.among("の")[run_first[1:] - 1]
    adjective = ja.tagged(Tag.ADJECTIVE)
    plain = ja.shifted(adjective & ja.where(lambda surface: surface.endswith("い")), -1)[run_first]
    with_na = ja.shifted(ja.among("な") & ja.shifted(adjective, -1), -1)[run_first]
    with_teki = adjoining & ja.among("な")[run_first[1:] - 1] & ja.among("的")[run_last[:-1] - 1]
    return [
        (first, last, np.full(len(first), kind))
        for first, last, kind in (
            (run_first[:-1][linked], run_last[1:][linked], NOUN_NOUN),
            (run_first[:-1][with_teki], run_last[1:][with_teki], ADJECTIVE_NOUN),
            (run_first[plain] - 1, run_last[plain], ADJECTIVE_NOUN),
            (run_first[with_na] - 2, run_last[with_na], ADJECTIVE_NOUN),
        )
    ]
