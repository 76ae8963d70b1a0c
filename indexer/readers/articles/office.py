"""Word and PowerPoint files."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from taiyaku.indexer.readers.archives import opened_package
from taiyaku.indexer.readers.articles.formats import Fields
from taiyaku.indexer.readers.articles.layout import titled
from taiyaku.indexer.readers.markup import local_name

MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}
# Ruby, text that was moved or deleted, the second copy of each text box, and a slide's number and date.
LEFT_OUT = ("{*}rt", "{*}moveFrom", "{*}del", "{*}Fallback", "{*}fld", "{*}tabs", "{*}tabLst")
RUBY_FIELD = re.compile(r"\s*EQ\b.*\\o(?:\\a[dlrc])?\(\\s\\(?:up|do) ?\d+\(.*?\)[,;](.*)\)\s*", re.DOTALL)
OFF = ("0", "false", "off")


def read_word(path: Path, encoding: str | None) -> Fields:
    with opened_package(path, "Word") as package:
        [main] = package.related("", "officeDocument").values()
        notes = [name for kind in ("footnotes", "endnotes") for name in package.related(main, kind).values()]
        return titled("".join(piece for name in (main, *notes) for piece in _pieces(package.xml(name))))


def read_slides(path: Path, encoding: str | None) -> Fields:
    """In the order of the show, each with its speaker's notes. Hidden slides are left out."""
    pieces: list[str] = []
    with opened_package(path, "PowerPoint") as package:
        [main] = package.related("", "officeDocument").values()
        slides = package.related(main, "slide")
        for listed in package.xml(main).iter("{*}sldId"):
            names = [slides[str(value)] for key, value in listed.items() if str(key).endswith("}id")]
            for name in names:
                if (slide := package.xml(name)).get("show") not in OFF:
                    for part in (slide, *map(package.xml, package.related(name, "notesSlide").values())):
                        pieces += _pieces(part)
    return titled("".join(pieces))


def _pieces(part: etree._Element) -> Iterator[str]:
    etree.strip_elements(part, *LEFT_OUT, with_tail=False)
    for mark in part.findall(".//{*}r/{*}rPr/{*}vanish"):
        if not set(mark.values()).intersection(OFF):
            next(mark.iterancestors("{*}r")).clear()
    instruction = ""
    for node in part.iter("{*}t", "{*}instrText", "{*}fldChar", *(f"{{*}}{name}" for name in MARKS)):
        name = local_name(node)
        if name == "instrText":
            instruction += node.text or ""
        elif name == "fldChar":
            if ruby := RUBY_FIELD.fullmatch(instruction):  # Its base text is nowhere but in the instruction.
                yield ruby[1]
            instruction = ""
        else:
            yield MARKS.get(name) or node.text or ""
