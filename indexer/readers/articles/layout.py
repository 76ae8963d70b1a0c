"""Undoing the layout of plain text: lines that were broken to fit a width, and a title on the first."""

import heapq
import re
from collections.abc import Sequence

WIDE = re.compile("[、-鿿！-～]")
SENTENCE_END = re.compile(r"[。．！？.!?][」』）)”’\"']*$")
WRAP_WIDTHS = range(36, 161)  # Columns.
ONE_OVERRUN_IN = 30  # Lines. An address or a table may be wider than the text.
FULL = 0.8  # Of the longest line.
MAX_TITLE = 200
BROKEN = "\ufffe"  # Stands for a hyphen at the end of a printed line, which may or may not belong to the word.


def join_lines(lines: Sequence[str]) -> str:
    """With a space, except in Japanese and after a hyphen."""
    joined = [lines[0]]
    for line in lines[1:]:
        seam = joined[-1][-1:] + line[:1]
        is_in_japanese = WIDE.search(seam) or (seam.isdigit() and WIDE.search(line))
        is_in_word = re.fullmatch(r"\w-", joined[-1][-2:]) or seam.startswith(("\u00ad", BROKEN))
        joined.append(line if is_in_japanese or is_in_word else f" {line}")
    return "".join(joined)


def unwrap(text: str) -> str:
    """A line goes on in the next if it stops in mid-sentence, where the next word would hardly have fitted."""
    lines = [line.strip() for line in text.splitlines()]
    widths = [len(line) + len(WIDE.findall(line)) for line in lines]
    longest = heapq.nlargest(1 + sum(map(bool, widths)) // ONE_OVERRUN_IN, widths)
    widest = min(longest, default=0)
    if widest not in WRAP_WIDTHS:
        return text
    paragraphs: list[list[str]] = []
    for line, previous, width in zip(lines, ["", *lines], [0, *widths], strict=False):
        word = 2 if WIDE.match(line) else len(line.partition(" ")[0]) + 1
        is_cut = (
            FULL * widest < width + word
            and width <= widest + 2
            and (line[:1].islower() or not SENTENCE_END.search(previous))
        )
        if line and previous and is_cut:
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return "\n".join(map(join_lines, paragraphs))


def titled(text: str) -> dict[str, object]:
    """The first line is the title if it looks like one."""
    first, _, rest = text.strip().partition("\n")
    is_heading = len(first) <= MAX_TITLE and (
        not SENTENCE_END.search(first.strip()) or first.rstrip("\"'”」） ")[-1:] in "!?！？"
    )
    stands_apart = (
        len(first) <= MAX_TITLE and rest.startswith("\n") and "\n\n" not in rest.strip() and "\n" in rest.strip()
    )
    if rest.strip() and (is_heading or stands_apart):
        return {"title": first, "text": rest}
    return {"text": text}
