"""Kills one of two data nodes in mid-run, and compares the result with an undisturbed run's.

    uv run benchmarks/failover.py SET CONDA_ENVIRONMENT_WITH_OPENSEARCH

Two nodes cannot elect a leader once one is gone, so only the survivor may lead.
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from threading import Thread

from taiyaku import miner
from taiyaku.indexer.engines.cluster.connection import Connection

PORTS = (9441, 9442)
URLS = [f"http://127.0.0.1:{port}" for port in PORTS]


def start(install: str, state: Path, port: int) -> subprocess.Popen:
    settings = [f"-Enode.name=n{port}", "-Ecluster.name=failover", f"-Ediscovery.seed_hosts=127.0.0.1:{PORTS[0] + 100}"]
    settings.append(f"-Ecluster.initial_cluster_manager_nodes=n{port}" if port == PORTS[0] else "-Enode.roles=data")
    script = Path(__file__).parent.parent / ".ci/opensearch"
    return subprocess.Popen(
        [script, install, state / str(port), str(port), *settings], stdout=subprocess.DEVNULL, start_new_session=True
    )


def searches(cluster: Connection) -> int:
    return cluster.request("GET", "/_stats/search")["_all"]["total"]["search"]["query_total"]


def kill_in_mid_search(cluster: Connection, node: subprocess.Popen) -> None:
    before = searches(cluster)
    for _ in range(1200):
        if (done := searches(cluster) - before) > 10_000:
            os.killpg(node.pid, signal.SIGKILL)
            print(f"Killed the second node after {done:,} shard queries.")
            return
        time.sleep(0.1)


def main(folder: Path, install: str, scratch: Path) -> None:
    scratch.chmod(0o755)
    nodes = [start(install, scratch, port) for port in PORTS]
    try:
        time.sleep(30)
        cluster = Connection(URLS[:1])
        work = scratch / "work"
        cluster.request("GET", "/_cluster/health", wait_for_nodes="2")
        options = {"workspace": work, "engine": ",".join(URLS), "shards": 3, "replicas": 1}
        calm = miner.run(folder / "ja.jsonl.gz", folder / "en.jsonl.gz", **options).pairs.rows()
        cluster.request("GET", "/_cluster/health", wait_for_status="green")
        (work / "results/documents.tsv").unlink()
        Thread(target=kill_in_mid_search, args=(cluster, nodes[1]), daemon=True).start()
        disturbed = miner.run(workspace=work).pairs.rows()
        print(f"Nodes left: {cluster.request('GET', '/_cluster/health')['number_of_nodes']}.")
        print(f"{len(calm):,} and {len(disturbed):,} pairs; identical: {calm == disturbed}.")
    finally:
        for node in nodes:
            if node.poll() is None:
                os.killpg(node.pid, signal.SIGKILL)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), sys.argv[2], Path(temporary))
