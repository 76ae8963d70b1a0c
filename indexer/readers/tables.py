"""Spreadsheets and delimited text to rows of cells."""

import csv
import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.archives import check_expansion
from taiyaku.indexer.readers.headers import HEAD_ROWS
from taiyaku.indexer.readers.text import MAX_LINE, numbered_lines

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

DELIMITERS = "\t,;|"
SAMPLE_LINES = 200
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
TABLES = (".csv", ".tsv", ".tab", *SPREADSHEETS)

Rows = Iterator[tuple[int, list[str]]]  # Each row that is not empty, with the line it starts on.


def sheets(path: Path, encoding: str | None = None, hidden: bool = False) -> Iterator[tuple[str, Rows]]:
    """Each table of a file, with its name. Delimited text has one, without a name."""
    if path.suffix.lower() not in SPREADSHEETS:
        yield "", _delimited_rows(path, encoding)
        return
    passed_over = () if hidden else hidden_sheets(path)
    merges = path.suffix.lower() not in (".ods", ".xlsb")  # The library does not read theirs.
    with _workbook(path) as book:
        for name in book.sheet_names:
            if name not in passed_over and (
                rows := _sheet_rows(book.get_sheet_by_name(name, load_merged_cells=merges))
            ):
                yield name, iter(rows)


def hidden_sheets(path: Path) -> list[str]:
    if path.suffix.lower() not in SPREADSHEETS:
        return []
    from python_calamine import SheetVisibleEnum

    with _workbook(path) as book:
        return [sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible]


@contextmanager
def _workbook(path: Path) -> Iterator[CalamineWorkbook]:
    from python_calamine import CalamineError, CalamineWorkbook

    check_expansion(path)
    try:
        with CalamineWorkbook.from_path(path) as book:
            yield book
    except CalamineError as error:
        raise InputError(f"{path}: this is not a spreadsheet that can be read ({error})") from None


def _sheet_rows(sheet: CalamineSheet) -> list[tuple[int, list[str]]]:
    """A cell that is merged down over rows belongs to each that has anything else."""
    rows = [list(map(cell_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    filled = list(map(any, rows))
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            if column < len(row):
                row[column] = rows[top][column]
    return [(line, cells) for line, cells in enumerate(rows, 1) if filled[line - 1]]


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
    quoted = delimiter != "\t" or _is_quoted(path, encoding)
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


def _is_quoted(path: Path, encoding: str | None) -> bool:
    """Not if the marks fail to pair up, nor if they would join lines that are whole rows by themselves."""
    tabs = set()

    def lines() -> Iterator[str]:
        for _, line in numbered_lines(path, encoding):
            tabs.add(line.count("\t") if line.strip() else None)
            yield line

    reader = csv.reader(lines(), delimiter="\t", strict=True)
    try:
        rows = sum(1 for _ in reader)
    except csv.Error:
        return False
    return rows == reader.line_num or len(tabs - {None}) > 1 or 0 in tabs
