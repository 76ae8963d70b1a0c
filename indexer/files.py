"""Files that appear whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import xxhash

from taiyaku.indexer.readers.folders import walk

UNFINISHED = ".unfinished-"


@contextmanager
def aside(target: Path) -> Iterator[Path]:
    """Yields a name to write a file or a new folder under, and renames it to `target` once it is on disk."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"{UNFINISHED}{uuid.uuid4().hex[:12]}{target.suffix}")
    try:
        yield draft
        for path in draft.iterdir() if draft.is_dir() else [draft]:
            with path.open("r+b") as stream:
                os.fsync(stream.fileno())
        # Folders are named after their content, so one that another process finished first is the same.
        if not (draft.is_dir() and target.is_dir()):
            draft.replace(target)
    finally:
        remove(draft)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def digest(path: Path) -> str:
    """Of a file's content, or of a folder's names and contents."""
    total = xxhash.xxh3_128()
    if path.is_dir():
        for file, reason in walk(path):
            total.update(os.fsencode(file.relative_to(path).as_posix()) + b"\0" + (reason or digest(file)).encode())
    else:
        with path.open("rb") as stream:
            while block := stream.read(1 << 20):
                total.update(block)
    return total.hexdigest()
