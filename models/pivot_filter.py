"""Which pairs of a join through English are translations of each other."""

from collections.abc import Mapping

import numpy as np

from taiyaku.models.arrays import Flags, Floats, Ints, logistic
from taiyaku.models.pairing import fit_logistic
from taiyaku.models.weights import Weights

Signals = Mapping[str, Floats]

PUBLISHED_SIGNALS = ("ja_frequency", "zh_frequency", "shares", "abstracts", "han")
STIFFNESS = 1.0


def probabilities(signals: Signals, fitted: Weights, labelled: Ints, labels: Flags) -> Floats:
    """Labels, if there are any, move the weights as far as they bear out."""
    features = np.column_stack([signals[name] for name in fitted])
    weights = np.array(list(fitted.values()))
    return logistic(features @ fit_logistic(features[labelled], labels, weights, STIFFNESS))


def svm_scores(signals: Signals, labelled: Ints, labels: Flags) -> Floats:
    """Nakazawa, Cahyadi and Kurohashi's filter. Above 0.5 is the side of the right pairs."""
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import LinearSVC

    features = np.column_stack([signals[name] for name in PUBLISHED_SIGNALS])
    model = make_pipeline(StandardScaler(), LinearSVC(dual=False)).fit(features[labelled], labels)
    return logistic(2 * model.decision_function(features))
