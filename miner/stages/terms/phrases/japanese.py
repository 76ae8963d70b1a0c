"""The Japanese spans that could be terms."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from taiyaku.indexer.languages.scripts import JAPANESE_SCRIPT
from taiyaku.indexer.languages.words import NOMINAL, Tag
from taiyaku.indexer.text.term_search import key_parts
from taiyaku.indexer.text.token_sequence import TokenSequence
from taiyaku.models.arrays import Flags, Ints, owners, spread, starts_of

KINDS = ("noun", "name", "noun-noun", "adjective-noun", "verb-noun", "untranslated")
NOUN, NAME, NOUN_NOUN, ADJECTIVE_NOUN, VERB_NOUN, UNTRANSLATED = range(len(KINDS))
LONGEST = 8  # Tokens.
MIN_BOUND_NAMES = 3
LONGEST_LATIN = 3  # Words.
KATAKANA = re.compile("[ァ-ヺー]+")
LOANWORD = re.compile("[ァ-ヺー・]+")
HIRAGANA = re.compile("[ぁ-ゖー]{1,2}")
TIME_UNITS = "年 月 日 時 分 秒 世紀 歳 年代 年間 日間 年度 週間 時間 か月 ヶ月".split()
# Words that place or count a term without being part of it.
TRAILERS = "的 等 中 内 後 前 時 上 間 頃 側 用 以降 以外 以上 以下 同士 自体 自身 ら 毎 ごと なし 経由 向け 関連 出身 うち 未満".split()
LEADERS = ("各", "同", "約", "計", "当", "第", "お", "ご", "当該")
ADVERBS = "現在 以前 以後 以降 当時 当初 今回 今後 最近 その後 はじめ のち 通常 本来 複数 多く 一部 自分 次 すべて 全て".split()
BOUND_WORDS = ("当該", "同", "両", "者", "程度", "うち")  # They lean on what was said before.
# What comes before の or な in a free phrase, and never in a term.
POINTERS = """以下 以上 上記 下記 前記 前項 前条 次条 同項 同条 本項 後述 前述 上述 任意 特定 一定 個々 既存 最初 最後 元 別 他 ほか 一方 両方 各々 実際
今後 従来 多数 少数 大量 一連 種々 前 後 上 下 中 間 際 場合 とき 時 ため 今 昔 初 当該 同一 同様 何らか 追加 残り 以外 所定 本日 今年 昨年 去年""".split()
PLAIN_ADJECTIVES = """新しい 古い 多い 少ない 良い よい いい 悪い 大きい 小さい 詳しい 近い 遠い 正しい 難しい 珍しい 美しい 激しい 著しい 厳しい
様々 さまざま いろいろ 色々 必要 重要 簡単 便利 適切 主 新た 有名 十分 可能 同様 確か 大幅 主要 有用 大切 非常 容易 適当 大変 大き 多様""".split()


class Phrases(NamedTuple):
    first: Ints  # Tokens.
    last: Ints
    kinds: Ints
    named: Flags  # Has a proper noun.
    keys: Ints  # Spelling variants share a number.
    codes: Ints  # For each of those numbers, a code that is the same in any text.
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
    ordinal = ja.among("第") & ja.shifted(number, 1)
    leader = ja.among(*LEADERS) & ~ordinal
    trailer = ja.among(*TRAILERS)
    # Where one term plainly ends and another starts, though no particle says so.
    seam = ja.shifted(joiner | leader | ja.tagged(Tag.ADVERBIAL, Tag.COUNTER), -1) | joiner | number | trailer
    seam |= person & ~ja.shifted(person | ja.tagged(Tag.PREFIX), -1)
    can_open = nominal & (opens | ~ja.tagged(Tag.SUFFIX) & ~ja.shifted(number, -1)) & ~(leader & ja.tagged(Tag.PREFIX))
    can_open &= ~ja.among(*ADVERBS, *BOUND_WORDS)
    # Without its prefix, 未加工 or 第二次世界大戦 is another term.
    can_open &= ~ja.shifted(ja.tagged(Tag.PREFIX) & ~leader, -1)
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
    codes, keys = np.unique(ja.codes(first, last, key_parts(ja.vocabulary, "ja")), return_inverse=True)
    dot = joiner & ja.among("・", "=", "＝")  # It may part two terms, or only the words of one name.
    left_end = left_seam & ~ja.shifted(dot, -1)[first]
    right_end = right_seam & ~np.append(dot, False)[last]
    alone = np.bincount(keys[(left_whole | left_end) & (right_whole | right_end)], minlength=len(codes))[keys] > 0
    is_name = (last - first == 1) & named  # 尼崎 is a name even if the text has only 尼崎市.
    alone |= is_name & (np.bincount(keys)[keys] >= MIN_BOUND_NAMES) & ja.where(lambda surface: len(surface) > 1)[first]
    if wanted:
        written, spellings = ja.spell(first, last, ja.vocabulary.surfaces)
        alone |= np.array([spelling in wanted for spelling in spellings], bool)[written]
    signals = {
        "left_seam": left_seam,
        "right_seam": right_seam,
        "left_cut": ~left_whole & ~left_seam,
        "right_cut": ~right_whole & ~right_seam,
        "dotted": has_joiner,
        "whole_sentence": ja.row_starts()[first] & ja.row_starts()[last],
    }
    # A part of a compound is a term only if it also stands by itself somewhere.
    return Phrases(
        first[alone],
        last[alone],
        kinds[alone],
        named[alone],
        keys[alone],
        codes,
        {name: flags[alone] for name, flags in signals.items()},
    )


def written_parts(ja: TokenSequence) -> list[str]:
    return [" " if surface.isspace() else surface for surface in ja.vocabulary.surfaces]


def light_verbs(ja: TokenSequence) -> Flags:
    """する and できる, which turn the noun before them into a verb."""
    return ja.with_lemma("する", "できる", "出来る")


def _nominal(ja: TokenSequence) -> Flags:
    nominal = ja.tagged(*NOMINAL) & ~(ja.tagged(Tag.ACTION) & ja.shifted(light_verbs(ja), 1))
    nominal &= ~ja.among("は行", "が行", "な行", "や行")  # Nearly always a particle and 行, not a row of kana.
    stems = ja.tagged(Tag.ADJECTIVE) & ja.where(lambda surface: surface[-1:] > "ゖ")  # 重要 in 重要文化財.
    # The tokeniser often takes the 埋め込み of 埋め込みSQL for a verb. That would have an object, or end a clause.
    vocabulary = ja.vocabulary
    nouns = {
        word for word, tag in zip(vocabulary.surfaces, vocabulary.tags, strict=True) if tag in (Tag.NOUN, Tag.ACTION)
    }
    verbal = ja.tagged(Tag.VERB) & ja.where(lambda surface: surface in nouns and len(surface) > 1 and surface[0] > "ヿ")
    stems |= verbal & ~ja.shifted(ja.among("を", "に", "が", "と", "で", "も", "から", "て"), -1)
    return nominal | stems & ja.shifted(nominal, 1)


def _joiners(ja: TokenSequence, nominal: Flags) -> Flags:
    """The dots, spaces and hyphens that lie inside a term."""

    def between(before: Flags, after: Flags) -> Flags:
        return ja.shifted(before & nominal, -1) & ja.shifted(after & nominal, 1)

    person, latin = ja.tagged(Tag.PERSON), ja.tagged(Tag.FOREIGN)
    foreign = latin | ja.where(KATAKANA.fullmatch)
    spaced = between(person, nominal) | between(latin, nominal) | between(nominal, latin)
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
    adjoining &= ~ja.row_starts()[run_first[1:]] & ~ja.row_starts()[run_last[:-1]]
    linked = adjoining & ja.among("の")[run_first[1:] - 1] & ~ja.among(*POINTERS)[run_last[:-1] - 1]
    adjective = ja.tagged(Tag.ADJECTIVE) & ~ja.with_lemma(*PLAIN_ADJECTIVES)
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


def latin_runs(ja: TokenSequence) -> tuple[Ints, Ints]:
    """English that stands in Japanese text as a term does: a few words, with Japanese after them."""
    word = ja.tagged(Tag.FOREIGN) & ja.where(str.isascii)
    space = ja.among(" ")
    inside = word | (space | ja.among("-")) & ja.shifted(word, -1) & ja.shifted(word, 1)
    first = np.flatnonzero(inside & ~ja.shifted(inside, -1))
    last = np.flatnonzero(inside & ~ja.shifted(inside, 1)) + 1
    native = ja.where(JAPANESE_SCRIPT.match) | ja.among("、", "。")
    is_followed = ja.shifted(native | space & ja.shifted(native, 1), 1)[last - 1]
    in_code = ja.shifted(ja.where(lambda surface: surface.isascii() and not surface.isspace()), -1)[first]
    kept = is_followed & ~in_code & (last - first < 2 * LONGEST_LATIN)
    return first[kept], last[kept]
