"""CSV, and the glossaries of OmegaT and DeepL."""

import csv
import re
from itertools import islice
from pathlib import Path

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.headers import HEAD_ROWS
from taiyaku.indexer.readers.tables import delimiter_of, table_rows
from taiyaku.indexer.readers.text import numbered_lines
from taiyaku.miner.exporting.writers.selection import Selection

FORMULA = re.compile("^(?=[=+@-])")
CONTROLS = re.compile("[\x00-\x1f\x80-\x9f\u2028\u2029]")
DEEPL_TERM = 1024  # Bytes.
DEEPL_GLOSSARY = 10 << 20


def _as_text(cell: str) -> str:
    return "'" + cell if FORMULA.match(cell) else cell


def _plain(text: str) -> str:
    return CONTROLS.sub(" ", text).strip()


def write_csv(selection: Selection, path: Path) -> None:
    columns = selection.columns()
    with path.open("w", encoding="utf-8-sig", newline="") as stream:  # Excel needs the mark to see UTF-8.
        writer = csv.writer(stream)
        writer.writerow(columns)
        writer.writerows([_as_text(selection.cell(row, column)) for column in columns] for row in selection.rows)


def merge_delimited(selection: Selection, existing: Path, path: Path) -> None:
    """The termbase's lines stay as they are, but in UTF-8, which can hold any new term."""
    lines = [line.removesuffix("\n") for _, line in numbered_lines(existing)]
    layout = selection.layout(existing, [cells for _, cells in islice(table_rows(existing), HEAD_ROWS)])
    is_csv = existing.suffix.lower() == ".csv"
    with path.open("w", encoding="utf-8-sig" if is_csv else "utf-8", newline="\r\n" if is_csv else "\n") as stream:
        stream.writelines(f"{line}\n" for line in lines)
        rows = ([selection.cell(row, column) for column in layout] for row in selection.rows)
        if (delimiter := delimiter_of(lines)) == "\t" and not is_csv:
            stream.writelines("\t".join(map(_plain, cells)) + "\n" for cells in rows)
        else:
            csv.writer(stream, delimiter=delimiter, lineterminator="\n").writerows(
                map(_as_text, cells) for cells in rows
            )


def for_omegat(selection: Selection) -> Selection:
    """It would drop a line that starts with # as a comment."""
    return selection._replace(rows=[row for row in selection.rows if not row[selection.sides[0]].startswith("#")])


def write_omegat(selection: Selection, path: Path) -> None:
    lines = ("\t".join(map(_plain, filter(None, (*selection.pair(row), row.get("note"))))) for row in selection.rows)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")


def for_deepl(selection: Selection) -> Selection:
    """It takes one translation a term: the preferred one, or an accepted one, or the best."""
    chosen = {}
    for row in sorted(
        selection.rows, key=lambda row: (row.get("usage") != "preferred", row.get("status") != "accepted")
    ):
        source, target = map(_plain, selection.pair(row))
        if source not in chosen and all(0 < len(term.encode()) <= DEEPL_TERM for term in (source, target)):
            chosen[source] = row
    return selection._replace(rows=list(chosen.values()))


def write_deepl(selection: Selection, path: Path) -> None:
    content = "".join("\t".join(map(_plain, selection.pair(row))) + "\n" for row in selection.rows).encode()
    if len(content) > DEEPL_GLOSSARY:
        raise InputError(
            "DeepL takes 10 MiB a glossary, and this one is larger. Narrow it with --min-score or --status"
        )
    path.write_bytes(content)
