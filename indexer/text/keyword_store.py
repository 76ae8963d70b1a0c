"""Keyword lists as a workspace keeps them: each distinct keyword once, and the lists as numbers."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import msgspec
import numpy as np

from taiyaku.indexer.progress import track
from taiyaku.indexer.readers.keyword_lists import KeywordList
from taiyaku.indexer.storage.arrays import load_array, save_arrays
from taiyaku.indexer.storage.string_table import Numbering
from taiyaku.indexer.text.documents import LANGUAGE_NAMES
from taiyaku.models.arrays import Ints, starts_of

PARTNERS = ("ja", "zh")  # The languages that pair with English.


class Column(NamedTuple):
    """One language's lists, end to end."""

    distinct: list[str]
    numbers: Ints
    starts: Ints

    @classmethod
    def load(cls, folders: Sequence[Path], name: str) -> Self:
        known = Numbering()
        numbers, lengths = [], []
        for folder in folders:
            distinct = msgspec.json.decode((folder / f"{name}-keywords.json").read_bytes(), type=list[str])
            numbers.append(known.of(distinct)[load_array(folder, f"{name}-numbers")])
            lengths.append(load_array(folder, f"{name}-lengths"))
        return cls(list(known), np.concatenate(numbers), starts_of(np.concatenate(lengths)))


class StoredLists(NamedTuple):
    """The lists that pair one language with English, from every source."""

    language: str
    folders: Sequence[Path]

    def columns(self) -> tuple[Column, Column]:
        return Column.load(self.folders, self.language), Column.load(self.folders, f"{self.language}-en")

    def texts(self, name: str) -> Iterator[str]:
        """Each list's "ids" or "abstracts"."""
        for folder in self.folders:
            yield from msgspec.json.decode((folder / f"{self.language}-{name}.json").read_bytes(), type=list[str])


class _GrowingColumn:
    def __init__(self) -> None:
        self._known = Numbering()
        self._numbers = array("i")
        self._lengths = array("i")
        self._waiting: list[str] = []

    def add(self, keywords: list[str]) -> None:
        self._waiting += keywords
        self._lengths.append(len(keywords))
        if len(self._waiting) > 5000:  # Numbering goes quicker in a run.
            self._number()

    def _number(self) -> None:
        self._numbers.extend(map(self._known.__getitem__, self._waiting))
        self._waiting.clear()

    def save(self, folder: Path, name: str) -> None:
        self._number()
        save_arrays(folder, **{f"{name}-numbers": np.array(self._numbers), f"{name}-lengths": np.array(self._lengths)})
        (folder / f"{name}-keywords.json").write_bytes(msgspec.json.encode(list(self._known)))


def store_lists(records: Iterable[tuple[str, KeywordList]], folder: Path) -> tuple[dict[str, int], list[str]]:
    """Returns how many lists each language has, and the records left out, each with its reason."""
    columns = {language: (_GrowingColumn(), _GrowingColumn()) for language in PARTNERS}
    ids: dict[str, list[str]] = {language: [] for language in PARTNERS}
    abstracts: dict[str, list[str]] = {language: [] for language in PARTNERS}
    skipped = []
    for place, record in track(records, "Reading keyword lists", unit="records"):
        english = record.keywords.get("en")
        filled = list(filter(record.keywords.get, PARTNERS))
        if not english or not filled:
            empty = [language for language in PARTNERS if language in record.keywords] or PARTNERS
            names = [LANGUAGE_NAMES[language] for language in (empty if english else ["en"])]
            skipped.append(f"{place}: no {' or '.join(names)} keywords")
            continue
        for language in filled:
            columns[language][0].add(record.keywords[language])
            columns[language][1].add(english)
            ids[language].append(record.id)
            abstracts[language].append(record.abstract)
    folder.mkdir(parents=True)
    for language in filter(ids.get, PARTNERS):
        columns[language][0].save(folder, language)
        columns[language][1].save(folder, f"{language}-en")
        for name, texts in (("ids", ids), ("abstracts", abstracts)):
            (folder / f"{language}-{name}.json").write_bytes(msgspec.json.encode(texts[language]))
    return {language: len(found) for language, found in ids.items() if found}, skipped
