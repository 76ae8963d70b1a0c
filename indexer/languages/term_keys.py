"""When two terms are one: only if they are spellings or inflections of each other.

Everything that compares terms does so by these keys.
"""

import re
import unicodedata
from functools import lru_cache

from taiyaku.indexer.languages import english

# A hyphen, a slash or a dot inside a word is spelling. Between digits, or in C++ and .NET, a mark has meaning.
WORD = re.compile(r"(?<![^\s(])\.[^\W\d_]+|(?:[^\W\d_]\.){2,}|\d+(?:[.,/-]\d+)+|'s\b|[^\W_]+(?:'(?!s\b)[^\W_]+)*|\S")
SILENT = {"the", "'s", *"-‐‑–./_,'\"“”‘’()"}
PREPOSITIONS = frozenset("of for in on to with at by from as into out up off down over against through".split())
# Plurals that mean something else than their singular.
PLURAL_ONLY = frozenset(
    """goods savings earnings damages customs arms means news premises proceeds securities futures glasses
    belongings surroundings remains quarters forces manners odds ethics economics physics statistics""".split()
)
BRITISH = re.compile(
    r"(?<=\w{3})(?:is(?=e$|ed$|er$|ing$|ation)|ys(?=e$)|our(?=$|ed$|ing$|al$|able$)|ogue$)|(?<=\w\w)tre$"
)
AMERICAN = {"is": "iz", "ys": "yz", "our": "or", "ogue": "og", "tre": "ter"}

SEPARATORS = re.compile(r"[\s・·=‐-]+")
# サーバー and サーバ are one word, but ビール and ビル are two: only further into a word is the mark optional.
OPTIONAL_LONG_VOWEL = re.compile("(?<=[ァ-ー]{2}[ァアカガサザタダナハバパマヤャラワィリジティ])ー")
V_SOUNDS = {"ヴァ": "バ", "ヴィ": "ビ", "ヴェ": "ベ", "ヴォ": "ボ", "ヴ": "ブ"}


def term_key(term: str, language: str) -> str:
    return english_key(term) if language == "en" else cjk_key(term)


def cjk_key(term: str) -> str:
    """Ignores width, case, spaces and dots, and the optional long vowels of loanwords."""
    key = SEPARATORS.sub("", unicodedata.normalize("NFKC", term).casefold()) or term
    if "ヴ" in key:
        key = re.sub("|".join(V_SOUNDS), lambda found: V_SOUNDS[found[0]], key)
    return OPTIONAL_LONG_VOWEL.sub("", key) if "ー" in key else key


@lru_cache(maxsize=500_000)
def english_key(term: str) -> str:
    """Ignores width, case, accents, spaces, hyphens, articles, number and British spelling."""
    words = WORD.findall(unicodedata.normalize("NFKC", term).replace("’", "'"))
    if len(words) > 1 and term.isupper():  # Set in capitals, so that these are no acronyms.
        words = [word.lower() if len(word) > 1 and english.lemmas_of(word.lower()) else word for word in words]
    kept = [word for place, word in enumerate(words) if not _is_indefinite_article(words, place)]
    return "".join(map(word_key, kept)) or english.fold(term)


def _is_indefinite_article(words: list[str], place: int) -> bool:
    """It is in "win a medal", and not in "vitamin A deficiency" or "a-frame"."""
    if words[place] not in ("a", "an") or place + 1 == len(words) or words[place + 1] in SILENT:
        return False
    if place == 0:
        return True
    before = words[place - 1].lower()
    return before in PREPOSITIONS or "VERB" in english.lemmas_of(before)


@lru_cache(maxsize=500_000)
def word_key(word: str) -> str:
    """One word's part of `english_key`."""
    folded = english.fold(word)
    if folded in SILENT:
        return ""
    if word[-1:] == "." or "'" in folded:
        folded = re.sub("[.']", "", folded)
    return BRITISH.sub(lambda found: AMERICAN[found[0]], _singular(word, folded))


def _singular(written: str, folded: str) -> str:
    if written[-1:].isupper() or folded in PLURAL_ONLY or folded in english.FUNCTION_WORDS:
        return folded  # AIDS and HTTPS are no plurals.
    if written.endswith("s") and written[:-1].isupper() and len(written) > 2:
        return folded[:-1]  # But APIs is.
    if lemmas := english.lemmas_of(folded):
        return lemmas.get("NOUN", (folded,))[0]
    is_plural = len(folded) > 3 and re.search("[aeiouy].*[^aijosu]s$", folded)
    return folded[:-1] if is_plural else folded
