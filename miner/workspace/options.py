"""The keyword options that every call shares."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TypedDict

from taiyaku.indexer.errors import InputError
from taiyaku.miner.workspace.folder import Location

EMBEDDED = "embedded"
RANGES = {
    "jobs": (1, 4096),
    "shards": (1, 1024),
    "replicas": (0, 100),
    "days": (0, 36_500),
    "min_score": (0, 1),
    "min_probability": (0, 1),
    "threshold": (0, 10**6),
    "steps": (1, 2),
    "min_count": (1, 10**9),
    "top": (1, 1000),
    "port": (0, 65_535),
    "limit": (1, 10**9),
}
CHOICES = {
    "language": ("ja", "en"),
    "similarity": ("bm25", "cosine"),
    "hierarchy": ("both", "one", "none"),
    "direction": ("both", "ja", "en"),
}


class Options(TypedDict, total=False):
    workspace: Location
    jobs: int | None
    dictionary: Location | Sequence[Location] | Mapping[str, str] | Sequence[tuple[str, str]] | None
    engine: str | None  # A cluster's URLs, separated by commas, or "embedded".
    prefix: str | None
    ca_file: Location | None
    shards: int | None
    replicas: int | None
    keep_decisions: bool


def given(**options: object) -> dict[str, object]:
    """The options that were set, once each is within its range."""
    chosen = {name: value for name, value in options.items() if value is not None}
    for name, (low, high) in RANGES.items():
        value = chosen.get(name, low)
        if not isinstance(value, int | float) or not low <= value <= high:
            raise InputError(f"--{name.replace('_', '-')} must be from {low} to {high:,}, not {value}")
    for name, allowed in CHOICES.items():
        one_of(name, chosen.get(name), allowed)
    return chosen


def listed(names: str | Sequence[str] | None) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names or ())


def one_of(name: str, value: object, allowed: Collection[str]) -> object:
    """The value, or None for the default."""
    if value is not None and value not in allowed:
        raise InputError(f"--{name} must be one of {', '.join(allowed)}, not {value!r}")
    return None if value == "default" else value


def for_method(method: str, paper: dict[str, object], **others: object) -> dict[str, object]:
    """The settings of a stage. Those in `paper` belong to the published method alone."""
    one_of("method", method, ("default", "paper"))
    if method == "paper":
        return given(method=method, **paper, **others)
    if wrong := given(**paper):
        raise InputError(f"--{min(wrong).replace('_', '-')} goes with --method paper")
    return given(**others)


def existing(location: Location | None) -> str | None:
    if location is not None and not Path(location).exists():
        raise InputError(f"{location}: there is no such file")
    return None if location is None else str(Path(location).resolve())


def check(options: Options) -> None:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    given(**options)
