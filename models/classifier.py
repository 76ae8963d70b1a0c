"""Both classifiers as one scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from taiyaku.models.arrays import Floats, Ints
from taiyaku.models.matrices import unit_rows
from taiyaku.models.pebl import Pebl
from taiyaku.models.self_training import MIN_EXAMPLES, SelfTraining


class PositiveUnlabelledClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Learns categories from a few positive examples among unlabelled documents.

    Parameters
    ----------
    method : {"default", "paper"}
        "default" self-trains, and suits tf-idf features. "paper" is Fukumoto and Suzuki's PEBL, and takes counts.
    correction, boosting : bool, default=True
        The two additions of the paper's method.
    random_state : int, default=0

    `y` is 1 for a known positive and 0 for an unlabelled document: a vector, or a column a category. Categories
    may overlap, and need not cover the documents.
    """

    def __init__(
        self, method: str = "default", correction: bool = True, boosting: bool = True, random_state: int = 0
    ) -> None:
        self.method = method
        self.correction = correction
        self.boosting = boosting
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        if self.method not in ("default", "paper"):
            raise ValueError(f'method must be "default" or "paper", not {self.method!r}')
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float32, multi_output=True)
        self._is_vector = y.ndim == 1
        known = sparse.csr_array(y[:, None] if self._is_vector else y, dtype=np.float32)
        if not np.isin(known.data, (0, 1)).all() or known.sum(axis=0).min() < MIN_EXAMPLES:
            raise ValueError(f"y must be 0 or 1, with at least {MIN_EXAMPLES} positives in each category")
        self.classes_ = np.arange(2 if self._is_vector else known.shape[1])
        features = sparse.csr_array(X)
        self.models_: list[Pebl] | list[SelfTraining]
        if self.method == "paper":
            columns = known.T.toarray() > 0
            self.models_ = [
                Pebl(self.correction, self.boosting, self.random_state).fit(features, column) for column in columns
            ]
        else:
            self.models_ = [SelfTraining(self.random_state).fit(unit_rows(features), known)]
        return self

    def decision_function(self, X: Any) -> Floats:
        check_is_fitted(self)
        features = unit_rows(
            sparse.csr_array(validate_data(self, X, accept_sparse="csr", dtype=np.float32, reset=False))
        )
        scores = np.column_stack([model.decision_function(features) for model in self.models_])
        return scores[:, 0] if self._is_vector else scores

    def predict(self, X: Any) -> Ints:
        return (self.decision_function(X) > 0).astype(np.int64)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.classifier_tags.multi_label = True
        tags.classifier_tags.multi_class = False
        return tags
