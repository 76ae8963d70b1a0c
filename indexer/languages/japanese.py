"""Japanese words, from Sudachi."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from sudachipy import Config, Dictionary

from taiyaku.indexer.languages import english
from taiyaku.indexer.languages.words import MAX_TERM, Tag, Word

# Sudachi takes 49,149 bytes, and 65,535 once normalised, when one character can have become 33 bytes.
PIECE = re.compile(
    r".{1,1900}\Z|.{1,1900}(?:(?<=[。\n])|\Z)|.{1,1900}(?<=[\W])|.{1,1900}(?<=[ぁ-ん])|.{1,1900}", re.DOTALL
)
LATIN = re.compile(r"[A-Za-zÀ-ž\d][A-Za-zÀ-ž\d.']*")
PLUGINS = "com.worksap.nlp.sudachi"
NOUN = ["名詞", "普通名詞", "一般", "*", "*", "*"]
SYMBOL = ["補助記号", "一般", "*", "*", "*", "*"]
# The stock settings, less the plug-in that hides a bracketed reading inside the word before it, and plus one
# that keeps Node.js and v8.0.1 whole, as in English. The ids are those of unknown nouns and symbols in unk.def.
SETTINGS = Config(
    inputTextPlugin=[{"class": f"{PLUGINS}.DefaultInputTextPlugin"}],
    oovProviderPlugin=[
        {
            "class": f"{PLUGINS}.RegexOovProvider",
            "regex": r"(?:[0-9]*[a-z][a-z0-9]*|[0-9]+\.[0-9]+)(?:\.[a-z0-9]+)*",
            "maxLength": 200,
            "oovPOS": NOUN,
            "leftId": 5139,
            "rightId": 5139,
            "cost": -5000,
        },
        {"class": f"{PLUGINS}.MeCabOovPlugin", "charDef": "char.def", "unkDef": "unk.def"},
        {"class": f"{PLUGINS}.SimpleOovPlugin", "oovPOS": SYMBOL, "leftId": 5968, "rightId": 5968, "cost": 3857},
    ],
)
TAGS = {
    ("空白",): Tag.SPACE,
    ("補助記号",): Tag.SYMBOL,
    ("記号",): Tag.NOUN,  # Single kanji, mostly of names that the dictionary lacks.
    ("名詞",): Tag.NOUN,
    ("名詞", "数詞"): Tag.NUMBER,
    ("名詞", "助動詞語幹"): Tag.FUNCTION,
    ("名詞", "固有名詞"): Tag.NAME,
    ("名詞", "固有名詞", "人名"): Tag.PERSON,
    ("名詞", "普通名詞", "サ変可能"): Tag.ACTION,
    ("名詞", "普通名詞", "サ変形状詞可能"): Tag.ACTION,
    ("名詞", "普通名詞", "副詞可能"): Tag.ADVERBIAL,
    ("名詞", "普通名詞", "助数詞可能"): Tag.COUNTER,
    ("接頭辞",): Tag.PREFIX,
    ("接尾辞", "名詞的"): Tag.SUFFIX,
    ("接尾辞", "形状詞的"): Tag.SUFFIX,
    ("接尾辞", "名詞的", "助数詞"): Tag.COUNTER,
    ("形状詞",): Tag.ADJECTIVE,
    ("形状詞", "助動詞語幹"): Tag.FUNCTION,
    ("形容詞",): Tag.ADJECTIVE,
    ("動詞",): Tag.VERB,
    ("副詞",): Tag.ADVERB,
}
# Grammar that Sudachi files under nouns, verbs and adjectives, by normalised form.
FUNCTION_WORDS = frozenset(
    """為る 有る 居る 成る 言う 出来る 因る 依る 於く つく 就く 来る 行く おる 仕舞う 下さる 頂く 致す 御座る 無い 対する 関する
    こと 事 物 為 所 儘 訳 筈 等 達 様 さん 他 内 共 際 辺り 通り""".split()
)


@cache
def _dictionary() -> Any:
    return Dictionary(config=SETTINGS)


def new_tokenizer() -> Any:
    """One a thread."""
    return _dictionary().tokenizer("B")


def pieces(text: str) -> Iterator[str]:
    """Cuts a text to what Sudachi accepts, at the best break in reach, losing nothing."""
    return (piece[0] for piece in PIECE.finditer(text))


@cache
def reading_of(text: str) -> str:
    """In katakana. For short texts that recur, such as a particle and a verb."""
    return "".join(morpheme.reading_form() for morpheme in new_tokenizer().tokenize(text))


def describe(morpheme: Any) -> Word:
    surface, normal = morpheme.surface(), morpheme.normalized_form()
    part = morpheme.part_of_speech()
    tag = TAGS.get(part[:3], TAGS.get(part[:2], TAGS.get(part[:1], Tag.FUNCTION)))
    if LATIN.fullmatch(surface):
        _, _, _, term, english_tag = english.describe(surface)
        return surface, surface, "", term, int(Tag.NUMBER if english_tag == Tag.NUMBER else Tag.FOREIGN)
    if not any(map(str.isalnum, surface)):
        tag = Tag.SYMBOL if surface.strip() else Tag.SPACE
    elif normal in FUNCTION_WORDS and not (tag == Tag.SUFFIX and surface in ("所", "物", "内")):
        tag = Tag.FUNCTION
    if tag <= Tag.FUNCTION:
        return surface, morpheme.dictionary_form(), "" if tag < Tag.FUNCTION else morpheme.reading_form(), "", int(tag)
    return surface, morpheme.dictionary_form(), morpheme.reading_form(), "_".join(normal.split())[:MAX_TERM], int(tag)
