"""Which stages there are, and whether a stage's results still follow from its inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from taiyaku.indexer.documents import LANGUAGES, Language
from taiyaku.indexer.files import digest
from taiyaku.miner.manifest import ListsRecord, SourceRecord
from taiyaku.miner.signatures import analysis_recipe, mining_recipe, sign, stamp
from taiyaku.miner.tables import Row, read_table
from taiyaku.miner.workspace import Workspace

Settings = dict[str, Any]

# In running order.
STAGES = ("keywords-ja", "keywords-zh", "pivot", "placement", "pairs", "categories", "terms", "lookup", "classify")
FILE_SETTINGS = ("apply", "aligned", "pairs", "wanted", "labels")  # Their files' content is part of the signature.
HEEDED = {  # The subjects of the decisions that each stage heeds.
    "keywords-ja": ("ja-en",),
    "keywords-zh": ("zh-en",),
    "pivot": ("ja-zh",),
    "pairs": ("ja-en",),
    "categories": ("ja-en", "categories"),
    "terms": ("ja-en",),
    "lookup": ("ja-en",),
}


def needs(workspace: Workspace, stage: str, settings: Settings) -> tuple[str, ...]:
    """The stages whose results a stage reads."""
    if stage == "pivot":
        return "keywords-ja", "keywords-zh"
    if stage not in ("pairs", "categories", "terms", "lookup"):
        return ()
    keywords = ("keywords-ja",) if workspace.lists("ja") else ()
    if stage == "pairs" or "aligned" in settings or (stage == "categories" and settings.get("method") == "paper"):
        return keywords
    return (*keywords, "placement") if "pairs" in settings else (*keywords, "placement", "pairs")


def languages(stage: str, settings: Settings) -> Sequence[Language]:
    """The languages whose documents a stage reads."""
    if stage == "classify":
        return [settings["language"]]
    return () if "aligned" in settings or list_languages(stage) else LANGUAGES


def list_languages(stage: str) -> Sequence[str]:
    """The languages whose keyword lists a stage reads."""
    return {"keywords-ja": ("ja",), "keywords-zh": ("zh",), "pivot": ("ja", "zh")}.get(stage, ())


def revision(revisions: Mapping[str, int], stage: str) -> int:
    return max((revisions.get(subject, 0) for subject in HEEDED.get(stage, ())), default=0)


@dataclass(frozen=True)
class StageResult:
    stage: str
    skipped: bool  # Its results were already up to date.
    counts: dict[str, int]
    notes: list[str]
    files: list[Path]  # The main result first.

    def rows(self, limit: int | None = None) -> list[Row]:
        """The main result, best row first."""
        return read_table(self.files[0], limit)


@dataclass
class Outcome:
    """What a stage hands back to be written."""

    tables: dict[str, dict[str, Any]]  # Columns by name, for each file.
    counts: dict[str, int]
    notes: list[str] = field(default_factory=list)


def input_files(workspace: Workspace, stage: str, settings: Settings) -> dict[str, str]:
    """The digest of each file that the settings name. One that has been moved away counts as it last was."""
    last = workspace.manifest.stages[stage].inputs if stage in workspace.manifest.stages else {}
    paths = [settings[name] for name in FILE_SETTINGS if name in settings]
    return {path: digest(Path(path)) if Path(path).exists() else last.get(path, "") for path in paths}


def missing_input(settings: Settings) -> str | None:
    return next(
        (settings[name] for name in FILE_SETTINGS if name in settings and not Path(settings[name]).exists()), None
    )


def signature(workspace: Workspace, stage: str, settings: Settings) -> str:
    manifest = workspace.manifest
    files = [digest(path) if path.exists() else "" for path in map(Path, manifest.dictionaries)]
    files += input_files(workspace, stage, settings).values()
    upstream = [
        manifest.stages[name].files if name in manifest.stages else None for name in needs(workspace, stage, settings)
    ]
    sources = [source.key for source in manifest.sources if source.language in languages(stage, settings)]
    sources += [source.key for language in list_languages(stage) for source in workspace.lists(language)]
    return sign(mining_recipe(), sources, files, upstream, settings, stage == "pairs" and manifest.cluster is None)


def is_current(workspace: Workspace, stage: str, settings: Settings) -> bool:
    record = workspace.manifest.stages.get(stage)
    if record is None or record.signature != signature(workspace, stage, settings):
        return False
    paths = {workspace.results / name: expected for name, expected in record.files.items()}
    return all(path.is_file() and digest(path) == expected for path, expected in paths.items())


def current_stages(workspace: Workspace) -> list[str]:
    """Decisions made since do not count here: they apply to any result as it is read."""
    records = workspace.manifest.stages
    current: list[str] = []
    for stage in filter(records.__contains__, STAGES):
        settings = records[stage].settings
        if set(needs(workspace, stage, settings)) <= set(current) and is_current(workspace, stage, settings):
            current.append(stage)
    return current


def has_changed(source: SourceRecord | ListsRecord) -> bool:
    """A source that has been moved or deleted lives on in its stored text, which other libraries analyse anew."""
    if isinstance(source, SourceRecord) and source.added_by == "cluster":
        return False
    if not (path := Path(source.path)).exists():
        return isinstance(source, SourceRecord) and source.recipe != analysis_recipe()
    return (source.stamp, source.recipe) != (stamp(path), analysis_recipe())


def result_of(workspace: Workspace, stage: str, skipped: bool) -> StageResult:
    record = workspace.manifest.stages[stage]
    return StageResult(stage, skipped, record.counts, record.notes, [workspace.results / name for name in record.files])
