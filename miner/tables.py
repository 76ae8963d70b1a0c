"""Result files: UTF-8, tab-separated, unquoted, with a header."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

Row = dict[str, str]
LIST_SEPARATOR = " | "
BREAKS = re.compile("[\t\n\r\x00\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")


def write_table(path: Path, columns: Mapping[str, Iterable[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        stream.write("\t".join(columns) + "\n")
        stream.writelines("\t".join(row) + "\n" for row in zip(*map(_cells, columns.values()), strict=True))


def as_rows(columns: Mapping[str, Iterable[object]]) -> list[Row]:
    """The rows that a file of these columns would read back as."""
    return [dict(zip(columns, row, strict=True)) for row in zip(*map(_cells, columns.values()), strict=True)]


def _cells(values: Iterable[Any]) -> Iterable[str]:
    column = values.tolist() if hasattr(values, "tolist") else list(values)
    if column and isinstance(column[0], str) and not BREAKS.search("".join(column)):
        return column
    return map("{:.4f}".format if column and isinstance(column[0], float) else _cell, column)


def _cell(value: object) -> str:
    if isinstance(value, str):
        return BREAKS.sub(" ", value)
    if isinstance(value, float):
        return f"{value:.4f}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return _cell(LIST_SEPARATOR.join(value)) if isinstance(value, list | tuple) else str(value)


def stream_table(path: Path) -> Iterator[Row]:
    with path.open(encoding="utf-8", newline="\n") as stream:
        header = stream.readline().removesuffix("\n").split("\t")
        yield from (dict(zip(header, line.removesuffix("\n").split("\t"), strict=True)) for line in stream)


def read_table(path: Path, limit: int | None = None) -> list[Row]:
    return list(islice(stream_table(path), limit))
