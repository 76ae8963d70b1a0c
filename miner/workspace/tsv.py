"""Result files: UTF-8, tab-separated, unquoted, with a header."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import batched, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

Row = dict[str, str]
Columns = dict[str, Any]  # Each a list or an array.
LIST_SEPARATOR = " | "
PREDICTED = " (predicted)"  # Follows a category that taiyaku gave a document.
BREAKING = "\t\n\r\x00\x0b\x0c\x1c\x1d\x1e\x85\u2028\u2029"
BREAKS = re.compile(f"[{BREAKING}]")


def write_table(path: Path, columns: Mapping[str, Iterable[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        stream.write("\t".join(columns) + "\n")
        lines = map("\t".join, zip(*map(_cells, columns.values()), strict=True))
        for batch in batched(lines, 1000, strict=False):
            stream.write("\n".join(batch) + "\n")


def write_rows(path: Path, header: list[str], rows: Iterable[Row]) -> None:
    """Of rows that were read from such a file."""
    cells = itemgetter(*header)
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        stream.write("\t".join(header) + "\n")
        stream.writelines("\t".join(cells(row)) + "\n" for row in rows)


def as_rows(columns: Mapping[str, Iterable[object]]) -> list[Row]:
    """The rows that a file of these columns would read back as."""
    return [dict(zip(columns, row, strict=True)) for row in zip(*map(_cells, columns.values()), strict=True)]


def _cells(values: Any) -> Iterable[str]:
    if hasattr(values, "dtype") and values.dtype.kind == "f":
        # Scores repeat, and formatting is slow.
        return map(_formatted, (values.astype(float) * 10_000).round().astype(int).tolist())
    if hasattr(values, "dtype") and values.dtype.kind == "i":
        return map(str, values.tolist())
    column = values.tolist() if hasattr(values, "tolist") else list(values)
    if column and isinstance(column[0], str) and not _has_breaks("".join(column)):
        return column
    return map(_cell, column)


@lru_cache(maxsize=1 << 14)
def _formatted(ten_thousandths: int) -> str:
    return f"{ten_thousandths / 10_000:.4f}"


def _has_breaks(text: str) -> bool:
    return any(character in text for character in BREAKING)  # Several times quicker than the pattern.


def _cell(value: object) -> str:
    if isinstance(value, str):
        return BREAKS.sub(" ", value)
    if isinstance(value, float):
        return f"{value:.4f}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return _cell(LIST_SEPARATOR.join(value)) if isinstance(value, list | tuple) else str(value)


def header_of(path: Path) -> list[str]:
    with path.open(encoding="utf-8", newline="\n") as stream:
        return stream.readline().removesuffix("\n").split("\t")


def stream_table(path: Path) -> Iterator[Row]:
    with path.open(encoding="utf-8", newline="\n") as stream:
        header = stream.readline().removesuffix("\n").split("\t")
        yield from (dict(zip(header, line.removesuffix("\n").split("\t"), strict=True)) for line in stream)


def read_table(path: Path, limit: int | None = None) -> list[Row]:
    return list(islice(stream_table(path), limit))
