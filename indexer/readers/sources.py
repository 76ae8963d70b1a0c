"""A source on disk to its documents: a file of records, one article, or a folder tree of both."""

import os
import re
import unicodedata
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path

from taiyaku.indexer.errors import InputError, Unreadable, missing_extra
from taiyaku.indexer.readers.articles.formats import READERS, read_article
from taiyaku.indexer.readers.dates import date_in_name
from taiyaku.indexer.readers.headers import find_header
from taiyaku.indexer.readers.jsonl import read_objects
from taiyaku.indexer.readers.records import FIELD_NAMES, Columns, category_paths, recognise, require, to_document
from taiyaku.indexer.readers.tables import TABLES, hidden_sheets, rows_under, sheets, take_header
from taiyaku.indexer.readers.text import kind_of, numbered_lines
from taiyaku.indexer.readers.translations import kinds as aligned
from taiyaku.indexer.storage.folders import walk
from taiyaku.indexer.text.documents import LANGUAGES, Document, Found, Known, Skipped
from taiyaku.indexer.workers import map_in_processes
from taiyaku.models.parallel import blocks, jobs

JSON_LINES = (".jsonl", ".ndjson", ".json")
KINDS = tuple(dict.fromkeys((*JSON_LINES, *TABLES, ".parquet", *READERS, *aligned.KINDS)))
METADATA = (".json", ".yaml", ".yml", ".xml")  # Among articles, such a file is not text to mine.
NOTICES = ("readme", "license", "contributing")
QUICK = (".txt", ".text")
FILES_A_TASK = 8
MIN_FOR_WORKERS = 48  # Files.


def read_documents(
    path: Path, encoding: str | None = None, columns: Mapping[str, str] | None = None
) -> Iterator[Found]:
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


def _folder(root: Path, encoding: str | None, columns: Columns) -> Iterator[Found]:
    listed = list(walk(root))
    articles = [path for path, reason in listed if not reason and kind_of(path) in READERS]
    has_prose = any(path.stem.lower() not in NOTICES for path in articles)
    slow = [path for path in articles if kind_of(path) not in QUICK]
    shared = slow if len(slow) >= MIN_FOR_WORKERS and jobs() > 1 else []
    is_shared = set(shared).__contains__
    with closing(_in_workers(root, encoding, shared)) as read_ahead:
        for path, reason in listed:
            if reason or kind_of(path) not in KINDS or (has_prose and kind_of(path) in METADATA):
                yield Skipped(f"{root / _name_in(root, path)}: {reason or 'files of this type are not read'}")
            elif is_shared(path):
                yield next(read_ahead)
            else:
                yield from _filed(root, path, encoding, columns)


def _in_workers(root: Path, encoding: str | None, paths: list[Path]) -> Generator[Found]:
    """One for each article, in order."""
    tasks = (paths[block] for block in blocks(len(paths), FILES_A_TASK))
    for found in map_in_processes(partial(_articles, root, encoding), tasks):
        yield from found


def _articles(root: Path, encoding: str | None, paths: list[Path]) -> list[Found]:
    return [found for path in paths for found in _filed(root, path, encoding, ())]


def _name_in(root: Path, path: Path) -> str:
    return _printable(path.relative_to(root).as_posix())


def _filed(root: Path, path: Path, encoding: str | None, columns: Columns) -> Iterator[Found]:
    """A file's documents, in the category that its folder stands for."""
    within = _name_in(root, path)
    place = str(root / within)
    filed = category_paths([within.rpartition("/")[0]], place)
    try:
        for found in _file(path, f"{_printable(root.resolve().name)}/{within}", encoding, columns):
            if isinstance(found, Document):
                categories = tuple(dict.fromkeys(filed + found.categories))
                yield found._replace(categories=categories, place=found.place.replace(str(path), place))
            else:
                yield found
    except Unreadable as error:
        yield Skipped(str(error).replace(str(path), place))


def _file(path: Path, name: str, encoding: str | None, columns: Columns) -> Iterator[Found]:
    kind, file = kind_of(path), str(path)
    if kind in READERS:
        document = to_document(read_article(kind, path, encoding), file, name)
        yield document._replace(date=document.date or date_in_name(name))
    elif kind in JSON_LINES and (kind != ".json" or _has_records(path, encoding, columns)):
        seen: set[str] = set()
        for number, record in read_objects(path, encoding):
            seen.update(record if columns else ())
            yield to_document(record, f"{file}, line {number}", f"{name}:{number}", columns)
        require(columns, sorted(seen), file)
    elif kind in TABLES:
        yield from _table(path, name, encoding, columns)
    elif kind in aligned.KINDS:
        yield from _aligned(path, name, encoding)
    else:
        yield from _parquet(path, name, columns)


def _has_records(path: Path, encoding: str | None, columns: Columns) -> bool:
    """Whether a .json file has a document a line, rather than one object of a program's messages."""
    head = list(islice((line.strip() for _, line in numbered_lines(path, encoding) if line.strip()), 2))
    if not head or not head[0].startswith("{"):
        return True
    if not head[0].endswith("}"):
        return False
    return len(head) > 1 or "text" in recognise(tuple(re.findall(r'"([^"]{1,40})"\s*:', head[0])), columns)


def _aligned(path: Path, name: str, encoding: str | None) -> Iterator[Found]:
    from taiyaku.indexer.readers.translations.files import file_segments

    for segment in file_segments(path, name.split("/", 1)[-1], encoding):
        for language, text in zip(LANGUAGES, (segment.ja, segment.en), strict=True):
            if text:
                yield Known(language, Document(segment.id, "", text, "", "", (), f"{path}, segment {segment.key}"))


def _table(path: Path, name: str, encoding: str | None, columns: Columns) -> Iterator[Found]:
    """Of a workbook, every sheet that has a column of text."""

    def has_text(cells: list[str]) -> bool:
        return "text" in recognise(tuple(cell[:100] for cell in cells), columns)

    skipped = [Skipped(f"{path}, sheet {sheet}: it is hidden") for sheet in hidden_sheets(path)]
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
        require(columns, header, where)
        for line, cells in rows_under(header, rows, where):
            record = dict(zip(reversed(header), reversed(cells), strict=True))  # Of two like names, the first.
            default_id = ":".join(filter(None, (name, sheet, str(line))))
            yield to_document(record, f"{where}, line {line}", default_id, columns)
    if not is_found and not columns and find_header(other_rows, LANGUAGES)[1]:
        yield from _aligned(path, name, encoding)
        return
    if not is_found:
        widest = max(other_rows, key=lambda row: sum(map(bool, row)), default=[])
        names = ", ".join(cell[:30] for cell in widest[:12])
        raise Unreadable(f"{path}, line 1: there is no column of text among: {names}. Name it with --column text=NAME")
    yield from skipped


def _parquet(path: Path, name: str, columns: Columns) -> Iterator[Found]:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise missing_extra(f"{path}: reading Parquet", "parquet") from None

    try:
        with parquet.ParquetFile(path) as table:
            require(columns, table.schema_arrow.names, str(path))
            fields = recognise(tuple(table.schema_arrow.names), columns)
            batches = table.iter_batches(256, columns=list(fields.values()) if "text" in fields else None)
            for row, record in enumerate((record for batch in batches for record in batch.to_pylist()), 1):
                yield to_document(record, f"{path}, row {row}", f"{name}:{row}", columns)
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{path}: this is not a Parquet file that can be read ({error})") from None
