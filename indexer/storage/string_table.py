"""Looking many strings up at once in arrays that open without being read."""

from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from xxhash import xxh3_64_intdigest

from taiyaku.indexer.storage.arrays import load_array, save_arrays
from taiyaku.models.arrays import Ints, places_in


class Numbering(dict[Any, int]):
    """Numbers each key as it is first asked for."""

    def __missing__(self, key: Hashable) -> int:
        self[key] = number = len(self)
        return number

    def of(self, keys: Iterable[Hashable]) -> Ints:
        return np.fromiter(map(self.__getitem__, keys), np.int32)


def hashes(strings: Sequence[str]) -> Ints:
    """64 bits: two of ten million strings collide once in 400,000 collections."""
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, strings)), np.uint64, len(strings))


class StringTable:
    """A stored mapping from string to string."""

    def __init__(self, folder: Path, name: str) -> None:
        self._keys = load_array(folder, f"{name}-keys")
        self._spans = load_array(folder, f"{name}-spans")
        self._text = load_array(folder, f"{name}-text").data

    @staticmethod
    def save(folder: Path, name: str, lines: bytes) -> None:
        """Each line is a key, a bar and its value, in UTF-8."""
        text = np.frombuffer(lines, np.uint8)
        ends = np.flatnonzero(text == ord("\n"))
        starts = np.append(0, ends[:-1] + 1)
        bars = np.flatnonzero(text == ord("|"))
        bars = bars[np.searchsorted(bars, starts)]
        keys = (
            xxh3_64_intdigest(lines[first:last]) for first, last in zip(starts.tolist(), bars.tolist(), strict=True)
        )
        hashed = np.fromiter(keys, np.uint64)
        order = np.argsort(hashed)
        spans = np.column_stack([bars + 1, ends]).astype(np.int32)[order]
        arrays: dict[str, Ints] = {"keys": hashed[order], "spans": spans, "text": text}
        save_arrays(folder, **{f"{name}-{part}": array for part, array in arrays.items()})

    def get_all(self, keys: Sequence[str]) -> dict[str, str]:
        places = places_in(self._keys, hashes(keys))
        found = np.flatnonzero(places >= 0)
        spans = zip(found.tolist(), self._spans[places[found]].tolist(), strict=True)
        return {keys[key]: str(self._text[first:last], "utf-8") for key, (first, last) in spans}


def save_rows(folder: Path, name: str, rows: Iterable[object]) -> None:
    """As lines of JSON, of which `load_rows` reads only those that it is asked for."""
    text = np.frombuffer(msgspec.json.Encoder().encode_lines(rows), np.uint8)
    starts = np.append(0, np.flatnonzero(text == ord("\n")) + 1)
    save_arrays(folder, **{f"{name}-text": text, f"{name}-starts": starts})


def load_rows(folder: Path, name: str, numbers: Ints) -> list[Any]:
    text, starts = load_array(folder, f"{name}-text").data, load_array(folder, f"{name}-starts")
    spans = zip(starts[numbers].tolist(), starts[numbers + 1].tolist(), strict=True)
    return [msgspec.json.decode(text[first:last]) for first, last in spans]
