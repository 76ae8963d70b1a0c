"""What guides the mining, beside the general dictionary: the user's glossaries, decisions and keyword pairs."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from taiyaku.indexer.dictionaries.translation import UserDictionary
from taiyaku.indexer.errors import InputError
from taiyaku.indexer.languages.scripts import normalise
from taiyaku.indexer.readers.dictionaries import read_dictionary
from taiyaku.miner.context.dictionary_status import UserTermbase
from taiyaku.miner.decisions.guidance import Guidance
from taiyaku.miner.decisions.log import DecisionLog
from taiyaku.miner.workspace.folder import Workspace
from taiyaku.miner.workspace.registry import Pair
from taiyaku.miner.workspace.tsv import stream_table

MIN_KEYWORD_SCORE = 0.7


class UserInput:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.guidance = Guidance(workspace, DecisionLog(workspace.folder).ledgers())
        self._listed = [pair for path in workspace.manifest.dictionaries for pair in _read(Path(path))]
        self.termbase = UserTermbase(self._listed)

    def vouched_for(self, subject: str) -> UserDictionary:
        """The pairs that the user listed or accepted."""
        accepted = [decision.pair for decision in self.guidance.endorsed(subject)]
        return _by_headword([*(self._listed if subject == "ja-en" else ()), *accepted])

    @cached_property
    def lessons(self) -> UserDictionary:
        return _by_headword(self.guidance.lessons())

    @cached_property
    def dictionary(self) -> UserDictionary:
        """The user's glossaries, what review has added, and the sure pairs of the Japanese-English keyword lists."""
        pairs = [*self._listed, *self.guidance.news()]
        path = self._workspace.results / "keywords.ja-en.tsv"
        if self._workspace.lists("ja") and path.is_file():
            pairs += [(row["ja"], row["en"]) for row in stream_table(path) if float(row["score"]) >= MIN_KEYWORD_SCORE]
        return _by_headword(pairs)


def _read(path: Path) -> list[Pair]:
    if not path.is_file():
        raise InputError(
            f"{path}: there is no such dictionary. Name its new place with `taiyaku run --dictionary FILE`, "
            "or forget it with `taiyaku run --no-dictionary`"
        )
    return read_dictionary(path)


def _by_headword(pairs: Iterable[Pair]) -> UserDictionary:
    entries: dict[str, list[str]] = defaultdict(list)
    for head, gloss in pairs:
        entries[normalise(head)].append(gloss)
    return dict(entries)
