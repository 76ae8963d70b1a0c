"""Related documents as Fukumoto and Suzuki publish them: a threshold on BM25 or cosine, within days and categories."""

import numpy as np

from taiyaku.indexer.engine import Queries
from taiyaku.miner.candidates import Candidates, day_windows
from taiyaku.miner.category_sets import category_sets
from taiyaku.miner.corpora import Corpora
from taiyaku.miner.paper_categories import THRESHOLD, classify_across, integrate, translated_counts
from taiyaku.models.arrays import Floats, Matrix, count_matrix, unit_rows
from taiyaku.models.similarity import pair_dots

DAYS = 3
THRESHOLDS = {"bm25": 40.0, "cosine": 0.4}
HITS = 50  # A document.


def relate(corpora: Corpora, days: int, similarity: str, hierarchy: str) -> tuple[Candidates, Floats]:
    translated, allowed = translated_counts(corpora, "ja"), _allowed(corpora, hierarchy)
    rows = np.arange(len(corpora.ja)) if allowed is None else np.flatnonzero(np.diff(allowed.indptr))
    windows = day_windows(corpora.ja.days[rows], (-days, days))
    queries = Queries(
        corpora.en.terms,
        translated[rows],
        windows,
        True,
        corpora.en.category_names,
        None if allowed is None else allowed[rows],
    )
    hits = corpora.search("en", queries, HITS)
    candidates = Candidates(rows[hits.queries], hits.documents, (-days, days))
    if similarity == "bm25":
        return candidates, hits.scores
    return candidates, pair_dots(unit_rows(translated), unit_rows(corpora.en.term_counts), candidates.ja, candidates.en)


def _allowed(corpora: Corpora, hierarchy: str) -> Matrix | None:
    """Japanese documents by the English categories to search. A document with none is not paired."""
    ja, en = corpora.ja, corpora.en
    if hierarchy == "none" or not en.category_names or (hierarchy == "both" and not ja.category_names):
        return None
    if hierarchy == "one":
        found = classify_across(corpora, "ja")
        return count_matrix(np.flatnonzero(found >= 0), found[found >= 0], (len(ja), len(en.category_names)))
    direct, inherited = integrate(corpora)
    matched, (rows, columns) = direct >= THRESHOLD, np.nonzero(inherited >= THRESHOLD)
    filed = en.categories.sum(axis=0) > 0
    for ja_set, en_set, _ in category_sets(ja, en, rows, columns, inherited[rows, columns]):
        matched[np.ix_(ja_set, en_set)] |= filed[en_set]
    rows, columns = np.nonzero(matched)
    return ja.categories @ count_matrix(rows, columns, matched.shape)
