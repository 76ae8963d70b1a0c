"""Input that a program hands over in memory. It becomes a file of the workspace, and is then read like any other."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from xxhash import xxh3_64_hexdigest

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.languages.scripts import one_line
from taiyaku.indexer.storage.files import atomic_write
from taiyaku.miner.workspace.folder import Location, Workspace

type Documents = Location | Iterable[str | Mapping[str, Any]]  # A bare string is a document's text.
type Terms = Location | Iterable[str]
type Pairs = Location | Mapping[str, str] | Iterable[tuple[str, str]]


class InMemory(NamedTuple):
    suffix: str
    content: bytes


def documents(given: Documents) -> Location | InMemory:
    if isinstance(given, str | PathLike):
        return given
    records = ({"text": item} if isinstance(item, str) else item for item in given)
    try:
        return InMemory(".jsonl", msgspec.json.Encoder(enc_hook=_plain).encode_lines(records))
    except TypeError as error:
        raise InputError(f"a document is a string, or a dict of text, numbers, dates and lists ({error})") from None


def _plain(value: Any) -> object:
    """pandas and NumPy hand over types of their own."""
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "isoformat") or hasattr(value, "tolist"):
        return value.isoformat() if hasattr(value, "isoformat") else value.tolist()
    raise TypeError(f"not {type(value).__name__}")


def terms(given: Terms) -> Location | InMemory:
    if isinstance(given, str | PathLike):
        return given
    return InMemory(".txt", "".join(f"{_text(term)}\n" for term in given).encode())


def as_pairs(given: Mapping[str, str] | Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    items = list(given.items() if isinstance(given, Mapping) else given)
    for item in items:
        if not isinstance(item, tuple | list) or len(item) != 2:
            raise InputError(f"a pair is (Japanese, English), not {item!r:.80}")
    return [(_text(ja), _text(en)) for ja, en in items]


def pairs(given: Pairs) -> Location | InMemory:
    if isinstance(given, str | PathLike):
        return given
    quoted = (
        ",".join('"' + cell.replace('"', '""') + '"' for cell in pair) for pair in [("ja", "en"), *as_pairs(given)]
    )
    return InMemory(".csv", "".join(f"{row}\n" for row in quoted).encode())


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"a term or a segment is a string, not {value!r:.80}")
    return one_line(value)


def on_disk(workspace: Workspace, given: Location | InMemory) -> Location:
    if not isinstance(given, InMemory):
        return given
    path: Path = workspace.inputs / f"memory-{xxh3_64_hexdigest(given.content)[:8]}{given.suffix}"
    if not path.exists():
        with atomic_write(path) as draft:
            draft.write_bytes(given.content)
    return str(path.resolve())


def dictionaries(workspace: Workspace, given: Any) -> list[Location]:
    """One file, several, or pairs of terms."""
    if isinstance(given, str | PathLike):
        return [given]
    items: list[Any] = list(given.items() if isinstance(given, Mapping) else given)
    return items if all(isinstance(item, str | PathLike) for item in items) else [on_disk(workspace, pairs(items))]
