"""TBX, of 2008 and of version 3, and TMX."""

import re
from collections.abc import Iterator
from importlib.metadata import version
from itertools import count
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from lxml import etree

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.markup import XML_LANG, language_of
from taiyaku.indexer.readers.termbases import Termbase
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


def _entry(selection: Selection, rows: list[Row], name: str, is_version_3: bool, tags: dict[str, str]) -> str:
    """One concept."""
    entry, language, group = ELEMENTS[is_version_3]
    fields = rows[0].get("categories", "").partition(LIST_SEPARATOR)[0].split(" = ")
    parts = [_element("descrip", fields[-1] or fields[0], "subjectField")]
    for row in rows:
        about = f"{' = '.join(selection.pair(row))}: " if len(rows) > 1 else ""
        parts.append(_element("note", about + row["note"] if row.get("note") else None))
    parts += [_element("note", f"taiyaku: {_facts(selection, row, len(rows) > 1)}") for row in rows]
    for side in selection.sides:
        definition = next(filter(None, (row.get(f"{side}_definition") for row in rows)), None)
        parts += [
            f"\n  <{language} xml:lang={quoteattr(tags.get(side, side))}>",
            _element("descrip", definition, "definition"),
        ]
        terms: dict[str, list[Row]] = {}
        # Many tools take a language's first term for the one to use.
        for row in sorted(rows, key=lambda row: (row.get("usage") == "forbidden", row.get("usage") != "preferred")):
            terms.setdefault(row[side], []).append(row)
        for term, own in terms.items():
            parts.append(f"<{group}>{_term(selection, side, term, own, is_version_3)}</{group}>")
        variants = dict.fromkeys(term for row in rows for term in selection.spellings(row, side) if term not in terms)
        parts += [
            f"<{group}>{_element('term', term)}{_element('termNote', 'variant', 'termType')}</{group}>"
            for term in variants
        ]
        parts.append(f"</{language}>")
    return f'<{entry} id="{name}">{"".join(parts)}\n</{entry}>\n'


def _facts(selection: Selection, row: Row, is_one_of_several: bool) -> str:
    """TBX-Basic has no field for a score or a count, so they are a note."""
    facts = [
        " = ".join(selection.pair(row)) if is_one_of_several else "",
        row.get("status") or ("" if row.get("usage") else "not reviewed"),
        row.get("usage"),
        row.get("score") and f"score {row['score']}",
        row.get("count") and f"count {row['count']}",
        "its contexts are not translations of each other" if row.get("evidence") == "collections" else "",
        f"through English: {row['en']}" if "en" in row and "en" not in selection.sides else "",
    ]
    return ", ".join(filter(None, facts))


def _term(selection: Selection, side: str, term: str, rows: list[Row], is_version_3: bool) -> str:
    row = rows[0]
    part = selection.cell(row, "part_of_speech").replace("proper noun", "noun" if is_version_3 else "properNoun")
    parts = [
        _element("term", term),
        _element("termNote", part, "partOfSpeech"),
        _element("termNote", STANDINGS.get(_standing(selection, side, rows)), "administrativeStatus"),
        _element("descrip", row.get(f"{side}_example"), "context"),
        _element("note", f"Reading: {row['reading']}" if side == "ja" and row.get("reading") else None),
    ]
    return "".join(parts)


def _standing(selection: Selection, side: str, rows: list[Row]) -> str:
    """Of a term, from the entries of its concept that have it."""
    if any(row.get("usage") == "preferred" for row in rows):
        return "preferred"
    if any(selection.cell(row, "forbids") == side for row in rows):
        return "forbidden"
    return "accepted" if any(row.get("status") == "accepted" for row in rows) else ""


def write_tbx(selection: Selection, path: Path, is_version_3: bool = False) -> None:
    head, tail = FRAMES[is_version_3].split("|")
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        stream.write(DECLARATION + head)
        for number, rows in enumerate(selection.concepts(), 1):
            stream.write(_entry(selection, rows, f"c{number}", is_version_3, {}))
        stream.write(tail)


def merge_tbx(selection: Selection, existing: Path, path: Path) -> None:
    """New entries follow the termbase's own version, namespace and language tags."""
    termbase = Termbase(existing)
    if termbase.is_multiterm:
        raise InputError(
            f"{existing}: MultiTerm's XML is read but not written. Export TBX, and import that in MultiTerm"
        )
    sections = termbase.body.iter("{*}langSet", "{*}langSec")
    tags = {language_of(section): tag for section in sections if (tag := section.get(XML_LANG))}
    taken = {element.get("id") for element in termbase.root.iter(etree.Element)}
    names: Iterator[str] = (name for number in count(1) if (name := f"taiyaku-{number}") not in taken)
    entries = "".join(
        _entry(selection, rows, next(names), termbase.is_version_3, tags) for rows in selection.concepts()
    )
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
