"""XML, read without fetching anything or expanding entities."""

import re
from html.entities import html5
from pathlib import Path

from lxml import etree

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.text import open_bytes

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
DECLARED = re.compile(rb"""<\?xml[^>]*encoding=["']([\w.-]+)""")
WINDOWS_JAPANESE = ("shift_jis", "shift-jis", "sjis", "x-sjis", "windows-31j")
# XML forbids them, but Word's line breaks reach translation memories as they are.
CONTROLS = re.compile(
    rb"[\x01-\x08\x0b\x0c\x0e-\x1f]|&#(?:x0*(?:[1-8bcef]|1[0-9a-f])|0*(?:[1-8]|1[124-9]|2\d|3[01]));", re.IGNORECASE
)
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


def _as_utf_8(path: Path) -> bytes:
    """libxml2 is built with few encodings, and Japanese Windows calls CP932 Shift_JIS."""
    with open_bytes(path) as stream:
        content = stream.read()
    declared = DECLARED.match(content)
    encoding = "utf-16" if b"\0" in content[:4] else declared[1].decode().lower() if declared else "utf-8"
    if encoding == "utf-8" or (declared and encoding == "utf-16"):  # Then the declaration could not have been read.
        return content
    try:
        return content.decode("cp932" if encoding in WINDOWS_JAPANESE else encoding).encode()
    except LookupError, UnicodeError:
        raise InputError(f"{path}, line 1: the file cannot be read as {encoding}, which it declares") from None


def parse_xml(path: Path, keep_comments: bool = False) -> etree._Element:
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities=False,
        no_network=True,
        load_dtd=False,
        huge_tree=True,  # SDLXLIFF embeds the whole original as one text.
        remove_comments=not keep_comments,
        remove_pis=not keep_comments,
    )
    try:
        root = etree.fromstring(CONTROLS.sub(b" ", _as_utf_8(path)), parser)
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
    return language_code(next(filter(None, tags), ""))


def language_code(tag: str) -> str:
    code = re.split("[-_ ]", tag.lower())[0]
    return OTHER_CODES.get(code, code)
