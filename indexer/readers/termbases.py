"""Termbases in XML: TBX of 2008 and of version 3, and MultiTerm's."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

from lxml import etree

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.markup import language_code, language_of, local_name, parse_xml, text_of
from taiyaku.indexer.readers.term_status import forbidden_side, forbids, is_about_status

NOTES = ("{*}termNote", "{*}descrip", "{*}admin", "{*}administrativeStatus", "{*}normativeAuthorization")


class Termbase:
    def __init__(self, path: Path) -> None:
        self.root = parse_xml(path, keep_comments=True)
        self.is_multiterm = local_name(self.root) == "mtf"
        self.is_version_3 = local_name(self.root) == "tbx"
        body = self.root if self.is_multiterm else self.root.find(".//{*}body")
        if local_name(self.root) not in ("martif", "tbx", "mtf") or body is None:
            raise InputError(f"{path}, line {self.root.sourceline}: this is not a TBX file, nor MultiTerm's XML")
        self.body = body

    def pairs(self, sides: tuple[str, str], forbidden: bool = True) -> Iterator[tuple[str, str]]:
        """Every term of an entry's one language with every term of its other."""
        return ((first, second) for first, second, refused in self.marked_pairs(sides) if forbidden or not refused)

    def marked_pairs(self, sides: tuple[str, str]) -> Iterator[tuple[str, str, str]]:
        """Each with the language whose term is forbidden, "both", or ""."""
        for entry in self.body.iter("{*}termEntry", "{*}conceptEntry", "conceptGrp"):
            terms = [(_language(term), text_of(term), _is_refused(term, entry)) for term in entry.iter("{*}term")]
            by_side = ([term for term in terms if term[0] == side] for side in sides)
            for both in product(*by_side):
                refused = [language for language, _, is_refused in both if is_refused]
                yield both[0][1], both[1][1], forbidden_side(refused)


def _language(term: etree._Element) -> str:
    named = (found for group in term.iterancestors("languageGrp") for found in group.findall("language"))
    if (language := next(named, None)) is not None:
        return language_code(language.get("lang") or language.get("type", ""))
    return language_of(term)


def _is_refused(term: etree._Element, entry: etree._Element) -> bool:
    """By a note of its own, of its language or of its entry."""
    for owner in term.iterancestors():
        parts = (part for part in owner.iterchildren(etree.Element) if part.find(".//{*}term") is None)
        for note in (note for part in parts for note in part.iter(*NOTES)):
            name = note.get("type") or local_name(note)
            if is_about_status(name) and forbids(name, text_of(note)):
                return True
        if owner is entry:
            break
    return False
