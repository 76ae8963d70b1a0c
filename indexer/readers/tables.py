"""Spreadsheets and delimited text to rows of cells."""

import csv
import math
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.archives import check_expansion
from taiyaku.indexer.readers.headers import HEAD_ROWS
from taiyaku.indexer.readers.text import MAX_LINE, numbered_lines

DELIMITERS = "\t,;|"
SAMPLE_LINES = 200
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
TABLES = (".csv", ".tsv", ".tab", *SPREADSHEETS)

Rows = Iterator[tuple[int, list[str]]]  # Each row that is not empty, with the line it starts on.


def sheets(path: Path, encoding: str | None = None) -> Iterator[tuple[str, Rows]]:
    """Each table of a file, with its name. Delimited text has one, without a name."""
    if path.suffix.lower() not in SPREADSHEETS:
        yield "", _delimited_rows(path, encoding)
        return
    from python_calamine import CalamineError, CalamineWorkbook

    check_expansion(path)
    try:
        with CalamineWorkbook.from_path(path) as book:
            for name in book.sheet_names:
                values = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
                if rows := [
                    (line, cells) for line, row in enumerate(values, 1) if any(cells := list(map(cell_text, row)))
                ]:
                    yield name, iter(rows)
    except CalamineError as error:
        raise InputError(f"{path}: this is not a spreadsheet that can be read ({error})") from None


def table_rows(path: Path, encoding: str | None = None) -> Rows:
    """The rows of a file that must hold one table."""
    tables = list(sheets(path, encoding))
    if len(tables) > 1:
        raise InputError(
            f"{path}: there are {len(tables)} sheets ({', '.join(name for name, _ in tables)}); save the one to use by itself"
        )
    return tables[0][1] if tables else iter(())


def take_header(rows: Rows, is_header: Callable[[list[str]], object]) -> tuple[list[str] | None, list[list[str]]]:
    """Reads up to the header. Returns it, if the first rows have one, and the rows that were passed over."""
    passed_over: list[list[str]] = []
    for _, cells in islice(rows, HEAD_ROWS):
        if is_header(cells):
            return cells, passed_over
        passed_over.append(cells)
    return None, passed_over


def rows_under(header: list[str], rows: Rows, where: str) -> Rows:
    """Each as wide as the header. Files that were joined end to end repeat the header, which is no row."""
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise InputError(
                f"{where}, line {line}: the row has more cells than the header; put quotation marks round each cell"
            )
        if cells != header:
            yield line, cells[: len(header)] + [""] * (len(header) - len(cells))


def cell_text(value: object) -> str:
    """A spreadsheet stores the id 7 as 7.0, and a column of numbers has NaN for a gap."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def _delimited_rows(path: Path, encoding: str | None) -> Rows:
    lines = (line for _, line in numbered_lines(path, encoding))
    head = list(islice(lines, SAMPLE_LINES))
    delimiter = delimiter_of(head)
    # Tab-separated files are often written without quoting, where a quotation mark is just a character.
    quoted = delimiter != "\t" or _quotes_balance(path, encoding)
    reader = csv.reader(
        chain(head, lines), delimiter=delimiter, strict=True, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    )
    line = 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: the quotation marks of this row do not pair up ({error})") from None


def delimiter_of(lines: list[str]) -> str:
    csv.field_size_limit(MAX_LINE)
    return max(DELIMITERS, key=lambda candidate: _regularity(lines[:SAMPLE_LINES], candidate))


def _regularity(lines: list[str], delimiter: str) -> int:
    """How many rows have the commonest number of columns, if that is more than one."""
    widths = Counter(len(row) for row in csv.reader(lines, delimiter=delimiter) if len(row) > 1)
    return max(widths.values(), default=0)


def _quotes_balance(path: Path, encoding: str | None) -> bool:
    try:
        for _ in csv.reader((line for _, line in numbered_lines(path, encoding)), delimiter="\t", strict=True):
            pass
    except csv.Error:
        return False
    return True
