"""Classifying documents into a category tree with one-against-the-rest SVMs, top-down or flat."""

import numpy as np
from scipy import sparse

from taiyaku.models import svm
from taiyaku.models.arrays import Flags, Ints, Matrix
from taiyaku.models.matrices import rows_of
from taiyaku.models.parallel import jobs, map_ahead, map_blocks
from taiyaku.models.similarity import top_per_row

MAX_POSITIVES = 1000  # For each SVM; with thousands of categories, a tenth of that.
MAX_NEGATIVES = 3000
KEPT_WEIGHTS = 2000


def classify_flat(features: Matrix, members: Matrix, usable: Flags, documents: Matrix) -> Ints:
    """Each document's best category, or -1. `members` is the training documents by categories."""
    options = np.flatnonzero(usable)
    return (
        _choose(features, members[:, options], options, documents) if len(options) else np.full(documents.shape[0], -1)
    )


def classify_top_down(
    features: Matrix, members: Matrix, lineages: Matrix, parents: Ints, minimum: int, documents: Matrix
) -> Ints:
    """From the root down, each document goes to the best child, or stays where its like are filed directly."""
    found = np.full(documents.shape[0], -1)
    members, lineages = members.tocsc(), lineages.tocsc()
    direct, within = members.sum(axis=0), lineages.sum(axis=0)
    waiting = [(-1, np.arange(documents.shape[0]))]
    while waiting:
        node, rows = waiting.pop()
        options = np.flatnonzero((parents == node) & (within >= minimum))
        if not len(options) or not len(rows):
            continue
        examples = lineages[:, options]
        if node >= 0 and direct[node] >= minimum:
            options = np.append(options, node)
            examples = sparse.hstack([examples, members[:, [node]]])
        found[rows] = chosen = _choose(features, examples, options, documents[rows])
        waiting += [(child, rows[chosen == child]) for child in options.tolist() if child != node]
    return np.where((found >= 0) & (np.append(direct, 0)[found] >= minimum), found, -1)


def _choose(features: Matrix, members: Matrix, options: Ints, documents: Matrix) -> Ints:
    if len(options) == 1:
        return np.full(documents.shape[0], options[0])
    members = members.tocsc()
    rows_in = rows_of(features)
    width = features.shape[1]
    everyone = np.random.default_rng(0).permutation(np.unique(members.indices))
    thinning = 10 if len(options) > 1000 else 1

    def train(option: int) -> tuple[Matrix, float]:
        random = np.random.default_rng(option)
        positives = members.indices[members.indptr[option] : members.indptr[option + 1]]
        negatives = np.setdiff1d(everyone[: MAX_NEGATIVES // thinning], positives)
        rows = random.permutation(np.append(random.permutation(positives)[: MAX_POSITIVES // thinning], negatives))
        weights, _ = svm.fit(rows_in, width, rows.astype(np.int64), np.where(np.isin(rows, negatives), -1.0, 1.0))
        row = sparse.csr_array(weights[None, :-1])
        return top_per_row(row, KEPT_WEIGHTS // thinning, np.abs(row.data)), svm.BIAS * weights[-1]

    models = list(map_ahead(train, range(len(options)), jobs()))
    weights = sparse.vstack([row for row, _ in models]).T.tocsr()
    biases = np.array([bias for _, bias in models], np.float32)
    best = map_blocks(
        lambda block: ((documents[block] @ weights).toarray() + biases).argmax(axis=1), documents.shape[0], 1024
    )
    return np.asarray(options[np.concatenate([np.empty(0, np.int64), *best])])
