"""The weights of logistic models, kept as data beside the code that uses them. benchmarks/fit_weights.py fits them."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import msgspec
import numpy as np

from taiyaku.models.arrays import Floats, Numbers

Signals = dict[str, Numbers]
Weights = Mapping[str, float]


class Fit(msgspec.Struct):
    sets: list[str]  # What it was fitted on.
    date: str
    weights: dict[str, float]


@cache
def fits(package: str) -> dict[str, Fit]:
    """The models in a package's weights.json, by name."""
    return msgspec.json.decode(files(package).joinpath("weights.json").read_bytes(), type=dict[str, Fit])


def weigh(signals: Mapping[str, Numbers], weights: Weights) -> Floats:
    """Log odds. Every signal must have a weight."""
    return np.asarray(sum(np.float32(weights[name]) * values for name, values in signals.items()), np.float32)
