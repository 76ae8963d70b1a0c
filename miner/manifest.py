"""What workspace.json records. docs/workspace.md describes the format."""

from typing import Any, Literal

from msgspec import Struct, field

FORMAT = 1


class SourceRecord(Struct):
    path: str
    language: Literal["ja", "en"]
    added_by: Literal["run", "index"]
    options: dict[str, Any]  # How to read it.
    stamp: str  # Its sizes and times on disk: while they stay, the content is not read again.
    recipe: str  # The versions that analysed it.
    key: str  # Names its folder under sources/.
    documents: int
    dated: int
    categories: int
    skipped: list[str]


class StageRecord(Struct):
    settings: dict[str, Any]
    signature: str
    files: dict[str, str]  # Each result file's digest.
    counts: dict[str, int]
    notes: list[str]


class Manifest(Struct):
    format: int
    id: str
    sources: list[SourceRecord] = field(default_factory=list)
    dictionaries: list[str] = field(default_factory=list)
    stages: dict[str, StageRecord] = field(default_factory=dict)
