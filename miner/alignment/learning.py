"""Translations that no dictionary has, learnt from sure sentence pairs."""

from collections.abc import Callable

import numpy as np

from taiyaku.miner.alignment.sentences import SentencePairs
from taiyaku.miner.alignment.words import align_words
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.models.arrays import Ints, Matrix, owners
from taiyaku.models.matrices import count_matrix, keep_entries, with_values

MIN_LINK = 0.7
MIN_DOCUMENTS = 2  # A link from one pair could only vouch for that same pair.


def learnt_table(context: StageContext, pairs: SentencePairs, document_of: Callable[[Ints], Ints]) -> Matrix | None:
    """The translation table with the words that were aligned, not merely seen together; None if there are none."""
    pairs = pairs.select(pairs.probabilities > 0.5)
    if not len(pairs.probabilities):
        return None
    bitext = align_words(context, pairs)
    table = context.translation.table
    cells, _, to_source, to_target = bitext.links
    pair, rows, columns = cells.locate(np.flatnonzero(to_source * to_target >= MIN_LINK**2))
    units, terms = cells.source.words[rows], cells.target.words[columns]
    documents = document_of(bitext.pairs.ja_first)
    links = np.unique((documents[pair] * table.shape[0] + units) * table.shape[1] + terms)
    counts = count_matrix(links // table.shape[1] % table.shape[0], links % table.shape[1], table.shape)
    counts = keep_entries(counts, counts.data >= MIN_DOCUMENTS)
    if not counts.nnz:
        return None
    seen = np.unique(documents[owners(cells.source.starts)] * table.shape[0] + cells.source.words) % table.shape[0]
    shares = counts.data / (np.bincount(seen, minlength=table.shape[0])[owners(counts.indptr)] + 1)
    return table.maximum(with_values(counts, np.sqrt(shares))).tocsr()
