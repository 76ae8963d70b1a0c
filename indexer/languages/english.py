"""English words: lemma, part of speech and search term."""

import gzip
import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

import msgspec
import Stemmer

from taiyaku.indexer.languages.words import MAX_TERM, Tag, Word

# Keeps 1,000, U.S., v8.0.1 and Node.js whole. A hyphen and a possessive are words of their own.
TOKEN = re.compile(
    r"\s*+(?:(?:[A-Z]\.){2,}|[^\W_]+(?:(?:(?<=\d),(?=\d{3})|\.(?=[a-z\d])|['’](?!s\b))[^\W_]+)*|['’]s\b|\S)"
)
VERSION = re.compile(r"v?(\d+\.\d+(?:\.\d+)*?)(?:\.0)*")
NUMBER = re.compile(r"(\d[\d,.]*)(?:st|nd|rd|th)?")
FUNCTION_WORDS = frozenset(
    """a about above according across after again against all almost along already also although always am among an and
    another any are aren't around as at be because been before behind being below besides between both but by can can't
    cannot could couldn't despite did didn't do does doesn't doing don't down during each either else etc even ever
    every few for from further had hadn't has hasn't have haven't having he hence her here hers herself him himself
    his how however i i'm i've if in inside instead into is isn't it its itself just many may me might more moreover
    most much must my neither no nor not now of off often on once only onto or other others otherwise our ours out
    over own per quite rather same several shall she should shouldn't since so some still such than that the their
    theirs them themselves then there therefore these they they're this those though through throughout thus till to
    too toward towards under unless unlike until up upon us very via was wasn't we we'll we're we've were weren't what
    when whenever where whereas whether which while who whom whose why will with within without won't would yet you
    you'll you're you've your yours 's""".split()
)
NUMBER_WORDS = {
    word: str(value)
    for words in (
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen",
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth",
    )
    for value, word in enumerate(words.split(), 1)
}
ADJECTIVE_ENDINGS = ("al", "ous", "ive", "able", "ible", "ic", "ful", "less")

_stem = Stemmer.Stemmer("english", 0).stemWord  # It holds the GIL throughout, so threads may share it.


def fold(text: str) -> str:
    """Lower case without accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.replace("’", "'")).casefold()
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))


@lru_cache(maxsize=500_000)
def describe(surface: str) -> Word:
    written = surface.strip()
    lemma, term, tag = _analyse(fold(written))
    # US, IT and WHO are names, and May is a month.
    if tag == Tag.FUNCTION and (written == "May" or (len(written) > 1 and written.isalpha() and written.isupper())):
        term = lemma
        tag = Tag.NAME
    elif tag > Tag.NUMBER and written[0].isupper():
        tag = Tag.NAME
    return surface, lemma, "", term, int(tag)


def terms(text: str) -> list[str]:
    return [term for token in TOKEN.findall(text.strip()) if (term := describe(token)[3])]


@lru_cache(maxsize=500_000)
def _analyse(word: str) -> tuple[str, str, Tag]:
    if word in FUNCTION_WORDS:
        return word, "", Tag.FUNCTION
    if not word[:1].isalnum() or " " in word:
        return word, "", Tag.SYMBOL
    if found := VERSION.fullmatch(word) or NUMBER.fullmatch(word):
        return word, found[1].replace(",", "")[:MAX_TERM], Tag.NUMBER
    if word in NUMBER_WORDS:
        return word, NUMBER_WORDS[word], Tag.NUMBER
    if not word.isalpha():
        return word, word.replace(".", "")[:MAX_TERM], Tag.FOREIGN
    lemmas = lemmas_of(word)
    lemma = (lemmas.get("NOUN") or lemmas.get("VERB") or (word,))[0]
    return lemma, _stem(lemma)[:MAX_TERM], _tag(word, lemmas)


def lemmas_of(word: str) -> dict[str, tuple[str, ...]]:
    """By part of speech, for a word in lower case."""
    return _lemmas().get(word, {})


@cache
def _lemmas() -> dict[str, dict[str, tuple[str, ...]]]:
    packed = files(__package__).joinpath("lemmas.json.gz").read_bytes()
    return msgspec.json.decode(gzip.decompress(packed), type=dict[str, dict[str, tuple[str, ...]]])


def _tag(word: str, lemmas: dict[str, tuple[str, ...]]) -> Tag:
    if "VERB" in lemmas and word not in lemmas["VERB"] and not word.endswith("s"):
        return Tag.GERUND if word.endswith("ing") else Tag.PARTICIPLE
    if "NOUN" in lemmas:
        return Tag.ACTION if "VERB" in lemmas else Tag.ADJECTIVE if "ADJ" in lemmas else Tag.NOUN
    for name, tag in (("ADJ", Tag.ADJECTIVE), ("VERB", Tag.VERB), ("ADV", Tag.ADVERB)):
        if name in lemmas:
            return tag
    return Tag.ADJECTIVE if word.endswith(ADJECTIVE_ENDINGS) else Tag.ADVERB if word.endswith("ly") else Tag.FOREIGN
