"""Entries and sentence pairs as the rows of result files."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from taiyaku.indexer.dictionaries.jmdict import general_dictionary
from taiyaku.miner.alignment.sentences import SentencePairs
from taiyaku.miner.context.dictionary_status import in_general_dictionary
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.terms.entry import Entry
from taiyaku.miner.stages.terms.extractor import LOAN_PART

Labels = Mapping[str, Sequence[Sequence[str]]]  # For each language, each document's categories as they are shown.

EVERYDAY = 0.7  # What is left of the score of a common word in its dictionary sense.
LOAN = 0.85  # And of a loanword that the dictionary has.
RARITY = 0.2  # What a term seen only once loses.
MAX_CATEGORY_PAIRS = 3


def termhood(entry: Entry, is_listed: bool, is_everyday: bool) -> float:
    familiar = EVERYDAY if is_everyday else LOAN if LOAN_PART.fullmatch(entry.ja) else 1
    return (1 - RARITY / math.sqrt(entry.count)) * (familiar if is_listed else 1)


def sentence_table(context: StageContext, pairs: SentencePairs) -> dict[str, list[str] | list[float]]:
    ja, en = context.ja, context.en
    return {
        "ja": ja.sentences(pairs.ja_first, pairs.ja_last),
        "en": en.sentences(pairs.en_first, pairs.en_last),
        "score": pairs.probabilities.tolist(),
        "ja_id": [ja.ids[document] for document in ja.documents_of(pairs.ja_first).tolist()],
        "en_id": [en.ids[document] for document in en.documents_of(pairs.en_first).tolist()],
    }


def term_table(
    context: StageContext, pairs: SentencePairs, entries: list[Entry], labels: Labels, by_termhood: bool = True
) -> dict[str, list[object]]:
    listed = in_general_dictionary([entry.spelt for entry in entries])
    everyday = general_dictionary().everyday([entry.ja for entry in entries])
    scores = [
        entry.probability * (termhood(entry, is_listed, entry.ja in everyday) if by_termhood else 1)
        for entry, is_listed in zip(entries, listed, strict=True)
    ]
    ranked = sorted(range(len(entries)), key=lambda row: (-round(scores[row], 4), -entries[row].count, entries[row].ja))
    distinct: dict[tuple[str, str], int] = {}
    for row in ranked:
        distinct.setdefault((entries[row].ja, entries[row].en.casefold()), row)
    order = list(distinct.values())
    entries = [entries[row] for row in order]
    examples = sentence_table(context, pairs.select(np.array([entry.pairs[0] for entry in entries], np.int64)))
    ja_documents = context.ja.documents_of(pairs.ja_first).tolist()
    en_documents = context.en.documents_of(pairs.en_first).tolist()

    @cache
    def category_pairs(pair: int) -> list[str]:
        ja, en = labels["ja"][ja_documents[pair]], labels["en"][en_documents[pair]]
        return [f"{a} = {b}" for a in ja[:8] or [""] for b in en[:8] or [""] if a or b]

    def commonest_categories(entry: Entry) -> list[str]:
        if len(entry.pairs) == 1:
            return category_pairs(entry.pairs[0])[:MAX_CATEGORY_PAIRS]
        counts = Counter(name for pair in entry.pairs[:200] for name in category_pairs(pair))
        return [name for name, _ in counts.most_common(MAX_CATEGORY_PAIRS)]

    return {
        "ja": [entry.ja for entry in entries],
        "en": [entry.en for entry in entries],
        "score": [scores[row] for row in order],
        "kind": [entry.kind for entry in entries],
        "count": [entry.count for entry in entries],
        "in_dictionary": [listed[row] for row in order],
        "termbase": [context.user_input.termbase.status(entry.spelt) for entry in entries],
        "probability": [entry.probability for entry in entries],
        "reading": [entry.reading for entry in entries],
        "variants": [entry.variants for entry in entries],
        "categories": list(map(commonest_categories, entries)),
        "ja_example": list(examples["ja"]),
        "en_example": list(examples["en"]),
        "ja_seen_as": [entry.seen_as[0] for entry in entries],
        "en_seen_as": [entry.seen_as[1] for entry in entries],
        "ja_id": list(examples["ja_id"]),
        "en_id": list(examples["en_id"]),
    }
