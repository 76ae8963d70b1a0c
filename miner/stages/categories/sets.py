"""Sets of three or more categories that span both hierarchies."""

from collections import Counter

from taiyaku.indexer.text.corpus import Corpus
from taiyaku.indexer.text.documents import lineage
from taiyaku.models.apriori import ItemSet, grow_sets
from taiyaku.models.arrays import Floats, Ints

CategorySet = tuple[list[int], list[int], float]  # Japanese categories, English categories, similarity.


def category_sets(ja: Corpus, en: Corpus, rows: Ints, columns: Ints, scores: Floats) -> list[CategorySet]:
    """Grown from the matched pairs, and from each category with its parent and grandparent. Best first."""
    offset = len(ja.category_names)
    matched = zip(rows.tolist(), (columns + offset).tolist(), strict=True)
    pairs: dict[ItemSet, float] = dict(zip(matched, scores.tolist(), strict=True))
    for corpus, first in ((ja, 0), (en, offset)):
        numbers = {name: number for number, name in enumerate(corpus.category_names, first)}
        pairs |= {(numbers[above], number): 1.0 for name, number in numbers.items() for above in lineage(name)[-3:-1]}
    spanning = Counter({items: score for items, score in grow_sets(pairs).items() if items[0] < offset <= items[-1]})
    return [
        ([item for item in items if item < offset], [item - offset for item in items if item >= offset], score)
        for items, score in spanning.most_common()
    ]
