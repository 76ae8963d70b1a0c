"""Whether a stage's results still follow from its inputs."""

from collections.abc import Mapping
from pathlib import Path

from taiyaku.indexer.storage.files import digest
from taiyaku.indexer.text.documents import LANGUAGE_NAMES
from taiyaku.miner.workspace.folder import Workspace
from taiyaku.miner.workspace.manifest import ListsRecord, SourceRecord
from taiyaku.miner.workspace.registry import STAGES, Settings
from taiyaku.miner.workspace.signatures import analysis_recipe, mining_recipe, sign, stamp


def needs(workspace: Workspace, stage: str, settings: Settings) -> list[str]:
    """The stages whose results a stage reads."""
    spec = STAGES[stage]
    if _is_monolingual(workspace, stage, settings):
        return []
    helpers = [name for name in spec.helped_by if not lacking(workspace, name, {})]
    return [*helpers, *spec.needs(settings)]


def _is_monolingual(workspace: Workspace, stage: str, settings: Settings) -> bool:
    is_plain = settings.keys().isdisjoint(("aligned", "pairs", "method"))
    languages = {source.language for source in workspace.manifest.sources}
    return STAGES[stage].one_language_suffices and is_plain and len(languages) == 1


def lacking(workspace: Workspace, stage: str, settings: Settings) -> str | None:
    """What the workspace must be given before the stage can run, if anything."""
    spec = STAGES[stage]
    if _is_monolingual(workspace, stage, settings):
        return None
    present = {source.language for source in workspace.manifest.sources}
    for language in spec.languages(settings):
        if language not in present:
            advice = f"Add them with `taiyaku index SOURCE --language {language}`"
            return f"{workspace.folder} has no {LANGUAGE_NAMES[language]} documents. {advice}"
    for side in spec.list_languages:
        if not workspace.lists(side):
            advice = "Add them with `taiyaku keywords LISTS`"
            return f"{workspace.folder} has no {LANGUAGE_NAMES[side]}-English keyword lists. {advice}"
    return None


def _named_files(stage: str, settings: Settings) -> list[str]:
    return [settings[name] for name in STAGES[stage].file_settings if name in settings]


def input_files(workspace: Workspace, stage: str, settings: Settings) -> dict[str, str]:
    """The digest of each file that the settings name. One that has been moved away counts as it last was."""
    last = workspace.manifest.stages[stage].inputs if stage in workspace.manifest.stages else {}
    return {
        path: digest(Path(path)) if Path(path).exists() else last.get(path, "")
        for path in _named_files(stage, settings)
    }


def missing_input(stage: str, settings: Settings) -> str | None:
    return next((path for path in _named_files(stage, settings) if not Path(path).exists()), None)


def signature(workspace: Workspace, stage: str, settings: Settings, inputs: Mapping[str, str]) -> str:
    manifest = workspace.manifest
    spec = STAGES[stage]
    files = [digest(path) if path.exists() else "" for path in map(Path, manifest.dictionaries)]
    files += inputs.values()
    upstream = [
        manifest.stages[name].files if name in manifest.stages else None for name in needs(workspace, stage, settings)
    ]
    sources = [source.key for source in manifest.sources if source.language in spec.languages(settings)]
    sources += [source.key for language in spec.list_languages for source in workspace.lists(language)]
    placeless = {
        name: name in spec.file_settings or value for name, value in settings.items()
    }  # Files count by content.
    return sign(mining_recipe(), sources, files, upstream, placeless, spec.searches and manifest.cluster is None)


def is_current(workspace: Workspace, stage: str, settings: Settings) -> bool:
    record = workspace.manifest.stages.get(stage)
    if record is None:
        return False
    if record.signature != signature(workspace, stage, settings, input_files(workspace, stage, settings)):
        return False
    paths = {workspace.results / name: expected for name, expected in record.files.items()}
    paths |= {workspace.mined / name: expected for name, expected in record.mined.items()}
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
