"""From the lines of printed pages back to paragraphs: without ruby and running heads, and in reading order."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress
from operator import not_
from typing import NamedTuple

from taiyaku.indexer.readers.articles.layout import BROKEN, SENTENCE_END, WIDE, join_lines

KANA_ONLY = re.compile("[ぁ-ヿ ]+")
ANNOTATION = re.compile(r"[ぁ-ヿ ]+|\d{1,2}")  # Ruby, or the number of a footnote.
PAGE_NUMBER = re.compile(
    r"[\s\-–—]*(?:(?:page|p\.)?\s*\d{1,4}(?:\s*(?:/|of)\s*\d{1,4})?\s*(?:ページ|頁)?|[ivx]{1,6})[\s\-–—]*",
    re.IGNORECASE,
)
ITEM = re.compile(r"[•●■◆▪‣・※–]|\(?\d{1,2}[.)]\s")
CELL_END = " | "
ITEM_NUMBER = re.compile(r"^\S{1,8} \| (?=[^|]{20})")
LEADERS = re.compile(r"(?:[.…・] ?){6}\s*[\divx]+$")  # A table of contents only repeats the headings.
NOTE_START = re.compile(r"\d{1,3}(?![\d.,]\d)|[*†‡※＊注]")
NOTE_SIZE = 0.93
RUBY_SIZE = 0.7  # Of the text's.
SAME_SIZE = 0.85  # Code is often set a little smaller.
NEARBY = 6  # Lines either way, which show a column's width.
MIN_COLUMN = 7  # Characters. A narrower line is a label or a cell.
MAX_INDENT = 4  # Characters.
MAX_LEADING = 2.6  # Times the size.


class Line(NamedTuple):
    """Vertical lines are turned, so that any line runs from `start` to `end`, and the next has a lower `level`."""

    text: str
    start: float
    end: float
    level: float
    size: float
    is_vertical: bool = False


class Paragraph(NamedTuple):
    text: str
    size: float


def usual_size(lines: Sequence[Line] | Sequence[Paragraph]) -> float:
    lengths: Counter[float] = Counter()
    for line in lines:
        lengths[round(line.size, 1)] += len(line.text)
    return max(lengths, key=lengths.__getitem__, default=0)


def paragraphs_of(pages: Sequence[list[Line]]) -> list[Paragraph]:
    pages = _without_running_heads([_in_reading_order(_whole_lines(page)) for page in pages])
    size = usual_size([line for page in pages for line in page])
    parted = [_part_footnotes(page, size) for page in pages]
    return _paragraphs([text for text, _ in parted]) + _paragraphs([notes for _, notes in parted])


def _part_footnotes(page: list[Line], size: float) -> tuple[list[Line], list[Line]]:
    """They are the small lines at a column's end, from one that starts with a mark. A sentence goes on past them."""
    is_note = [False] * len(page)
    end = None
    for place in reversed(range(len(page))):
        line = page[place]
        following = page[place + 1] if place + 1 < len(page) else None
        if following is None or following.level > line.level:
            end = place + 1
        if line.size >= NOTE_SIZE * size:
            end = None
        elif end and NOTE_START.match(line.text):
            is_note[place:end] = [True] * (end - place)
    return list(compress(page, map(not_, is_note))), list(compress(page, is_note))


def _paragraphs(pages: Sequence[list[Line]]) -> list[Paragraph]:
    groups: list[list[Line]] = []
    room = 0.0
    for page in pages:
        for place, line in enumerate(page):
            if groups and _goes_on(groups[-1][-1], room, line, is_new_page=place == 0):
                groups[-1].append(line)
            else:
                groups.append([line])
            room = _column_end(line, page[max(0, place - NEARBY) : place + NEARBY + 1]) - line.end
    return [Paragraph(join_lines([line.text for line in lines]), lines[0].size) for lines in groups]


def _whole_lines(pieces: list[Line]) -> list[Line]:
    """Ruby cuts a line into pieces, and so do upright characters that are placed one by one."""
    ruby_size = RUBY_SIZE * usual_size([piece for piece in pieces if not KANA_ONLY.fullmatch(piece.text)])
    lines: list[Line] = []
    for piece in pieces:
        if (piece.size < ruby_size and ANNOTATION.fullmatch(piece.text)) or LEADERS.search(piece.text):
            continue
        if lines and (joined := _joined(lines[-1], piece) or _joined(_turned(lines[-1]), _turned(piece))):
            lines[-1] = joined
        else:
            lines.append(piece)
    return lines


def _turned(piece: Line) -> Line:
    """A character or two by themselves could belong to a line of either direction."""
    if piece.is_vertical or len(piece.text) > 2:
        return piece
    return Line(piece.text, -piece.level - piece.size, -piece.level, piece.start, piece.size, is_vertical=True)


def _joined(line: Line, piece: Line) -> Line | None:
    is_level = line.is_vertical == piece.is_vertical and abs(line.level - piece.level) < line.size / 2
    if is_level and abs(piece.start - line.end) < line.size * 0.8:
        text = line.text + piece.text if line.is_vertical else join_lines([line.text, piece.text])
        return line._replace(text=text, end=piece.end)
    return None


def _in_reading_order(lines: list[Line]) -> list[Line]:
    """Horizontal text keeps the file's order. Vertical text is read tier by tier, from the right."""
    if 2 * sum(len(line.text) for line in lines if line.is_vertical) <= sum(len(line.text) for line in lines):
        return lines
    lines = [line if PAGE_NUMBER.fullmatch(line.text) else _turned(line) for line in lines]
    tiers: list[list[Line]] = []
    for line in sorted((line for line in lines if line.is_vertical), key=lambda line: line.start):
        if not tiers or line.start > max(other.end for other in tiers[-1]):
            tiers.append([])
        tiers[-1].append(line)
    across = [line for line in lines if not line.is_vertical]
    return across + [line for tier in tiers for line in sorted(tier, key=lambda line: -line.level)]


def _without_running_heads(pages: Sequence[list[Line]]) -> list[list[Line]]:
    """A page's outermost line goes if it is a page number, or stands at the same place on other pages."""
    margins = [list(_outermost(page)) for page in pages]
    repeats = Counter(key for lines in margins for key in set(map(_wording, lines)))
    # A short chapter's head may appear just once, but where those of the other chapters stand.
    levels: Counter[int] = Counter()
    for (_, level), count in repeats.items():
        levels[level] += count * (count > 1)

    def is_furniture(line: Line) -> bool:
        is_repeated = repeats[_wording(line)] > 1 or levels[round(line.level)] > max(3, len(pages) / 3)
        return bool(PAGE_NUMBER.fullmatch(line.text)) or (is_repeated and not line.text.endswith("。"))

    furniture = [set(filter(is_furniture, lines)) for lines in margins]
    return [[line for line in page if line not in gone] or page for page, gone in zip(pages, furniture, strict=True)]


def _outermost(page: list[Line]) -> Iterator[Line]:
    levels = [line.level for line in page if not line.is_vertical]
    top, bottom = max(levels, default=0), min(levels, default=0)
    for line in page:
        if not line.is_vertical and min(top - line.level, line.level - bottom) < line.size / 2:
            yield line


def _wording(line: Line) -> tuple[str, int]:
    return re.sub(r"[\d\s]+", "", line.text), round(line.level)


def _column_end(line: Line, nearby: Sequence[Line]) -> float:
    """Where the lines of this column reach to. A footer or a headline across the page does not count."""
    reach = (NEARBY + 1) * MAX_LEADING * line.size
    return max(
        other.end
        for other in nearby
        if other is line
        or (
            abs(other.start - line.start) < 3 * line.size
            and abs(other.level - line.level) < reach
            and _is_same_size(line, other)
        )
    )


def _is_same_size(one: Line, other: Line) -> bool:
    return min(one.size, other.size) >= SAME_SIZE * max(one.size, other.size)


def _is_row(line: Line) -> bool:
    """A single gap may just follow a heading's or an item's number."""
    return CELL_END in ITEM_NUMBER.sub("", line.text)


def _goes_on(last: Line, room: float, line: Line, is_new_page: bool) -> bool:
    """Whether `line` starts with a word that would not have fitted in the `room` after the last."""
    if last.text.endswith(BROKEN):
        return True
    if SENTENCE_END.search(last.text) and not line.text[:1].islower():
        return False
    if ITEM.match(line.text) or not _is_same_size(last, line):
        return False
    is_new_column = is_new_page or line.level > last.level
    if not is_new_column and last.level - line.level > MAX_LEADING * last.size:
        return False
    if not is_new_column and last.start - line.start > MAX_INDENT * last.size:  # A table's next row.
        return False
    if _is_row(last):
        return line.start - last.start > MAX_INDENT * last.size
    is_long = last.end - last.start >= MIN_COLUMN * last.size
    word = 2 if WIDE.match(line.text) else len(line.text.partition(" ")[0].encode()) / 2 + 1
    return is_long and room < (word + 1) * last.size
