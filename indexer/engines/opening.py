"""The way to an engine. A cluster's client is loaded only where there is a cluster."""

import re

from taiyaku.indexer.engines.embedded import EmbeddedEngine
from taiyaku.indexer.engines.protocol import Engine
from taiyaku.indexer.engines.settings import ClusterRecord
from taiyaku.indexer.errors import InputError

PREFIX = re.compile(r"[a-z0-9][a-z0-9_-]{0,99}")


def open_engine(cluster: ClusterRecord | None, owner: str, prefix: str | None = None) -> Engine:
    """A new `prefix` is entered in `cluster`: as the owner's if it is free, and otherwise as one to borrow from."""
    if cluster is None:
        return EmbeddedEngine()
    from taiyaku.indexer.engines.cluster.access import checked_url
    from taiyaku.indexer.engines.cluster.connection import Connection
    from taiyaku.indexer.engines.cluster.engine import ClusterEngine
    from taiyaku.indexer.engines.cluster.indices import Indices, marks

    cluster.urls = [checked_url(url) for url in cluster.urls]
    connection = Connection(cluster.urls, cluster.ca_file)
    if prefix and _checked(prefix) not in (cluster.prefix, cluster.borrowed):
        if Indices(connection, cluster.prefix, owner, 1, None).own():
            raise InputError(
                f"this workspace has indices under {cluster.prefix}; remove them first with `taiyaku drop`"
            )
        owners = {mark["owner"] for mark in marks(connection, prefix).values() if mark.get("prefix") == prefix}
        is_taken = bool(owners - {owner})
        cluster.prefix = f"{prefix}-{owner}" if is_taken else prefix
        cluster.borrowed = prefix if is_taken else None
    indices = Indices(connection, cluster.prefix, owner, cluster.shards, cluster.replicas)
    return ClusterEngine(connection, indices, cluster.borrowed)


def load_dashboard(url: str, prefix: str, documents_prefix: str, ca_file: str | None) -> str:
    """Returns its address in Kibana."""
    from taiyaku.indexer.engines.cluster import kibana

    return kibana.load(url, _checked(prefix), documents_prefix, ca_file)


def _checked(prefix: str) -> str:
    if not PREFIX.fullmatch(prefix):
        raise InputError(f"a prefix is up to 100 lower-case letters, digits, - and _, not {prefix!r}")
    return prefix
