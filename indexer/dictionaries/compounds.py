"""Runs of neighbouring words, found for a whole corpus at once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from taiyaku.indexer.text.corpus import Corpus
from taiyaku.models.arrays import Flags, Ints


class Runs(NamedTuple):
    """Every run of one length."""

    words: Ints  # The distinct runs, a row each.
    starts: Ints  # The token at which each occurrence starts.
    rows: Ints  # Each occurrence's row in `words`.

    def joined(self, parts: Sequence[str]) -> list[str]:
        """Spells each distinct run with `parts`, which has a string for each word of the vocabulary."""
        columns = (map(parts.__getitem__, column) for column in self.words.T.tolist())
        return list(map("".join, zip(*columns, strict=True)))


def runs(corpus: Corpus, usable: Flags, longest: int, opening: Flags | None = None) -> Iterator[Runs]:
    """Runs of two to `longest` usable words within a sentence. `opening` narrows down the first word."""
    continues = np.append(usable[corpus.tokens], False)
    inside = continues[:-1].copy() if opening is None else opening[corpus.tokens]
    continues[corpus.sentence_starts] = False
    starts = np.flatnonzero(inside & continues[1:])
    size = len(usable)
    words = np.arange(size)[:, None]
    rows = corpus.tokens[starts].astype(np.int64)
    for length in range(2, longest + 1):
        going_on = continues[starts + length - 1]
        starts = starts[going_on]
        keys, rows = np.unique(rows[going_on] * size + corpus.tokens[starts + length - 1], return_inverse=True)
        words = np.column_stack([words[keys // size], keys % size])
        yield Runs(words, starts, rows)
