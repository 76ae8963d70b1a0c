"""Pairs of terms from the two inventories, as entries with a typical sentence from each side."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from taiyaku.miner.stages.terms.entry import COLLECTIONS, Entry
from taiyaku.miner.stages.terms.phrases.inventory import EnglishInventory, Inventory, JapaneseInventory
from taiyaku.miner.stages.terms.phrases.japanese import KINDS
from taiyaku.models.arrays import Floats, Ints, best_of_each
from taiyaku.models.similarity import top_per_row

TYPICAL_DOCUMENTS = 5


def sentence_ranges(inventory: Inventory, occurrences: Ints) -> list[tuple[int, int]]:
    return [(sentence, sentence + 1) for sentence in inventory.sentences[inventory.rows[occurrences]].tolist()]


def typical_documents(inventory: Inventory, terms: Ints) -> list[list[int]]:
    """Those that use each term most."""
    found = top_per_row(inventory.by_document[terms], TYPICAL_DOCUMENTS)
    documents = found.indices.tolist()
    return [documents[begin:end] for begin, end in pairwise(found.indptr.tolist())]


def as_entries(
    ja: JapaneseInventory, en: EnglishInventory, terms: Ints, phrases: Ints, probabilities: Floats
) -> Iterator[Entry]:
    """An entry for each pair, and one for each other spelling of its Japanese that recurs."""
    ja_examples, en_examples = ja.examples[terms], en.examples[phrases]
    ja_ranges, en_ranges = sentence_ranges(ja, ja_examples), sentence_ranges(en, en_examples)
    readings, seen_as = ja.readings(ja_examples), en.texts(en_examples)
    ja_documents, en_documents = typical_documents(ja, terms), typical_documents(en, phrases)
    spellings = _other_spellings(ja, terms)
    for row, (term, phrase) in enumerate(zip(terms.tolist(), phrases.tolist(), strict=True)):
        others = spellings.get(term, [])
        recurring = [other for other in others if other.count > 1]
        entry = Entry(
            ja=ja.written[term],
            en=en.written(phrase, bool(ja.named[term])),
            kind=KINDS[ja.kinds[term]],
            probability=float(probabilities[row]),
            count=ja.step * (int(ja.counts[term]) - sum(other.count for other in recurring)),
            example=(*ja_ranges[row], *en_ranges[row]),
            seen_as=(ja.written[term], seen_as[row]),
            documents=list(zip(ja_documents[row], en_documents[row], strict=False)),
            evidence=COLLECTIONS,
            reading=readings[row],
            variants=tuple(sorted(other.written for other in others)),
            codes=(int(ja.codes[term]), int(en.codes[phrase])),
        )
        yield entry
        for other in recurring:
            yield replace(
                entry,
                ja=other.written,
                count=ja.step * other.count,
                example=(*other.sentences, *en_ranges[row]),
                seen_as=(other.written, seen_as[row]),
                reading=other.reading,
                variants=(),
                is_usual=False,
            )


class _Spelling(Struct):
    written: str
    reading: str
    count: int
    sentences: tuple[int, int]


def _other_spellings(ja: JapaneseInventory, terms: Ints) -> dict[int, list[_Spelling]]:
    is_wanted = np.bincount(terms, minlength=len(ja)) > 0
    unusual = np.flatnonzero(is_wanted[ja.terms] & (ja.forms != ja.forms[ja.usual][ja.terms]))
    examples = unusual[best_of_each(ja.forms[unusual], ja.example_merits[unusual])]
    counts = np.bincount(ja.forms)[ja.forms[examples]].tolist()
    found = map(
        _Spelling, ja.spellings(examples), ja.readings(examples), counts, sentence_ranges(ja, examples), strict=True
    )
    spellings = defaultdict(list)
    for term, spelling in zip(ja.terms[examples].tolist(), found, strict=True):
        spellings[term].append(spelling)
    return spellings
