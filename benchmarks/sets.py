"""The evaluation sets. docs/benchmarks.md gives each one's origin, and the layout of its folder."""

import gzip
import json
import zlib
from pathlib import Path

import apart

TRANSLATED = ("jser-blogs", "kyoto", "optech", "postgresql-parallel", "wikinews")  # They have gold document pairs.
NEWSWIRE = ("jser-blogs", "kyoto", "optech", "wikinews")  # What the synthetic year is made of.
COMPARABLE = ("postgresql", "statutes", "kyoto-apart", "optech-apart")  # No sentence has a translation.
CLASSES = {"livedoor": "ja", "reuters21578": "en"}
KEYWORDS = ("software-terms", "wikipedia-infobox")


def locate(folder: Path, name: str, scratch: Path) -> Path:
    """A set that ends in -apart is made from its parent."""
    if not name.endswith("-apart"):
        return folder / name
    made = scratch / "sets" / name
    if not made.exists():
        apart.main(folder / name.removesuffix("-apart"), made)
    return made


def read(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as stream:
        return list(map(json.loads, stream))


def write(path: Path, records) -> Path:
    with gzip.open(path, "wt", 1, encoding="utf-8") as stream:
        stream.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return path


def is_held_back(key: str) -> bool:
    """Half of each gold, by its Japanese side, is never fitted on."""
    return zlib.crc32(key.encode()) % 2 == 1
