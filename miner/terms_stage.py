"""The `terms` stage: sentence pairs in sentences.tsv, and the glossary in terms.tsv."""

import re
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np

from taiyaku.indexer import english
from taiyaku.indexer.jmdict import general_dictionary
from taiyaku.miner.bitext import align_words
from taiyaku.miner.corpora import Corpora
from taiyaku.miner.glossary import Entry, Glossary
from taiyaku.miner.known import in_general_dictionary, termbase_status
from taiyaku.miner.pairs_stage import read_pairs
from taiyaku.miner.sentences import SentencePairs, pair_sentences
from taiyaku.miner.stages import Outcome

MIN_SCORE = 0.3
MIN_SENTENCE_SCORE = 0.5
EVERYDAY = 0.7  # What is left of the score of a common word in its dictionary sense.
RARITY = 0.2  # What a term seen only once loses.
MAX_CATEGORY_PAIRS = 3
DATE_OR_NUMBER = re.compile(
    r"(?i)[\W\d]*(?:(?:january|february|march|april|may|june|july|august|september|october|november|december|"
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day)[\W\d]*)*"
)


def build(corpora: Corpora, results: Path, min_score: float = MIN_SCORE) -> Outcome:
    ja_documents, en_documents = read_pairs(corpora, results)
    pairs = pair_sentences(corpora, ja_documents, en_documents)
    evidence, entries = pairs, []
    if len(pairs.probabilities):
        bitext = align_words(corpora, pairs)
        evidence = bitext.pairs
        glossary = Glossary(corpora, bitext)
        entries = list(filter(_is_term, glossary.entries(min_score)))
    sure = np.flatnonzero(pairs.probabilities >= MIN_SENTENCE_SCORE)
    sentences = _sentence_table(corpora, pairs.select(sure[np.argsort(-pairs.probabilities[sure], kind="stable")]))
    terms = _term_table(corpora, evidence, entries)
    notes = []
    if not len(ja_documents):
        notes.append("There is no glossary, because `pairs` found no related documents.")
    elif not len(pairs.probabilities):
        notes.append("No sentences of the related documents correspond. Try a --dictionary of the field.")
    elif not entries:
        notes.append(
            f"No term pair reached {min_score:g}. Try `taiyaku terms` with a lower --min-score, or more documents."
        )
    counts = {"sentence pairs": len(sure), "glossary entries": len(terms["ja"])}
    return Outcome({"terms.tsv": terms, "sentences.tsv": sentences}, counts, notes)


def _is_term(entry: Entry) -> bool:
    return (
        not DATE_OR_NUMBER.fullmatch(entry.en)
        and len(entry.en) > 1
        and english.fold(entry.ja) != english.fold(entry.en)
    )


def _sentence_table(corpora: Corpora, pairs: SentencePairs) -> dict[str, list[str] | list[float]]:
    ja, en = corpora.ja, corpora.en
    return {
        "ja": ja.sentences(pairs.ja_first, pairs.ja_last),
        "en": en.sentences(pairs.en_first, pairs.en_last),
        "score": pairs.probabilities.tolist(),
        "ja_id": [ja.ids[document] for document in ja.documents_of(pairs.ja_first).tolist()],
        "en_id": [en.ids[document] for document in en.documents_of(pairs.en_first).tolist()],
    }


def _term_table(corpora: Corpora, pairs: SentencePairs, entries: list[Entry]) -> dict[str, list[object]]:
    listed = in_general_dictionary(entries)
    everyday = general_dictionary().everyday([entry.ja for entry in entries])
    scores = [
        entry.probability * (1 - RARITY / entry.count**0.5) * (EVERYDAY if is_listed and entry.ja in everyday else 1)
        for entry, is_listed in zip(entries, listed, strict=True)
    ]
    ranked = sorted(range(len(entries)), key=lambda row: (-round(scores[row], 4), -entries[row].count, entries[row].ja))
    distinct: dict[tuple[str, str], int] = {}
    for row in ranked:
        distinct.setdefault((entries[row].ja, entries[row].en.casefold()), row)
    order = list(distinct.values())
    entries = [entries[row] for row in order]
    examples = _sentence_table(corpora, pairs.select(np.array([entry.pairs[0] for entry in entries], np.int64)))
    ja_documents, en_documents = (
        corpora.ja.documents_of(pairs.ja_first).tolist(),
        corpora.en.documents_of(pairs.en_first).tolist(),
    )

    @cache
    def category_pairs(pair: int) -> list[str]:
        ja, en = (
            corpora.ja.catalogue.categories[ja_documents[pair]],
            corpora.en.catalogue.categories[en_documents[pair]],
        )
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
        "termbase": [termbase_status(entry, corpora.dictionary) for entry in entries],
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
