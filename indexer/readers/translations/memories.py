"""TMX and XLIFF."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from taiyaku.indexer.errors import Unreadable
from taiyaku.indexer.languages.scripts import JAPANESE_SCRIPT
from taiyaku.indexer.readers.markup import children, language_code, language_of, local_name

Sides = tuple[str, str]

CODES = {"bpt", "ept", "it", "ph", "ut", "x", "bx", "ex", "sc", "ec"}  # Inline elements that hold no text.
STANDALONE = {"ph", "x", "ut"}
BLANK = re.compile(r"^\s+$|^(?:lb|pb|x-tab)$|<br|<w:(?:br|tab)|tab\b|\\[nt]|\\line|&nbsp;|\bws\b", re.IGNORECASE)
GAP = "\0"  # Where a tag may stand for a space.
GAP_BETWEEN_WORDS = re.compile(f"(?<=[A-Za-z,.:;]){GAP}+(?=[A-Za-z])")
DELETED = ("x-sdl-deleted", "x-mq-tc-del", "x-deleted")


def read_tmx(root: etree._Element) -> Iterator[Sides]:
    for unit in root.iter("{*}tu"):
        sides = {language_of(variant): _text(variant.find("{*}seg")) for variant in children(unit, "tuv")}
        yield sides.get("ja", ""), sides.get("en", "")


def read_xliff(path: Path, root: etree._Element) -> Iterator[Sides]:
    for file in root.iter("{*}file"):
        source = language_code(file.get("source-language") or root.get("srcLang") or "")
        target = language_code(file.get("target-language") or root.get("trgLang") or "")
        if {source, target} - {"ja", "en", ""}:
            raise Unreadable(f"{path}, line {file.sourceline}: its languages are {source} and {target}, not ja and en")
        units = [sides for unit in file.iter("{*}trans-unit", "{*}segment") for sides in _segments(unit)]
        # Files often leave a language out, or keep a template's, so the script has the last word.
        lead = sum(_is_japanese(first) - _is_japanese(second) for first, second in units)
        is_from_japanese = lead > 0 or (lead == 0 and (source == "ja" or target == "en"))
        yield from units if is_from_japanese else ((second, first) for first, second in units)


def _is_japanese(text: str) -> bool:
    return bool(JAPANESE_SCRIPT.search(text))


def _segments(unit: etree._Element) -> Iterator[Sides]:
    """XLIFF 1.2 marks the segments of a paragraph inside it, on both sides."""
    target = unit.find("{*}target")
    sources, targets = _marked(unit.find("{*}seg-source")), _marked(target)
    if sources and targets:
        yield from ((text, targets.get(name, "")) for name, text in sources.items())
    elif unit.get("translate") != "no":
        yield _text(unit.find("{*}source")), _text(target)


def _marked(side: etree._Element | None) -> dict[str | None, str]:
    marks = () if side is None else side.iter("{*}mrk")
    return {mark.get("mid"): _text(mark) for mark in marks if mark.get("mtype") == "seg"}


def _text(element: etree._Element | None) -> str:
    text = "" if element is None else "".join(_pieces(element))
    return (GAP_BETWEEN_WORDS.sub(" ", text).replace(GAP, "") if GAP in text else text).strip()


def _pieces(element: etree._Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        name = local_name(child)
        if name in CODES:
            hints = (child.text, *map(child.get, ("ctype", "type", "subType", "equiv-text", "equiv")))
            is_blank = any(BLANK.search(hint.removeprefix("xlf:")) for hint in hints if hint)
            yield " " if is_blank else GAP * (name in STANDALONE)
        elif child.get("mtype") not in DELETED and child.get("{MQXliff}tctype") != "del":
            yield from _pieces(child)
        yield child.tail or ""
