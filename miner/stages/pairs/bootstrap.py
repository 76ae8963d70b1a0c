"""Translations that no dictionary has, learnt from the surest document pairs to judge the others."""

import numpy as np

from taiyaku.miner.alignment.learning import learnt_table
from taiyaku.miner.alignment.sentences import pair_sentences
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.pairs.retrieval import clear_winners
from taiyaku.models.arrays import Floats, Ints, Matrix

MAX_PAIRS = 2000


def with_learnt_terms(context: StageContext, ja: Ints, en: Ints, cosines: Floats) -> Matrix | None:
    """The translation table with them; None if there are none."""
    sure = np.flatnonzero(clear_winners(ja, en, cosines))
    sure = np.sort(sure[np.argsort(-cosines[sure], kind="stable")[:MAX_PAIRS]])
    return learnt_table(context, pair_sentences(context, ja[sure], en[sure]), context.ja.documents_of)
