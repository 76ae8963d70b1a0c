"""A stream of documents to a corpus, on all cores."""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import msgspec

from taiyaku.indexer.errors import InputError, WrongLanguage
from taiyaku.indexer.languages.identification import Spoken
from taiyaku.indexer.languages.scripts import JAPANESE_SCRIPT
from taiyaku.indexer.languages.words import Tokenised
from taiyaku.indexer.progress import bar
from taiyaku.indexer.readers.dates import UNDATED, read_days
from taiyaku.indexer.text.corpus import Catalogue, Corpus
from taiyaku.indexer.text.documents import LANGUAGE_NAMES, Document, Found, Known, Language, Skipped, other
from taiyaku.indexer.text.passages import part
from taiyaku.indexer.text.tokeniser import tokenise, warm_up
from taiyaku.indexer.workers import map_in_processes
from taiyaku.models.parallel import blocks, jobs

Batch = list[tuple[Language, str]]
# Batches start small, to keep every core busy on a small source, and grow, since each has a fixed cost.
FIRST_BATCH = {"ja": 60_000, "en": 400_000}  # Characters.
MAX_GROWTH = 8
SMALL_SOURCE = {"ja": 1_500_000, "en": 20_000_000}
OTHERS = "others.json"


class SourceAnalysis:
    """Reads and analyses one source. `skipped` lists the documents left out, each with its reason.

    `others` holds the source's text in the other language.
    """

    def __init__(self, name: str, language: Language) -> None:
        self.name = name
        self.language: Language = language
        self.skipped: list[str] = []
        self.others: list[Document] = []
        self._foreign = 0
        self._has_own = False
        self._places: dict[str, str] = {}
        self._dates: list[str] = []
        self._catalogue = Catalogue([], [], [])

    def analyse(self, found: Iterable[Found]) -> Corpus:
        corpus = Corpus.assemble(tokenise_all(self._batches(self._own(found)), self.language), self._catalogue)
        if not len(corpus) or (self._foreign and not self._has_own):
            raise (WrongLanguage if self._foreign else InputError)(self._why_empty())
        self._catalogue.days.extend(read_days(self._dates, list(self._places.values())))
        return corpus

    def _why_empty(self) -> str:
        problem = "there is no document with any text"
        if self._foreign:
            problem = f"the text is not {LANGUAGE_NAMES[self.language]}"
        if self.others:
            problem += f" but {LANGUAGE_NAMES[other(self.language)]}. `run` takes the Japanese source first, then the English one"
        return ". ".join([f"{self.name}: {problem}", *self.skipped[:3]])

    def _own(self, found: Iterable[Found]) -> Iterator[Document]:
        for item in found:
            if isinstance(item, Skipped):
                self.skipped.append(item.reason)
            elif isinstance(item, Known):
                yield from self._sorted({item.language: item.document})
            elif not item.text and not item.title:
                self.skipped.append(f"{item.place}: no text")
            else:
                yield from self._sorted(part(item, self.language))

    def _sorted(self, parts: dict[Spoken, Document]) -> Iterator[Document]:
        for language, document in parts.items():
            self._foreign += language != self.language
            if language == "other":
                size = len(document.title) + len(document.text)
                self.skipped.append(f"{document.place}: {size:,} characters are neither Japanese nor English")
            elif language != self.language:
                self.others.append(document)
            else:
                self._has_own = self._has_own or _shows(self.language, document)
                yield document

    def _batches(self, documents: Iterator[Document]) -> Iterator[Batch]:
        batch: Batch = []
        size = done = 0
        first = FIRST_BATCH[self.language]
        with bar(f"Analysing {LANGUAGE_NAMES[self.language]}", unit="documents") as progress:
            for document in documents:
                progress.update()
                self._record(document)
                batch += [(self.language, document.title), (self.language, document.text)]
                batch.append((other(self.language), document.translation))
                size += len(document.text) + len(document.translation)
                if size >= min(first + done // 16, first * MAX_GROWTH):
                    yield batch
                    batch, size, done = [], 0, done + size
        yield batch

    def _record(self, document: Document) -> None:
        if document.id in self._places:
            raise InputError(f"{document.place}: the id {document.id!r} is already used at {self._places[document.id]}")
        self._places[document.id] = document.place
        self._dates.append(document.date)
        self._catalogue.ids.append(document.id)
        self._catalogue.categories.append(document.categories)


def _shows(language: Language, document: Document) -> bool:
    return language == "en" or bool(JAPANESE_SCRIPT.search(document.title + document.text))


def save_others(folder: Path, documents: list[Document]) -> None:
    if documents:
        (folder / OTHERS).write_bytes(msgspec.json.encode(documents))


def load_others(folder: Path) -> list[Document]:
    path = folder / OTHERS
    return msgspec.json.decode(path.read_bytes(), type=list[Document]) if path.exists() else []


def tokenise_all(batches: Iterator[Batch], language: Language) -> Iterator[Tokenised]:
    """A source too small to repay worker processes is tokenised here."""
    work = partial(tokenise, job=uuid.uuid4().hex)
    head = []
    size = 0
    for batch in batches:
        head.append(batch)
        if (size := size + sum(len(text) + 10 for _, text in batch)) > SMALL_SOURCE[language]:
            break
    if size <= SMALL_SOURCE[language] or jobs() == 1:
        return map(work, chain(head, batches))
    warm_up(language)
    return map_in_processes(work, chain(head, batches))


def analyse_texts(language: Language, texts: Sequence[str], ids: list[str] | None = None) -> Corpus:
    """Bare texts, such as queries, segments and keywords, a document each."""
    step = max(1, FIRST_BATCH[language] * len(texts) // (sum(map(len, texts)) + 30 * len(texts) + 1))
    batches = (
        [(language, passage) for text in texts[block] for passage in ("", text, "")]
        for block in blocks(len(texts), step)
    )
    catalogue = Catalogue(ids or [""] * len(texts), [UNDATED] * len(texts), [()] * len(texts))
    return Corpus.assemble(tokenise_all(batches, language), catalogue)
