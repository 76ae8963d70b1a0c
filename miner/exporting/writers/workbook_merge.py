"""Adding rows to someone's workbook. Only the sheet's own XML is touched, so pictures and formulas stay as they are."""

import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

from lxml import etree
from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.archives import Package
from taiyaku.miner.exporting.writers.markup import NOT_IN_XML

MAX_ROWS = 1_048_576


def append_rows(existing: Path, sheet_name: str, rows: Sequence[Sequence[str]], path: Path) -> None:
    with Package(existing) as source, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as copy:
        [book] = source.related("", "officeDocument").values()
        [listed] = (sheet for sheet in source.xml(book).iter("{*}sheet") if sheet.get("name") == sheet_name)
        part = source.related(book, "worksheet")[_relation_of(listed)]
        changed = {name: source.xml(name) for name in (part, *source.related(part, "table").values())}
        last = _last_filled(changed[part])
        if last + len(rows) > MAX_ROWS:
            raise InputError(f"{existing}: the sheet has no room for {len(rows):,} more rows")
        _fill(changed[part], last, rows)
        for root in changed.values():
            _extend_ranges(root, last, last + len(rows))
        for member in source.infolist():
            if member.filename in changed:
                copy.writestr(member, etree.tostring(changed[member.filename], encoding="UTF-8", standalone=True))
            else:
                copy.writestr(member, source.read(member))


def _relation_of(sheet: etree._Element) -> str:
    return next(str(value) for name, value in sheet.items() if str(name).endswith("}id"))


def _numbered(sheet: etree._Element) -> dict[int, etree._Element]:
    rows = {}
    number = 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 1))
        rows[number] = row
    return rows


def _last_filled(sheet: etree._Element) -> int:
    return max((number for number, row in _numbered(sheet).items() if row.find("{*}c/*") is not None), default=0)


def _fill(sheet: etree._Element, last: int, rows: Sequence[Sequence[str]]) -> None:
    """Empty rows below the last one may be there already, with their styles."""
    data = next(sheet.iter("{*}sheetData"))
    prefix = str(data.tag).removesuffix("sheetData")
    present = _numbered(sheet)
    for number, texts in enumerate(rows, last + 1):
        row = present.setdefault(number, etree.Element(f"{prefix}row", r=str(number)))
        row.attrib.pop("spans", "")
        cells = {xl_cell_to_rowcol(cell.get("r", "A1"))[1]: cell for cell in row}
        for column, text in enumerate(texts):
            if text:
                cell = cells.setdefault(column, etree.Element(f"{prefix}c", r=f"{xl_col_to_name(column)}{number}"))
                cell.set("t", "inlineStr")  # Never a formula.
                etree.SubElement(etree.SubElement(cell, f"{prefix}is"), f"{prefix}t").text = NOT_IN_XML.sub(" ", text)
        row[:] = [cells[column] for column in sorted(cells)]
    data[:] = [present[number] for number in sorted(present)]


def _extend_ranges(root: etree._Element, last: int, end: int) -> None:
    """A table or a filter that reached the last row takes in the new ones. One that ends in totals does not."""
    if root.get("totalsRowCount", "0") != "0":
        return
    for element in root.iter("{*}dimension", "{*}autoFilter", "{*}table"):
        found = re.fullmatch(r"(.*:[A-Z]+)(\d+)", element.get("ref", ""))
        if found and last <= int(found[2]) < end:
            element.set("ref", f"{found[1]}{end}")
