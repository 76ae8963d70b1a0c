"""Texts to numbered words and sentences. This is what worker processes run."""

import re
import uuid
from array import array
from collections.abc import Sequence
from string import ascii_uppercase
from threading import local
from typing import Any

import numpy as np
from numpy.typing import NDArray

from taiyaku.indexer.languages import english, japanese
from taiyaku.indexer.languages.scripts import JAPANESE_SCRIPT, normalise
from taiyaku.indexer.languages.words import Tokenised, Word
from taiyaku.indexer.text.documents import Language
from taiyaku.models.arrays import Ints, spread, starts_of

MAX_SENTENCE = 200  # Words. Longer stretches are cut, which bounds the cost of aligning them.
FULL_STOPS = frozenset("。．！？‼⁇⁈⁉")
TERMINALS = FULL_STOPS | set(".!?")
CLOSERS = frozenset("」』）】)]”’\"'")
ABBREVIATIONS = frozenset(
    """Mr Mrs Ms Messrs Dr Prof St Mt Jr Sr Gen Sen Rep Gov Rev Lt Col Sgt Capt Hon Inc Co Corp Ltd Bros Dept Univ
    No Nos Vol Vols Fig Figs Eq Eqs Ref Refs Sec Sect Ch Chap Art Ver p pp para fig eq ref vol
    Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec vs v e.g i.e al cf ca approx resp viz incl esp""".split()
) | set(ascii_uppercase)
TERMINAL, FULL_STOP, CLOSER, OPENER, ABBREVIATED, NEW_LINE, JAPANESE = (1 << bit for bit in range(7))
SPACE_AFTER_SPACE = re.compile(r" (?<=\s )")
LONE_SPACE = re.compile(r" (?<=\S )")
MAX_REMEMBERED = 600_000  # Chunks.

_local = local()


def warm_up(language: Language) -> None:
    """Loads the dictionaries, so that workers forked afterwards share them."""
    english.lemmas_of("a")
    if language == "ja":
        japanese.new_tokenizer()


def tokenise(texts: Sequence[tuple[Language, str]], job: str) -> Tokenised:
    """Within one job, each thread or process describes a word only the first time it meets it."""
    if getattr(_local, "job", None) != job or len(_local.tokeniser) > MAX_REMEMBERED:
        _local.job = job
        _local.tokeniser = Tokeniser()
    tokeniser: Tokeniser = _local.tokeniser
    return tokeniser.tokenise(texts)


class Tokeniser(dict[Any, int]):
    """Numbers the chunks of a text as they first appear: Sudachi's morphemes, or English up to the next space.

    Most English chunks recur, so the pattern that splits them into words seldom has to run.
    """

    def __init__(self) -> None:
        self._name = uuid.uuid4().hex
        self._english: dict[str, int] = {}
        self._new: list[Word] = []
        self._roles = array("B")  # For each word, its part in ending a sentence.
        self._chunk_words = array("i")
        self._chunk_starts = array("i", [0])
        self._sudachi: Any = None

    def __missing__(self, chunk: str | tuple[str]) -> int:
        for surface in english.TOKEN.findall(chunk[0] if isinstance(chunk, tuple) else f" {chunk}"):
            if (number := self._english.get(surface)) is None:
                number = self._english[surface] = self._add_word(english.describe(surface))
            self._chunk_words.append(number)
        return self._end_chunk(chunk)

    def _add_word(self, word: Word) -> int:
        self._new.append(word)
        self._roles.append(_role(word[0]))
        return len(self._roles) - 1

    def _end_chunk(self, key: object) -> int:
        self[key] = number = len(self)
        self._chunk_starts.append(len(self._chunk_words))
        return number

    def tokenise(self, texts: Sequence[tuple[Language, str]]) -> Tokenised:
        chunks: list[int] = []
        text_starts = [0]
        for language, written in texts:
            if text := written and _with_plain_breaks(normalise(written)).strip():
                chunks += self._japanese(text) if language == "ja" else map(self.__getitem__, _chunks(text))
            text_starts.append(len(chunks))
        numbers = np.array(chunks, np.int32)
        bounds = np.array(self._chunk_starts, np.int32)
        before = starts_of(np.diff(bounds)[numbers])
        tokens = np.array(self._chunk_words, np.int32)[spread(bounds[numbers], bounds[numbers + 1])]
        starts = _sentence_starts(np.array(self._roles, np.uint8)[tokens], before[text_starts])
        words = self._new
        self._new = []
        return Tokenised(
            words, tokens, np.diff(starts), np.diff(np.searchsorted(starts, before[text_starts])), self._name
        )

    def _japanese(self, text: str) -> list[int]:
        self._sudachi = self._sudachi or japanese.new_tokenizer()
        numbers = []
        known = self.get
        for piece in japanese.pieces(text):
            for morpheme in self._sudachi.tokenize(piece):
                if (number := known(key := (morpheme.word_id(), morpheme.surface()))) is None:
                    number = self._new_morpheme(morpheme, key)
                numbers.append(number)
        return numbers

    def _new_morpheme(self, morpheme: Any, key: tuple[object, ...]) -> int:
        if morpheme.is_oov() and not morpheme.surface().isascii():  # Such words share ids: 一 may be イチ or ヒト.
            key = (*key, morpheme.reading_form(), morpheme.normalized_form())
        if key not in self:
            self._chunk_words.append(self._add_word(japanese.describe(morpheme)))
            self._end_chunk(key)
        return self[key]


def _with_plain_breaks(text: str) -> str:
    for line_break in ("\r\n", "\r", "\v", "\f", "\x85", "\u2028", "\u2029"):
        text = text.replace(line_break, "\n")
    return text


def _chunks(text: str) -> list[Any]:
    """Each stands for a space and itself, except the first, which a tuple marks. Other white space stays inside."""
    chunks: list[Any] = LONE_SPACE.split(text) if SPACE_AFTER_SPACE.search(text) else text.split(" ")
    chunks[0] = (chunks[0],)
    return chunks


def _role(surface: str) -> int:
    word = surface.strip()
    roles = {
        TERMINAL: word in TERMINALS,
        FULL_STOP: word in FULL_STOPS,
        CLOSER: surface in CLOSERS,
        OPENER: surface[:1].isspace() and not word[:1].islower(),
        ABBREVIATED: word in ABBREVIATIONS,
        NEW_LINE: "\n" in surface,
        JAPANESE: bool(JAPANESE_SCRIPT.search(word)),
    }
    return sum(role for role, applies in roles.items() if applies)


def _sentence_starts(roles: NDArray[np.uint8], text_starts: Ints) -> Ints:
    padded = np.concatenate([np.zeros(2, np.uint8), roles])

    def where(role: int, back: int = 0) -> NDArray[np.bool_]:
        """Whether the word `back` places before each token has the role."""
        return np.asarray(padded[2 - back : len(padded) - back] & role > 0)

    is_initial = where(ABBREVIATED, 2) & where(ABBREVIATED)  # Ｕ．Ｓ．
    after_full_stop = where(FULL_STOP, 1) & ~where(CLOSER | TERMINAL) & ~is_initial
    after_full_stop |= where(JAPANESE, 2) & where(TERMINAL, 1) & where(JAPANESE)  # Japanese needs no space after a dot.
    after_period = (where(TERMINAL, 1) & ~where(ABBREVIATED, 2)) | (where(TERMINAL, 2) & where(CLOSER, 1))
    begins = np.append(where(NEW_LINE) | after_full_stop | after_period & where(OPENER), True)
    begins[text_starts] = True
    starts = np.flatnonzero(begins)
    for long in np.flatnonzero(np.diff(starts) > MAX_SENTENCE):
        begins[starts[long] : starts[long + 1] : MAX_SENTENCE] = True
    return np.flatnonzero(begins)
