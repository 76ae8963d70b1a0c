"""Sets of three or more categories, grown from pairs by Apriori (Agrawal and Srikant, 1994)."""

from collections import defaultdict
from collections.abc import Mapping
from heapq import nlargest
from itertools import combinations

ItemSet = tuple[int, ...]  # Ascending.

MAX_SIZE = 6
MAX_SETS = 20_000  # Of each size; the most similar are kept.
MAX_JOINED = 200  # Sets that share all but their last item; likewise.


def grow_sets(pairs: Mapping[ItemSet, float]) -> dict[ItemSet, float]:
    """A set is kept if all its subsets were. Its similarity is the mean of the two sets joined to make it."""
    found: dict[ItemSet, float] = {}
    level = dict(pairs)
    for _ in range(3, MAX_SIZE + 1):
        endings: dict[ItemSet, list[ItemSet]] = defaultdict(list)
        for items in sorted(level):
            endings[items[:-1]].append(items)
        grown = {
            (*first, second[-1]): (level[first] + level[second]) / 2
            for group in endings.values()
            for first, second in combinations(sorted(nlargest(MAX_JOINED, group, key=level.__getitem__)), 2)
            if all(subset in level for subset in combinations((*first, second[-1]), len(first)))
        }
        level = dict(nlargest(MAX_SETS, grown.items(), key=lambda item: item[1]))
        found |= level
    return found
