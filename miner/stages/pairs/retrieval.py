"""Candidate pairs of documents, from BM25 queries within a date window that is given or learnt."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.indexer.engines.protocol import Queries
from taiyaku.indexer.languages.words import Tag
from taiyaku.indexer.readers.dates import CALENDAR, UNDATED
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.models.arrays import Flags, Floats, Ints, Matrix, owners
from taiyaku.models.matrices import keep_entries
from taiyaku.models.pair_evidence import learn_window
from taiyaku.models.parallel import map_blocks
from taiyaku.models.similarity import pair_dots, rivals, top_per_row

Window = tuple[int, int]  # The least and the greatest lag: the Japanese date minus the English one.

QUERY_TERMS = 64
MAX_POSTINGS = 200_000  # That one query reads.
HITS = 20
HITS_BEYOND_WINDOW = 3
TERMS_BEYOND_WINDOW = 12
PILOT_QUERIES = 1200
STRAY_SHARE = 0.35  # With more of the pilot's pairs outside the window, the rest of the dates are searched too.


class Candidates(NamedTuple):
    ja: Ints  # Ascending.
    en: Ints
    window: Window | None


def find_candidates(context: StageContext, days: int | None) -> Candidates:
    ja, en = context.ja, context.en
    queries = _queries(context)
    everyone = np.arange(len(ja))
    dated = np.flatnonzero(ja.days != UNDATED)
    window = None
    strays = False
    if len(dated) and (en.days != UNDATED).any():
        window, strays = ((-days, days), False) if days is not None else _pilot(context, queries, dated)
    found = [_retrieve(context, queries, everyone, window, HITS)]
    if strays:  # Years apart, the same number or version is a coincidence, so only words are searched for.
        is_word = ~np.isin(queries.indices, en.word_terms[en.tags == Tag.NUMBER])
        words = keep_entries(queries, is_word)
        words = top_per_row(words, TERMS_BEYOND_WINDOW, words.data * context.space.target_idf[words.indices])
        found.append(_retrieve(context, words, dated, None, HITS_BEYOND_WINDOW))
    keys = np.unique(np.concatenate([rows * len(en) + columns for rows, columns in found]))
    return Candidates(keys // len(en), keys % len(en), window)


def clear_winners(ja: Ints, en: Ints, cosines: Floats) -> Flags:
    """The pairs well ahead of every rival on both sides."""
    return np.asarray(
        (cosines > 1.3 * np.maximum(rivals(ja, cosines, 1), rivals(en, cosines, 1))[:, 0]) & (cosines > 0.1)
    )


def lags(context: StageContext, ja: Ints, en: Ints) -> tuple[Ints, Flags]:
    """Each pair's lag in days, and whether it has one."""
    ja_days, en_days = context.ja.days[ja], context.en.days[en]
    return ja_days - en_days, (ja_days != UNDATED) & (en_days != UNDATED)


def day_windows(days: Ints, window: Window) -> Ints:
    return np.where((days == UNDATED)[:, None], CALENDAR, np.column_stack([days - window[1], days - window[0]]))


def _queries(context: StageContext) -> Matrix:
    space, counts = context.space, context.unit_counts
    return sparse.vstack(
        list(map_blocks(lambda block: space.queries(counts[block], QUERY_TERMS), len(context.ja), 2048))
    )


def _retrieve(
    context: StageContext, queries: Matrix, documents: Ints, window: Window | None, limit: int
) -> tuple[Ints, Ints]:
    windows = None if window is None else day_windows(context.ja.days[documents], window)
    asked = _affordable(context, queries[documents], windows)
    hits = context.search("en", Queries(context.en.terms, asked, windows, undated=True), limit)
    return documents[hits.queries], hits.documents


def _affordable(context: StageContext, queries: Matrix, windows: Ints | None) -> Matrix:
    """Each query's rarest terms, up to a number of postings, so that the work grows with one side and not with both."""
    days = np.sort(context.en.days)
    if len(days) * QUERY_TERMS <= MAX_POSTINGS:
        return queries
    reach = np.ones(queries.shape[0])
    if windows is not None:
        dated = np.searchsorted(days, windows[:, 1], side="right") - np.searchsorted(days, windows[:, 0])
        reach = np.minimum(1, (dated + np.count_nonzero(days == UNDATED)) / len(days))
    rows = owners(queries.indptr)
    costs = context.space.target_frequencies[queries.indices] * reach[rows]
    is_dear = np.bincount(rows, costs, queries.shape[0]) > MAX_POSTINGS
    entries = np.flatnonzero(is_dear[rows])
    entries = entries[np.lexsort((costs[entries], rows[entries]))]
    before = np.cumsum(costs[entries]) - costs[entries]
    kept = np.ones(queries.nnz, bool)
    kept[entries] = before - before[np.searchsorted(rows[entries], rows[entries])] < MAX_POSTINGS
    return keep_entries(queries, kept)


def _pilot(context: StageContext, queries: Matrix, dated: Ints) -> tuple[Window | None, bool]:
    """Searches all dates for a sample of documents. Returns their window, and whether many pairs lie outside it."""
    sample = np.sort(np.random.default_rng(0).permutation(dated)[:PILOT_QUERIES])
    ja, en = _retrieve(context, queries, sample, None, 5)
    ja_vectors = context.space.source_vectors(context.unit_counts[sample])
    en_vectors = context.space.target_vectors(context.en.term_counts[en])
    cosines = pair_dots(ja_vectors, en_vectors, np.searchsorted(sample, ja), np.arange(len(en)))
    found, known = lags(context, ja, en)
    winners = known & clear_winners(ja, en, cosines)
    window = learn_window(found[winners & (cosines > 0.15)])
    if window is None:
        return None, False
    inside = (found >= window[0]) & (found <= window[1])
    # Chance winners are weak, so only those as strong as a typical pair of the window count.
    strong = winners & (cosines >= np.median(cosines[winners & inside]))
    return window, bool(1 - inside[strong].mean() > STRAY_SHARE)
