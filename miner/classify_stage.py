"""The `classify` stage: categories for one language's uncategorised documents, or a new source's, in classes.tsv."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from taiyaku.indexer.analysis import SourceAnalysis
from taiyaku.indexer.corpus import Catalogue, Corpus
from taiyaku.indexer.documents import LANGUAGE_NAMES, Language
from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.sources import read_documents
from taiyaku.miner import classes
from taiyaku.miner.corpora import Corpora
from taiyaku.miner.stages import Outcome
from taiyaku.models.few_examples import MIN_EXAMPLES


def build(
    corpora: Corpora,
    results: Path,
    language: Language,
    apply: str | None = None,
    encoding: str | None = None,
    columns: dict[str, str] | None = None,
    method: str = "default",
    correction: bool = True,
    boosting: bool = True,
    min_score: float = classes.MIN_SCORE,
) -> Outcome:
    corpus = corpora[language]
    training, targets = len(corpus), classes.uncategorised(corpus)
    categories, too_few = classes.learnable(corpus)
    notes = classes.too_few_note(too_few)
    if not len(categories):
        raise InputError(
            " ".join([f"no {LANGUAGE_NAMES[language]} category has {MIN_EXAMPLES} documents to learn from.", *notes])
        )
    if apply is not None:
        analysis = SourceAnalysis(apply, language)
        new = analysis.analyse(read_documents(Path(apply), encoding, columns))
        # Whatever categories the new documents carry, they are not examples.
        corpus = Corpus.join([corpus, replace(new, catalogue=Catalogue(new.ids, new.catalogue.days, [()] * len(new)))])
        targets = np.arange(training, len(corpus))
        notes += [f"Skipped {reason}" for reason in analysis.skipped]
    if not len(targets):
        found = classes.Predictions(targets, targets, np.empty(0))
        notes.append("Every document has a category already. Name other documents with --apply.")
    elif method == "paper":
        found = classes.predict_as_published(corpus, training, targets, categories, correction, boosting)
    else:
        found = classes.predict(corpus, training, targets, min_score)
    counts = {
        "categories learnt": len(categories),
        "documents": len(targets),
        "labelled": len(np.unique(found.documents)),
    }
    return Outcome(
        {"classes.tsv": classes.prediction_table(corpus, found), "classes-unlearnt.tsv": {"category": too_few}},
        counts,
        notes,
    )
