"""The general dictionary: JMdict, JMnedict and KANJIDIC, compiled once into the user's cache."""

import os
import re
import sqlite3
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path

import jamdict_data
from platformdirs import user_cache_path

from taiyaku.indexer.progress import track
from taiyaku.indexer.storage.files import atomic_write, is_whole
from taiyaku.indexer.storage.string_table import StringTable

LAYOUT = 1  # Raise it when the compiled tables change.
# Each query gives a headword and one sense of it, glosses joined by tabs, the usual senses first.
QUERIES = {
    "words": """
        WITH heads AS (
            SELECT text, idseq, ID IN (SELECT kid FROM KJP) AS common FROM Kanji
            UNION ALL
            SELECT text, idseq, ID IN (SELECT kid FROM KNP) FROM Kana
            WHERE text >= 'ァ' OR idseq NOT IN (SELECT idseq FROM Kanji) OR idseq IN (
                SELECT idseq FROM Sense JOIN misc ON sid = ID WHERE misc.text LIKE '%kana alone')
        )
        SELECT heads.text, (SELECT group_concat(text, char(9)) FROM SenseGloss WHERE sid = Sense.ID)
        FROM heads JOIN Sense USING (idseq) ORDER BY common DESC, Sense.ID""",
    "names": """
        SELECT heads.text, gloss.text
        FROM (SELECT text, idseq FROM NEKanji UNION ALL SELECT text, idseq FROM NEKana WHERE text >= 'ァ') AS heads
        JOIN NETranslation AS sense USING (idseq) JOIN NETransGloss AS gloss ON gloss.tid = sense.ID""",
    "everyday": """
        SELECT DISTINCT Kanji.text, 'y' FROM Kanji JOIN KJP ON kid = ID
        UNION SELECT Kana.text, 'y' FROM Kana JOIN KNP ON kid = ID""",
    "readings": """
        SELECT literal, value FROM character JOIN rm_group ON cid = character.ID JOIN reading ON gid = rm_group.ID
        WHERE r_type IN ('ja_on', 'ja_kun')
        UNION ALL SELECT literal, value FROM character JOIN nanori ON cid = ID""",
}
NOTE = re.compile(r" ?\([^()]*(?:\([^()]*\)[^()]*)*\)")

Senses = list[list[str]]


class GeneralDictionary:
    def __init__(self, folder: Path) -> None:
        self._words, self._names, self._everyday, self._readings = (StringTable(folder, name) for name in QUERIES)

    def words(self, headwords: Sequence[str], saying: re.Pattern[str] | None = None) -> dict[str, Senses]:
        """With `saying`, entries that do not match it have no senses."""
        found = _emptied(self._words.get_all(headwords), saying)
        return {head: [sense.split("\t") for sense in _lines(text)] for head, text in found.items()}

    def names(self, headwords: Sequence[str], saying: re.Pattern[str] | None = None) -> dict[str, list[str]]:
        found = _emptied(self._names.get_all(headwords), saying)
        return {head: [name.split(",")[0] for name in _lines(text)] for head, text in found.items()}

    def everyday(self, headwords: Sequence[str]) -> set[str]:
        """Those that JMdict marks as common."""
        return set(self._everyday.get_all(headwords))

    def readings(self, characters: Sequence[str]) -> dict[str, list[str]]:
        """In KANJIDIC's notation: on readings in katakana, and a dot before the okurigana."""
        return {kanji: text.split("\n") for kanji, text in self._readings.get_all(characters).items()}


def _emptied(entries: dict[str, str], saying: re.Pattern[str] | None) -> dict[str, str]:
    return entries if saying is None else {head: text if saying.search(text) else "" for head, text in entries.items()}


def _lines(text: str) -> list[str]:
    return (NOTE.sub("", text) if "(" in text else text).split("\n") if text else []


def cached(name: str, compile_into: Callable[[Path], None]) -> Path:
    """A folder in the user's cache, which is made on first use."""
    folder = Path(os.environ.get("TAIYAKU_CACHE") or user_cache_path("taiyaku"), f"{name}-{LAYOUT}")
    if not is_whole(folder):
        with atomic_write(folder) as draft:
            compile_into(draft)
    return folder


@cache
def general_dictionary() -> GeneralDictionary:
    return GeneralDictionary(cached(f"jmdict-{jamdict_data.__version__}", _compile))


def _compile(folder: Path) -> None:
    address = f"{Path(jamdict_data.JAMDICT_DB_PATH).as_uri()}?immutable=1"
    with closing(sqlite3.connect(address, uri=True)) as database:
        for name, query in QUERIES.items():
            entries: dict[str, str] = {}
            for written, sense in track(database.execute(query), f"First run: compiling {name}", unit="entries"):
                head = unicodedata.normalize("NFKC", written)
                if sense:
                    entries[head] = f"{entries[head]}\n{sense}" if head in entries else sense
            StringTable.save(folder, name, entries)
