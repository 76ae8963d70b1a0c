"""One aligned piece of text."""

from typing import NamedTuple

from taiyaku.indexer.text.documents import LINK


class Segment(NamedTuple):
    """A file in one language gives only that side. Its other side has the same `id`."""

    file: str  # Without what names its language.
    key: str
    ja: str
    en: str

    @property
    def id(self) -> str:
        return f"{self.file}{LINK}{self.key}"
