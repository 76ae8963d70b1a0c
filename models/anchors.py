"""Anchors between two long sequences, in time and memory that grow with their lengths."""

import numpy as np

from taiyaku.models.arrays import Flags, Ints, Matrix, owners
from taiyaku.models.matrices import document_frequencies, keep_entries
from taiyaku.models.parallel import map_blocks
from taiyaku.models.similarity import top_per_row

MAX_FREQUENCY = 60  # Rows that hold a term. A commoner one says little of the place, and would cost quadratic time.
QUERY_TERMS = 10
NEIGHBOURS = 6  # Matches either way that may vouch for one.
MIN_VOUCHERS = 2
MAX_STEP = 40
MAX_DRIFT = 4  # Beyond half the step.
MAX_SPAN = 128  # Of a chain.


def best_matches(queries: Matrix, targets: Matrix) -> tuple[Ints, Ints]:
    """Each query that shares a rare term with a target, and its best target."""
    frequencies = document_frequencies(targets)
    is_rare = (frequencies > 0) & (frequencies <= MAX_FREQUENCY)
    queries = top_per_row(keep_entries(queries, is_rare[queries.indices]), QUERY_TERMS)
    postings = keep_entries(targets, is_rare[targets.indices]).T.tocsr()

    def match(block: slice) -> tuple[Ints, Ints]:
        best = top_per_row(queries[block] @ postings, 1)
        return owners(best.indptr) + block.start, best.indices.astype(np.int64)

    rows, columns = zip(*map_blocks(match, queries.shape[0], 8192), strict=True)
    return np.concatenate(rows), np.concatenate(columns)


def in_chains(left: Ints, right: Ints) -> Flags:
    """Which matches, in order of `left`, keep step with their neighbours."""
    vouchers = np.zeros(len(left), np.int64)
    for distance in range(1, NEIGHBOURS + 1):
        agrees = _keeps_step(left[distance:] - left[:-distance], right[distance:] - right[:-distance])
        vouchers[distance:] += agrees
        vouchers[:-distance] += agrees
    return vouchers >= MIN_VOUCHERS


def chain_starts(left: Ints, right: Ints, breaks: Flags) -> Ints:
    """Cuts anchors into chains of bounded length. `breaks` forces a cut after an anchor."""
    is_far = (np.diff(left) > MAX_STEP) | (np.abs(np.diff(right)) > MAX_STEP) | (np.diff(left // MAX_SPAN) > 0)
    return np.flatnonzero(np.append(True, breaks | is_far))


def _keeps_step(left_steps: Ints, right_steps: Ints) -> Flags:
    is_near = np.abs(right_steps - left_steps) <= MAX_DRIFT + left_steps // 2
    return np.asarray((right_steps > 0) & (left_steps <= MAX_STEP) & is_near)
