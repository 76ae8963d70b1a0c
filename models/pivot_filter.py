"""Which pairs of a join through English are translations of each other."""

from collections.abc import Mapping

import numpy as np

from taiyaku.models.arrays import Flags, Floats, Ints, logistic
from taiyaku.models.pairing import fit_logistic

Signals = Mapping[str, Floats]

# From a logistic fit on half of two public sets. "commonest" and the shares are the top-k filter, made gradual.
WEIGHTS = {
    "bias": -1.86,
    "entries": 3.49,
    "shares": 0.22,
    "larger_share": 2.69,
    "commonest": 0.53,
    "abstracts": 5.11,
    "context_lead": 7.66,
    "han": 1.67,
    "same_case": 1.43,
}
PUBLISHED_SIGNALS = ("source_frequency", "zh_frequency", "shares", "abstracts", "han")
STIFFNESS = 1.0


def probabilities(signals: Signals, labelled: Ints, labels: Flags) -> Floats:
    """Labels, if there are any, move the weights as far as they bear out."""
    features, weights = np.column_stack([signals[name] for name in WEIGHTS]), np.array(list(WEIGHTS.values()))
    return logistic(features @ fit_logistic(features[labelled], labels, weights, STIFFNESS))


def svm_scores(signals: Signals, labelled: Ints, labels: Flags) -> Floats:
    """Nakazawa, Cahyadi and Kurohashi's filter. Above 0.5 is the side of the right pairs."""
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import LinearSVC

    features = np.column_stack([signals[name] for name in PUBLISHED_SIGNALS])
    model = make_pipeline(StandardScaler(), LinearSVC(dual=False)).fit(features[labelled], labels)
    return logistic(2 * model.decision_function(features))
