"""The general dictionary: JMdict, JMnedict and KANJIDIC, unpacked once into the user's cache."""

import lzma
import os
import re
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

from platformdirs import user_cache_path

from taiyaku.indexer.progress import track
from taiyaku.indexer.storage.files import atomic_write, is_whole
from taiyaku.indexer.storage.string_table import StringTable

EDITION = "2025-11-06-1"  # Of the shipped tables. The user's cache is named after it.
TABLES = ("words", "names", "parts", "readings", "everyday", "technical")
NOTE = re.compile(r" ?\([^()]*(?:\([^()]*\)[^()]*)*\)")

Senses = list[list[str]]


class GeneralDictionary:
    def __init__(self, folder: Path) -> None:
        self._tables = {name: StringTable(folder, name) for name in TABLES}

    def _values(
        self, table: str, headwords: Sequence[str], saying: re.Pattern[str] | None = None
    ) -> dict[str, list[str]]:
        found = self._tables[table].get_all(headwords).items()
        return {head: text.split("|") if saying is None or saying.search(text) else [] for head, text in found}

    def words(self, headwords: Sequence[str], saying: re.Pattern[str] | None = None) -> dict[str, Senses]:
        """The usual senses first. With `saying`, entries that do not match it have no senses."""
        found = self._values("words", headwords, saying)
        return {head: [sense.split("\t") for sense in senses] for head, senses in found.items()}

    def names(self, headwords: Sequence[str], saying: re.Pattern[str] | None = None) -> dict[str, list[str]]:
        return self._values("names", headwords, saying)

    def parts(self, headwords: Sequence[str]) -> dict[str, list[str]]:
        """What a word or a kanji means inside compounds: English search terms, each with a tab and its share."""
        return self._values("parts", headwords)

    def everyday(self, headwords: Sequence[str]) -> set[str]:
        """Those that JMdict marks as common."""
        return set(self._tables["everyday"].get_all(headwords))

    def technical(self, headwords: Sequence[str]) -> set[str]:
        """Those with a sense that JMdict gives to a field, such as law or medicine."""
        return set(self._tables["technical"].get_all(headwords))

    def readings(self, characters: Sequence[str]) -> dict[str, list[str]]:
        """In KANJIDIC's notation: on readings in katakana, and a dot before the okurigana."""
        return self._values("readings", characters)


def cached(name: str, compile_into: Callable[[Path], None]) -> Path:
    """A folder in the user's cache, which is made on first use."""
    folder = Path(os.environ.get("TAIYAKU_CACHE") or user_cache_path("taiyaku"), name)
    if not is_whole(folder):
        with atomic_write(folder) as draft:
            compile_into(draft)
    return folder


@cache
def general_dictionary() -> GeneralDictionary:
    return GeneralDictionary(cached(f"jmdict-{EDITION}", _compile))


def _compile(folder: Path) -> None:
    for name in track(TABLES, "First run: unpacking the dictionaries", len(TABLES), "tables"):
        text = lzma.decompress(files(__package__).joinpath(f"tables/{name}.txt.xz").read_bytes())
        StringTable.save(folder, name, text)
