"""A source on disk to its documents: a file of records, one article, or a folder tree of both."""

import os
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.articles import READERS, Unreadable
from taiyaku.indexer.readers.dates import date_in_name
from taiyaku.indexer.readers.jsonl import read_objects
from taiyaku.indexer.readers.records import FIELD_NAMES, Columns, category_paths, recognise, to_document
from taiyaku.indexer.readers.tables import TABLES, rows_under, sheets, take_header
from taiyaku.indexer.readers.text import kind_of
from taiyaku.indexer.storage.folders import walk
from taiyaku.indexer.text.documents import Document, Skipped

JSON_LINES = (".jsonl", ".ndjson", ".json")
KINDS = (*JSON_LINES, *TABLES, ".parquet", *READERS)

Found = Iterator[Document | Skipped]


def read_documents(path: Path, encoding: str | None = None, columns: Mapping[str, str] | None = None) -> Found:
    """`columns` names the column of any field whose usual names the source does not use."""
    if unknown := set(columns or ()) - FIELD_NAMES.keys():
        raise InputError(f"--column takes one of {', '.join(FIELD_NAMES)}, not {min(unknown)!r}")
    named = tuple(sorted((columns or {}).items()))
    if path.is_dir():
        return _folder(path, encoding, named)
    if kind_of(path) not in KINDS:
        raise InputError(f"{path}: a source is a folder, or a file that ends in one of {' '.join(KINDS)}")
    return _file(path, _printable(path.name), encoding, named)


def _printable(name: str) -> str:
    """Names are the same on every system: macOS splits が in two, and a zip file from Windows leaves them in CP932."""
    if any("\udc80" <= character <= "\udcff" for character in name):
        name = os.fsencode(name).decode("cp932", "backslashreplace")
    return unicodedata.normalize("NFC", name)


def _folder(root: Path, encoding: str | None, columns: Columns) -> Found:
    top = root.resolve().name
    for path, reason in walk(root):
        name = _printable(f"{top}/{path.relative_to(root).as_posix()}")
        place = str(root / name.partition("/")[2])
        if reason or kind_of(path) not in KINDS or kind_of(path) == ".json":  # Among articles, that is metadata.
            yield Skipped(f"{place}: {reason or 'files of this type are not read'}")
            continue
        filed = category_paths(["/".join(name.split("/")[1:-1])], place)
        try:
            for found in _file(path, name, encoding, columns):
                if isinstance(found, Document):
                    categories = tuple(dict.fromkeys(filed + found.categories))
                    yield found._replace(categories=categories, place=found.place.replace(str(path), place))
                else:
                    yield found
        except Unreadable as error:
            yield Skipped(str(error).replace(str(path), place))


def _file(path: Path, name: str, encoding: str | None, columns: Columns) -> Found:
    kind, file = kind_of(path), str(path)
    if kind in READERS:
        document = to_document(READERS[kind](path, encoding), file, name)
        yield document._replace(date=document.date or date_in_name(name))
    elif kind in JSON_LINES:
        for number, record in read_objects(path, encoding):
            yield to_document(record, f"{file}, line {number}", f"{name}:{number}", columns)
    elif kind in TABLES:
        yield from _table(path, name, encoding, columns)
    else:
        yield from _parquet(path, name, columns)


def _table(path: Path, name: str, encoding: str | None, columns: Columns) -> Found:
    """Of a workbook, every sheet that has a column of text."""

    def has_text(cells: list[str]) -> bool:
        return "text" in recognise(tuple(cell[:100] for cell in cells), columns)

    skipped = []
    other_rows: list[list[str]] = []
    is_found = False
    for sheet, rows in sheets(path, encoding):
        where = f"{path}, sheet {sheet}" if sheet else str(path)
        header, passed_over = take_header(rows, has_text)
        other_rows += passed_over
        if header is None:
            skipped.append(Skipped(f"{where}: there is no column of text"))
            continue
        is_found = True
        for line, cells in rows_under(header, rows, where):
            record = dict(zip(reversed(header), reversed(cells), strict=True))  # Of two like names, the first.
            default_id = ":".join(filter(None, (name, sheet, str(line))))
            yield to_document(record, f"{where}, line {line}", default_id, columns)
    if not is_found:
        widest = max(other_rows, key=lambda row: sum(map(bool, row)), default=[])
        names = ", ".join(cell[:30] for cell in widest[:12])
        raise Unreadable(f"{path}, line 1: there is no column of text among: {names}. Name it with --column text=NAME")
    yield from skipped


def _parquet(path: Path, name: str, columns: Columns) -> Found:
    import pyarrow
    from pyarrow import parquet

    try:
        with parquet.ParquetFile(path) as table:
            fields = recognise(tuple(table.schema_arrow.names), columns)
            batches = table.iter_batches(256, columns=list(fields.values()) if "text" in fields else None)
            for row, record in enumerate((record for batch in batches for record in batch.to_pylist()), 1):
                yield to_document(record, f"{path}, row {row}", f"{name}:{row}", columns)
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{path}: this is not a Parquet file that can be read ({error})") from None
