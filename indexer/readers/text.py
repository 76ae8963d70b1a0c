"""Bytes to numbered lines."""

import gzip
import io
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast

import chardet

from taiyaku.indexer.errors import InputError

MAX_LINE = 30_000_000  # Characters; a document at its own limit still fits when JSON escapes every one.
SAMPLE_BYTES = 1 << 20
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "euc_jis_2004", "cp1252"]


def kind_of(path: Path) -> str:
    """The extension in lower case, under any .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def open_bytes(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path)) if path.suffix.lower() == ".gz" else path.open("rb")


def numbered_lines(path: Path, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    number = 0
    try:
        with open_bytes(path) as stream:
            encoding = (
                encoding
                or chardet.detect(
                    stream.read(SAMPLE_BYTES),
                    max_bytes=SAMPLE_BYTES,
                    include_encodings=ENCODINGS,
                    no_match_encoding="utf-8",
                )["encoding"]
            )
            if encoding is None:
                raise InputError(f"{path}: this is not a text file")
            stream.seek(0)
            text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
            while line := text.readline(MAX_LINE + 1):
                number += 1
                if len(line) > MAX_LINE:
                    raise InputError(f"{path}, line {number}: the line is longer than {MAX_LINE:,} characters")
                if not line.isascii():
                    line.encode()  # Fails on any byte that was not decoded.
                yield number, line.removeprefix("\ufeff")
    except UnicodeError:
        raise InputError(
            f"{path}, line {max(number, 1)}: the bytes are not valid {encoding}. "
            "Name the encoding with --encoding (utf-8, cp932, euc_jp, utf-16), or save the file as UTF-8"
        ) from None
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}; try utf-8, cp932, euc_jp or utf-16") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}, line {number + 1}: the gzip file is damaged or cut short ({error})") from None
