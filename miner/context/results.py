"""Readers of the tables that one stage writes and others need."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from taiyaku.indexer.text.corpus import Corpus
from taiyaku.indexer.text.documents import LANGUAGES, Language
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.workspace.tsv import read_table, stream_table
from taiyaku.models.arrays import Ints, Matrix
from taiyaku.models.matrices import membership_matrix


def read_pairs(context: StageContext, results: Path) -> tuple[Ints, Ints]:
    """The related documents as document numbers, best pair first."""
    rows = read_table(results / "documents.tsv")
    ja, en = (np.array([context[side].numbers[row[side]] for row in rows], np.int64) for side in ("ja", "en"))
    return ja, en


def read_category_matches(context: StageContext, results: Path) -> tuple[Ints, Ints]:
    """As numbers in each side's `category_names`, best match first."""
    rows = read_table(results / "categories.tsv")
    numbers = {side: {name: number for number, name in enumerate(context[side].category_names)} for side in LANGUAGES}
    ja, en = (np.array([numbers[side][row[side]] for row in rows], np.int64) for side in LANGUAGES)
    return ja, en


def read_predicted(results: Path, language: Language) -> dict[str, list[str]]:
    """Each placed document's categories, by its id."""
    predicted: dict[str, list[str]] = defaultdict(list)
    for row in stream_table(results / "predicted.tsv"):
        if row["language"] == language:
            predicted[row["id"]].append(row["category"])
    return dict(predicted)


def predicted_matrix(corpus: Corpus, predicted: dict[str, list[str]]) -> Matrix:
    numbers = {name: number for number, name in enumerate(corpus.category_names)}
    return membership_matrix(([numbers[path] for path in predicted.get(name, ())] for name in corpus.ids), len(numbers))
