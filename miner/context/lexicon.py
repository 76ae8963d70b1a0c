"""lexicon.tsv: the word translations that `pairs` used, which `search` reads instead of working them out again."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from taiyaku.indexer.text.corpus import Corpus
from taiyaku.indexer.text.documents import Language
from taiyaku.models.arrays import Floats, Ints, Matrix, owners
from taiyaku.models.matrices import keep_entries

LEXICON = "lexicon.tsv"
MIN_STRENGTH = 0.3
USAGE_SAMPLE = 5_000_000  # Tokens.

Option = tuple[str, str, float, int]  # A row of the lexicon: both terms, the strength, and the Japanese term's uses.


def lexicon_table(ja: Corpus, en: Corpus, table: Matrix) -> dict[str, list[str] | Floats | Ints]:
    """`table` has a row for each Japanese term, and then any for compounds."""
    words = table[: len(ja.terms)]
    words = keep_entries(words, words.data >= MIN_STRENGTH)
    known = ja.word_terms >= 0
    rows = owners(words.indptr)
    uses = np.bincount(ja.word_terms[known], np.bincount(ja.tokens[:USAGE_SAMPLE], minlength=len(known))[known])
    return {
        "ja": np.array(ja.terms, object)[rows].tolist(),
        "en": np.array(en.terms, object)[words.indices].tolist(),
        "strength": words.data,
        "uses": uses[rows].astype(np.int64),
    }


def look_up(lexicon: Path, terms: Sequence[str], language: Language) -> Iterator[Option]:
    text = lexicon.read_bytes()
    for term in terms:
        needle = (f"\n{term}\t" if language == "ja" else f"\t{term}\t").encode()
        place = text.index(b"\n")
        while (found := text.find(needle, place)) >= 0:
            place = text.index(b"\n", found + 1)
            ja, en, strength, uses = text[text.rindex(b"\n", 0, found + 1) + 1 : place].decode().split("\t")
            if term == (ja if language == "ja" else en):
                yield ja, en, float(strength), int(uses)
