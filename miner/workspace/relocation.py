"""A project folder moves as a whole: a file that has come along with the workspace is read where it now is."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from taiyaku.miner.workspace.manifest import Manifest
from taiyaku.miner.workspace.registry import STAGES


def note_places(manifest: Manifest, folder: Path) -> None:
    home = folder.resolve()
    manifest.places = {}

    def note(path: str) -> str:
        if Path(path).is_absolute():
            with suppress(ValueError):  # It is on another drive.
                manifest.places[path] = Path(os.path.relpath(path, home)).as_posix()
        return path

    _map_paths(manifest, note)


def follow_move(manifest: Manifest, folder: Path) -> None:
    home = folder.resolve()

    def moved(path: str) -> str:
        there = home / manifest.places[path] if path in manifest.places else None
        return str(there.resolve()) if there and there.exists() else path

    _map_paths(manifest, moved)


def _map_paths(manifest: Manifest, change: Callable[[str], str]) -> None:
    for source in manifest.sources:
        source.path = change(source.path)
    for lists in manifest.lists:
        lists.path = change(lists.path)
    manifest.dictionaries = list(map(change, manifest.dictionaries))
    if manifest.cluster and manifest.cluster.ca_file:
        manifest.cluster.ca_file = change(manifest.cluster.ca_file)
    for stage, record in manifest.stages.items():
        named = (*STAGES[stage].file_settings, "encoder") if stage in STAGES else ()
        record.settings |= {name: change(record.settings[name]) for name in named if name in record.settings}
        record.inputs = {change(path): digest for path, digest in record.inputs.items()}
