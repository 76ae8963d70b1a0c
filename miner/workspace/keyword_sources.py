"""Adding keyword lists to a workspace, and keeping them in step with their files."""

from pathlib import Path
from typing import Any

from taiyaku.indexer.errors import InputError, WorkspaceError
from taiyaku.indexer.readers.keyword_lists import read_keyword_lists
from taiyaku.indexer.storage.files import atomic_write
from taiyaku.indexer.text.keyword_store import store_lists
from taiyaku.miner.workspace.folder import Location, Workspace
from taiyaku.miner.workspace.manifest import ListsRecord
from taiyaku.miner.workspace.signatures import analysis_recipe
from taiyaku.miner.workspace.source_identity import identify, is_fresh


def add_lists(workspace: Workspace, location: Location, options: dict[str, Any]) -> ListsRecord:
    """The same file, or the same content moved elsewhere, replaces its earlier self."""
    added = _read(workspace, Path(location), options)
    kept = [record for record in workspace.manifest.lists if record.path != added.path and record.key != added.key]
    workspace.manifest.lists = sorted([*kept, added], key=lambda record: record.path)
    return added


def refreshed_lists(workspace: Workspace) -> list[ListsRecord]:
    def refreshed(record: ListsRecord) -> ListsRecord:
        if is_fresh(workspace, record):
            return record
        if not Path(record.path).exists():
            raise WorkspaceError(f"the lists of {record.path} are missing from the workspace, and so is the file")
        return _read(workspace, Path(record.path), record.options)

    return list(map(refreshed, workspace.manifest.lists))


def _read(workspace: Workspace, given: Path, options: dict[str, Any]) -> ListsRecord:
    identity = identify(given, "lists", options)
    if known := identity.among(workspace, workspace.manifest.lists):
        return known
    with atomic_write(workspace.sources / identity.key) as folder:
        skipped: list[str] = []
        counts, incomplete = store_lists(read_keyword_lists(given, skip=skipped.append, **options), folder)
        skipped += incomplete
        if not counts:
            raise InputError(
                f"{skipped[0] if skipped else given}: no record has keywords in both English and Japanese or Chinese"
            )
    return ListsRecord(identity.path, identity.key, options, identity.stamp, analysis_recipe(), counts, skipped)
