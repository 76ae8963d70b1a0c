"""Material that is aligned already: TMX, XLIFF, or a table with a column a language."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.languages.scripts import JAPANESE_SCRIPT
from taiyaku.indexer.readers.dictionaries import table_pairs
from taiyaku.indexer.readers.markup import children, language_of, local_name, parse_xml
from taiyaku.indexer.readers.tables import table_rows

XML_SUFFIXES = (".tmx", ".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".xml")
CODES = {"bpt", "ept", "it", "ph", "ut"}  # Inline elements that hold formatting, not text.


def read_segments(path: Path, encoding: str | None = None) -> list[tuple[str, str]]:
    """Each segment as Japanese and English; a side that is missing is empty."""
    if path.suffix.lower() not in XML_SUFFIXES:
        segments = list(table_pairs(path, table_rows(path, encoding)))
    elif local_name(root := parse_xml(path)) == "tmx":
        units = (
            {language_of(variant): _text(variant, "seg") for variant in children(unit, "tuv")}
            for unit in root.iter("{*}tu")
        )
        segments = [(unit.get("ja", ""), unit.get("en", "")) for unit in units]
    else:
        segments = list(_xliff(root))
    if not any(map(all, segments)):
        raise InputError(f"{path}: there is no segment with both Japanese and English")
    return segments


def _xliff(root: etree._Element) -> Iterator[tuple[str, str]]:
    for file in root.iter("{*}file"):
        units = [(_text(unit, "source"), _text(unit, "target")) for unit in file.iter("{*}trans-unit", "{*}segment")]
        # Files often leave the target language out, so the script decides.
        source_is_japanese = (
            sum(bool(JAPANESE_SCRIPT.search(source)) - bool(JAPANESE_SCRIPT.search(target)) for source, target in units)
            > 0
        )
        yield from units if source_is_japanese else ((target, source) for source, target in units)


def _text(parent: etree._Element, name: str) -> str:
    def pieces(element: etree._Element) -> Iterator[str]:
        yield element.text or ""
        for child in element:
            if local_name(child) not in CODES:
                yield from pieces(child)
            yield child.tail or ""

    return "".join(piece for element in children(parent, name) for piece in pieces(element)).strip()
