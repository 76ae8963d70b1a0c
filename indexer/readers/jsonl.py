"""JSON Lines, plain or gzipped."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.text import numbered_lines


def read_objects(
    path: Path, encoding: str | None = None, kind: type = dict[str, Any], shape: str = "one JSON object"
) -> Iterator[tuple[int, Any]]:
    decode: Callable[[str], Any] = msgspec.json.Decoder(kind).decode
    for number, line in numbered_lines(path, encoding):
        if line.isspace():
            continue
        try:
            yield number, decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(f"{path}, line {number}: each line must be {shape} ({error})") from None
