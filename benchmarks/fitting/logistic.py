"""Weighted logistic regression within bounds."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from taiyaku import miner
from taiyaku.miner.runner.session import Session
from taiyaku.miner.workspace.folder import Workspace
from taiyaku.models.arrays import logistic


class Examples(NamedTuple):
    signals: dict
    right: np.ndarray
    weights: np.ndarray  # 0 for a row that is not judged.


def paired(data, work):
    """The context of a workspace in which a set's documents are paired, and its results folder."""
    for language in ("ja", "en"):
        miner.index(data / f"{language}.jsonl.gz", language, workspace=work)
    miner.categories(workspace=work)
    return opened(work)


def opened(work):
    workspace = Workspace.open(work)
    return Session(workspace).context, workspace.results


def fit_logistic(parts: list[Examples], bounds=lambda name: (None, None), penalty=1e-4) -> dict[str, float]:
    names = list(parts[0].signals)
    features = np.concatenate(
        [np.column_stack([part.signals[name][part.weights > 0] for name in names]) for part in parts]
    ).astype(float)
    right = np.concatenate([part.right[part.weights > 0] for part in parts])
    weights = np.concatenate([part.weights[part.weights > 0] for part in parts])
    weights = weights / weights.sum()

    def loss(values):
        logits = features @ values
        total = weights @ (np.logaddexp(0, logits) - right * logits) + penalty * values @ values / 2
        return total, features.T @ (weights * (logistic(logits) - right)) + penalty * values

    found = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=list(map(bounds, names)))
    return named(names, found.x)


def named(names, values) -> dict[str, float]:
    return dict(zip(names, (np.round(values, 2) + 0.0).tolist(), strict=True))
