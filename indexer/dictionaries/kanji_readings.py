"""The ways in which kanji can be read, as the letters that English spells them with."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import jaconv
import numpy as np

from taiyaku.indexer.dictionaries.jmdict import general_dictionary
from taiyaku.indexer.languages import romanisation
from taiyaku.indexer.languages.english import FUNCTION_WORDS, lemmas_of
from taiyaku.indexer.languages.japanese import reading_of
from taiyaku.models.arrays import starts_of
from taiyaku.models.readings import MAX_LETTERS, Ragged, Spellings

DOUBLED = re.compile(r"([^aiueo])\1")
VOICED = {"k": "g", "sh": "j", "s": "z", "ch": "j", "ts": "z", "t": "d", "h": "bp", "f": "bp"}
ONSET = re.compile("|".join(VOICED))
CLIPPED = re.compile("(?<=[aiueo])(?:tsu|chi|ku|ki)$")  # 学校 is gakkō, and doubled consonants count once.
SMALL_KE = {"ヶ": ["ガ", "カ"], "ケ": ["ガ", "ケ"], "ッ": [], "っ": []}


def spell(ja_words: Sequence[str], en_words: Sequence[str], chinese: bool = False) -> Spellings:
    """An empty English word is one that is not to be read as Japanese."""
    spelt = [re.sub("(.)々", r"\1\1", word) if "々" in word else word for word in ja_words]
    alphabet, numbers = np.unique(np.frombuffer("".join(spelt).encode("utf-32-le"), np.uint32), return_inverse=True)
    characters = list(map(chr, alphabet.tolist()))
    readings = _readings(characters)
    if chinese:
        # English writes a Chinese name in pinyin, but a Japanese one, in the same characters, as Japanese reads it.
        from taiyaku.indexer.dictionaries.cedict import pinyin

        listed = pinyin(characters)
        readings = [
            sorted({*own, *filter(None, listed.get(character, ()))})
            for own, character in zip(readings, characters, strict=True)
        ]
    keys = [
        DOUBLED.sub(r"\1", key) if chinese or romanisation.SYLLABLES.fullmatch(key) else ""
        for key in romanisation.romaji_keys(en_words)
    ]
    return Spellings(
        Ragged(starts_of(list(map(len, spelt))), numbers.astype(np.int32)),
        starts_of(list(map(len, readings))),
        _letters([reading for options in readings for reading in options]),
        np.array([sum({1 << (ord(reading[0]) - ord("a")) for reading in options}) for options in readings], np.int64),
        _letters([key if 1 < len(key) <= MAX_LETTERS else "" for key in keys]),
    )


def _readings(characters: list[str]) -> list[list[str]]:
    listed = general_dictionary().readings(characters) | SMALL_KE
    kana = [
        [form for entry in listed.get(character, [character] if character >= "ぁ" else []) for form in _forms(entry)]
        for character in characters
    ]
    distinct = list({form for forms in kana for form in forms})
    variants = dict(zip(distinct, map(_variants, romanisation.reading_keys(distinct)), strict=True))
    return [sorted({variant for form in forms for variant in variants[form]}) for forms in kana]


def _forms(entry: str) -> list[str]:
    """A verb's reading in a name is its stem, or its continuative: と.る gives と and とり."""
    stem, _, ending = entry.replace("-", "").partition(".")
    continuative = ending[-1:].translate(str.maketrans("うくぐすつぬぶむる", "いきぎしちにびみり"))
    return [stem, stem + ending, stem + ending[:-1], stem + ending[:-1] + continuative]


def _variants(key: str) -> set[str]:
    found = {key, CLIPPED.sub("", key)}
    if onset := ONSET.match(key):
        found |= {voiced + key[onset.end() :] for voiced in VOICED[onset[0]]}
    # Names hide the particle の: 伏見宮 is Fushiminomiya.
    return {DOUBLED.sub(r"\1", form) for form in found | {f"no{key}"} if key and form}


def readings_as_romanised(terms: Sequence[str], readings: Sequence[str], english: Sequence[str]) -> list[str]:
    """The readings, corrected where the English spells another: 清水寺 beside Kiyomizu-dera is no キヨミズジ."""
    words = [
        [word for word in re.findall(r"[^\W\d_]+", text) if word.lower() not in FUNCTION_WORDS - {"no", "in"}]
        for text in english
    ]
    distinct = list({word for found in words for word in found})
    keys = {word: _single(key) for word, key in zip(distinct, romanisation.romaji_keys(distinct), strict=True)}
    is_romaji = {
        word: bool(romanisation.SYLLABLES.fullmatch(keys[word])) and (len(word) < 3 or not lemmas_of(word.lower()))
        for word in distinct
    }
    spoken = map(_single, romanisation.reading_keys(readings))
    corrected = list(readings)
    for row, (term, heard, found) in enumerate(zip(terms, spoken, words, strict=True)):
        parts = [keys[word] for word in found if is_romaji[word]]
        if any(len(part) > 2 and part not in heard for part in parts):
            orders = dict.fromkeys(("".join(parts), "".join(parts[::-1])))  # The family name may come last.
            corrected[row] = next(filter(None, (_read_as(term, letters) for letters in orders)), readings[row])
    return corrected


def _single(key: str) -> str:
    return DOUBLED.sub(r"\1", key)


def _read_as(term: str, letters: str) -> str | None:
    """In katakana, a reading whose start is spelt so. What the letters leave over is read as Sudachi reads it."""
    if not letters:
        return reading_of(term)
    for key, kana in _kana_readings(term[0]) if term else ():
        if letters.startswith(key) and (rest := _read_as(term[1:], letters[len(key) :])) is not None:
            return kana + rest
    return _read_as(term[1:], letters) if term[:1] == " " else None


@cache
def _kana_readings(character: str) -> list[tuple[str, str]]:
    """Each with its romanisation, the longest first."""
    listed = general_dictionary().readings([character]).get(character, [character] if character >= "ぁ" else [])
    plain = [jaconv.hira2kata(form) for entry in listed for form in _forms(entry) if form]
    voiced = [unicodedata.normalize("NFC", form[0] + mark) + form[1:] for form in plain for mark in "\u3099\u309a"]
    clipped = [form[:-1] + "ッ" for form in plain if len(form) > 1 and form[-1] in "ツチクキ"]
    forms = [
        *plain,
        *(form for form in voiced if form[1:2] not in ("\u3099", "\u309a")),
        *clipped,
        *(f"ノ{form}" for form in plain),
    ]
    keys = map(_single, romanisation.reading_keys(forms))
    return sorted(
        {(key, form): None for key, form in zip(keys, forms, strict=True) if key}, key=lambda pair: -len(pair[0])
    )


def _letters(words: list[str]) -> Ragged:
    letters = np.frombuffer("".join(words).encode("ascii"), np.uint8).astype(np.int32) - ord("a")
    return Ragged(starts_of(list(map(len, words))), letters)
