"""The `categories` stage: matched categories with their evidence, their sets, and both trees."""

from pathlib import Path

import numpy as np

from taiyaku.indexer.text.corpus import Corpus
from taiyaku.indexer.text.documents import LANGUAGE_NAMES, LANGUAGES
from taiyaku.miner.context.results import predicted_matrix, read_pairs, read_predicted
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.categories import paper
from taiyaku.miner.stages.categories.sets import category_sets
from taiyaku.miner.workspace.outcomes import Outcome
from taiyaku.models.arrays import Floats, Ints, Matrix, owners, ranks_within
from taiyaku.models.category_matching import Profiles, likeness, likeness_scores, overlap_scores
from taiyaku.models.similarity import top_per_row

MIN_SCORE = 0.5
SAMPLE = 400  # Documents for a profile: at most so many a category, and about so many in all.
SAMPLE_BUDGET = 40_000
SHARED_TERMS = 8
EXAMPLES = 3


class _Side:
    """One language's categories, described by a sample of their documents."""

    def __init__(self, context: StageContext, corpus: Corpus) -> None:
        self.corpus = corpus
        categories, space = corpus.categories, context.space
        draws = np.random.default_rng(0).random(len(corpus))
        documents = owners(categories.indptr)
        most = np.clip(SAMPLE_BUDGET // max(categories.shape[1], 1), 15, SAMPLE)
        self._sample = np.unique(documents[ranks_within(categories.indices, draws[documents]) < most])
        is_ja = corpus is context.ja
        self._vectors = (
            space.source_vectors(context.unit_counts[self._sample])
            if is_ja
            else space.target_vectors(corpus.term_counts[self._sample])
        )
        self._members = categories[self._sample].T.tocsr()
        self.profiles = Profiles.of(categories[self._sample], self._vectors)

    def typical(self, category: int, shared: Matrix) -> Ints:
        """The category's documents that say most of what it shares with its match."""
        rows = _row(self._members, category)
        return np.asarray(
            self._sample[rows[np.argsort(-(self._vectors[rows] @ shared.T).toarray()[:, 0], kind="stable")[:EXAMPLES]]]
        )


def build(
    context: StageContext,
    results: Path,
    method: str = "default",
    flat: bool = False,
    direction: str = "both",
    min_score: float | None = None,
) -> Outcome:
    ja, en = context.ja, context.en
    sides = _Side(context, ja), _Side(context, en)
    alike = likeness(*(side.profiles for side in sides))
    predicted = {
        side: predicted_matrix(context[side], {} if method == "paper" else read_predicted(results, side))
        for side in LANGUAGES
    }
    paired: tuple[Ints, Ints]
    if method == "paper":
        paired = np.empty(0, np.int64), np.empty(0, np.int64)
        scores, inherited = paper.integrate(context, flat, direction)
    else:
        paired = read_pairs(context, results)
        scores = np.maximum(likeness_scores(alike), overlap_scores(ja.categories[paired[0]], en.categories[paired[1]]))
        # Sets are built on ancestors too, which count the documents of all their descendants.
        inherited = np.maximum(scores, overlap_scores(ja.lineages[paired[0]], en.lineages[paired[1]]))
    for (first, second), is_right in context.user_input.guidance.verdicts("categories").items():
        if first in ja.category_names and second in en.category_names:
            at = ja.category_names.index(first), en.category_names.index(second)
            scores[at] = inherited[at] = is_right
    if min_score is None:
        min_score = paper.THRESHOLD if method == "paper" else MIN_SCORE

    rows, columns = _best_first(scores, min_score)
    table: dict[str, object] = {
        "ja": [ja.category_names[row] for row in rows],
        "en": [en.category_names[column] for column in columns],
        "score": scores[rows, columns].astype(float),
        "likeness": alike[rows, columns].astype(float),
        "ja_documents": ja.categories.sum(axis=0)[rows].astype(int),
        "en_documents": en.categories.sum(axis=0)[columns].astype(int),
        "ja_predicted": predicted["ja"].sum(axis=0)[rows].astype(int),
        "en_predicted": predicted["en"].sum(axis=0)[columns].astype(int),
        **_evidence(sides, paired, rows, columns),
    }
    ends = _best_first(inherited, min_score)
    sets = category_sets(ja, en, *ends, inherited[ends])
    set_table = {
        "ja": [[ja.category_names[number] for number in members] for members, _, _ in sets],
        "en": [[en.category_names[number] for number in members] for _, members, _ in sets],
        "score": [score for *_, score in sets],
    }
    trees = {
        "language": [side for side in LANGUAGES for _ in context[side].category_names],
        "category": [name for side in LANGUAGES for name in context[side].category_names],
        "documents": [int(size) for side in LANGUAGES for size in context[side].lineages.sum(axis=0)],
    }
    notes = [
        f"The {LANGUAGE_NAMES[side]} documents have no categories."
        for side in LANGUAGES
        if not context[side].category_names
    ]
    if not notes and not len(rows):
        notes = [f"No two categories reached {min_score:g}. Try `taiyaku categories` with a lower --min-score."]
    tables = {"categories.tsv": table, "category-sets.tsv": set_table, "category-trees.tsv": trees}
    return Outcome(tables, {"category pairs": len(rows), "category sets": len(sets)}, notes)


def _best_first(scores: Floats, min_score: float) -> tuple[Ints, Ints]:
    rows, columns = np.nonzero((scores >= min_score) & (scores > 0))
    order = np.argsort(-scores[rows, columns], kind="stable")
    return rows[order], columns[order]


def _row(matrix: Matrix, row: int) -> Ints:
    return np.asarray(matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]])


def _evidence(sides: tuple[_Side, _Side], paired: tuple[Ints, Ints], rows: Ints, columns: Ints) -> dict[str, object]:
    """For each match: its document pairs, the words that both use more than usual, and example documents."""
    ja, en = sides
    shared = ja.profiles.centroids[rows].minimum(en.profiles.centroids[columns]).tocsr()
    shared.data -= np.maximum(ja.profiles.background, en.profiles.background)[shared.indices]
    shared = top_per_row(shared.maximum(0).tocsr(), SHARED_TERMS)
    words = dict(zip(reversed(en.corpus.word_terms.tolist()), reversed(en.corpus.vocabulary.lemmas), strict=True))
    ja_members, en_members = (
        side.corpus.categories[documents].T.tocsr() for side, documents in zip(sides, paired, strict=True)
    )
    evidence: dict[str, list[object]] = {"pairs": [], "shared_terms": [], "ja_examples": [], "en_examples": []}
    for match, categories in enumerate(zip(rows.tolist(), columns.tolist(), strict=True)):
        joined = np.intersect1d(_row(ja_members, categories[0]), _row(en_members, categories[1]))
        terms = shared[[match]]
        evidence["pairs"].append(len(joined))
        evidence["shared_terms"].append([words[term] for term in terms.indices[np.argsort(-terms.data, kind="stable")]])
        for name, side, category, documents in zip(LANGUAGES, sides, categories, paired, strict=True):
            examples = documents[joined[:EXAMPLES]] if len(joined) else side.typical(category, terms)
            evidence[f"{name}_examples"].append([side.corpus.ids[document] for document in examples])
    return dict(evidence)
