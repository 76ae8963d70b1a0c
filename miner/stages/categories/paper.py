"""Category integration as Fukumoto and Suzuki publish it: classify each side into the other's hierarchy, then χ²."""

import numpy as np

from taiyaku.indexer.progress import track
from taiyaku.indexer.text.corpus import Corpus
from taiyaku.indexer.text.documents import Language, other
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.classify import training
from taiyaku.models.arrays import Floats, Ints, Matrix
from taiyaku.models.association import phi_squared
from taiyaku.models.hierarchy import classify_flat, classify_top_down
from taiyaku.models.matrices import count_matrix, divide_rows, unit_rows
from taiyaku.models.self_training import MIN_EXAMPLES
from taiyaku.models.similarity import top_per_row

THRESHOLD = 0.003
FEW = 20  # A category with fewer documents first gains more from the uncategorised ones, by the paper's classifier.
BACK_TRANSLATIONS = 3


def translated_counts(context: StageContext, language: Language) -> Matrix:
    """One language's documents by the other's terms."""
    shares = context.space.shares
    if language == "ja":
        return context.unit_counts @ shares
    ja_counts = context.ja.term_counts
    backwards = shares[: ja_counts.shape[1]].T.tocsr()
    backwards = top_per_row(
        backwards, BACK_TRANSLATIONS, backwards.data * np.log1p(ja_counts.sum(axis=0))[backwards.indices]
    )
    return context.en.term_counts @ divide_rows(backwards, backwards.sum(axis=1))


def classify_across(context: StageContext, language: Language, flat: bool = False) -> Ints:
    """The category of the other hierarchy that each translated document falls into, or -1."""
    target = context[other(language)]
    features = unit_rows(training.nouns_and_verbs(target))
    members = _members(target)
    documents = unit_rows(translated_counts(context, language))
    if flat:
        return classify_flat(features, members, members.sum(axis=0) >= MIN_EXAMPLES, documents)
    numbers = {name: number for number, name in enumerate(target.category_names)}
    parents = np.array([numbers.get(name.rpartition("/")[0], -1) for name in numbers], np.int64)
    return classify_top_down(features, members, (members @ target.ancestors).sign(), parents, MIN_EXAMPLES, documents)


def _members(corpus: Corpus) -> Matrix:
    sizes = corpus.categories.sum(axis=0)
    unlabelled = training.uncategorised(corpus)
    few = np.flatnonzero((sizes >= MIN_EXAMPLES) & (sizes < FEW))
    if not len(few) or not len(unlabelled):
        return corpus.categories
    found = training.predict_as_published(corpus, len(corpus), unlabelled, few)
    return corpus.categories + count_matrix(found.documents, found.categories, corpus.categories.shape)


def integrate(context: StageContext, flat: bool = False, direction: str = "both") -> tuple[Floats, Floats]:
    """Japanese by English categories: χ²/n between those that documents were filed under, and with ancestors too."""
    shape = len(context.ja.category_names), len(context.en.category_names)
    direct, inherited = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    languages: list[Language] = ["ja", "en"] if direction == "both" else ["ja" if direction == "ja" else "en"]
    for language in track(languages if all(shape) else [], "Integrating", len(languages), "directions"):
        source = context[language]
        target = context[other(language)]
        found = classify_across(context, language, flat)
        rows = np.flatnonzero((found >= 0) & (np.diff(source.categories.indptr) > 0))
        predicted = count_matrix(np.arange(len(rows)), found[rows], (len(rows), len(target.category_names)))
        for total, own, theirs in (
            (direct, source.categories, predicted),
            (inherited, source.lineages, predicted @ target.ancestors),
        ):
            sizes = own[rows].sum(axis=0)
            table = phi_squared((own[rows].T @ theirs).toarray(), sizes[:, None], theirs.sum(axis=0), len(rows))
            table *= (sizes >= MIN_EXAMPLES)[:, None] / len(languages)
            total += table if language == "ja" else table.T
    return direct, inherited
