"""The folder that holds one project's analysed sources and results."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Self

import msgspec

from taiyaku.indexer.errors import WorkspaceBusy, WorkspaceError
from taiyaku.indexer.storage.files import UNFINISHED, atomic_write, remove
from taiyaku.indexer.storage.folders import LITTER, MANIFEST
from taiyaku.miner.workspace.manifest import FORMAT, ListsRecord, Manifest
from taiyaku.miner.workspace.relocation import follow_move, note_places

type Location = str | PathLike[str]

DEFAULT = "taiyaku-work"
LOCK = ".lock"
DECISIONS = "decisions.sqlite"


class _Version(msgspec.Struct):
    format: int


class Workspace:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder = folder
        self.manifest = manifest
        self.results = folder / "results"
        self.mined = folder / "mined"
        self.sources = folder / "sources"
        self.inputs = folder / "inputs"

    @classmethod
    def open(cls, location: Location) -> Self:
        folder = Path(location)
        if not (folder / MANIFEST).is_file():
            raise WorkspaceError(
                f"{folder} is not a workspace. Start one with `taiyaku run JA EN`, or name one with -w"
            )
        text = (folder / MANIFEST).read_bytes()
        try:
            if (version := msgspec.json.decode(text, type=_Version).format) > FORMAT:
                raise WorkspaceError(
                    f"{folder} has format {version} and this release reads up to {FORMAT}; upgrade taiyaku"
                )
            manifest = msgspec.json.decode(text, type=Manifest)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise WorkspaceError(
                f"{folder / MANIFEST} is damaged or not taiyaku's ({error}). Name another workspace with -w; "
                "copying decisions.sqlite into it brings any review decisions along"
            ) from None
        follow_move(manifest, folder)
        return cls(folder, manifest)

    @classmethod
    @contextmanager
    def edit(cls, location: Location, create: bool = False) -> Iterator[Self]:
        """Holds the lock. A new workspace that an error leaves without content is removed again."""
        from filelock import FileLock, Timeout

        folder = Path(location)
        existed = folder.exists()
        is_new = create and not (folder / MANIFEST).exists()
        if not is_new:
            cls.open(folder)
        elif existed and (not folder.is_dir() or any(map(_is_users, folder.iterdir()))):
            raise WorkspaceError(f"{folder} holds other files and is not a workspace. Name a new folder with -w")
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / LOCK, timeout=1)  # The workers of a killed command take a moment to let go.
        try:
            lock.acquire()
        except Timeout:
            raise WorkspaceBusy(f"another taiyaku command is writing to {folder}; wait until it ends") from None
        try:
            if not (folder / MANIFEST).exists():
                cls(folder, Manifest(FORMAT, uuid.uuid4().hex[:12])).save()
            try:
                yield cls.open(folder)
            finally:
                saved = cls.open(folder)
                saved._sweep()
                if is_new and saved.manifest == Manifest(FORMAT, saved.manifest.id):
                    remove(saved.sources)
                    remove(saved.inputs)
                    remove(folder / MANIFEST)
        finally:
            lock.release()
            if is_new and not (folder / MANIFEST).exists():
                remove(folder / LOCK if existed else folder)

    def lists(self, language: str) -> list[ListsRecord]:
        return [record for record in self.manifest.lists if language in record.lists]

    def save(self) -> None:
        self.manifest.format = FORMAT
        note_places(self.manifest, self.folder)
        with atomic_write(self.folder / MANIFEST) as draft:
            draft.write_bytes(msgspec.json.format(msgspec.json.encode(self.manifest)) + b"\n")

    def _sweep(self) -> None:
        """Removes what an interrupted command left, and the analyses that no source uses any more."""
        keys = {source.key for source in self.manifest.sources} | {source.key for source in self.manifest.lists}
        unused = [path for path in self.sources.glob("?" * 32) if path.name not in keys]
        unused += [path for path in self.inputs.glob("*") if str(path.resolve()) not in self.manifest.places]
        for path in [*unused, *self.folder.rglob(f"{UNFINISHED}*")]:
            remove(path)


def _is_users(path: Path) -> bool:
    return path.name not in {*LITTER, LOCK, DECISIONS} and not path.name.startswith(UNFINISHED)
