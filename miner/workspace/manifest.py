"""What workspace.json records. docs/workspace.md describes the format."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from taiyaku.indexer.engines.settings import ClusterRecord

FORMAT = 2

# They become paths, so a damaged or borrowed file must not be able to point outside the workspace.
KEY = r"^[0-9a-f]{32}\Z"
Key = Annotated[str, Meta(pattern=KEY)]
FileName = Annotated[str, Meta(pattern=r"^[a-z][a-z.-]*\.tsv\Z")]
Origin = Literal["run", "index", "cluster", "crossing"]  # The last is part of a source of the other language.


class SourceRecord(Struct):
    path: str
    language: Literal["ja", "en"]
    added_by: Origin
    key: Key  # Names its folder under sources/.
    options: dict[str, Any] = field(default_factory=dict)  # How to read it.
    stamp: str = ""  # Its sizes and times on disk: while they stay, the content is not read again.
    recipe: str = ""  # The versions that analysed it.
    documents: int = 0
    dated: int = 0
    categories: int = 0
    skipped: list[str] = field(default_factory=list)
    mixed: int = 0  # Documents with text in the other language.
    crossed_as: str = ""  # The key of the source that holds that text, if any of it is new.


class ListsRecord(Struct):
    """A source of keyword lists. The fields that it shares with a `SourceRecord` mean the same."""

    path: str
    key: Key
    options: dict[str, Any]
    stamp: str
    recipe: str
    lists: dict[str, int]  # For "ja" and "zh".
    skipped: list[str]


class StageRecord(Struct):
    settings: dict[str, Any]
    signature: str
    files: dict[FileName, str]  # Each result file's digest.
    counts: dict[str, int]
    notes: list[str]
    sources: list[str] = field(default_factory=list)  # The keys of those that were there.
    inputs: dict[str, str] = field(default_factory=dict)  # The digests of the files that its settings name.
    revision: int = 0  # Of the decisions that its result is marked with.
    learnt: str = ""  # A digest of those that guided it.
    mined: dict[FileName, str] = field(default_factory=dict)  # The digests of the files before they were marked.
    left_out: int = 0  # Rows, by decisions.


class Manifest(Struct):
    format: int
    id: str
    sources: list[SourceRecord] = field(default_factory=list)
    lists: list[ListsRecord] = field(default_factory=list)
    dictionaries: list[str] = field(default_factory=list)
    cluster: ClusterRecord | None = None
    stages: dict[str, StageRecord] = field(default_factory=dict)
    places: dict[str, str] = field(default_factory=dict)  # Each path above, as it is reached from the workspace.
