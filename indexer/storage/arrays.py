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
    with path.open("wb") as stream:
        np.lib.format.write_array_header_1_0(stream, np.lib.format.header_data_from_array_1_0(whole))
        stream.write(whole.reshape(-1).view(np.uint8).data)


def load_array(folder: Path, name: str, is_mapped: bool = True) -> NDArray[Any]:
    try:
        return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r" if is_mapped else None, allow_pickle=False))
    except (ValueError, EOFError) as error:
        raise WorkspaceError(
            f"{folder / name}.npy is damaged ({error}). Delete its folder to have it made again"
        ) from None
