"""Japanese and Chinese keywords that meet in an English one, and the evidence that they mean the same."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from taiyaku.indexer.chinese import HAN, simplified
from taiyaku.indexer.keyword_store import Column, StoredLists
from taiyaku.indexer.lookup import Numbering
from taiyaku.miner.tables import Row
from taiyaku.models import bm25
from taiyaku.models.arrays import (
    Floats,
    Ints,
    Matrix,
    count_matrix,
    document_frequencies,
    keep_entries,
    owners,
    ranks_within,
    scale_columns,
    spread,
    starts_of,
    unit_rows,
    with_values,
)
from taiyaku.models.threads import map_blocks

WORD = re.compile(r"[^\W\d_]{3,}")
MAX_CONTEXTS = 12  # Records that describe one entry.


class Pier(NamedTuple):
    """One keyword glossary, a row an entry."""

    terms: list[str]
    english: list[str]
    bridges: Ints  # The English, numbered alike in both glossaries.
    counts: Ints
    scores: Floats

    @classmethod
    def of(cls, rows: Sequence[Row], language: str, bridges: Numbering) -> "Pier":
        terms, english, counts, scores = ([row[name] for row in rows] for name in (language, "en", "count", "score"))
        numbers = bridges.of(map(str.casefold, english))
        return cls(terms, english, numbers, np.array(counts, np.int64), np.array(scores, np.float64))

    def ranks(self) -> Ints:
        """Among the translations of its English, 0 for the commonest."""
        return ranks_within(self.bridges, self.counts + self.scores / 2)

    def shares(self) -> Floats:
        """Its share of the links of its English."""
        mass = self.counts * self.scores + 1e-9
        return np.asarray(mass / np.bincount(self.bridges, mass)[self.bridges])


def join(ja: Pier, zh: Pier, top: int) -> tuple[Ints, Ints]:
    """The rows of every two entries with the same English, each among its `top` translations."""
    left, right = (np.flatnonzero(pier.ranks() < top) for pier in (ja, zh))
    right = right[np.argsort(zh.bridges[right], kind="stable")]
    first, last = (np.searchsorted(zh.bridges[right], ja.bridges[left], side) for side in ("left", "right"))
    return np.repeat(left, last - first), right[spread(first, last)]


def han_likeness(ja: list[str], zh: list[str]) -> Floats:
    """Dice's coefficient of the characters, once both are in Simplified forms. Latin letters count as words."""

    def parts(texts: list[str], japanese: bool) -> list[set[str]]:
        distinct = list(dict.fromkeys(texts))
        plain = zip(distinct, simplified(distinct, japanese), strict=True)
        found = {text: {*"".join(HAN.findall(form)), *re.findall("[a-z0-9]+", form.lower())} for text, form in plain}
        return list(map(found.__getitem__, texts))

    return np.array(
        [2 * len(a & b) / (len(a) + len(b) or 1) for a, b in zip(parts(ja, True), parts(zh, False), strict=True)]
    )


def context_likeness(
    piers: Sequence[Pier], lists: Sequence[StoredLists], rows: Sequence[Ints]
) -> tuple[Floats, Floats]:
    """The cosines of two entries' signatures: by the words of their records' abstracts, and by the keywords beside them."""
    words, keywords = Numbering(), Numbering()
    abstracts, neighbours = [], []
    for pier, stored, wanted in zip(piers, lists, rows, strict=True):
        own, en = stored.columns()
        records = _records(pier, np.unique(wanted), own, en)
        is_read = (document_frequencies(records) > 0).tolist()
        texts = [
            dict.fromkeys(WORD.findall(text.lower())) if read else {}
            for text, read in zip(stored.texts("abstracts"), is_read, strict=True)
        ]
        found = words.of(chain.from_iterable(texts))
        abstracts.append((records, owners(starts_of(list(map(len, texts)))), found))
        numbers = keywords.of(map(str.casefold, en.distinct))[en.numbers]
        neighbours.append((records, owners(en.starts), numbers))
    return _cosines(abstracts, len(words), rows), _cosines(neighbours, len(keywords), rows)


def _records(pier: Pier, entries: Ints, own: Column, en: Column) -> Matrix:
    """Entries by the first few records that list both of their keywords."""

    def listing(column: Column, texts: list[str]) -> Matrix:
        folded = Numbering()
        numbers = folded.of(map(str.casefold, column.distinct))[column.numbers]
        wanted = folded.of(texts[entry].casefold() for entry in entries.tolist())
        return count_matrix(numbers, owners(column.starts), (len(folded), len(column.starts) - 1))[wanted]

    both = listing(own, pier.terms).multiply(listing(en, pier.english)).tocsr()
    both = keep_entries(both, np.arange(both.nnz) - both.indptr[owners(both.indptr)] < MAX_CONTEXTS)
    return count_matrix(entries[owners(both.indptr)], both.indices, (len(pier.terms), both.shape[1]))


def _cosines(sides: list[tuple[Matrix, Ints, Ints]], width: int, rows: Sequence[Ints]) -> Floats:
    """Each side is entries by records, and the record and number of every word."""
    texts = [count_matrix(record, word, (records.shape[1], width)) for records, record, word in sides]
    idf = bm25.idf(np.sum(list(map(document_frequencies, texts)), axis=0), sum(text.shape[0] for text in texts))
    sums = [records @ text for (records, _, _), text in zip(sides, texts, strict=True)]
    left, right = (unit_rows(scale_columns(with_values(part, np.sqrt(part.data)), idf)) for part in sums)
    cosines = map_blocks(
        lambda block: left[rows[0][block]].multiply(right[rows[1][block]]).sum(axis=1), len(rows[0]), 20_000
    )
    return np.concatenate([np.empty(0), *cosines])
