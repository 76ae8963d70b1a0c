"""Bytes to numbered lines."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast

import chardet

from taiyaku.indexer.errors import InputError, Unreadable

MAX_LINE = 30_000_000  # Characters; a document at its own limit still fits when JSON escapes every one.
SAMPLE_BYTES = 1 << 20
OTHER_ENCODINGS = [
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "cp932",
    "euc_jis_2004",
    "iso2022_jp_2",
    "gb18030",
    "big5hkscs",
    "cp1252",
]
MIN_CONFIDENCE = 0.005  # chardet's figures are low even where it is right.
MIN_LEAD = 3  # Times the next encoding's confidence.
ADVICE = "Name the encoding with --encoding (utf-8, cp932, euc_jp, gbk, big5, utf-16), or save the file as UTF-8"


def kind_of(path: Path) -> str:
    """The extension in lower case, under any .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def open_bytes(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path)) if path.suffix.lower() == ".gz" else path.open("rb")


def numbered_lines(path: Path, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    number = 0
    try:
        with open_bytes(path) as stream:
            encoding = encoding or _encoding_of(path, stream)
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
        raise InputError(f"{path}, line {max(number, 1)}: the bytes are not valid {encoding}. {ADVICE}") from None
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}; try utf-8, cp932, euc_jp or utf-16") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}, line {number + 1}: the gzip file is damaged or cut short ({error})") from None


def whole_text(path: Path, encoding: str | None, limit: int) -> str:
    lines = []
    size = 0
    for number, line in numbered_lines(path, encoding):
        lines.append(line)
        if (size := size + len(line)) > limit:
            raise InputError(f"{path}, line {number}: the document is longer than {limit:,} characters; split it")
    return "".join(lines)


def _encoding_of(path: Path, stream: IO[bytes]) -> str:
    """Valid UTF-8 is UTF-8. Otherwise chardet decides, on the first stretch that is not plain ASCII."""
    while (sample := stream.read(SAMPLE_BYTES)).isascii() and not _has_wide_codes(sample):
        if not sample:
            return "utf-8"
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(sample)
    faults = text.count("\ufffd") - sample.count("\ufffd".encode())
    # A few broken bytes among many sound ones are an error, which is named by its line.
    if not _has_wide_codes(sample) and 10 * faults <= len(sample) - len(text):
        return "utf-8"
    best, *others = chardet.detect_all(
        sample, ignore_threshold=True, max_bytes=SAMPLE_BYTES, include_encodings=OTHER_ENCODINGS
    )
    if best["encoding"] is None:
        raise Unreadable(f"{path}: this is not a text file")
    if best["confidence"] < max([MIN_CONFIDENCE, *(MIN_LEAD * other["confidence"] for other in others)]):
        raise InputError(f"{path}: the encoding is not clear from so little text. {ADVICE}")
    return best["encoding"]


def _has_wide_codes(sample: bytes) -> bool:
    """UTF-16 and ISO-2022-JP can consist of ASCII bytes."""
    return b"\0" in sample or b"\x1b$" in sample
