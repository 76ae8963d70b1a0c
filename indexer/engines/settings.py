"""What a workspace remembers of its cluster."""

from msgspec import Struct


class ClusterRecord(Struct):
    urls: list[str]
    prefix: str
    home: str  # The workspace's folder, by which a copy of it is told from the original.
    borrowed: str | None = None  # Another workspace's prefix, whose documents this one mines.
    ca_file: str | None = None
    shards: int | None = None
    replicas: int | None = None
