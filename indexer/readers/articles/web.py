"""HTML pages, and EPUB books."""

import posixpath
import re
import warnings
from pathlib import Path
from urllib.parse import unquote

from lxml import etree, html

from taiyaku.indexer.errors import Unreadable
from taiyaku.indexer.languages.scripts import one_line
from taiyaku.indexer.readers.archives import opened_package
from taiyaku.indexer.readers.articles.formats import Fields
from taiyaku.indexer.readers.text import whole_text

MAX_PAGE = 30_000_000  # Characters of HTML.
WRAP_IN_JAPANESE = re.compile(r"\n(?<=[、-鿿！-～]\n)\s*(?=[、-鿿！-～])")  # Such a break in the source is no space.
DECLARATION = re.compile(r"^\s*<\?xml.*?\?>")
DATES = {"extensive_search": False, "original_date": True, "max_date": "9999-12-31", "min_date": "1000-01-01"}
LAYOUT = re.compile(r"^[-|]+\n|^[-|] [| ]*| \|[| ]{0,99}$", re.MULTILINE)  # How trafilatura draws lists and tables.
BLOCKS = "p div br li dt dd td th h1 h2 h3 h4 h5 h6 blockquote figcaption".split()
BREAK = "\u2029"


def read_page(path: Path, encoding: str | None) -> Fields:
    with warnings.catch_warnings(action="ignore"):  # About proxies, for downloads that taiyaku never makes.
        import trafilatura
    from trafilatura.settings import Extractor

    source = _unwrapped(whole_text(path, encoding, MAX_PAGE))
    page = trafilatura.load_html(source if "<html" in source[:2000].lower() else f"<html><body>{source}</body></html>")
    if page is None:
        raise Unreadable(f"{path}: the page has no text")
    etree.strip_elements(page, "rt", "rp", with_tail=False)
    etree.strip_tags(page, "ruby", "rb")
    for link in page.find_class("headerlink"):  # Sphinx's ¶.
        link.drop_tree()
    for element in page.xpath("//body//*[not(ancestor-or-self::pre)]"):  # Elsewhere, a line break is a space.
        element.text = element.text and element.text.replace("\n", " ")
        element.tail = element.tail and element.tail.replace("\n", " ")
    metadata = trafilatura.extract_metadata(page, date_config=DATES)
    options = Extractor(comments=False, fast=True, formatting=False)
    options.min_extracted_size = 1  # Below it, the whole page is taken, menus and all; but news items are short.
    text = LAYOUT.sub("", trafilatura.extract(page, options=options) or "")
    first, _, rest = text.partition("\n")
    return {"title": metadata.title, "date": metadata.date, "text": rest if first.strip() == metadata.title else text}


def read_epub(path: Path, encoding: str | None) -> Fields:
    """The chapters in reading order. A book has no menus to tell from its text."""
    with opened_package(path, "EPUB") as package:
        [listing, *_] = (
            root.get("full-path", "") for root in package.xml("META-INF/container.xml").iter("{*}rootfile")
        )
        contents = package.xml(listing)
        files = {item.get("id"): unquote(item.get("href", "")) for item in contents.iter("{*}item")}
        names = [
            posixpath.join(posixpath.dirname(listing), files[ref.get("idref")]) for ref in contents.iter("{*}itemref")
        ]
        chapters = [_chapter(package.read(posixpath.normpath(name)).decode()) for name in names]
    return {"title": contents.findtext(".//{*}title"), "text": "\n".join(chapters)}


def _unwrapped(source: str) -> str:
    return WRAP_IN_JAPANESE.sub("", DECLARATION.sub("", source.removeprefix("\ufeff")))


def _chapter(source: str) -> str:
    page = html.document_fromstring(_unwrapped(source))
    etree.strip_elements(page, "head", "nav", "pre", "rt", "rp", "script", "style", "sup", with_tail=False)
    for block in page.iter(*BLOCKS):
        block.text = BREAK + (block.text or "")
        block.tail = BREAK + (block.tail or "")
    return "\n".join(filter(None, map(one_line, page.text_content().split(BREAK))))
