"""Texts to numbered words and sentences. This is what worker processes run."""

import os
import re
import time
from array import array
from collections.abc import Sequence
from threading import Thread
from typing import Any

import numpy as np
from numpy.typing import NDArray

from taiyaku.indexer import english, japanese
from taiyaku.indexer.documents import Language
from taiyaku.indexer.readers.text import usual_width
from taiyaku.indexer.words import Tokenised, Word

MAX_SENTENCE = 200  # Words. Longer stretches are cut, which bounds the cost of aligning them.
TERMINALS = frozenset("。．！？.!?")
CLOSERS = frozenset("」』）】)]”’\"'")
ABBREVIATION = re.compile(
    r"[A-Z]|Mrs?|Ms|Dr|Prof|St|Mt|No|Vol|Jr|Sr|Inc|Co|Corp|Ltd|Gen|Sen|Rep|Gov|Rev|Fig|vs|e\.g|i\.e"
)


class _Numbering(dict[Any, int]):
    """Numbers each new word as it first appears."""

    def __init__(self) -> None:
        self.words: list[Word] = []

    def add(self, key: object, word: Word) -> int:
        self[key] = number = len(self.words)
        self.words.append(word)
        return number

    def __missing__(self, surface: str) -> int:
        return self.add(surface, english.describe(surface))


def leave_with(parent: int) -> None:
    """Ends this worker soon after its parent is killed, instead of leaving it idle for minutes."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.3)
        os._exit(1)

    if os.getppid() == parent:  # On Windows, a launcher may stand between them.
        Thread(target=watch, daemon=True).start()


def tokenise(texts: Sequence[tuple[Language, str]]) -> Tokenised:
    numbering = _Numbering()
    known = numbering.get
    tokens = array("i")
    text_starts = [0]
    sudachi = None
    for language, written in texts:
        text = usual_width(written).replace("\r\n", "\n").replace("\r", "\n").strip()
        if language == "en":
            tokens.extend(map(numbering.__getitem__, english.TOKEN.findall(text)))
        elif text:
            sudachi = sudachi or japanese.new_tokenizer()
            for piece in japanese.pieces(text):
                for morpheme in sudachi.tokenize(piece):
                    number = known(key := (morpheme.surface(), morpheme.word_id()))
                    tokens.append(numbering.add(key, japanese.describe(morpheme)) if number is None else number)
        text_starts.append(len(tokens))
    numbers = np.array(tokens, np.int32)
    starts = _sentence_starts([word[0] for word in numbering.words], numbers, np.array(text_starts))
    return Tokenised(numbering.words, numbers, np.diff(starts), np.diff(np.searchsorted(starts, text_starts)))


def _sentence_starts(
    surfaces: list[str], tokens: NDArray[np.int32], text_starts: NDArray[np.int64]
) -> NDArray[np.int64]:
    bare = [surface.strip() for surface in surfaces]

    def where(test: list[bool], back: int = 0) -> NDArray[np.bool_]:
        """Whether the word `back` places before each token passes the test."""
        return np.concatenate([np.zeros(back, bool), np.array(test, bool)[tokens]])[: len(tokens)]

    terminal = [word in TERMINALS for word in bare]
    closer = [word in CLOSERS and word == surface for word, surface in zip(bare, surfaces, strict=True)]
    opener = [surface[:1].isspace() and not word[:1].islower() for word, surface in zip(bare, surfaces, strict=True)]
    abbreviation = [len(word) < 5 and bool(ABBREVIATION.fullmatch(word)) for word in bare]
    after_full_stop = where([word in ("。", "！", "？") for word in bare], 1) & ~where(closer) & ~where(terminal)
    after_period = (where(terminal, 1) & ~where(abbreviation, 2)) | (where(terminal, 2) & where(closer, 1))
    begins = np.append(
        where(["\n" in surface for surface in surfaces]) | after_full_stop | after_period & where(opener), True
    )
    begins[text_starts] = True
    starts = np.flatnonzero(begins)
    for long in np.flatnonzero(np.diff(starts) > MAX_SENTENCE):
        begins[starts[long] : starts[long + 1] : MAX_SENTENCE] = True
    return np.flatnonzero(begins)
