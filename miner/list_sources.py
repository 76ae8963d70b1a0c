"""Adding keyword lists to a workspace, and keeping them in step with their files."""

from pathlib import Path
from typing import Any

from msgspec.structs import replace

from taiyaku.indexer.errors import InputError, WorkspaceError
from taiyaku.indexer.files import aside, digest, is_whole
from taiyaku.indexer.keyword_store import store_lists
from taiyaku.indexer.readers.keyword_lists import read_keyword_lists
from taiyaku.miner.manifest import ListsRecord
from taiyaku.miner.signatures import analysis_recipe, sign, stamp
from taiyaku.miner.stages import has_changed
from taiyaku.miner.workspace import Location, Workspace


def add_lists(workspace: Workspace, location: Location, options: dict[str, Any]) -> ListsRecord:
    """The same file, or the same content moved elsewhere, replaces its earlier self."""
    added = _read(workspace, Path(location), options)
    kept = [record for record in workspace.manifest.lists if record.path != added.path and record.key != added.key]
    workspace.manifest.lists = sorted([*kept, added], key=lambda record: record.path)
    return added


def refreshed_lists(workspace: Workspace) -> list[ListsRecord]:
    def refreshed(record: ListsRecord) -> ListsRecord:
        if is_whole(workspace.sources / record.key) and not has_changed(record):
            return record
        if not Path(record.path).exists():
            raise WorkspaceError(f"the lists of {record.path} are missing from the workspace, and so is the file")
        return _read(workspace, Path(record.path), record.options)

    return list(map(refreshed, workspace.manifest.lists))


def _read(workspace: Workspace, given: Path, options: dict[str, Any]) -> ListsRecord:
    if not given.exists():
        raise InputError(f"{given}: there is no such file")
    path, seen = given.resolve(), stamp(given)
    key = sign(digest(path), path.name, "lists", options, analysis_recipe())
    for known in workspace.manifest.lists:
        if known.key == key and is_whole(workspace.sources / key):
            return replace(known, path=str(path), stamp=seen)
    with aside(workspace.sources / key) as folder:
        counts, skipped = store_lists(read_keyword_lists(given, **options), folder)
        if not counts:
            raise InputError(
                f"{skipped[0] if skipped else given}: no record has keywords in both English and Japanese or Chinese"
            )
    return ListsRecord(str(path), key, options, seen, analysis_recipe(), counts, skipped)
