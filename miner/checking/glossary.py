"""The entries that hold, from a termbase or a workspace, and which of them a text uses."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from taiyaku.indexer.languages.scripts import JAPANESE_SCRIPT
from taiyaku.indexer.readers.dictionaries import read_marked
from taiyaku.indexer.readers.pair_tables import MarkedPair
from taiyaku.indexer.text.analysis import analyse_texts
from taiyaku.indexer.text.documents import LANGUAGES, Language
from taiyaku.indexer.text.term_search import TermFinder, key_parts
from taiyaku.miner.checking.occurrences import longest, search_keys
from taiyaku.miner.exporting.entries import usable_entries
from taiyaku.miner.exporting.export import choose_tables
from taiyaku.miner.exporting.machine import is_vouched_for, is_well_attested
from taiyaku.miner.reviewing.store import ReviewStore
from taiyaku.miner.workspace.columns import Value, typed
from taiyaku.miner.workspace.folder import DEFAULT, Location
from taiyaku.miner.workspace.options import existing, given
from taiyaku.miner.workspace.tsv import LIST_SEPARATOR, Row


class Glossary:
    """Read once, then asked about any number of texts."""

    def __init__(self, workspace: Location = DEFAULT, termbase: Location | None = None) -> None:
        if path := existing(termbase):
            self._rows = [_as_row(*entry) for entry in read_marked(Path(path))]
        else:
            store = ReviewStore(workspace)
            _, names = choose_tables(store, "ja-en", None)
            store.refresh(names)
            rows = usable_entries(store, names)
            self._rows = [row for row in rows if _is_forbidden(row) or is_well_attested(row, None)]

    def entries_in(self, text: str, language: Language | None = None) -> list[dict[str, Value]]:
        """The accepted, well-attested and forbidden entries whose terms the text has, in its order.

        The language is by default Japanese if the text has any.
        """
        given(language=language)
        language = language or ("ja" if JAPANESE_SCRIPT.search(text) else "en")
        rows = self._by_key[language]
        corpus = analyse_texts(language, [text])
        spelt = "".join(map(key_parts(corpus.vocabulary, language).__getitem__, corpus.tokens.tolist()))
        keys = [key for key in rows if key in spelt]
        found = longest(TermFinder(corpus, language).find_keys(keys))
        return [typed(row) for term in dict.fromkeys(found.terms.tolist()) for row in rows[keys[term]].values()]

    @cached_property
    def _by_key(self) -> dict[Language, dict[str, dict[int, Row]]]:
        index: dict[Language, dict[str, dict[int, Row]]] = {}
        for language in LANGUAGES:
            spelt = [(term, place) for place, row in enumerate(self._rows) for term in _spellings(row, language)]
            index[language] = defaultdict(dict)
            for key, (_, place) in zip(search_keys([term for term, _ in spelt], language), spelt, strict=True):
                index[language][key][place] = self._rows[place]
        return index

    def rules(self) -> Iterator[MarkedPair]:
        """What a person has approved or forbidden."""
        for row in self._rows:
            if _is_forbidden(row) or is_vouched_for(row):
                mark = (row.get("forbids") or "pair") if _is_forbidden(row) else ""
                yield from ((ja, row["en"], mark) for ja in _spellings(row, "ja"))


def _as_row(ja: str, en: str, mark: str) -> Row:
    return {
        "ja": ja,
        "en": en,
        "status": "" if mark else "accepted",
        "usage": "forbidden" if mark else "",
        "forbids": mark,
    }


def _is_forbidden(row: Row) -> bool:
    return row.get("usage") == "forbidden"


def _spellings(row: Row, language: Language) -> list[str]:
    variants = row.get("variants") if language == "ja" else None
    return [row[language], *(variants.split(LIST_SEPARATOR) if variants else ())]
