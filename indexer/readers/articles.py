"""Files that hold one article each: text, Markdown, HTML, Word and PDF. Each library loads only when it is needed."""

import re
import statistics
import unicodedata
import warnings
import zipfile
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.languages.scripts import one_line
from taiyaku.indexer.readers.archives import check_expansion
from taiyaku.indexer.readers.layout import MAX_TITLE, join_lines, titled, unwrap
from taiyaku.indexer.readers.records import MAX_DOCUMENT, recognise
from taiyaku.indexer.readers.text import numbered_lines

Fields = dict[str, object]

MAX_PAGE = 30_000_000  # Characters of HTML.
PRESENTATION_FORMS = re.compile("[\u2e80-\u2fdf\ufb00-\ufb06]")  # PDFs often hold radicals for kanji, and ligatures.
PAGE_NUMBER = re.compile(r"[\s\-–]*\d{1,4}[\s\-–]*")
BROKEN_WORD = re.compile("([A-Za-z]{0,30})[\x02\ufffe]([a-z]{0,30})")  # How PDFium marks a hyphen at a line's end.


class Unreadable(InputError):
    """In a folder, such a file is skipped and named."""


def _whole(path: Path, encoding: str | None, limit: int = MAX_DOCUMENT) -> str:
    lines = []
    size = 0
    for number, line in numbered_lines(path, encoding):
        lines.append(line)
        if (size := size + len(line)) > limit:
            raise InputError(f"{path}, line {number}: the document is longer than {limit:,} characters; split it")
    return "".join(lines)


def _text(path: Path, encoding: str | None) -> Fields:
    return titled(unwrap(_whole(path, encoding)))


def _markdown(path: Path, encoding: str | None) -> Fields:
    import frontmatter
    import yaml

    try:
        matter, body = frontmatter.parse(_whole(path, encoding))
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + 1
        raise InputError(
            f"{path}, line {line}: the front matter cannot be read ({getattr(error, 'problem', error)})"
        ) from None
    tokens = _markdown_parser().parse(body)
    paragraphs = []
    for block in tokens:
        parts = [
            {"text": part.content, "code_inline": part.content, "softbreak": "\0", "hardbreak": "\n"}.get(part.type, "")
            for part in block.children or ()
        ]
        paragraphs.append(
            _html_text(block.content) if block.type == "html_block" else join_lines("".join(parts).split("\0"))
        )
    paragraphs = list(filter(None, paragraphs))
    names = {str(name): value for name, value in matter.items()}
    fields: Fields = {field: names[name] for field, name in recognise(tuple(names)).items() if field != "text"}
    labels = [value for name, value in names.items() if "categories" in recognise((name,))]
    fields["categories"] = [
        label
        for value in labels
        for label in (
            value if isinstance(value, list) else re.split("[,、;]", value) if isinstance(value, str) else [value]
        )
    ]
    if paragraphs and tokens[0].type == "heading_open" and fields.get("title") in (None, paragraphs[0]):
        fields["title"] = paragraphs.pop(0)
    return fields | {"text": "\n".join(paragraphs)}


@cache
def _markdown_parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


def _html_text(fragment: str) -> str:
    from lxml import html

    element = html.fragment_fromstring(fragment, create_parent="div")
    return one_line("".join(element.xpath(".//text()[not(ancestor::script or ancestor::style or ancestor::rt)]")))


def _html(path: Path, encoding: str | None) -> Fields:
    with warnings.catch_warnings(action="ignore"):  # About proxies, for downloads that taiyaku never makes.
        import trafilatura
    from lxml import etree
    from trafilatura.settings import Extractor

    source = re.sub(r"^\s*<\?xml.*?\?>", "", _whole(path, encoding, MAX_PAGE))
    # The line breaks of the source are no spaces in Japanese.
    source = re.sub(r"(?<=[、-鿿！-～])\n\s*(?=[、-鿿！-～])", "", source)
    page = trafilatura.load_html(source if "<html" in source[:2000].lower() else f"<html><body>{source}</body></html>")
    if page is None:
        raise Unreadable(f"{path}: the page has no text")
    etree.strip_elements(page, "rt", "rp", with_tail=False)
    etree.strip_tags(page, "ruby", "rb")
    dates = {"extensive_search": False, "original_date": True, "max_date": "9999-12-31", "min_date": "1000-01-01"}
    metadata = trafilatura.extract_metadata(page, date_config=dates)
    options = Extractor(comments=False, fast=True, formatting=False)
    options.min_extracted_size = 1  # Below it, the whole page is taken, menus and all; but news items are short.
    first, _, rest = (text := trafilatura.extract(page, options=options) or "").partition("\n")
    return {"title": metadata.title, "date": metadata.date, "text": rest if first.strip() == metadata.title else text}


def _word(path: Path, encoding: str | None) -> Fields:
    from docx.opc.constants import RELATIONSHIP_TYPE
    from docx.opc.exceptions import OpcError
    from docx.opc.pkgreader import PackageReader
    from docx.oxml import parse_xml
    from docx.oxml.ns import qn
    from lxml import etree

    check_expansion(path)
    try:
        # Opening the whole document would parse its styles too, which take many times longer than its text.
        parts = PackageReader.from_file(str(path)).iter_sparts()  # type: ignore[no-untyped-call]
        [body] = (parse_xml(xml) for _, _, kind, xml in parts if kind == RELATIONSHIP_TYPE.OFFICE_DOCUMENT)
    except (OpcError, KeyError, ValueError, zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError):
        raise Unreadable(f"{path}: the Word file is damaged, or locked with a password") from None
    # Ruby, text that was moved or deleted, and the second copy of each text box.
    etree.strip_elements(body, qn("w:rt"), qn("w:moveFrom"), qn("w:del"), "{*}Fallback", with_tail=False)
    marks = {qn("w:p"): "\n", qn("w:br"): "\n", qn("w:tab"): " ", qn("w:noBreakHyphen"): "-"}
    text = "".join(marks.get(str(node.tag)) or node.text or "" for node in body.iter(qn("w:t"), *marks))
    return titled(text)


def _pdf(path: Path, encoding: str | None) -> Fields:
    import pypdfium2

    from taiyaku.indexer.languages.english import lemmas_of

    pages: list[str] = []
    size = 0
    is_titled = False
    try:
        with pypdfium2.PdfDocument(path) as document:
            for page in document:
                characters = page.get_textpage()
                if not pages and (length := _title_length(characters)):
                    pages = [
                        join_lines(characters.get_text_range(0, length).split("\r\n")),
                        characters.get_text_range(length),
                    ]
                    is_titled = True
                else:
                    pages.append(characters.get_text_range())
                page.close()
                if (size := size + len(pages[-1])) > MAX_DOCUMENT:
                    raise InputError(f"{path}: the document is longer than {MAX_DOCUMENT:,} characters; split it")
    except pypdfium2.PdfiumError:
        raise Unreadable(f"{path}: the PDF is damaged, or locked with a password") from None
    text = PRESENTATION_FORMS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), "\n".join(pages))
    text = BROKEN_WORD.sub(
        lambda found: found[1] + "-" * (not lemmas_of((found[1] + found[2]).lower())) + found[2], text
    )
    if not text.strip():
        raise Unreadable(f"{path}: the PDF has no text; a scan needs OCR first")
    title, _, body = text.partition("\n") if is_titled else ("", "", text)
    body = unwrap("\n".join(line for line in body.splitlines() if not PAGE_NUMBER.fullmatch(line)), is_wrapped=True)
    return {"title": title, "text": body} if is_titled else titled(body)


def _title_length(page: Any) -> int:
    """How many of the first characters are set larger than the page's text."""

    def height(index: int) -> float:
        _, bottom, _, top = page.get_charbox(index, loose=True)
        return float(top - bottom)

    count = page.count_chars()
    usual = statistics.median(map(height, range(count // 2, count, count // 100 + 1))) if count else 0
    # Spaces and line breaks that PDFium adds have no height.
    return next((index for index in range(min(count, MAX_TITLE)) if 0 < height(index) < 1.15 * usual), 0)


READERS: dict[str, Callable[[Path, str | None], Fields]] = {
    suffix: reader
    for suffixes, reader in (
        (".txt .text", _text),
        (".md .markdown", _markdown),
        (".html .htm .xhtml", _html),
        (".docx", _word),
        (".pdf", _pdf),
    )
    for suffix in suffixes.split()
}
