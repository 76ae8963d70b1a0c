"""Reads and tokenises two JSON Lines files on all cores, and does nothing else: the floor under `run`.

    uv run benchmarks/baselines/tokenise.py JA EN

It takes from each word what any miner needs: Sudachi's surface, lemma and part of speech, and the English stem.
"""

import json
import re
import sys
from functools import cache
from itertools import islice
from multiprocessing import Pool
from pathlib import Path

import Stemmer
from sudachipy import Dictionary

stem = cache(Stemmer.Stemmer("english").stemWord)


@cache
def sudachi():
    return Dictionary().tokenizer("B")


def words(language: str, text: str) -> list:
    if language == "en":
        return [stem(word) for word in re.findall(r"\w+", text.lower())]
    pieces = (text[start : start + 4000] for start in range(0, len(text), 4000))
    return [
        (m.surface(), m.dictionary_form(), m.part_of_speech()[0]) for piece in pieces for m in sudachi().tokenize(piece)
    ]


def count(batch: tuple[str, list[str]]) -> int:
    language, lines = batch
    return sum(
        len(words(language, f"{record.get('title') or ''}\n{record['text']}")) for record in map(json.loads, lines)
    )


def batches():
    for language, path in zip(("ja", "en"), sys.argv[1:], strict=True):
        with Path(path).open(encoding="utf-8") as stream:
            while lines := list(islice(stream, 500)):
                yield language, lines


if __name__ == "__main__":
    with Pool() as pool:
        print(f"{sum(pool.imap_unordered(count, batches())):,} words")
