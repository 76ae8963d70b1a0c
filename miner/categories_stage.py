"""The `categories` stage: matched categories, their sets, and both trees."""

from collections import Counter
from pathlib import Path

import numpy as np

from taiyaku.indexer.corpus import Corpus
from taiyaku.indexer.documents import LANGUAGE_NAMES, LANGUAGES, lineage
from taiyaku.miner.corpora import Corpora
from taiyaku.miner.pairs_stage import read_pairs
from taiyaku.miner.stages import Outcome
from taiyaku.models.apriori import grow_sets
from taiyaku.models.arrays import Floats, Ints, Matrix, owners, ranks_within
from taiyaku.models.category_matching import Profiles, likeness, likeness_scores, overlap_scores

MIN_SCORE = 0.5
SAMPLE = 400  # Documents a category, for its profile.
SHARED_TERMS = 8
EXAMPLES = 3


def build(corpora: Corpora, results: Path, min_score: float = MIN_SCORE) -> Outcome:
    ja, en = corpora.ja, corpora.en
    ja_documents, en_documents = read_pairs(corpora, results)
    ja_sample, en_sample = _sample(ja.categories), _sample(en.categories)
    ja_profiles = Profiles.of(ja.categories[ja_sample], corpora.space.ja_vectors(corpora.unit_counts[ja_sample]))
    en_profiles = Profiles.of(en.categories[en_sample], corpora.space.en_vectors(en.term_counts[en_sample]))
    alike = likeness(ja_profiles, en_profiles)
    scores, counts = likeness_scores(alike), np.zeros(alike.shape, np.int32)
    ja_paired, en_paired = ja.categories[ja_documents], en.categories[en_documents]
    rows, columns, joint, overlaps = overlap_scores(ja_paired, en_paired)
    counts[rows, columns], scores[rows, columns] = joint, np.maximum(scores[rows, columns], overlaps)

    rows, columns = np.nonzero((scores >= min_score) & (scores > 0))
    order = np.argsort(-scores[rows, columns], kind="stable")
    rows, columns = rows[order], columns[order]
    ja_members, en_members = ja_paired.T.tocsr(), en_paired.T.tocsr()
    examples = [
        np.intersect1d(_row(ja_members, a), _row(en_members, b))[:EXAMPLES] for a, b in zip(rows, columns, strict=True)
    ]
    table = {
        "ja": [ja.category_names[row] for row in rows],
        "en": [en.category_names[column] for column in columns],
        "score": scores[rows, columns].astype(float),
        "pairs": counts[rows, columns],
        "likeness": alike[rows, columns].astype(float),
        "ja_documents": ja.categories.sum(axis=0)[rows].astype(int),
        "en_documents": en.categories.sum(axis=0)[columns].astype(int),
        "shared_terms": _shared_terms(en, ja_profiles, en_profiles, rows, columns),
        "ja_examples": [[ja.ids[document] for document in ja_documents[found]] for found in examples],
        "en_examples": [[en.ids[document] for document in en_documents[found]] for found in examples],
    }
    # Sets are built on ancestors too, which count the documents of all their descendants.
    *ends, _, wider = overlap_scores(ja.lineages[ja_documents], en.lineages[en_documents])
    matched = zip((*ends, wider), (rows, columns, scores[rows, columns]), strict=True)
    sets = set_table(ja, en, *(np.append(inherited[wider >= max(min_score, 1e-9)], own) for inherited, own in matched))
    notes = [
        f"The {LANGUAGE_NAMES[side]} documents have no categories."
        for side in LANGUAGES
        if not corpora[side].category_names
    ]
    if not notes and not len(rows):
        notes = [f"No two categories reached {min_score:g}. Try `taiyaku categories` with a lower --min-score."]
    tables = {"categories.tsv": table, "category-sets.tsv": sets, "category-trees.tsv": _tree_table(corpora)}
    return Outcome(tables, {"category pairs": len(rows), "category sets": len(sets["ja"])}, notes)


def _row(matrix: Matrix, row: int) -> Ints:
    return np.asarray(matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]])


def _sample(categories: Matrix) -> Ints:
    draws = np.random.default_rng(0).random(categories.shape[0])
    documents = owners(categories.indptr)
    return np.unique(documents[ranks_within(categories.indices, draws[documents]) < SAMPLE])


def _shared_terms(
    en: Corpus, ja_profiles: Profiles, en_profiles: Profiles, rows: Ints, columns: Ints
) -> list[list[str]]:
    """The words that both categories use more than their collections do."""
    shared = ja_profiles.centroids[rows].minimum(en_profiles.centroids[columns]).tocsr()
    excess = shared.data - np.maximum(ja_profiles.background, en_profiles.background)[shared.indices]
    matches = owners(shared.indptr)
    ranks = ranks_within(matches, excess)
    kept = np.flatnonzero((ranks < SHARED_TERMS) & (excess > 0))
    words = dict(zip(reversed(en.word_terms.tolist()), reversed(en.vocabulary.lemmas), strict=True))
    terms: list[list[str]] = [[] for _ in rows]
    for entry in kept[np.argsort(ranks[kept], kind="stable")]:
        terms[matches[entry]].append(words[shared.indices[entry]])
    return terms


def set_table(ja: Corpus, en: Corpus, rows: Ints, columns: Ints, scores: Floats) -> dict[str, list[object]]:
    """Matched pairs, and each category with its parent and grandparent, grow into sets that span both sides."""
    names, offset = ja.category_names + en.category_names, len(ja.category_names)
    pairs: dict[tuple[int, ...], float] = dict(
        zip(zip(rows.tolist(), (columns + offset).tolist(), strict=True), scores.tolist(), strict=True)
    )
    for corpus, first in ((ja, 0), (en, offset)):
        numbers = {name: number for number, name in enumerate(corpus.category_names, first)}
        pairs |= {(numbers[above], number): 1.0 for name, number in numbers.items() for above in lineage(name)[-3:-1]}
    sets = Counter(
        {items: score for items, score in grow_sets(pairs).items() if items[0] < offset <= items[-1]}
    ).most_common()
    return {
        "ja": [[names[item] for item in items if item < offset] for items, _ in sets],
        "en": [[names[item] for item in items if item >= offset] for items, _ in sets],
        "score": [score for _, score in sets],
    }


def _tree_table(corpora: Corpora) -> dict[str, list[object]]:
    return {
        "language": [side for side in LANGUAGES for _ in corpora[side].category_names],
        "category": [name for side in LANGUAGES for name in corpora[side].category_names],
        "documents": [int(size) for side in LANGUAGES for size in corpora[side].lineages.sum(axis=0)],
    }
