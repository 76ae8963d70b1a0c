"""A workspace's engine: settling it from the options, and borrowing documents that another workspace put there."""

import re
import uuid
from pathlib import Path

from msgspec.structs import replace

from taiyaku.indexer.engines.opening import open_engine
from taiyaku.indexer.engines.protocol import Engine
from taiyaku.indexer.engines.settings import ClusterRecord
from taiyaku.indexer.errors import EngineError, InputError, WorkspaceError
from taiyaku.indexer.storage.files import is_whole
from taiyaku.miner.workspace.document_sources import store_analysis
from taiyaku.miner.workspace.folder import Workspace
from taiyaku.miner.workspace.manifest import KEY, SourceRecord
from taiyaku.miner.workspace.options import EMBEDDED, Options
from taiyaku.miner.workspace.signatures import analysis_recipe


def connect(workspace: Workspace, options: Options) -> Engine:
    """Settles the engine from what the workspace remembers and the options given. Nothing is saved yet."""
    manifest = workspace.manifest
    if options.get("engine") != EMBEDDED and (options.get("engine") or manifest.cluster):
        manifest.cluster = _cluster(workspace, options)
    elif any(options.get(name) is not None for name in ("prefix", "ca_file", "shards", "replicas")):
        raise InputError("--prefix, --ca-file, --shards and --replicas need --engine URL")
    else:
        manifest.cluster = None
    return open_engine(manifest.cluster, manifest.id, options.get("prefix"))


def _cluster(workspace: Workspace, options: Options) -> ClusterRecord:
    manifest = workspace.manifest
    home = str(workspace.folder.resolve())
    record = manifest.cluster or ClusterRecord([], f"taiyaku-{manifest.id}", home)
    if record.home != home and _is_copy(workspace, record.home):
        manifest.id = uuid.uuid4().hex[:12]
        record = replace(record, prefix=f"{record.borrowed or 'taiyaku'}-{manifest.id}")
    record = replace(record, home=home)
    if engine := options.get("engine"):
        record.urls = engine.split(",")
    if ca_file := options.get("ca_file"):
        record.ca_file = str(Path(ca_file).resolve())
    if (shards := options.get("shards")) is not None:
        record.shards = shards
    if (replicas := options.get("replicas")) is not None:
        record.replicas = replicas
    return record


def _is_copy(workspace: Workspace, home: str) -> bool:
    """A workspace that was moved keeps its indices; one that was copied must not share them."""
    try:
        return Workspace.open(home).manifest.id == workspace.manifest.id
    except WorkspaceError:
        return False


def borrowed_sources(workspace: Workspace, engine: Engine, prefix: str) -> list[SourceRecord]:
    """The sources under another workspace's prefix, each fetched and analysed once."""
    known = {source.key: source for source in workspace.manifest.sources}
    records = []
    for lent in engine.lent_sources():
        if lent.recipe != analysis_recipe() or not re.match(KEY, lent.key):
            raise EngineError(
                f"the documents under {prefix} were analysed with {lent.recipe}, and this install has {analysis_recipe()}"
            )
        if lent.key not in known or not is_whole(workspace.sources / lent.key):
            record = SourceRecord(lent.name, lent.language, "cluster", lent.key)
            known[lent.key] = store_analysis(workspace, record, lent.documents(), lent.name)
        records.append(known[lent.key])
    if not records:
        raise EngineError(f"there are no documents under the prefix {prefix}")
    return records
