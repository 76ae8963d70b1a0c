"""Association in 2×2 tables."""

import numpy as np

from taiyaku.models.arrays import Floats, Ints


def phi_squared(both: Floats | Ints, first: Floats | Ints, second: Floats | float, total: float) -> Floats:
    """χ²/n, from the counts of two events together, of each, and of all cases. 0 where they avoid each other."""
    excess = np.maximum(both.astype(np.float64) * total - first.astype(np.float64) * second, 0)
    return np.asarray(
        excess**2 / np.maximum(first.astype(np.float64) * second * (total - first) * (total - second), 1e-9)
    )
