"""The sentence pairs that terms are mined from: of the documents found, of pairs the user knows, or of segments."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.dates import UNDATED
from taiyaku.indexer.readers.headers import (
    find_header,
)
from taiyaku.indexer.readers.tables import table_rows
from taiyaku.indexer.text.documents import LANGUAGE_NAMES, LANGUAGES, LINK, Language, lineage
from taiyaku.indexer.text.segments import analyse_segments
from taiyaku.miner.alignment.books import pair_with_books
from taiyaku.miner.alignment.sentences import SentencePairs
from taiyaku.miner.context.results import read_category_matches, read_pairs, read_predicted
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.terms.from_collections.company import Correspondence
from taiyaku.miner.workspace.tsv import PREDICTED
from taiyaku.models.arrays import Flags, Ints

MAX_SEGMENT = 3  # Sentences. A longer segment has its sentences paired like a document's.

NO_CORRESPONDENCE = Correspondence((np.empty(0, np.int64), np.empty(0, np.int64)), 0)

Labels = Mapping[str, Sequence[Sequence[str]]]  # For each language, each document's categories as they are shown.


class MiningInput(NamedTuple):
    context: StageContext
    ja: Ints  # The pairs of documents.
    en: Ints
    labels: Labels
    is_aligned: bool
    notes: list[str]
    correspondence: Correspondence = NO_CORRESPONDENCE
    is_given: bool = False  # Whether the user named the pairs.

    def sentence_pairs(self) -> SentencePairs:
        context = self.context
        (ja_first, ja_last) = context.ja.sentence_range(self.ja)
        (en_first, en_last) = context.en.sentence_range(self.en)
        is_segment = self.is_aligned or np.array([LINK in context.ja.ids[row] for row in self.ja.tolist()], bool)
        whole = is_segment & (np.maximum(ja_last - ja_first, en_last - en_first) <= MAX_SEGMENT)
        given = SentencePairs(ja_first, ja_last, en_first, en_last, np.ones(len(whole))).select(whole)
        found = pair_with_books(context, self.ja[~whole], self.en[~whole], self.is_aligned or self.is_given)
        return SentencePairs._make(map(np.append, given, found, strict=True))

    def in_categories(self, categories: Sequence[str], language: Language) -> Flags:
        """Which documents are in these categories or below them, by the user's filing or predicted."""
        names = set(self.context.known_categories(categories))
        is_inside = cache(lambda path: bool(names.intersection(lineage(path.removesuffix(PREDICTED)))))
        return np.array([any(map(is_inside, paths)) for paths in self.labels[language]], bool)

    def within(self, categories: Sequence[str], ja: Ints, en: Ints) -> Flags:
        """Which pairs of documents have one in these categories."""
        return np.asarray(self.in_categories(categories, "ja")[ja] | self.in_categories(categories, "en")[en])


def load_input(
    context: StageContext, results: Path, aligned: str | None, pairs: str | None, encoding: str | None
) -> MiningInput:
    if aligned is not None:
        return _segments(context, Path(aligned), encoding)
    labels: dict[str, list[Sequence[str]]] = {}
    for side in LANGUAGES:
        predicted = read_predicted(results, side)
        catalogue = context[side].catalogue
        documents = zip(catalogue.ids, catalogue.categories, strict=True)
        labels[side] = [own or [path + PREDICTED for path in predicted.get(name, ())] for name, own in documents]
    if pairs is not None:
        return MiningInput(context, *_known_pairs(context, Path(pairs), encoding), labels, False, [], is_given=True)
    ja, en = read_pairs(context, results)
    ja_days, en_days = context.ja.days[ja], context.en.days[en]
    lags = (ja_days - en_days)[(ja_days != UNDATED) & (en_days != UNDATED)]
    correspondence = Correspondence(read_category_matches(context, results), int(np.median(lags)) if len(lags) else 0)
    return MiningInput(context, ja, en, labels, False, [], correspondence)


def _segments(context: StageContext, path: Path, encoding: str | None) -> MiningInput:
    ja, en, notes = analyse_segments(path, encoding)
    everyone = np.arange(len(ja))
    return MiningInput(
        context.of_segments(ja, en), everyone, everyone, dict.fromkeys(LANGUAGES, ja.catalogue.categories), True, notes
    )


def _known_pairs(context: StageContext, path: Path, encoding: str | None) -> tuple[Ints, Ints]:
    rows = list(table_rows(path, encoding))
    start, headed = find_header([cells for _, cells in rows], LANGUAGES)
    columns = [headed[side] for side in LANGUAGES] if headed else [0, 1]
    found = set()
    for line, cells in rows[start:]:
        ids = [cells[column] if column < len(cells) else "" for column in columns]
        for side, name in zip(LANGUAGES, ids, strict=True):
            if name not in context[side].numbers:
                raise InputError(
                    f'{path}, line {line}: no {LANGUAGE_NAMES[side]} document has the id {name!r}. Head the columns "ja" and "en"'
                )
        found.add((context.ja.numbers[ids[0]], context.en.numbers[ids[1]]))
    ja, en = np.array(sorted(found), np.int64).reshape(-1, 2).T
    return ja, en
