"""The scorer and the sets of a benchmark folder, which holds data/, peers/ and tools/score."""

import importlib.machinery
import importlib.util
import zlib
from pathlib import Path


def load_scorer(folder: Path):
    loader = importlib.machinery.SourceFileLoader("score", str(folder / "tools/score"))
    module = importlib.util.module_from_spec(importlib.util.spec_from_loader("score", loader))
    loader.exec_module(module)
    return module


def is_held_back(key: str) -> bool:
    """Half of each gold, by its Japanese side, is never fitted on."""
    return zlib.crc32(key.encode()) % 2 == 1


def markdown(header: list[str], rows: list[list[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines) + "\n"
