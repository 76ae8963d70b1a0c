"""A workspace on a cluster: choosing its prefix, and borrowing documents that another workspace put there."""

import re
import uuid
from pathlib import Path

from msgspec.structs import replace

from taiyaku.indexer.cluster import documents
from taiyaku.indexer.cluster.access import checked_url
from taiyaku.indexer.cluster.connection import Connection
from taiyaku.indexer.cluster.engine import ClusterEngine
from taiyaku.indexer.cluster.indices import Indices, marks
from taiyaku.indexer.errors import EngineError, InputError, WorkspaceError
from taiyaku.indexer.files import is_whole
from taiyaku.miner.manifest import ClusterRecord, SourceRecord
from taiyaku.miner.options import Options
from taiyaku.miner.signatures import analysis_recipe
from taiyaku.miner.sources import store_analysis
from taiyaku.miner.workspace import Workspace

PREFIX = re.compile(r"[a-z0-9][a-z0-9_-]{0,99}")
KEY = re.compile("[0-9a-f]{32}")


def checked_prefix(prefix: str) -> str:
    if not PREFIX.fullmatch(prefix):
        raise InputError(f"a prefix is up to 100 lower-case letters, digits, - and _, not {prefix!r}")
    return prefix


def connect(workspace: Workspace, options: Options) -> ClusterEngine:
    """Settles the workspace's cluster from what it remembers and the options given. Nothing is saved yet."""
    manifest, home = workspace.manifest, str(workspace.folder.resolve())
    record = manifest.cluster or ClusterRecord([], f"taiyaku-{manifest.id}", home)
    if record.home != home and _is_copy(workspace, record.home):
        manifest.id = uuid.uuid4().hex[:12]
        record = replace(record, prefix=f"{record.borrowed or 'taiyaku'}-{manifest.id}")
    record = replace(record, home=home)
    if engine := options.get("engine"):
        record.urls = [checked_url(url) for url in engine.split(",")]
    if ca_file := options.get("ca_file"):
        record.ca_file = str(Path(ca_file).resolve())
    if (shards := options.get("shards")) is not None:
        record.shards = shards
    if (replicas := options.get("replicas")) is not None:
        record.replicas = replicas
    connection = Connection(record.urls, record.ca_file)
    if (prefix := options.get("prefix")) and checked_prefix(prefix) not in (record.prefix, record.borrowed):
        if Indices(connection, record.prefix, manifest.id, 1, None).own():
            raise InputError(f"this workspace has indices under {record.prefix}; remove them first with `taiyaku drop`")
        owners = {mark["owner"] for mark in marks(connection, prefix).values() if mark.get("prefix") == prefix}
        record.prefix, record.borrowed = (
            (f"{prefix}-{manifest.id}", prefix) if owners - {manifest.id} else (prefix, None)
        )
    manifest.cluster = record
    return ClusterEngine(
        connection, Indices(connection, record.prefix, manifest.id, record.shards, record.replicas), record.borrowed
    )


def _is_copy(workspace: Workspace, home: str) -> bool:
    """A workspace that was moved keeps its indices; one that was copied must not share them."""
    try:
        return Workspace.open(home).manifest.id == workspace.manifest.id
    except WorkspaceError:
        return False


def borrowed_sources(workspace: Workspace, engine: ClusterEngine, prefix: str) -> list[SourceRecord]:
    """The sources under another workspace's prefix, each fetched and analysed once."""
    known, records = {source.key: source for source in workspace.manifest.sources}, []
    for language, mark in documents.listed_sources(engine.connection, prefix).items():
        for key, listed in mark.get("sources", {}).items():
            if listed["recipe"] != analysis_recipe() or not KEY.fullmatch(key):
                raise EngineError(
                    f"the documents under {prefix} were analysed with {listed['recipe']}, and this install has {analysis_recipe()}"
                )
            if key not in known or not is_whole(workspace.sources / key):
                path = f"{documents.index_name(prefix, language)}/{listed['name']}"
                found = documents.scan(engine.connection, prefix, language, key, listed["size"])
                known[key] = store_analysis(workspace, SourceRecord(path, language, "cluster", key), found, path)
            records.append(known[key])
    if not records:
        raise EngineError(f"there are no documents under the prefix {prefix}")
    return records
