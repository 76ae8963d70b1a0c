"""The documents behind an entry, and every sentence that has one of its terms."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from taiyaku.indexer.readers.dates import iso
from taiyaku.indexer.text.corpus import BODY, TITLE, Corpus
from taiyaku.indexer.text.documents import LANGUAGES, Language, other
from taiyaku.indexer.text.term_search import TermFinder
from taiyaku.miner.workspace.folder import Workspace
from taiyaku.miner.workspace.tsv import stream_table

LINES = 100  # In one answer.


class Line(NamedTuple):
    before: str
    term: str
    after: str
    title: str
    translation: str  # Only if the sentence is in a pair.


class Evidence:
    """Of a workspace as it was at one moment."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._corpora: dict[Language, Corpus] = {}
        self._finders: dict[Language, TermFinder] = {}

    def _corpus(self, language: Language) -> Corpus:
        if language not in self._corpora:
            workspace = self._workspace
            folders = [workspace.sources / own.key for own in workspace.manifest.sources if own.language == language]
            # Windows could not delete a mapped file, which a run beside this review may need to.
            self._corpora[language] = Corpus.join([Corpus.load(folder, is_mapped=False) for folder in folders])
        return self._corpora[language]

    def document(self, language: Language, name: str) -> dict[str, object]:
        corpus = self._corpus(language)
        if (number := corpus.numbers.get(name)) is None:
            return {"title": "", "text": "This document is not in the workspace.", "details": []}
        details = [iso(corpus.catalogue.days[number]), *corpus.catalogue.categories[number]]
        return {"title": corpus.passage(number, TITLE), "text": corpus.passage(number, BODY), "details": details}

    def concordance(self, language: Language, terms: list[str], skip: int) -> tuple[int, list[Line]]:
        """How many occurrences the terms have, and some of them."""
        corpus = self._corpus(language)
        if language not in self._finders:
            self._finders[language] = TermFinder(corpus, language)
        found = self._finders[language].find(terms)
        starts, distinct = np.unique(found.first, return_index=True)
        shown = slice(skip, skip + LINES)
        sentences = np.searchsorted(corpus.sentence_starts, starts[shown], side="right") - 1
        texts = corpus.sentences(sentences, sentences + 1)
        lines = []
        for first, last, sentence, text in zip(
            starts[shown], found.last[distinct][shown], sentences, texts, strict=True
        ):
            begin, end = corpus.sentence_starts[sentence : sentence + 2]
            title = corpus.heading(int(corpus.documents_of(sentence)))
            term = corpus.text(first, last).lstrip()
            parts = corpus.text(begin, last).removesuffix(term), term, corpus.text(last, end)
            lines.append(Line(*parts, title, self._translations.get((language, text), "")))
        return len(starts), lines

    @cached_property
    def _translations(self) -> dict[tuple[str, str], str]:
        path: Path = self._workspace.results / "sentences.tsv"
        rows = list(stream_table(path)) if path.is_file() else []
        return {(side, row[side]): row[other(side)] for row in reversed(rows) for side in LANGUAGES}
