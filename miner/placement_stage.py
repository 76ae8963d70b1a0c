"""The `placement` stage: predicted categories for the uncategorised documents of both languages, in predicted.tsv.

They never join the user's own categories in the index, and whatever shows them says that they are predicted.
"""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from taiyaku.indexer.corpus import Corpus
from taiyaku.indexer.documents import LANGUAGES, Language
from taiyaku.miner import classes
from taiyaku.miner.corpora import Corpora
from taiyaku.miner.stages import Outcome
from taiyaku.miner.tables import stream_table
from taiyaku.models.arrays import Matrix, membership_matrix

FILE = "predicted.tsv"


def build(corpora: Corpora, results: Path) -> Outcome:
    rows: list[tuple[object, ...]] = []
    unlearnt: list[tuple[str, str]] = []
    placed = 0
    for language in LANGUAGES:
        corpus = corpora[language]
        targets, (categories, too_few) = classes.uncategorised(corpus), classes.learnable(corpus)
        unlearnt += [(language, name) for name in too_few if len(targets)]
        if len(targets) and len(categories):
            found = classes.predict(corpus, len(corpus), targets, 0.5)
            rows += [(*row, language) for row in zip(*classes.prediction_table(corpus, found).values(), strict=True)]
            placed += len(np.unique(found.documents))
    rows.sort(key=lambda row: -float(str(row[2])))
    tables: dict[str, dict[str, Any]] = {
        FILE: {
            name: [row[column] for row in rows]
            for column, name in enumerate(("category", "id", "score", "title", "language"))
        },
        "predicted-unlearnt.tsv": {
            "language": [side for side, _ in unlearnt],
            "category": [name for _, name in unlearnt],
        },
    }
    return Outcome(
        tables, {"uncategorised documents placed": placed}, classes.too_few_note([name for _, name in unlearnt])
    )


def read_predicted(results: Path, language: Language) -> dict[str, list[str]]:
    """Each placed document's categories, by its id."""
    predicted: dict[str, list[str]] = defaultdict(list)
    for row in stream_table(results / FILE):
        if row["language"] == language:
            predicted[row["id"]].append(row["category"])
    return dict(predicted)


def predicted_matrix(corpus: Corpus, predicted: dict[str, list[str]]) -> Matrix:
    numbers = {name: number for number, name in enumerate(corpus.category_names)}
    return membership_matrix((map(numbers.__getitem__, predicted.get(name, ())) for name in corpus.ids), len(numbers))
