"""Running commands side by side."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

TAIYAKU = Path(sys.executable).with_name("taiyaku")
REPEATS = int(os.environ.get("REPEATS", "1"))
# Both sides may keep their bytecode, as on a user's machine.
ENVIRONMENT = os.environ | {"TQDM_DISABLE": "1", "PYTHONDONTWRITEBYTECODE": ""}


class Cost(NamedTuple):
    seconds: float
    gigabytes: float  # The peak of the largest process.


def run(*command, fresh: Path | None = None, repeats: int = REPEATS, **variables: str) -> Cost:
    """The best of some runs. `fresh` is removed before each."""
    costs = []
    for _ in range(repeats):
        if fresh:
            shutil.rmtree(fresh, ignore_errors=True)
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, env=ENVIRONMENT | variables)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"failed: {command}")
        costs.append(Cost(time.perf_counter() - start, usage.ru_maxrss / 2**20))
    return min(costs)


def peer(folder: Path, script: str) -> list[object]:
    """The command for a baseline, with its environment built beforehand."""
    subprocess.run(["uv", "sync", "--quiet", "--compile-bytecode", "--script", folder / "peers" / script], check=True)
    return ["uv", "run", "--quiet", folder / "peers" / script]


def race(baseline: float, own: float) -> list[str]:
    return [f"{baseline:.1f} s", f"{own:.1f} s", f"{baseline / own:.1f}"]
