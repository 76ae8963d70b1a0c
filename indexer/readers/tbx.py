"""TBX termbases, of 2008 and of version 3."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from lxml import etree

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.markup import language_of, local_name, parse_xml, text_of

REFUSAL = re.compile("deprecated|superseded|notrecommended|obsolete|forbidden", re.IGNORECASE)


class Termbase:
    def __init__(self, path: Path) -> None:
        self.root = parse_xml(path, keep_comments=True)
        body = self.root.find(".//{*}body")
        if local_name(self.root) not in ("martif", "tbx") or body is None:
            raise InputError(f"{path}, line {self.root.sourceline}: this is not a TBX file")
        self.body = body
        self.is_version_3 = local_name(self.root) == "tbx"

    def pairs(self, sides: tuple[str, str], forbidden: bool = True) -> Iterator[tuple[str, str]]:
        """Every term of an entry's one language with every term of its other."""
        for entry in self.body.iter("{*}termEntry", "{*}conceptEntry"):
            terms = [
                (language_of(term), text_of(term))
                for term in entry.iter("{*}term")
                if forbidden or not _is_refused(term)
            ]
            first, second = ([text for language, text in terms if language == side] for side in sides)
            yield from product(first, second)


def _is_refused(term: etree._Element) -> bool:
    notes = (note for note in term.itersiblings() if "status" in f"{local_name(note)} {note.get('type')}".lower())
    return any(REFUSAL.search(note.text or "") for note in notes)
