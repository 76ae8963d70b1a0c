"""Aligns long documents: finds anchors anywhere in them, and pairs the sentences around those.

So chapters may be added, missing or moved, and a book may be one file on one side and many on the other.
"""

import numpy as np

from taiyaku.indexer.text.corpus import Corpus
from taiyaku.miner.alignment.learning import learnt_table
from taiyaku.miner.alignment.sentences import REACH, SentencePairs, Stretches, pair_sentences, pair_within
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.models.anchors import best_matches, chain_starts, in_chains
from taiyaku.models.arrays import Flags, Ints, Matrix, best_of_each, spread
from taiyaku.models.bilingual import BilingualSpace
from taiyaku.models.matrices import count_matrix

LONG = 2 * REACH  # Sentences. In a shorter document, each is compared with all of its partner's.
MIN_BOOK = 40  # Sentences, for a document that is a large part of its side.
LARGE_PART = 0.2
MIN_ANCHORED = 0.1  # Of a document's sentences. With fewer, it is aligned as a whole with its partner.
MARGIN = 25  # Sentences beyond a chain's ends.
STRETCHES_A_BLOCK = 32
PAGE = 20  # Sentences.


def pair_with_books(context: StageContext, ja: Ints, en: Ints, only_these: bool) -> SentencePairs:
    """`ja` and `en` are the pairs of documents. Unless `only_these` count, a book may match any document."""
    ja_books, en_books = books(context.ja), books(context.en)
    has_book = ja_books[ja] | en_books[en]
    ja_pool, en_pool = np.unique(ja[has_book]), np.unique(en[has_book])
    if not only_these:
        ja_pool = np.union1d(ja_pool, _unsettled(context.ja, ja_books, ja[~has_book], context.en, en_books))
        en_pool = np.union1d(en_pool, _unsettled(context.en, en_books, en[~has_book], context.ja, ja_books))
    if not len(ja_pool) or not len(en_pool):
        return pair_sentences(context, ja, en)
    pool = _Pool(context, ja_pool, en_pool)
    found, is_anchored = pool.align(context.translation.table, ja)
    if is_anchored.any() and (table := learnt_table(context, found, lambda rows: rows // PAGE)) is not None:
        found, is_anchored = pool.align(table, ja)
    rest = ~is_anchored[ja]
    return SentencePairs._make(map(np.append, pair_sentences(context, ja[rest], en[rest]), found, strict=True))


class _Pool:
    """The sentences among which anchors are sought."""

    def __init__(self, context: StageContext, ja_documents: Ints, en_documents: Ints) -> None:
        self.context = context
        self.ja = spread(*context.ja.sentence_range(ja_documents))
        self.en = spread(*context.en.sentence_range(en_documents))
        ja_starts, en_starts = context.ja.sentence_starts, context.en.sentence_starts
        self.ja_counts = context.translation.count_units(ja_starts[self.ja], ja_starts[self.ja + 1])
        self.en_counts = context.en.count_terms(en_starts[self.en], en_starts[self.en + 1])

    def align(self, table: Matrix, paired: Ints) -> tuple[SentencePairs, Flags]:
        """Also which Japanese documents that settles. Of the `paired` ones, the rest are left to their partners."""
        context = self.context
        # A word's rarity is measured in pages: in a single document, every word is as common as any other.
        space = BilingualSpace(table, _by_page(self.ja_counts), _by_page(self.en_counts))
        rows, columns = best_matches(space.source_vectors(self.ja_counts), space.target_vectors(self.en_counts))
        sure = in_chains(self.ja[rows], self.en[columns])
        ja, en = self.ja[rows[sure]], self.en[columns[sure]]
        documents = context.ja.documents_of(ja)
        is_anchored = np.bincount(documents, minlength=len(context.ja)) > MIN_ANCHORED * _sizes(context.ja)
        kept = is_anchored[documents] | ~np.isin(documents, paired)
        found = pair_within(context, space, _stretches(context, ja[kept], en[kept]), STRETCHES_A_BLOCK)
        # Stretches overlap, so a sentence may have been paired twice.
        found = found.select(best_of_each(found.ja_first, found.probabilities))
        return found.select(np.sort(best_of_each(found.en_first, found.probabilities))), is_anchored


def _by_page(counts: Matrix) -> Matrix:
    rows = np.arange(counts.shape[0])
    return count_matrix(rows // PAGE, rows, (len(rows) // PAGE + 1, len(rows))) @ counts


def _sizes(corpus: Corpus) -> Ints:
    first, last = corpus.sentence_range(np.arange(len(corpus)))
    return last - first


def books(corpus: Corpus) -> Flags:
    sizes = _sizes(corpus)
    return np.asarray(sizes > min(LONG, max(MIN_BOOK, LARGE_PART * sizes.sum())))


def _unsettled(corpus: Corpus, own_books: Flags, paired: Ints, other: Corpus, other_books: Flags) -> Ints:
    """A side's books; and, if the other side is largely books, the documents that may be their chapters."""
    sizes = _sizes(other)
    if sizes[other_books].sum() < LARGE_PART * sizes.sum():
        return np.flatnonzero(own_books)
    return np.setdiff1d(np.arange(len(corpus)), paired)


def _stretches(context: StageContext, ja: Ints, en: Ints) -> Stretches:
    if not len(ja):
        return Stretches(ja, ja, en, en)
    ja_documents, en_documents = context.ja.documents_of(ja), context.en.documents_of(en)
    starts = chain_starts(ja, en, (np.diff(ja_documents) != 0) | (np.diff(en_documents) != 0))
    bounds = []
    for corpus, sentences, documents in ((context.ja, ja, ja_documents), (context.en, en, en_documents)):
        first, last = corpus.sentence_range(documents[starts])
        bounds.append(np.maximum(first, np.minimum.reduceat(sentences, starts) - MARGIN))
        bounds.append(np.minimum(last, np.maximum.reduceat(sentences, starts) + MARGIN + 1))
    return Stretches(*bounds)
