"""Analysed documents of one language, as flat arrays."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np
from msgspec.structs import astuple
from scipy import sparse

from taiyaku.indexer.languages.scripts import JAPANESE_SCRIPT, one_line
from taiyaku.indexer.languages.words import Tokenised, Word
from taiyaku.indexer.readers.dates import iso
from taiyaku.indexer.storage.arrays import load_array, save_arrays
from taiyaku.indexer.storage.string_table import Numbering, load_rows, save_rows
from taiyaku.indexer.text.documents import Document, lineage
from taiyaku.models.arrays import Flags, Ints, Matrix, owners, spread, starts_of
from taiyaku.models.matrices import count_matrix, membership_matrix
from taiyaku.models.parallel import map_blocks

# Each document is three passages, of which any may be empty. The translation is in the other language.
TITLE, BODY, TRANSLATION = range(3)
PASSAGES = 3
ARRAYS = ("tokens", "sentence_starts", "passage_starts")


class Vocabulary(msgspec.Struct, frozen=True):
    """One entry a distinct word; see `Word`."""

    surfaces: list[str]
    lemmas: list[str]
    readings: list[str]
    terms: list[str]
    tags: list[int]

    def words(self) -> list[Word]:
        return list(zip(self.surfaces, self.lemmas, self.readings, self.terms, self.tags, strict=True))


class Catalogue(msgspec.Struct, frozen=True):
    """One entry a document."""

    ids: list[str]
    days: list[int]
    categories: list[tuple[str, ...]]


@dataclass(frozen=True)
class Corpus:
    catalogue: Catalogue
    vocabulary: Vocabulary
    tokens: Ints  # Each token's number in the vocabulary.
    sentence_starts: Ints  # In tokens.
    passage_starts: Ints  # In sentences.

    @classmethod
    def assemble(cls, parts: Iterable[Tokenised], catalogue: Catalogue) -> Self:
        """Numbers words by first appearance, so the result does not depend on how the text was cut into parts."""
        numbers = Numbering()
        renumbered: dict[str, Ints] = {}
        tokens = [np.empty(0, np.int32)]
        sentences = [np.empty(0, np.int64)]
        passages = [np.empty(0, np.int64)]
        for part in parts:
            earlier = renumbered.get(part.tokeniser, tokens[0]) if part.tokeniser else tokens[0]
            renumbered[part.tokeniser] = np.append(earlier, numbers.of(part.words))
            tokens.append(renumbered[part.tokeniser][part.tokens])
            sentences.append(part.sentence_lengths)
            passages.append(part.text_lengths)
        columns: list[list[Any]] = [list(map(itemgetter(column), numbers)) for column in range(5)]
        starts = starts_of(np.concatenate(sentences)), starts_of(np.concatenate(passages))
        return cls(catalogue, Vocabulary(*columns), np.concatenate(tokens), *starts)

    @classmethod
    def join(cls, corpora: Sequence[Self]) -> Self:
        if len(corpora) == 1:
            return corpora[0]
        catalogue = Catalogue([], [], [])
        for corpus in corpora:
            catalogue.ids.extend(corpus.catalogue.ids)
            catalogue.days.extend(corpus.catalogue.days)
            catalogue.categories.extend(corpus.catalogue.categories)
        parts = (
            Tokenised(c.vocabulary.words(), c.tokens, np.diff(c.sentence_starts), np.diff(c.passage_starts))
            for c in corpora
        )
        return cls.assemble(parts, catalogue)

    def save(self, folder: Path) -> None:
        save_arrays(
            folder, tokens=self.tokens, sentence_starts=self.sentence_starts, passage_starts=self.passage_starts
        )
        (folder / "catalogue.json").write_bytes(msgspec.json.encode(self.catalogue))
        (folder / "vocabulary.json").write_bytes(msgspec.json.encode(self.vocabulary))
        save_rows(folder, "documents", zip(*astuple(self.catalogue), strict=True))
        save_rows(folder, "words", zip(*astuple(self.vocabulary), strict=True))

    @classmethod
    def load_some(cls, folder: Path, documents: Ints) -> Self:
        """Just these documents, in a time that does not depend on the size of their source."""
        tokens, sentence_starts, passage_starts = (load_array(folder, name) for name in ARRAYS)
        passages = spread(PASSAGES * documents, PASSAGES * (documents + 1))
        sentences = spread(passage_starts[passages], passage_starts[passages + 1])
        first, last = sentence_starts[sentences], sentence_starts[sentences + 1]
        words, own_tokens = np.unique(tokens[spread(first, last)], return_inverse=True)
        rows = load_rows(folder, "documents", documents)
        catalogue = Catalogue([row[0] for row in rows], [row[1] for row in rows], [tuple(row[2]) for row in rows])
        own_words = list(map(tuple, load_rows(folder, "words", words)))
        lengths = passage_starts[passages + 1] - passage_starts[passages]
        return cls.assemble([Tokenised(own_words, own_tokens, last - first, lengths)], catalogue)

    @classmethod
    def load(cls, folder: Path, is_mapped: bool = True) -> Self:
        return cls(
            msgspec.json.decode((folder / "catalogue.json").read_bytes(), type=Catalogue),
            msgspec.json.decode((folder / "vocabulary.json").read_bytes(), type=Vocabulary),
            *(load_array(folder, name, is_mapped) for name in ARRAYS),
        )

    def __len__(self) -> int:
        return len(self.catalogue.ids)

    @property
    def ids(self) -> list[str]:
        return self.catalogue.ids

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.ids)}

    @cached_property
    def days(self) -> Ints:
        return np.array(self.catalogue.days, np.int64)

    @cached_property
    def category_names(self) -> list[str]:
        """Every category that a document carries, and their ancestors."""
        return sorted({name for path in set(chain(*set(self.catalogue.categories))) for name in lineage(path)})

    @cached_property
    def categories(self) -> Matrix:
        """Documents by `category_names`, as the user filed them."""
        numbers = {name: number for number, name in enumerate(self.category_names)}
        distinct = {paths: row for row, paths in enumerate(dict.fromkeys(self.catalogue.categories))}
        matrix = membership_matrix(([numbers[path] for path in paths] for paths in distinct), len(numbers))
        return matrix[np.array([distinct[paths] for paths in self.catalogue.categories], np.int64)]

    @cached_property
    def ancestors(self) -> Matrix:
        """Categories by categories: each one's path from the root, itself included."""
        numbers = {name: number for number, name in enumerate(self.category_names)}
        return membership_matrix(([numbers[path] for path in lineage(name)] for name in numbers), len(numbers))

    @cached_property
    def lineages(self) -> Matrix:
        """As `categories`, with each document in its categories' ancestors too."""
        return (self.categories @ self.ancestors).sign()

    @cached_property
    def tags(self) -> Ints:
        return np.array(self.vocabulary.tags, np.int8)

    @cached_property
    def term_numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(filter(None, dict.fromkeys(self.vocabulary.terms)))}

    @cached_property
    def terms(self) -> list[str]:
        return list(self.term_numbers)

    @cached_property
    def word_terms(self) -> Ints:
        """Each word's number in `terms`, or -1."""
        return np.array([self.term_numbers.get(term, -1) for term in self.vocabulary.terms], np.int32)

    @cached_property
    def term_counts(self) -> Matrix:
        """Documents by terms, translations included."""
        return self.count_terms(*self.token_range(np.arange(len(self)), TITLE, TRANSLATION))

    def count_terms(self, first: Ints, last: Ints, columns: Ints | None = None) -> Matrix:
        """The terms of the token ranges first[i]:last[i], a row each. `columns` counts words in another way."""
        word_terms = self.word_terms if columns is None else columns
        width = int(word_terms.max(initial=-1)) + 1

        def count(block: slice) -> Matrix:
            terms = word_terms[self.tokens[spread(first[block], last[block])]]
            rows = owners(starts_of(last[block] - first[block]))
            return count_matrix(rows[terms >= 0], terms[terms >= 0], (block.stop - block.start, width))

        empty = sparse.csr_array((0, width), dtype=np.float32)
        return sparse.vstack([empty, *map_blocks(count, len(first), 4096)], format="csr")

    @cached_property
    def _is_japanese(self) -> Flags:
        return np.array([bool(JAPANESE_SCRIPT.search(surface)) for surface in self.vocabulary.surfaces], bool)

    def has_japanese(self, first: Ints, last: Ints) -> Flags:
        """For each of the token ranges first[i]:last[i]."""
        before = starts_of(self._is_japanese[self.tokens[spread(first, last)]])
        return np.asarray(np.diff(before[starts_of(last - first)]) > 0)

    def sentence_range(self, documents: Ints, first: int = TITLE, last: int = BODY) -> tuple[Ints, Ints]:
        """The sentences from passage `first` to passage `last` of each document."""
        return self.passage_starts[PASSAGES * documents + first], self.passage_starts[PASSAGES * documents + last + 1]

    def token_range(self, documents: Ints, first: int = TITLE, last: int = BODY) -> tuple[Ints, Ints]:
        begin, end = self.sentence_range(documents, first, last)
        return self.sentence_starts[begin], self.sentence_starts[end]

    def documents_of(self, sentences: Ints) -> Ints:
        return (np.searchsorted(self.passage_starts, sentences, side="right") - 1) // PASSAGES

    def in_title(self, sentences: Ints) -> Flags:
        return np.asarray(sentences < self.passage_starts[PASSAGES * self.documents_of(sentences) + BODY])

    def text(self, first_token: int, last_token: int) -> str:
        return "".join([self.vocabulary.surfaces[word] for word in self.tokens[first_token:last_token].tolist()])

    def sentences(self, first: Ints, last: Ints) -> list[str]:
        """The sentences first[i]:last[i], each range on one line."""
        spans = list(zip(self.sentence_starts[first].tolist(), self.sentence_starts[last].tolist(), strict=True))
        texts = {span: one_line(self.text(*span)) for span in set(spans)}
        return [texts[span] for span in spans]

    def passage(self, document: int, which: int) -> str:
        first, last = self.passage_starts[PASSAGES * document + which :][:2]
        return self.text(self.sentence_starts[first], self.sentence_starts[last])

    def documents(self, place: str) -> Iterator[Document]:
        """As they were read."""
        for number, (name, day, categories) in enumerate(zip(*astuple(self.catalogue), strict=True)):
            title, text, translation = (self.passage(number, which) for which in (TITLE, BODY, TRANSLATION))
            yield Document(name, title, text, translation, iso(day), categories, place)

    def heading(self, document: int, width: int = 120) -> str:
        """The title, or else the opening words."""
        first, last = self.token_range(np.array(document))
        text = one_line(self.passage(document, TITLE) or self.text(int(first), min(int(last), int(first) + width)))
        return text if len(text) <= width else text[: width - 1] + "…"
