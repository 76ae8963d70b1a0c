"""Entries and sentence pairs as the rows of result files."""

from collections import Counter
from collections.abc import Mapping
from functools import cache

import numpy as np

from taiyaku.indexer.dictionaries.kanji_readings import readings_as_romanised
from taiyaku.indexer.languages.scripts import one_line
from taiyaku.indexer.text.corpus import TITLE, Corpus
from taiyaku.miner.alignment.sentences import SentencePairs
from taiyaku.miner.context.dictionary_status import in_general_dictionary
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.terms.entry import Entry
from taiyaku.miner.stages.terms.inputs import Labels
from taiyaku.miner.stages.terms.phrases.definitions import definitions
from taiyaku.miner.stages.terms.phrases.inventory import Inventory
from taiyaku.miner.stages.terms.phrases.termhood import as_termhood
from taiyaku.miner.workspace.tsv import LIST_SEPARATOR, Columns
from taiyaku.models.arrays import Floats, Ints

MAX_CATEGORY_PAIRS = 3
MAX_TITLE = 80
MAX_OWN_TERMS = 30_000
LEAST_TERMHOOD = 0.1


def sentence_table(context: StageContext, pairs: SentencePairs) -> Columns:
    ja, en = context.ja, context.en
    return {
        "ja": ja.sentences(pairs.ja_first, pairs.ja_last),
        "en": en.sentences(pairs.en_first, pairs.en_last),
        "score": pairs.probabilities,
        "ja_id": [ja.ids[document] for document in ja.documents_of(pairs.ja_first).tolist()],
        "en_id": [en.ids[document] for document in en.documents_of(pairs.en_first).tolist()],
    }


def best_first(entries: list[Entry], scores: Floats) -> list[int]:
    """The rows in that order, each pair of terms once."""
    rounded = scores.round(4).tolist()
    distinct: dict[tuple[str, str], int] = {}
    for row in sorted(range(len(entries)), key=lambda row: (-rounded[row], -entries[row].count, entries[row].ja)):
        distinct.setdefault((entries[row].ja, entries[row].en.casefold()), row)
    return list(distinct.values())


def term_table(context: StageContext, entries: list[Entry], scores: Floats, labels: Labels) -> Columns:
    ranges = np.array([entry.example for entry in entries], np.int64).reshape(-1, 4).T
    examples = sentence_table(context, SentencePairs._make([*ranges, np.zeros(len(entries))]))
    ja, en = [entry.ja for entry in entries], [entry.en for entry in entries]
    return {
        "ja": ja,
        "en": en,
        "score": scores,
        "kind": [entry.kind for entry in entries],
        "count": np.array([entry.count for entry in entries], np.int64),
        "in_dictionary": in_general_dictionary([entry.spelt for entry in entries]),
        "termbase": [context.user_input.termbase.status(entry.spelt) for entry in entries],
        "probability": np.array([entry.probability for entry in entries], np.float64),
        "reading": readings_as_romanised(ja, [entry.reading for entry in entries], en),
        "variants": [LIST_SEPARATOR.join(entry.variants) for entry in entries],
        "categories": _commonest_categories(entries, labels),
        "ja_example": examples["ja"],
        "en_example": examples["en"],
        "ja_seen_as": [entry.seen_as[0] for entry in entries],
        "en_seen_as": [entry.seen_as[1] for entry in entries],
        "ja_id": examples["ja_id"],
        "en_id": examples["en_id"],
        "ja_source": _titles(context.ja, ranges[0]),
        "en_source": _titles(context.en, ranges[2]),
        "evidence": [entry.evidence for entry in entries],
    }


def _titles(corpus: Corpus, sentences: Ints) -> list[str]:
    """Of the documents that these sentences are in. One without a title goes by its id."""
    title = cache(lambda document: one_line(corpus.passage(document, TITLE))[:MAX_TITLE] or corpus.ids[document])
    return list(map(title, corpus.documents_of(sentences).tolist()))


def _commonest_categories(entries: list[Entry], labels: Labels) -> list[str]:
    @cache
    def category_pairs(ja: int, en: int) -> list[str]:
        return [f"{a} = {b}" for a in labels["ja"][ja][:8] or [""] for b in labels["en"][en][:8] or [""] if a or b]

    def commonest(entry: Entry) -> list[str]:
        if len(entry.documents) == 1:
            return category_pairs(*entry.documents[0])[:MAX_CATEGORY_PAIRS]
        counts = Counter([name for documents in entry.documents for name in category_pairs(*documents)])
        return [name for name, _ in counts.most_common(MAX_CATEGORY_PAIRS)]

    return [LIST_SEPARATOR.join(commonest(entry)) for entry in entries]


def own_terms_table(inventory: Inventory, logits: Floats, translations: Mapping[int, str]) -> Columns:
    """One language's terms, best first. `translations` are by the term's number."""
    termhood = as_termhood(logits)
    recurring = np.flatnonzero((inventory.counts > 1) & (termhood >= LEAST_TERMHOOD))
    terms = recurring[np.argsort(-termhood[recurring].round(4), kind="stable")[:MAX_OWN_TERMS]]
    examples = inventory.examples[terms]
    defined = definitions(inventory)
    return {
        "term": inventory.headwords(terms),
        "count": inventory.counts[terms] * inventory.step,
        "termhood": termhood[terms],
        "translation": [translations.get(term, "") for term in terms.tolist()],
        "example": inventory.sentence_texts(examples),
        "id": [inventory.corpus.ids[document] for document in inventory.documents[inventory.rows[examples]].tolist()],
        "definition": [defined.get(term, "") for term in terms.tolist()],
    }
