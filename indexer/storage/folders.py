"""The files of a folder tree, in an order that is the same on every system."""

import os
from collections.abc import Iterator
from pathlib import Path

LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}
MANIFEST = "workspace.json"  # It marks a workspace.


def walk(folder: Path) -> Iterator[tuple[Path, str]]:
    """Each file with "", and whatever is not looked into with the reason. Workspaces are passed over."""
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    for entry in entries:
        path = folder / entry.name
        if entry.name in LITTER or (entry.is_dir() and (path / MANIFEST).exists()):
            continue
        if entry.name.startswith((".", "~$", "__MACOSX")):
            yield path, "it is hidden or temporary"
        elif entry.is_dir() and entry.is_symlink():
            yield path, "it is a link to a folder; add that folder with `taiyaku index`"
        elif entry.is_dir():
            yield from walk(path)
        else:
            yield path, "" if entry.is_file() else "it is not an ordinary file"


def files_of(source: Path) -> list[Path]:
    return [path for path, reason in walk(source) if not reason] if source.is_dir() else [source]
