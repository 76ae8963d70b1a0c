"""Excel workbooks. A hidden column remembers each row as it left, so that `review --import` can tell what changed."""

import io
from pathlib import Path

import msgspec

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.headers import HEAD_ROWS, find_header
from taiyaku.indexer.readers.tables import sheets
from taiyaku.miner.exporting.writers.selection import Selection
from taiyaku.miner.workspace.registry import REVIEWABLE, Pair

MEMORY = "taiyaku"
MAX_ROWS = 1_048_575
WIDTHS = {"ja": 28, "en": 34, "zh": 28, "reading": 24, "note": 30, "categories": 30, "ja_example": 60, "en_example": 60}
CHOICES = {"status": ["accepted", "rejected"], "usage": ["preferred", "forbidden"]}
NUMBERS = ("score", "count")


class Exported(msgspec.Struct, array_like=True):
    table: str
    pair: Pair
    status: str
    usage: str
    note: str


def write_excel(selection: Selection, path: Path) -> None:
    import xlsxwriter

    if len(selection.rows) > MAX_ROWS:
        raise InputError(f"Excel holds {MAX_ROWS:,} entries, and there are more. Narrow them with --min-score")
    columns, content = selection.columns(), io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Glossary")
        text = book.add_format({"num_format": "@"})
        sheet.write_row(0, 0, [*columns, MEMORY], book.add_format({"bold": True, "bg_color": "#E4EAF4"}))
        for place, column in enumerate(columns):
            # The text format keeps what a reviewer types from turning into a formula or a date.
            sheet.set_column(place, place, WIDTHS.get(column, 14), None if column in NUMBERS else text)
            if column in CHOICES:
                sheet.data_validation(1, place, MAX_ROWS, place, {"validate": "list", "source": CHOICES[column]})
            write = sheet.write_number if column in NUMBERS else sheet.write_string
            for line, row in enumerate(selection.rows, 1):
                if cell := selection.cell(row, column):
                    write(line, place, float(cell) if column in NUMBERS else cell)
        sheet.set_column(len(columns), len(columns), options={"hidden": True})
        for line, row in enumerate(selection.rows, 1):
            first, second = REVIEWABLE[row["table"]].sides
            marks = (row.get(name, "") for name in ("status", "usage", "note"))
            sheet.write_string(
                line,
                len(columns),
                msgspec.json.encode(Exported(row["table"], (row[first], row[second]), *marks)).decode(),
            )
        sheet.freeze_panes(1, 2)
        sheet.autofilter(0, 0, len(selection.rows), len(columns))  # Sorting must move the hidden column too.
    path.write_bytes(content.getvalue())


def glossary_sheets(path: Path, sides: Pair) -> list[tuple[str, list[tuple[int, list[str]]]]]:
    """The sheets that are headed with both languages, or else the first."""
    found = [(name, list(rows)) for name, rows in sheets(path)]
    return [sheet for sheet in found if find_header([cells for _, cells in sheet[1][:HEAD_ROWS]], sides)[0]] or found[
        :1
    ]


def merge_excel(selection: Selection, existing: Path, path: Path) -> None:
    from openpyxl import load_workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    name, rows = glossary_sheets(existing, selection.sides)[0]
    layout = selection.layout(existing, [cells for _, cells in rows[:HEAD_ROWS]])
    book = load_workbook(existing, rich_text=True)
    sheet = book[name]
    last = max(cell.row or 0 for cells in sheet.iter_rows() for cell in cells if cell.value is not None)
    for line, row in enumerate(selection.rows, last + 1):
        for place, column in enumerate(layout, 1):
            if text := selection.cell(row, column):
                sheet.cell(line, place, ILLEGAL_CHARACTERS_RE.sub(" ", text)).data_type = "s"  # Never a formula.
    book.save(path)
