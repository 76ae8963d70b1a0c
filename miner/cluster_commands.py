"""The calls behind `drop` and `kibana`."""

from typing import Unpack

from taiyaku.indexer.cluster import kibana as saved_objects
from taiyaku.indexer.errors import WorkspaceError
from taiyaku.miner.clusters import checked_prefix, connect
from taiyaku.miner.options import Options, check
from taiyaku.miner.workspace import DEFAULT, Location, Workspace

NO_CLUSTER = "{} has no cluster. Give it one with `taiyaku run --engine URL`"


def drop(**options: Unpack[Options]) -> list[str]:
    """Deletes the indices that this workspace created, and returns it to the embedded engine."""
    check(options)
    with Workspace.edit(options.get("workspace", DEFAULT)) as workspace:
        if workspace.manifest.cluster is None and not options.get("engine"):
            raise WorkspaceError(NO_CLUSTER.format(workspace.folder))
        names = connect(workspace, options).drop()
        workspace.manifest.cluster = None
        workspace.save()
        return names


def kibana(
    url: str, *, workspace: Location = DEFAULT, prefix: str | None = None, ca_file: Location | None = None
) -> str:
    """Loads data views, saved searches and a dashboard for the workspace's indices. Returns the dashboard's URL."""
    certificates = str(ca_file) if ca_file else None
    if prefix is not None:
        return saved_objects.load(url, checked_prefix(prefix), prefix, certificates)
    cluster = Workspace.open(workspace).manifest.cluster
    if cluster is None:
        raise WorkspaceError(NO_CLUSTER.format(workspace))
    return saved_objects.load(url, cluster.prefix, cluster.borrowed or cluster.prefix, certificates or cluster.ca_file)
