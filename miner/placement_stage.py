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
    columns: dict[str, list[Any]] = {name: [] for name in ("category", "id", "score", "title", "language")}
    unlearnt: dict[str, list[str]] = {"language": [], "category": []}
    placed = 0
    for language in LANGUAGES:
        corpus = corpora[language]
        if not len(targets := classes.uncategorised(corpus)):
            continue
        categories, too_few = classes.learnable(corpus)
        unlearnt["language"] += [language] * len(too_few)
        unlearnt["category"] += too_few
        if len(categories):
            found = classes.predict(corpus, len(corpus), targets, classes.MIN_SCORE)
            for name, cells in classes.prediction_table(corpus, found).items():
                columns[name] += cells
            columns["language"] += [language] * len(found.documents)
            placed += len(np.unique(found.documents))
    order = np.argsort(np.negative(columns["score"]), kind="stable").tolist()
    tables = {
        FILE: {name: [cells[row] for row in order] for name, cells in columns.items()},
        "predicted-unlearnt.tsv": unlearnt,
    }
    return Outcome(tables, {"uncategorised documents placed": placed}, classes.too_few_note(unlearnt["category"]))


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
