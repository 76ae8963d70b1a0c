"""A glossary entry, before it becomes a row."""

from typing import NamedTuple


class Entry(NamedTuple):
    ja: str
    en: str
    kind: str
    probability: float
    count: int  # type: ignore[assignment]
    variants: list[str]  # Other spellings of the Japanese.
    reading: str
    pairs: list[int]  # The sentence pairs it was seen in, the best example first.
    seen_as: tuple[str, str]  # Both sides as they stand in that example.

    @property
    def spelt(self) -> tuple[list[str], str]:
        return [self.ja, *self.variants], self.en
