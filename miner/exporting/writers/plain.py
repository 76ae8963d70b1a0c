"""CSV, and the glossaries of OmegaT and DeepL."""

import csv
import re
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path

import msgspec

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.headers import HEAD_ROWS
from taiyaku.indexer.readers.tables import delimiter_of, table_rows
from taiyaku.indexer.readers.text import numbered_lines
from taiyaku.miner.exporting.writers.selection import Selection
from taiyaku.miner.workspace.columns import Value, typed
from taiyaku.miner.workspace.tsv import Row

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


def is_comment(selection: Selection, row: Row) -> bool:
    """OmegaT would drop a line that starts with #."""
    return row[selection.sides[0]].startswith("#")


def write_omegat(selection: Selection, path: Path) -> None:
    lines = (
        "\t".join(map(_plain, filter(None, (*pair, row.get("note")))))
        for row in selection.rows
        for pair in _spelt(selection, row)
    )
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")


def _spelt(selection: Selection, row: Row) -> Iterator[tuple[str, str]]:
    source, target = selection.sides
    return product(selection.spellings(row, source), selection.spellings(row, target))


def fits_deepl(selection: Selection, row: Row) -> bool:
    return all(0 < len(_plain(term).encode()) <= DEEPL_TERM for term in selection.pair(row))


def write_deepl(selection: Selection, path: Path) -> None:
    """Each spelling of a source term gets the one translation."""
    source, target = selection.sides
    entries = {_plain(row[source]): _plain(row[target]) for row in selection.rows}
    for row in selection.rows:
        for variant in selection.spellings(row, source):
            entries.setdefault(_plain(variant), _plain(row[target]))
    content = "".join(f"{term}\t{translation}\n" for term, translation in entries.items()).encode()
    if len(content) > DEEPL_GLOSSARY:
        raise InputError("DeepL takes 10 MiB a glossary, and this one is larger. Narrow it with --top or --status")
    path.write_bytes(content)


def write_json(selection: Selection, path: Path) -> None:
    columns = [*selection.columns(), *(name for name in ("kind", "core", "termhood") if name in selection.rows[-1])]

    def entry(row: Row) -> dict[str, Value]:
        return typed({column: selection.cell(row, column) for column in columns})

    concepts = [{"entries": list(map(entry, rows))} for rows in selection.concepts()]
    document = {"source": selection.sides[0], "target": selection.sides[1], "concepts": concepts}
    path.write_bytes(msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n")
