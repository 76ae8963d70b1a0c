"""Files that appear whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import xxhash

from taiyaku.indexer.storage.folders import walk

UNFINISHED = ".unfinished-"
SEAL = "seal.json"


@contextmanager
def atomic_write(target: Path) -> Iterator[Path]:
    """Yields a name to write a file or a new folder under, and renames it to `target` once it is on disk."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"{UNFINISHED}{uuid.uuid4().hex[:12]}{target.suffix}")
    try:
        yield draft
        if draft.is_dir():
            seal = {path.name: (*_state(path), digest(path)) for path in draft.iterdir()}
            (draft / SEAL).write_bytes(msgspec.json.encode(seal))
        for path in draft.iterdir() if draft.is_dir() else [draft]:
            with path.open("r+b") as stream:
                os.fsync(stream.fileno())
        if not draft.is_dir():
            draft.replace(target)
        elif not is_whole(target):  # Folders are named after their content, so a whole one is the same.
            remove(target)
            draft.replace(target)
    except OSError as error:
        if error.filename is None or UNFINISHED in str(error.filename):
            error.filename, error.filename2 = str(target), None
        raise
    finally:
        remove(draft)


@contextmanager
def replacing(target: Path, like: Path | None = None) -> Iterator[Path]:
    """`atomic_write` for a user's file: a link stays a link, and the file keeps its mode, or takes that of `like`."""
    target = target.resolve()
    model = target if target.exists() else like
    with atomic_write(target) as draft:
        if model:
            draft.touch(0o600)  # Private from the start, in case the model is.
        yield draft
        if model:
            draft.chmod(model.stat().st_mode & 0o777 | 0o200)
            if hasattr(os, "chown"):
                with suppress(PermissionError):
                    os.chown(draft, model.stat().st_uid, model.stat().st_gid)


def is_whole(folder: Path) -> bool:
    """Whether a folder that `atomic_write` wrote is as it was. Only a file whose time has changed is read."""
    try:
        seal = msgspec.json.decode((folder / SEAL).read_bytes(), type=dict[str, tuple[int, int, str]])
        return all(
            _state(folder / name) == (size, time) or digest(folder / name) == content
            for name, (size, time, content) in seal.items()
        )
    except OSError, ValueError, msgspec.DecodeError:
        return False


def _state(path: Path) -> tuple[int, int]:
    state = path.stat()
    return state.st_size, state.st_mtime_ns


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
