"""The calls behind `drop` and `kibana`."""

from typing import Unpack

from taiyaku.indexer.engines.opening import load_dashboard
from taiyaku.indexer.errors import WorkspaceError
from taiyaku.miner.runner.engine import connect
from taiyaku.miner.workspace.folder import DEFAULT, Location, Workspace
from taiyaku.miner.workspace.options import Options, check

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
        return load_dashboard(url, prefix, prefix, certificates)
    cluster = Workspace.open(workspace).manifest.cluster
    if cluster is None:
        raise WorkspaceError(NO_CLUSTER.format(workspace))
    return load_dashboard(url, cluster.prefix, cluster.borrowed or cluster.prefix, certificates or cluster.ca_file)
