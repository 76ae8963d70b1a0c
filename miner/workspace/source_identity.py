"""Recognising a source, of documents or of keyword lists, that the workspace has stored before."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.storage.files import digest, is_whole
from taiyaku.miner.workspace.folder import Location, Workspace
from taiyaku.miner.workspace.freshness import has_changed
from taiyaku.miner.workspace.manifest import ListsRecord, SourceRecord
from taiyaku.miner.workspace.signatures import analysis_recipe, sign, stamp


class Identity(NamedTuple):
    path: str
    stamp: str
    key: str

    def among[Record: (SourceRecord, ListsRecord)](
        self, workspace: Workspace, records: Iterable[Record]
    ) -> Record | None:
        """The record of the same content, at this place, if its stored copy is whole."""
        for record in records:
            if record.key == self.key and is_whole(workspace.sources / self.key):
                return replace(record, path=self.path, stamp=self.stamp)
        return None


def identify(location: Location, *reading: object) -> Identity:
    """`reading` is whatever decides, beside the file itself, what is stored."""
    given = Path(location)
    if not given.exists():
        raise InputError(f"{given}: there is no such file")
    path = given.resolve()
    return Identity(str(path), stamp(given), sign(digest(path), path.name, *reading, analysis_recipe()))


def is_fresh(workspace: Workspace, record: SourceRecord | ListsRecord) -> bool:
    return is_whole(workspace.sources / record.key) and not has_changed(record)
