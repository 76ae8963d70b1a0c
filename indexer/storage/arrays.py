"""Arrays on disk: never pickled, and mapped instead of read."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from taiyaku.indexer.errors import WorkspaceError


def save_arrays(folder: Path, **arrays: NDArray[Any]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, array in arrays.items():
        save_array(folder / f"{name}.npy", array)


def save_array(path: Path, array: NDArray[Any]) -> None:
    """Not by `np.save`, which reports a full disk without saying so."""
    whole = np.ascontiguousarray(array)
    npy: Any = np.lib.format  # Untyped before NumPy 2.4.
    with path.open("wb") as stream:
        npy.write_array_header_1_0(stream, npy.header_data_from_array_1_0(whole))
        stream.write(whole.reshape(-1).view(np.uint8).data)


def load_array(folder: Path, name: str, is_mapped: bool = True) -> NDArray[Any]:
    try:
        return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r" if is_mapped else None, allow_pickle=False))
    except (ValueError, EOFError) as error:
        raise WorkspaceError(
            f"{folder / name}.npy is damaged ({error}). Delete its folder to have it made again"
        ) from None
