"""Running commands side by side."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

TAIYAKU = Path(sys.executable).with_name("taiyaku")
BASELINES = Path(__file__).parent / "baselines"
REPEATS = int(os.environ.get("REPEATS", "1"))
# Both sides may keep their bytecode, as on a user's machine.
ENVIRONMENT = os.environ | {"TQDM_DISABLE": "1", "PYTHONDONTWRITEBYTECODE": ""}
# A process inherits its parent's peak memory, so a small one starts the command.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20)
"""


class Cost(NamedTuple):
    seconds: float
    gigabytes: float  # The peak of the largest process.


def run(*command, fresh: Path | None = None, repeats: int = REPEATS, **variables: str) -> Cost:
    """The best of some runs. `fresh` is removed before each."""
    costs = []
    for _ in range(repeats):
        if fresh:
            shutil.rmtree(fresh, ignore_errors=True)
        launcher = [sys.executable, "-I", "-c", LAUNCHER, *map(str, command)]
        printed = subprocess.check_output(launcher, env=ENVIRONMENT | variables)
        costs.append(Cost(*map(float, printed.split())))
    return min(costs)


def baseline(name: str) -> list[object]:
    """The command for a baseline, with its environment built beforehand."""
    script = BASELINES / name
    subprocess.run(["uv", "sync", "--quiet", "--compile-bytecode", "--script", script], check=True)
    return ["uv", "run", "--quiet", script]


def race(theirs: float, own: float) -> list[str]:
    return [f"{theirs:.1f} s", f"{own:.1f} s", f"{theirs / own:.1f}"]


def markdown(header: list[str], rows: list[list[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines) + "\n"
