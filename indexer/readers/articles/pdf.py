"""The text layer of a PDF, as lines with their places on the page."""

import math
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from taiyaku.indexer.errors import InputError, Unreadable
from taiyaku.indexer.languages.english import lemmas_of
from taiyaku.indexer.languages.scripts import normalise
from taiyaku.indexer.readers.articles.formats import Fields
from taiyaku.indexer.readers.articles.layout import BROKEN, MAX_TITLE, WIDE, titled
from taiyaku.indexer.readers.articles.missing_glyphs import outline_missing_glyphs
from taiyaku.indexer.readers.articles.typesetting import CELL_END, Line, Paragraph, paragraphs_of, usual_size
from taiyaku.indexer.readers.records import MAX_DOCUMENT

# PDFium marks a hyphen at a line's end, and leaves out the break after it.
LINE = re.compile(rf"[^\s{BROKEN}](?:[^\r\n{BROKEN}]*[^\s{BROKEN}])?{BROKEN}?")
BROKEN_WORD = re.compile(f"([A-Za-z]{{0,30}}){BROKEN}([A-Za-z]{{0,30}})")
SPACE_IN_JAPANESE = re.compile(" (?<=[、-鿿！-～] ) *(?=[、-鿿！-～])")  # OCR and justified type leave them.
NOTE_MARK = re.compile(r"\d(?<=[a-z]{3}.|[a-z]{2}[.,].|..[。ぁ-鿿].)\d?(?![\d.,]\d)")
BEYOND_16_BITS = re.compile("[\U00010000-\U0010ffff]")
MIN_CHARACTERS = 40  # A page, where there are pictures. A scan may have a stamp or a page number as text.
GAP = re.compile(r"(?<=\S) (?=\S)")
CELL_GAP = 1.1  # Characters.
LATIN_WIDTH = 0.47
MARK_SIZE = 0.75
TITLE_SIZE = 1.15  # Times the text's.


def read_pdf(path: Path, encoding: str | None) -> Fields:
    pages = []
    size = 0
    pictures = 0
    try:
        with pypdfium2.PdfDocument(path) as document:
            for page in document:
                outline_missing_glyphs(page.raw)
                pages.append(list(_TextPage(page).lines()))
                length = sum(len(line.text) for line in pages[-1])
                pictures += length < MIN_CHARACTERS and any(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
                page.close()
                if (size := size + length) > MAX_DOCUMENT:
                    raise InputError(f"{path}: the document is longer than {MAX_DOCUMENT:,} characters; split it")
    except pypdfium2.PdfiumError:
        raise Unreadable(f"{path}: the PDF is damaged, or locked with a password") from None
    if not size or (2 * pictures > len(pages) and size < MIN_CHARACTERS * len(pages)):
        raise Unreadable(f"{path}: the PDF has {'hardly any' if size else 'no'} text; a scan needs OCR first")
    return _fields(paragraphs_of(pages))


class _TextPage:
    """Places are those of `text`."""

    def __init__(self, page: Any) -> None:
        self._characters = page.get_textpage()
        self.text: str = self._characters.get_text_range().replace("\x02", BROKEN)
        self._is_plain = len(self.text) == self._characters.count_chars() and not BEYOND_16_BITS.search(self.text)

    def lines(self) -> Iterator[Line]:
        for found in LINE.finditer(self.text):
            first, last = found.start(), found.end() - 1
            left, bottom, right, top = self._box(first)
            last_left, last_bottom, last_right, last_top = self._box(last)
            size = max(self._size(first), self._size(last)) or top - bottom or 1
            bare = found[0]
            if _may_be_row(bare, (last_right - left) / size):
                bare = GAP.sub(partial(self._as_cell_end, first, size), bare)
            bare = NOTE_MARK.sub(partial(self._unless_raised, first), bare).replace("\t", CELL_END)
            written = SPACE_IN_JAPANESE.sub("", normalise(bare.replace("\u00ad", BROKEN)))
            is_in_column = min(abs(last_left - left), abs(last_right - right)) < size
            if is_in_column and last_top <= bottom + 1 and not written.isascii():
                yield Line(written, -top, -last_bottom, (left + right - size) / 2, size, is_vertical=True)
            elif written:
                yield Line(written, left, last_right, last_bottom, size)

    def _as_cell_end(self, start: int, size: float, gap: re.Match[str]) -> str:
        """A tab, which keeps the places of the characters after it."""
        place = start + gap.start()
        return "\t" if self._box(place + 1)[0] - self._box(place - 1)[2] > CELL_GAP * size else " "

    def _unless_raised(self, start: int, mark: re.Match[str]) -> str:
        """A footnote's number is smaller than the letter before it, and unlike the 2 of CO2 does not hang below it."""
        place = start + mark.start()
        if self._size(place) >= MARK_SIZE * self._size(place - 1):
            return mark[0]
        return mark[0] if self.text[place - 1].isascii() and self._box(place)[1] <= self._box(place - 1)[1] else ""

    def _index(self, place: int) -> int:
        """PDFium counts in UTF-16, and leaves some characters out of the text."""
        if self._is_plain:
            return place
        units = len(self.text[:place].encode("utf-16-le")) // 2
        return max(0, int(pdfium.FPDFText_GetCharIndexFromTextIndex(self._characters.raw, units)))

    def _box(self, place: int) -> tuple[float, float, float, float]:
        box = pdfium.FS_RECTF()
        pdfium.FPDFText_GetLooseCharBox(self._characters.raw, self._index(place), box)
        return box.left, box.bottom, box.right, box.top

    def _size(self, place: int) -> float:
        index = self._index(place)
        matrix = pdfium.FS_MATRIX()
        pdfium.FPDFText_GetMatrix(self._characters.raw, index, matrix)
        return float(abs(pdfium.FPDFText_GetFontSize(self._characters.raw, index)) * math.hypot(matrix.c, matrix.d))


def _may_be_row(text: str, width: float) -> bool:
    """`width` is in characters. Measuring every space of every line would be slow."""
    wide = len(WIDE.findall(text))
    is_letter_spaced = 3 * text.count(" ") > len(text)
    return not is_letter_spaced and width > wide + LATIN_WIDTH * (len(text) - wide) + 1


def _fields(paragraphs: list[Paragraph]) -> Fields:
    text = _rejoined("\n".join(paragraph.text for paragraph in paragraphs))
    title, _, body = text.partition("\n")
    if body and len(title) <= MAX_TITLE and paragraphs[0].size >= TITLE_SIZE * usual_size(paragraphs[1:]):
        return {"title": title, "text": body}
    return titled(text)


def _rejoined(text: str) -> str:
    """A word that was broken at a line's end is written as the document writes it elsewhere, or as the word list does."""
    if BROKEN not in text:
        return text
    written = set(re.findall(r"[a-z]+(?:-[a-z]+)?", BROKEN_WORD.sub(" ", text).lower()))

    def rejoin(found: re.Match[str]) -> str:
        head, tail = found[1].lower(), found[2].lower()
        if head + tail in written or f"{head}-{tail}" in written:
            is_one_word = head + tail in written
        else:
            are_words = all(lemmas_of(part) or part in written for part in (head, tail))
            is_one_word = bool(lemmas_of(head + tail)) or (not are_words and found[2].islower() and bool(head))
        return found[1] + found[2] if is_one_word else f"{found[1]}-{found[2]}"

    return BROKEN_WORD.sub(rejoin, text)
