"""Looking many strings up at once in arrays that open without being read."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from xxhash import xxh3_64_intdigest

from taiyaku.indexer.storage.arrays import load_array, save_arrays
from taiyaku.models.arrays import Ints, starts_of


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


def find(sorted_keys: Ints, wanted: Ints) -> Ints:
    """Where each wanted key is, or -1."""
    if not len(sorted_keys):
        return np.full(len(wanted), -1)
    places = np.searchsorted(sorted_keys, wanted).clip(max=len(sorted_keys) - 1)
    return np.where(sorted_keys[places] == wanted, places, -1)


class StringTable:
    """A stored mapping from string to string."""

    def __init__(self, folder: Path, name: str) -> None:
        self._keys, self._starts, text = (load_array(folder, f"{name}-{part}") for part in ("keys", "starts", "text"))
        self._text = text.data

    @staticmethod
    def save(folder: Path, name: str, entries: Mapping[str, str]) -> None:
        keys = hashes(list(entries))
        order = np.argsort(keys)
        encoded = list(map(str.encode, entries.values()))
        values = [encoded[entry] for entry in order.tolist()]
        starts = starts_of(list(map(len, values)))
        text = np.frombuffer(b"".join(values), np.uint8)
        save_arrays(folder, **{f"{name}-keys": keys[order], f"{name}-starts": starts, f"{name}-text": text})

    def get_all(self, keys: Sequence[str]) -> dict[str, str]:
        places = find(self._keys, hashes(keys))
        found = np.flatnonzero(places >= 0)
        spans = zip(found.tolist(), *(self._starts[places[found] + end].tolist() for end in (0, 1)), strict=True)
        return {keys[key]: str(self._text[first:last], "utf-8") for key, first, last in spans}
