"""What sentence pairs say about a candidate from the collections, where there are any.

統合 may well be "integration", but not in a manual whose translated sentences never say so.
"""

import numpy as np
from scipy.special import betaln

from taiyaku.miner.alignment.sentences import SentencePairs
from taiyaku.miner.stages.terms.phrases.inventory import Inventory
from taiyaku.models.arrays import Flags, Floats, Ints, Matrix, owners, places_in, spread, starts_of
from taiyaku.models.matrices import count_matrix

SURE_PAIR = 0.5
MAX_PAIRS = 40  # Of one term.
# Beta distributions of the share of a term's sentence pairs that hold the English, if that is right and if it is wrong.
IF_RIGHT = (1.8, 1.0)
IF_WRONG = (0.25, 2.5)
MAX_SUPPORT = 0.5  # A fragment of the translation is in those sentences too.


def sentence_support(ja: Inventory, en: Inventory, pairs: SentencePairs, terms: Ints, phrases: Ints) -> Floats:
    """For each Japanese term and English phrase, in log odds. 0 for a term that is in no sentence pair."""
    pairs = pairs.select(pairs.probabilities >= SURE_PAIR)
    ja_side, ja_is_read = _by_pair(ja, pairs.ja_first, pairs.ja_last)
    en_side, en_is_read = _by_pair(en, pairs.en_first, pairs.en_last)
    is_read = ja_is_read & en_is_read
    ja_side, en_side = ja_side[:, is_read], en_side[:, is_read]
    en_side.sort_indices()
    size = np.int64(is_read.sum())

    seen = np.diff(ja_side.indptr)[terms].clip(max=MAX_PAIRS)
    candidates = owners(starts_of(seen))
    in_pairs = ja_side.indices[spread(ja_side.indptr[terms], ja_side.indptr[terms] + seen)]
    is_held = places_in(owners(en_side.indptr) * size + en_side.indices, phrases[candidates] * size + in_pairs) >= 0
    together = np.bincount(candidates, is_held, len(terms))

    def likelihood(shape: tuple[float, float]) -> Floats:
        return np.asarray(betaln(shape[0] + together, shape[1] + seen - together) - betaln(*shape))

    return np.asarray((likelihood(IF_RIGHT) - likelihood(IF_WRONG)).clip(max=MAX_SUPPORT), np.float32)


def _by_pair(inventory: Inventory, first: Ints, last: Ints) -> tuple[Matrix, Flags]:
    """Terms by sentence pairs, and which pairs the inventory has read in full."""
    pairs = owners(starts_of(last - first))
    rows = places_in(inventory.sentences, spread(first, last))
    holds = count_matrix(rows[rows >= 0], pairs[rows >= 0], (len(inventory.sentences), len(first)))
    return inventory.by_sentence @ holds, np.bincount(pairs, rows < 0, len(first)) == 0
