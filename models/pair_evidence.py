"""What the surest pairs reveal about the rest: the usual date lag, length ratio and categories of a pair.

Each function returns one log likelihood ratio a candidate, and never counts a pair as evidence for itself.
"""

import numpy as np

from taiyaku.models.arrays import Flags, Floats, Ints, Matrix, owners, spread, starts_of

MIN_PAIRS = 8
# Days either side of the usual lag, each with the share of its pairs that may lie in its outer half.
WINDOWS = {14: 0.03, 30: 0.08, 60: 0.15, 180: 0.2, 730: 0.2}
MAX_DATE_BONUS = 2.0


def learn_window(lags: Ints) -> tuple[int, int] | None:
    """The range of lags worth searching, from sure pairs found without a window; None if dates tell nothing."""
    if len(lags) < MIN_PAIRS:
        return None
    ordered = np.sort(lags)
    ends = np.searchsorted(ordered, ordered + 7)
    densest = int((ends - np.arange(len(lags))).argmax())
    centre = int(np.median(ordered[densest : ends[densest]]))
    distances = np.abs(lags - centre)
    for width, tolerance in WINDOWS.items():
        core = (distances <= width / 2).sum()
        inside = (distances <= width).sum()
        if core >= max((1 - tolerance) * inside, 0.1 * len(lags), MIN_PAIRS):
            return centre - width, centre + width
    return None


def lag_evidence(lags: Ints, sure: Flags, chance_lags: Ints) -> Floats:
    """`chance_lags` are those of documents paired at random."""
    if sure.sum() < MIN_PAIRS:
        return np.zeros(len(lags))
    centre = np.median(lags[sure])

    def bins(values: Ints) -> Ints:
        # A day wide near the centre and ever wider away from it.
        return np.asarray(np.rint(2 * np.arcsinh((values - centre) / 1.5)) + 32, np.int64)

    own = bins(lags)
    spill = [0.1, 0.8, 0.1]
    seen = np.convolve(np.bincount(own[sure], minlength=65), spill, "same")
    chance = np.convolve(np.bincount(bins(chance_lags), minlength=65), spill, "same") + 1
    ratio = np.log(((seen[own] - spill[1] * sure) * chance.sum() / chance[own] + 2) / (sure.sum() + 2))
    # Dates narrow down the rivals, which the text's margin already reflects, so their bonus is capped.
    return np.asarray(ratio - max(ratio[sure].mean() - MAX_DATE_BONUS, 0))


def length_evidence(log_ratios: Floats, sure: Flags) -> Floats:
    if sure.sum() < MIN_PAIRS:
        return np.zeros(len(log_ratios))

    def log_density(sample: Floats) -> Floats:
        scale = sample.std() + 0.05
        return np.asarray(-2.5 * np.log1p(((log_ratios - np.median(sample)) / scale) ** 2 / 4) - np.log(scale))

    return np.asarray((log_density(log_ratios[sure]) - log_density(log_ratios)).clip(-5, 5))


def category_evidence(source_categories: Matrix, target_categories: Matrix, sure: Flags) -> Floats:
    """How much oftener than by chance sure pairs join these categories. Both matrices have a row a candidate."""
    rows = owners(source_categories.indptr)
    first = target_categories.indptr[rows]
    last = target_categories.indptr[rows + 1]
    entries = owners(starts_of(last - first))
    pairs = rows[entries]
    source = source_categories.indices[entries]
    target = target_categories.indices[spread(first, last)]
    _, cells = np.unique(source.astype(np.int64) * target_categories.shape[1] + target, return_inverse=True)
    own = sure[pairs]
    both = sure & (np.diff(source_categories.indptr) > 0) & (np.diff(target_categories.indptr) > 0)
    expected = (
        ((source_categories.T @ both)[source] - own) * ((target_categories.T @ both)[target] - own) / max(both.sum(), 1)
    )
    return _log_mean(pairs, (np.bincount(cells, own)[cells] - own + 1) / (expected + 1), len(sure))


def _log_mean(groups: Ints, ratios: Floats, size: int) -> Floats:
    counts = np.bincount(groups, minlength=size)
    means = np.bincount(groups, ratios, size) / np.maximum(counts, 1)
    return np.asarray(np.log(np.where(counts > 0, means, 1)))
