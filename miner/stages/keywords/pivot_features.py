"""Japanese and Chinese keywords that meet in an English one, and the evidence that they mean the same."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from taiyaku.indexer.languages.chinese import HAN, simplified
from taiyaku.indexer.storage.string_table import Numbering
from taiyaku.indexer.text.keyword_store import Column, StoredLists
from taiyaku.miner.workspace.tsv import Row
from taiyaku.models import bm25
from taiyaku.models.arrays import Floats, Ints, Matrix, owners, ranks_within, spread, starts_of
from taiyaku.models.matrices import (
    count_matrix,
    document_frequencies,
    keep_entries,
    scale_columns,
    unit_rows,
    with_values,
)
from taiyaku.models.parallel import map_blocks

WORD = re.compile(r"[^\W\d_]{3,}")
MAX_CONTEXTS = 12  # Records that describe one entry.


class KeywordGlossary(NamedTuple):
    """One keyword glossary, a row an entry."""

    terms: list[str]
    english: list[str]
    english_ids: Ints  # The English, numbered alike in both glossaries.
    counts: Ints
    scores: Floats
    ranks: Ints  # Among the translations of its English, 0 for the commonest.

    @classmethod
    def of(cls, rows: Sequence[Row], language: str, english_ids: Numbering) -> KeywordGlossary:
        terms = [row[language] for row in rows]
        english = [row["en"] for row in rows]
        numbers = english_ids.of(map(str.casefold, english))
        counts = np.array([row["count"] for row in rows], np.int64)
        scores = np.array([row["score"] for row in rows], np.float64)
        return cls(terms, english, numbers, counts, scores, ranks_within(numbers, counts + scores / 2))

    def shares(self) -> Floats:
        """Its share of the links of its English."""
        mass = self.counts * self.scores + 1e-9
        return np.asarray(mass / np.bincount(self.english_ids, mass)[self.english_ids])


def join(ja: KeywordGlossary, zh: KeywordGlossary, top: int) -> tuple[Ints, Ints]:
    """The rows of every two entries with the same English, each among its `top` translations."""
    left, right = (np.flatnonzero(glossary.ranks < top) for glossary in (ja, zh))
    right = right[np.argsort(zh.english_ids[right], kind="stable")]
    first, last = (np.searchsorted(zh.english_ids[right], ja.english_ids[left], side) for side in ("left", "right"))
    return np.repeat(left, last - first), right[spread(first, last)]


def han_likeness(ja: list[str], zh: list[str]) -> Floats:
    """Dice's coefficient of the characters, once both are in Simplified forms. Latin letters count as words."""

    def parts(texts: list[str], japanese: bool) -> list[set[str]]:
        distinct = list(dict.fromkeys(texts))
        plain = zip(distinct, simplified(distinct, japanese), strict=True)
        found = {text: {*"".join(HAN.findall(form)), *re.findall("[a-z0-9]+", form.lower())} for text, form in plain}
        return [found[text] for text in texts]

    return np.array(
        [2 * len(a & b) / (len(a) + len(b) or 1) for a, b in zip(parts(ja, True), parts(zh, False), strict=True)]
    )


def context_likeness(
    glossaries: Sequence[KeywordGlossary], lists: Sequence[StoredLists], rows: Sequence[Ints]
) -> tuple[Floats, Floats]:
    """The cosines of two entries' signatures: by the words of their records' abstracts, and by the keywords beside them."""
    words, keywords = Numbering(), Numbering()
    abstracts, neighbours = [], []
    for glossary, stored, wanted in zip(glossaries, lists, rows, strict=True):
        own, en = stored.columns()
        records = _records(glossary, np.unique(wanted), own, en)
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


def _records(glossary: KeywordGlossary, entries: Ints, own: Column, en: Column) -> Matrix:
    """Entries by the first few records that list both of their keywords."""

    def listing(column: Column, texts: list[str]) -> Matrix:
        folded = Numbering()
        numbers = folded.of(map(str.casefold, column.distinct))[column.numbers]
        wanted = folded.of(texts[entry].casefold() for entry in entries.tolist())
        return count_matrix(numbers, owners(column.starts), (len(folded), len(column.starts) - 1))[wanted]

    both = listing(own, glossary.terms).multiply(listing(en, glossary.english)).tocsr()
    both = keep_entries(both, np.arange(both.nnz) - both.indptr[owners(both.indptr)] < MAX_CONTEXTS)
    return count_matrix(entries[owners(both.indptr)], both.indices, (len(glossary.terms), both.shape[1]))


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
