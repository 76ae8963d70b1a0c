"""Arrays on disk: never pickled, and mapped instead of read."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from taiyaku.indexer.errors import WorkspaceError


def save_arrays(folder: Path, **arrays: NDArray[Any]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)


def load_array(folder: Path, name: str) -> NDArray[Any]:
    try:
        return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r", allow_pickle=False))
    except (ValueError, EOFError) as error:
        raise WorkspaceError(
            f"{folder / name}.npy is damaged ({error}). Delete its folder to have it made again"
        ) from None
