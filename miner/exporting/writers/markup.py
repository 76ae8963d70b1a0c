"""TBX, of 2008 and of version 3, and TMX."""

import re
from collections.abc import Iterator
from importlib.metadata import version
from itertools import count
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from lxml import etree

from taiyaku.indexer.readers.markup import XML_LANG, language_of
from taiyaku.indexer.readers.tbx import Termbase
from taiyaku.miner.exporting.writers.selection import Selection
from taiyaku.miner.workspace.tsv import LIST_SEPARATOR, Row

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
SOURCE = "<fileDesc><sourceDesc><p>Mined by taiyaku</p></sourceDesc></fileDesc>"
FRAMES = {
    False: '<martif type="TBX-Basic" xml:lang="en">\n'
    f'<martifHeader>{SOURCE}<encodingDesc><p type="XCSURI">TBXBasicXCSV02.xcs</p></encodingDesc></martifHeader>\n'
    "<text><body>\n|</body></text>\n</martif>\n",
    True: '<tbx type="TBX-Basic" style="dca" xml:lang="en" xmlns="urn:iso:std:iso:30042:ed-2">\n'
    f"<tbxHeader>{SOURCE}</tbxHeader>\n<text><body>\n|</body></text>\n</tbx>\n",
}
ELEMENTS = {False: ("termEntry", "langSet", "tig"), True: ("conceptEntry", "langSec", "termSec")}
STANDINGS = {
    "preferred": "preferredTerm-admn-sts",
    "forbidden": "deprecatedTerm-admn-sts",
    "accepted": "admittedTerm-admn-sts",
}


def _element(name: str, text: str | None, kind: str = "") -> str:
    attribute = f' type="{kind}"' if kind else ""
    return f"<{name}{attribute}>{escape(NOT_IN_XML.sub(' ', text))}</{name}>" if text else ""


def _entry(selection: Selection, row: Row, name: str, is_version_3: bool, tags: dict[str, str]) -> str:
    """TBX-Basic has no field for a reading or a score, so they are notes."""
    entry, language, group = ELEMENTS[is_version_3]
    part = selection.cell(row, "part_of_speech").replace("proper noun", "noun" if is_version_3 else "properNoun")
    facts = [row.get("status") or "not reviewed", row.get("score") and f"score {row['score']}"]
    if "en" in row and "en" not in selection.sides:
        facts.append(f"through English: {row['en']}")
    fields = row.get("categories", "").partition(LIST_SEPARATOR)[0].split(" = ")
    parts = [
        _element("descrip", fields[-1] or fields[0], "subjectField"),
        _element("note", row.get("note")),
        _element("note", f"taiyaku: {', '.join(filter(None, facts))}"),
    ]
    for side in selection.sides:
        # It is the translation that is forbidden, not the term that it translates.
        usage = row.get("usage") if side == selection.sides[1] else ""
        parts += [
            f"\n  <{language} xml:lang={quoteattr(tags.get(side, side))}><{group}>",
            _element("term", row[side]),
            _element("termNote", part, "partOfSpeech"),
            _element("termNote", STANDINGS.get(usage or row.get("status", "")), "administrativeStatus"),
            _element("descrip", row.get(f"{side}_example"), "context"),
            _element("note", f"Reading: {row['reading']}" if side == "ja" and row.get("reading") else None),
            f"</{group}></{language}>",
        ]
    return f'<{entry} id="{name}">{"".join(parts)}\n</{entry}>\n'


def write_tbx(selection: Selection, path: Path, is_version_3: bool = False) -> None:
    head, tail = FRAMES[is_version_3].split("|")
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        stream.write(DECLARATION + head)
        stream.writelines(_entry(selection, row, f"c{n}", is_version_3, {}) for n, row in enumerate(selection.rows, 1))
        stream.write(tail)


def merge_tbx(selection: Selection, existing: Path, path: Path) -> None:
    """New entries follow the termbase's own version, namespace and language tags."""
    termbase = Termbase(existing)
    sections = termbase.body.iter("{*}langSet", "{*}langSec")
    tags = {language_of(section): tag for section in sections if (tag := section.get(XML_LANG))}
    taken = {element.get("id") for element in termbase.root.iter(etree.Element)}
    names: Iterator[str] = (name for number in count(1) if (name := f"taiyaku-{number}") not in taken)
    entries = "".join(_entry(selection, row, next(names), termbase.is_version_3, tags) for row in selection.rows)
    namespace = quoteattr(etree.QName(termbase.body).namespace or "")
    termbase.body.extend(list(etree.fromstring(f"<body xmlns={namespace}>{entries}</body>")))
    with path.open("wb") as stream:
        termbase.root.getroottree().write(stream, encoding="UTF-8", xml_declaration=True)


def write_tmx(selection: Selection, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        stream.write(
            f'{DECLARATION}<tmx version="1.4">\n<header creationtool="taiyaku" creationtoolversion="{version("taiyaku")}" '
            f'segtype="sentence" o-tmf="tsv" adminlang="en" srclang="{selection.sides[0]}" datatype="plaintext"/>\n<body>\n'
        )
        for row in selection.rows:
            properties = (_element("prop", row[name], f"x-{name}") for name in ("score", "ja_id", "en_id"))
            variants = (f'\n  <tuv xml:lang="{side}">{_element("seg", row[side])}</tuv>' for side in selection.sides)
            stream.write(f"<tu>{''.join(properties)}{''.join(variants)}\n</tu>\n")
        stream.write("</body>\n</tmx>\n")
