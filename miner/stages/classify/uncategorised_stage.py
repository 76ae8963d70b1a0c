"""The `placement` stage: predicted categories for the uncategorised documents of both languages, in predicted.tsv.

They never join the user's own categories in the index, and whatever shows them says that they are predicted.
"""

from pathlib import Path
from typing import Any

import numpy as np

from taiyaku.indexer.text.documents import LANGUAGES
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.classify import training
from taiyaku.miner.workspace.outcomes import Outcome


def build(context: StageContext, results: Path) -> Outcome:
    columns: dict[str, list[Any]] = {name: [] for name in ("category", "id", "score", "title", "language")}
    unlearnt: dict[str, list[str]] = {"language": [], "category": []}
    placed = 0
    for language in LANGUAGES:
        corpus = context[language]
        if not len(targets := training.uncategorised(corpus)):
            continue
        categories, too_few = training.learnable(corpus)
        unlearnt["language"] += [language] * len(too_few)
        unlearnt["category"] += too_few
        if len(categories):
            found = training.predict(corpus, len(corpus), targets, training.MIN_SCORE)
            for name, cells in training.prediction_table(corpus, found).items():
                columns[name] += cells
            columns["language"] += [language] * len(found.documents)
            placed += len(np.unique(found.documents))
    order = np.argsort(np.negative(columns["score"]), kind="stable").tolist()
    tables = {
        "predicted.tsv": {name: [cells[row] for row in order] for name, cells in columns.items()},
        "predicted-unlearnt.tsv": unlearnt,
    }
    return Outcome(tables, {"uncategorised documents placed": placed}, training.too_few_note(unlearnt["category"]))
