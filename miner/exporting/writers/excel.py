"""Excel workbooks. A hidden column remembers each row as it left, so that `review --import` can tell what changed."""

import io
from pathlib import Path

import msgspec

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.headers import HEAD_ROWS, find_header
from taiyaku.indexer.readers.tables import sheets
from taiyaku.miner.decisions.model import entry_id
from taiyaku.miner.exporting.writers.selection import Selection
from taiyaku.miner.workspace.registry import REVIEWABLE, Pair
from taiyaku.miner.workspace.tsv import Row

MEMORY = "taiyaku"
MAX_ROWS = 1_048_575
WIDTHS = {"ja": 28, "en": 34, "zh": 28, "reading": 24, "note": 30, "categories": 30, "ja_example": 60, "en_example": 60}
CHOICES = {"status": ["accepted", "rejected"], "usage": ["preferred", "forbidden"]}
NUMBERS = ("score", "probability", "count")


class Exported(msgspec.Struct, array_like=True):
    table: str
    pair: Pair
    status: str = ""
    usage: str = ""
    note: str = ""
    # Workbooks from 1.0 end here.
    entry: str = ""  # Its id, unless that is its pair.
    side: str = ""
    forbids: str = ""
    concept: str = ""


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
            if choices := (CHOICES | {"forbids": list(selection.sides)}).get(column):
                sheet.data_validation(1, place, MAX_ROWS, place, {"validate": "list", "source": choices})
            write = sheet.write_number if column in NUMBERS else sheet.write_string
            for line, row in enumerate(selection.rows, 1):
                if cell := selection.cell(row, column):
                    write(line, place, float(cell) if column in NUMBERS else cell)
        sheet.set_column(len(columns), len(columns), options={"hidden": True})
        for line, row in enumerate(selection.rows, 1):
            sheet.write_string(line, len(columns), msgspec.json.encode(_exported(selection, row)).decode())
        sheet.freeze_panes(1, 2)
        sheet.autofilter(0, 0, len(selection.rows), len(columns))  # Sorting must move the hidden column too.
    path.write_bytes(content.getvalue())


def _exported(selection: Selection, row: Row) -> Exported:
    first, second = (row[side] for side in REVIEWABLE[row["table"]].sides)
    marks = {name: selection.cell(row, name) for name in ("status", "usage", "note", "side", "forbids", "concept")}
    entry = row.get("entry", "")
    return Exported(row["table"], (first, second), entry="" if entry == entry_id((first, second)) else entry, **marks)


def glossary_sheets(path: Path, sides: Pair) -> list[tuple[str, list[tuple[int, list[str]]]]]:
    """The sheets that are headed with both languages, or else the first."""
    found = [(name, list(rows)) for name, rows in sheets(path)]
    return [sheet for sheet in found if find_header([cells for _, cells in sheet[1][:HEAD_ROWS]], sides)[0]] or found[
        :1
    ]


def merge_excel(selection: Selection, existing: Path, path: Path) -> None:
    from taiyaku.miner.exporting.writers.workbook_merge import append_rows

    name, rows = glossary_sheets(existing, selection.sides)[0]
    layout = selection.layout(existing, [cells for _, cells in rows[:HEAD_ROWS]])
    append_rows(existing, name, [[selection.cell(row, column) for column in layout] for row in selection.rows], path)
