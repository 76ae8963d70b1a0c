"""The user's own Japanese-English dictionary: a table, EDICT, TBX or MultiTerm's XML."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from taiyaku.indexer.dictionaries.jmdict import NOTE
from taiyaku.indexer.errors import InputError
from taiyaku.indexer.languages.scripts import normalise, one_line
from taiyaku.indexer.readers.headers import HEAD_ROWS
from taiyaku.indexer.readers.pair_tables import MarkedPair, marked_pairs
from taiyaku.indexer.readers.tables import SPREADSHEETS, table_rows
from taiyaku.indexer.readers.text import numbered_lines

EDICT_LINE = re.compile(r"([^\s\[/,]+) (?:\[[^\]]*\] )?/(.*)/\s*")


def read_dictionary(path: Path, encoding: str | None = None) -> list[tuple[str, str]]:
    """The pairs to use: not those that it forbids, nor terms that await a translation."""
    return [(ja, en) for ja, en, forbidden in read_marked(path, encoding) if ja and en and not forbidden]


def read_marked(path: Path, encoding: str | None = None) -> list[MarkedPair]:
    """Japanese and English, with the language of a forbidden term."""
    if path.suffix.lower() in (".tbx", ".xml"):
        from taiyaku.indexer.readers.termbases import Termbase

        pairs = Termbase(path).marked_pairs(("ja", "en"))
    elif _is_edict(path, encoding):
        pairs = ((ja, en, "") for ja, en in _edict(path, encoding))
    else:
        pairs = marked_pairs(path, table_rows(path, encoding))
    entries = [(one_line(normalise(ja)), one_line(normalise(en)), mark) for ja, en, mark in pairs if ja and en]
    if not entries:
        raise InputError(f"{path}: there are no entries; each needs a Japanese term and its English")
    return entries


def _is_edict(path: Path, encoding: str | None) -> bool:
    lines = () if path.suffix.lower() in SPREADSHEETS else numbered_lines(path, encoding)
    head = [line for _, line in islice(lines, HEAD_ROWS) if line.strip()]
    return 2 * sum(bool(EDICT_LINE.fullmatch(line)) for line in head) > len(head)


def _edict(path: Path, encoding: str | None) -> Iterator[tuple[str, str]]:
    for number, line in numbered_lines(path, encoding):
        if found := EDICT_LINE.fullmatch(line):
            glosses = (NOTE.sub("", re.sub(r"\{.*?\}", "", gloss)).strip() for gloss in found[2].split("/"))
            for gloss in glosses:
                if gloss and not gloss.startswith("EntL"):
                    yield from ((head, gloss) for head in NOTE.sub("", found[1]).split(";"))
        elif line.strip() and number > 1 and not line.rstrip().endswith(" /"):  # Line 1 is a version stamp.
            raise InputError(f"{path}, line {number}: an EDICT entry looks like 金利 [きんり] /interest rate/")
