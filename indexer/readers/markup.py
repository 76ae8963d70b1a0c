"""XML, read without fetching anything or expanding entities."""

from html.entities import html5
from pathlib import Path

from lxml import etree

from taiyaku.indexer.errors import InputError

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
OTHER_CODES = {
    "jpn": "ja",
    "jp": "ja",
    "eng": "en",
    "zho": "zh",
    "chi": "zh",
    "japanese": "ja",
    "english": "en",
    "chinese": "zh",
}


def parse_xml(path: Path, keep_comments: bool = False) -> etree._Element:
    parser = etree.XMLParser(
        resolve_entities=False,
        no_network=True,
        load_dtd=False,
        remove_comments=not keep_comments,
        remove_pis=not keep_comments,
    )
    try:
        root = etree.fromstring(path.read_bytes(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: the XML is not well formed ({error.msg})") from None
    for entity in root.iter(etree.Entity):
        if f"{entity.name};" not in html5:  # type: ignore[attr-defined]
            line = next(entity.iterancestors()).sourceline
            raise InputError(f"{path}, line {line}: the entity {entity.text} is not expanded; write its text out")
        entity.tail = html5[f"{entity.name};"] + (entity.tail or "")  # type: ignore[attr-defined]
    etree.strip_elements(root, etree.Entity, with_tail=False)
    return root


def local_name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


def children(parent: etree._Element, name: str) -> list[etree._Element]:
    return parent.findall(f"{{*}}{name}")


def text_of(element: etree._Element) -> str:
    return " ".join("".join(map(str, element.itertext())).split())


def language_of(element: etree._Element) -> str:
    """The nearest xml:lang, without its region."""
    tags = (node.get(XML_LANG) or node.get("lang") for node in (element, *element.iterancestors()))
    code = next(filter(None, tags), "").lower().replace("_", "-").partition("-")[0]
    return OTHER_CODES.get(code, code)
