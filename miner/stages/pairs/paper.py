"""Related documents as Fukumoto and Suzuki publish them: a threshold on BM25 or cosine, within days and categories."""

import numpy as np

from taiyaku.indexer.engines.protocol import Queries
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.categories.paper import THRESHOLD, classify_across, integrate, translated_counts
from taiyaku.miner.stages.categories.sets import category_sets
from taiyaku.miner.stages.pairs.retrieval import Candidates, day_windows
from taiyaku.models.arrays import Floats, Matrix
from taiyaku.models.matrices import count_matrix, unit_rows
from taiyaku.models.similarity import pair_dots

DAYS = 3
THRESHOLDS = {"bm25": 40.0, "cosine": 0.4}
HITS = 50  # A document.


def relate(context: StageContext, days: int, similarity: str, hierarchy: str) -> tuple[Candidates, Floats]:
    translated = translated_counts(context, "ja")
    allowed = _allowed(context, hierarchy)
    rows = np.arange(len(context.ja)) if allowed is None else np.flatnonzero(np.diff(allowed.indptr))
    windows = day_windows(context.ja.days[rows], (-days, days))
    queries = Queries(
        context.en.terms,
        translated[rows],
        windows,
        True,
        context.en.category_names,
        None if allowed is None else allowed[rows],
    )
    hits = context.search("en", queries, HITS)
    candidates = Candidates(rows[hits.queries], hits.documents, (-days, days))
    if similarity == "bm25":
        return candidates, hits.scores
    return candidates, pair_dots(unit_rows(translated), unit_rows(context.en.term_counts), candidates.ja, candidates.en)


def _allowed(context: StageContext, hierarchy: str) -> Matrix | None:
    """Japanese documents by the English categories to search. A document with none is not paired."""
    ja, en = context.ja, context.en
    if hierarchy == "none" or not en.category_names or (hierarchy == "both" and not ja.category_names):
        return None
    if hierarchy == "one":
        found = classify_across(context, "ja")
        return count_matrix(np.flatnonzero(found >= 0), found[found >= 0], (len(ja), len(en.category_names)))
    direct, inherited = integrate(context)
    matched = direct >= THRESHOLD
    (rows, columns) = np.nonzero(inherited >= THRESHOLD)
    filed = en.categories.sum(axis=0) > 0
    for ja_set, en_set, _ in category_sets(ja, en, rows, columns, inherited[rows, columns]):
        matched[np.ix_(ja_set, en_set)] |= filed[en_set]
    rows, columns = np.nonzero(matched)
    return ja.categories @ count_matrix(rows, columns, matched.shape)
