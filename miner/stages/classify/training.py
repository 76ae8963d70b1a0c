"""Learning one language's categories, and applying them to documents."""

from typing import NamedTuple

import numpy as np

from taiyaku.indexer.languages.words import NOMINAL, Tag
from taiyaku.indexer.progress import bar, track
from taiyaku.indexer.storage.string_table import Numbering
from taiyaku.indexer.text.corpus import BODY, TITLE, Corpus
from taiyaku.models.arrays import Floats, Ints, Matrix, logistic
from taiyaku.models.matrices import document_frequencies, keep_entries, scale_columns, unit_rows, with_values
from taiyaku.models.parallel import jobs, map_ahead, map_blocks
from taiyaku.models.pebl import Pebl
from taiyaku.models.self_training import MIN_EXAMPLES, SelfTraining

MIN_SCORE = 0.5
TITLE_WEIGHT = 1.5
SHARPNESS = 6.0  # Turns a margin into a score from 0 to 1.
MAX_TRAINING = 60_000  # Documents, beside a few examples of every category.


class Predictions(NamedTuple):
    documents: Ints
    categories: Ints  # In the corpus's category_names.
    scores: Floats


def uncategorised(corpus: Corpus) -> Ints:
    return np.flatnonzero(np.diff(corpus.categories.indptr) == 0)


def learnable(corpus: Corpus) -> tuple[Ints, list[str]]:
    """The categories with enough examples, and the names of those with too few."""
    sizes = corpus.categories.sum(axis=0)
    rare = np.flatnonzero((sizes > 0) & (sizes < MIN_EXAMPLES))
    return np.flatnonzero(sizes >= MIN_EXAMPLES), [corpus.category_names[category] for category in rare]


def predict(corpus: Corpus, training: int, targets: Ints, min_score: float) -> Predictions:
    """Learns from the first `training` documents."""
    categories, _ = learnable(corpus)
    known = corpus.categories[:, categories]
    rows = _training_rows(known[:training])
    features = _Features(corpus, rows)
    with bar("Learning categories", len(categories), "categories") as progress:
        model = SelfTraining().fit(features.training, known[rows], progress.update)

    def apply(block: slice) -> Predictions:
        scores = logistic(SHARPNESS * model.decision_function(features.of(targets[block])))
        found, columns = np.nonzero(scores > min_score)
        return Predictions(targets[block][found], categories[columns], scores[found, columns])

    parts = track(map_blocks(apply, len(targets), 1024), "Classifying", -(-len(targets) // 1024), "blocks")
    return Predictions(*map(np.concatenate, zip(*parts, strict=True)))


def _training_rows(known: Matrix) -> Ints:
    if known.shape[0] <= MAX_TRAINING:
        return np.arange(known.shape[0])
    by_category = known.T.tocsr()
    examples = [members[: 4 * MIN_EXAMPLES] for members in np.split(by_category.indices, by_category.indptr[1:-1])]
    return np.unique(np.concatenate([np.random.default_rng(0).permutation(known.shape[0])[:MAX_TRAINING], *examples]))


class _Features:
    """Tf-idf of every word and mark, since a category can be a style as well as a subject."""

    def __init__(self, corpus: Corpus, training: Ints) -> None:
        vocabulary = corpus.vocabulary
        words = zip(vocabulary.terms, vocabulary.surfaces, vocabulary.tags, strict=True)
        keys = ("0" if tag == Tag.NUMBER else term or surface.strip().lower() for term, surface, tag in words)
        self._corpus = corpus
        self._columns = Numbering().of(keys)
        counts = self._counts(training)
        frequencies = document_frequencies(counts)
        self._used = np.flatnonzero(frequencies > 1)
        self._idf = (np.log((len(training) + 1) / (frequencies[self._used] + 1)) + 1).astype(np.float32)
        self.training = self._weigh(counts)

    def of(self, documents: Ints) -> Matrix:
        return self._weigh(self._counts(documents))

    def _weigh(self, counts: Matrix) -> Matrix:
        return unit_rows(scale_columns(counts[:, self._used], self._idf))

    def _counts(self, documents: Ints) -> Matrix:
        whole, title = (
            self._corpus.count_terms(*self._corpus.token_range(documents, TITLE, last), self._columns)
            for last in (BODY, TITLE)
        )
        return with_values(whole, 1 + np.log(whole.data)) + np.float32(TITLE_WEIGHT) * title


def nouns_and_verbs(corpus: Corpus) -> Matrix:
    """The paper's features."""
    wanted = np.isin(corpus.tags, [*NOMINAL, Tag.VERB, Tag.PARTICIPLE, Tag.GERUND]) & (corpus.tags != Tag.NUMBER)
    counts = corpus.term_counts
    return keep_entries(counts, np.isin(counts.indices, corpus.word_terms[wanted]))


def predict_as_published(
    corpus: Corpus,
    training: int,
    targets: Ints,
    categories: Ints,
    correction: bool = True,
    boosting: bool = True,
    min_score: float = MIN_SCORE,
) -> Predictions:
    """A score is the share of the ensemble that votes for the category."""
    counts = nouns_and_verbs(corpus)
    counts = counts[:, np.flatnonzero(document_frequencies(counts[:training]))]
    examples = counts[:training]
    documents = counts[targets]
    known = corpus.categories[:training].tocsc()

    def learn(category: int) -> Predictions:
        model = Pebl(correction, boosting).fit(examples, known[:, [category]].toarray()[:, 0] > 0)
        scores = (1 + model.decision_function(documents)) / 2
        kept = np.flatnonzero(scores > min_score)
        return Predictions(targets[kept], np.full(len(kept), category), scores[kept])

    parts = track(map_ahead(learn, categories.tolist(), jobs()), "Learning categories", len(categories), "categories")
    return Predictions(*map(np.concatenate, zip(*parts, strict=True)))


def prediction_table(corpus: Corpus, found: Predictions) -> dict[str, list[object]]:
    order = np.lexsort((found.categories, found.documents, -found.scores))
    documents = found.documents[order].tolist()
    titles = {document: corpus.heading(document) for document in set(documents)}
    return {
        "category": [corpus.category_names[category] for category in found.categories[order].tolist()],
        "id": [corpus.ids[document] for document in documents],
        "score": found.scores[order].tolist(),
        "title": [titles[document] for document in documents],
    }


def too_few_note(names: list[str]) -> list[str]:
    if not names:
        return []
    listed = ", ".join(names[:8]) + (f" and {len(names) - 8:,} more" if len(names) > 8 else "")
    return [f"Not learnt, with under {MIN_EXAMPLES} examples: {listed}."]
