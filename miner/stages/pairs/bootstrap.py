"""Translations that no dictionary has, learnt from the surest document pairs to judge the others."""

import numpy as np

from taiyaku.miner.alignment.sentences import pair_sentences
from taiyaku.miner.alignment.words import align_words
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.pairs.retrieval import clear_winners
from taiyaku.models.arrays import Floats, Ints, Matrix, owners
from taiyaku.models.matrices import count_matrix, keep_entries, with_values

MAX_PAIRS = 2000
MIN_LINK = 0.7
MIN_DOCUMENTS = 2  # A link from one pair could only vouch for that same pair.


def with_learnt_terms(context: StageContext, ja: Ints, en: Ints, cosines: Floats) -> Matrix | None:
    """The translation table with the words that were aligned, not merely seen together; None if there are none."""
    sure = np.flatnonzero(clear_winners(ja, en, cosines))
    sure = np.sort(sure[np.argsort(-cosines[sure], kind="stable")[:MAX_PAIRS]])
    pairs = pair_sentences(context, ja[sure], en[sure])
    pairs = pairs.select(pairs.probabilities > 0.5)
    if not len(pairs.probabilities):
        return None
    bitext = align_words(context, pairs)
    table = context.translation.table
    cells, _, to_source, to_target = bitext.links
    pair, rows, columns = cells.locate(np.flatnonzero(to_source * to_target >= MIN_LINK**2))
    units, terms = cells.source.words[rows], cells.target.words[columns]
    documents = context.ja.documents_of(bitext.pairs.ja_first)
    links = np.unique((documents[pair] * table.shape[0] + units) * table.shape[1] + terms)
    counts = count_matrix(links // table.shape[1] % table.shape[0], links % table.shape[1], table.shape)
    counts = keep_entries(counts, counts.data >= MIN_DOCUMENTS)
    if not counts.nnz:
        return None
    seen = np.unique(documents[owners(cells.source.starts)] * table.shape[0] + cells.source.words) % table.shape[0]
    shares = counts.data / (np.bincount(seen, minlength=table.shape[0])[owners(counts.indptr)] + 1)
    return table.maximum(with_values(counts, np.sqrt(shares))).tocsr()
