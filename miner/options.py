"""The keyword options that every call shares."""

from collections.abc import Sequence
from typing import TypedDict

from taiyaku.indexer.errors import InputError
from taiyaku.miner.workspace import Location

EMBEDDED = "embedded"
RANGES = {
    "jobs": (1, 4096),
    "shards": (1, 1024),
    "replicas": (0, 100),
    "days": (0, 36_500),
    "min_score": (0, 1),
    "limit": (1, 10**9),
}


class Options(TypedDict, total=False):
    workspace: Location
    jobs: int | None
    dictionary: Location | Sequence[Location] | None
    engine: str | None  # A cluster's URLs, separated by commas, or "embedded".
    prefix: str | None
    ca_file: Location | None
    shards: int | None
    replicas: int | None


def given(**options: object) -> dict[str, object]:
    """The options that were set, once each is within its range."""
    chosen = {name: value for name, value in options.items() if value is not None}
    for name, (low, high) in RANGES.items():
        value = chosen.get(name, low)
        if not isinstance(value, int | float) or not low <= value <= high:
            raise InputError(f"--{name.replace('_', '-')} must be from {low} to {high:,}, not {value}")
    return chosen


def check(options: Options) -> None:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    given(**options)
