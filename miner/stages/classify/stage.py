"""The `classify` stage: categories for one language's uncategorised documents, or a new source's, in classes.tsv."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.sources import read_documents
from taiyaku.indexer.text.analysis import SourceAnalysis
from taiyaku.indexer.text.corpus import Catalogue, Corpus
from taiyaku.indexer.text.documents import LANGUAGE_NAMES, Language
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.classify import training
from taiyaku.miner.workspace.outcomes import Outcome
from taiyaku.models.self_training import MIN_EXAMPLES


def build(
    context: StageContext,
    results: Path,
    language: Language,
    apply: str | None = None,
    encoding: str | None = None,
    columns: dict[str, str] | None = None,
    method: str = "default",
    correction: bool = True,
    boosting: bool = True,
    min_score: float = training.MIN_SCORE,
) -> Outcome:
    corpus = context[language]
    known = len(corpus)
    targets = training.uncategorised(corpus)
    categories, too_few = training.learnable(corpus)
    notes = training.too_few_note(too_few)
    if not len(categories):
        raise InputError(
            " ".join([f"no {LANGUAGE_NAMES[language]} category has {MIN_EXAMPLES} documents to learn from.", *notes])
        )
    if apply is not None:
        analysis = SourceAnalysis(apply, language)
        new = analysis.analyse(read_documents(Path(apply), encoding, columns))
        # Whatever categories the new documents carry, they are not examples.
        corpus = Corpus.join([corpus, replace(new, catalogue=Catalogue(new.ids, new.catalogue.days, [()] * len(new)))])
        targets = np.arange(known, len(corpus))
        notes += [f"Skipped {reason}" for reason in analysis.skipped]
        notes += [f"Skipped the text in the other language of {other.place}" for other in analysis.others]
    if not len(targets):
        found = training.Predictions(targets, targets, np.empty(0))
        notes.append("Every document has a category already. Name other documents with --apply.")
    elif method == "paper":
        found = training.predict_as_published(corpus, known, targets, categories, correction, boosting, min_score)
    else:
        found = training.predict(corpus, known, targets, min_score)
    counts = {
        "categories learnt": len(categories),
        "documents": len(targets),
        "labelled": len(np.unique(found.documents)),
    }
    return Outcome(
        {"classes.tsv": training.prediction_table(corpus, found), "classes-unlearnt.tsv": {"category": too_few}},
        counts,
        notes,
    )
