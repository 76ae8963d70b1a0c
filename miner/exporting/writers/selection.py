"""What a writer is given."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from taiyaku.indexer.readers.headers import named_columns
from taiyaku.indexer.readers.pair_columns import pair_columns
from taiyaku.miner.workspace.registry import Pair
from taiyaku.miner.workspace.tsv import LIST_SEPARATOR, Row

# In a table, after the terms. The later ones follow the examples, where programs for 1.0 do not expect a column.
DETAILS = "reading part_of_speech status usage note score count termbase in_dictionary categories".split()
LATER_DETAILS = "evidence probability concept variants forbids".split()
OWN_COLUMNS = {
    "reading": ("reading", "読み", "よみ", "ふりがな"),
    "note": ("note", "notes", "comment", "備考", "メモ", "コメント"),
    "status": ("status",),
    "usage": ("usage",),
    "part_of_speech": ("partofspeech", "pos"),
    "score": ("score",),
    "ja_example": ("jaexample",),
    "en_example": ("enexample",),
}
PARTS_OF_SPEECH = {"verb-noun": "verb", "name": "proper noun"}


class Selection(NamedTuple):
    sides: Pair  # The source language, and the target.
    rows: Sequence[Row]  # Best first. Each names the result it comes from under "table".

    def pair(self, row: Row) -> Pair:
        return row[self.sides[0]], row[self.sides[1]]

    def spellings(self, row: Row, side: str) -> list[str]:
        variants = row.get("variants") if side == "ja" else None
        return [row[side], *(variants.split(LIST_SEPARATOR) if variants else ())]

    def concepts(self) -> list[list[Row]]:
        """In the order of each one's best entry."""
        groups: dict[object, list[Row]] = {}
        for place, row in enumerate(self.rows):
            groups.setdefault(row.get("concept") or place, []).append(row)
        return list(groups.values())

    def columns(self) -> list[str]:
        """Those of a table: the terms, what a reviewer fills in, and whatever else any row has."""
        others = [*DETAILS, *(f"{side}_example" for side in self.sides), *(["en"] if "en" not in self.sides else [])]
        others += [*LATER_DETAILS, *(f"{side}_definition" for side in self.sides)]
        always = ("part_of_speech", "status", "usage", "note", "forbids")
        return [*self.sides, *(name for name in others if name in always or any(name in row for row in self.rows))]

    def layout(self, path: Path, head: list[list[str]]) -> list[str]:
        """For each column of an existing table, the name of ours that belongs in it, or ""."""
        start, *places = pair_columns(path, head, self.sides)
        found = named_columns(head[start - 1], OWN_COLUMNS) if start else {}
        names = {place: name for name, place in found.items() if name in OWN_COLUMNS}
        names |= dict(zip(places, self.sides, strict=True))
        return [names.get(place, "") for place in range(max([2, *map(len, head)]))]

    def cell(self, row: Row, column: str) -> str:
        if column == "part_of_speech":
            return PARTS_OF_SPEECH.get(row.get("kind", ""), "noun")
        if column == "forbids":  # Where the glossary does not tell which term is meant, it is the translation.
            return (row.get("forbids") or self.sides[1]) if row.get("usage") == "forbidden" else ""
        return row.get(column, "")
