"""PDFium leaves out text that has no width, as in a font that is neither embedded nor installed on this machine.

These are PDFium's own calls, since pypdfium2's wrappers for them would slow reading by half.
"""

from collections.abc import Iterator
from ctypes import c_float
from typing import Any

import pypdfium2.raw as pdfium

NO_WIDTH = 0.01  # Points; PDFium's limit.


def outline_missing_glyphs(page: Any) -> None:
    """An outline as wide as the type gives such text about the room that its glyphs would take."""
    left, bottom, right, top, size = (c_float() for _ in range(5))
    pieces = [pdfium.FPDFPage_GetObject(page, place) for place in range(pdfium.FPDFPage_CountObjects(page))]
    for piece in _texts(pieces):
        pdfium.FPDFPageObj_GetBounds(piece, left, bottom, right, top)
        if right.value - left.value >= NO_WIDTH or pdfium.FPDFFont_GetIsEmbedded(pdfium.FPDFTextObj_GetFont(piece)):
            continue
        pdfium.FPDFTextObj_GetFontSize(piece, size)
        pdfium.FPDFTextObj_SetTextRenderMode(piece, pdfium.FPDF_TEXTRENDERMODE_STROKE)
        pdfium.FPDFPageObj_SetStrokeWidth(piece, size)
        pdfium.FPDFPageObj_Transform(piece, 1, 0, 0, 1, 0, 0)  # Moves nothing, but renews the bounds.


def _texts(pieces: list[Any]) -> Iterator[Any]:
    for piece in pieces:
        kind = pdfium.FPDFPageObj_GetType(piece)
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            yield piece
        elif kind == pdfium.FPDF_PAGEOBJ_FORM:
            places = range(pdfium.FPDFFormObj_CountObjects(piece))
            yield from _texts([pdfium.FPDFFormObj_GetObject(piece, place) for place in places])
