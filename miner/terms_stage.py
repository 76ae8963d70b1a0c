"""The `terms` stage: sentence pairs in sentences.tsv, and the glossary in terms.tsv."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from taiyaku.indexer import english
from taiyaku.miner import paper_terms
from taiyaku.miner.bitext import align_words
from taiyaku.miner.corpora import Corpora
from taiyaku.miner.glossary import Entry, Glossary
from taiyaku.miner.judged import without_refused
from taiyaku.miner.material import Material, gather
from taiyaku.miner.sentences import SentencePairs
from taiyaku.miner.stages import Outcome
from taiyaku.miner.term_tables import sentence_table, term_table

MIN_SCORE = 0.3
MIN_SENTENCE_SCORE = 0.5
DATE_OR_NUMBER = re.compile(
    r"(?i)[\W\d]*+(?:(?:january|february|march|april|may|june|july|august|september|october|november|december|"
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day)[\W\d]*+)*"
)


def build(
    corpora: Corpora,
    results: Path,
    method: str = "default",
    steps: int = 2,
    min_score: float | None = None,
    category: Sequence[str] = (),
    aligned: str | None = None,
    pairs: str | None = None,
    encoding: str | None = None,
) -> Outcome:
    material = gather(corpora, results, aligned, pairs, encoding)
    corpora, sentences = material.corpora, material.sentence_pairs()
    if min_score is None:
        min_score = 0 if method == "paper" else MIN_SCORE
    if method == "paper":
        kept = material.within(category, material.ja, material.en) if category else slice(None)
        evidence, entries = paper_terms.extract(corpora, material.ja[kept], material.en[kept], steps)
        entries = [entry for entry in entries if entry.probability > min_score]
    else:
        evidence, entries = mine(material, sentences, min_score, category)
    terms = term_table(corpora, evidence, entries, material.labels, by_termhood=method != "paper")
    terms = without_refused("terms.tsv", terms, corpora.guidance.decisions("ja-en"))
    sure = np.flatnonzero(sentences.probabilities >= MIN_SENTENCE_SCORE)
    sure = sure[np.argsort(-sentences.probabilities[sure], kind="stable")]
    notes = material.notes
    if not len(material.ja):
        notes.append("There is no glossary, because `pairs` found no related documents.")
    elif not len(sentences.probabilities):
        notes.append("No sentences of the related documents correspond. Try a --dictionary of the field.")
    elif not entries:
        notes.append(
            f"No term pair reached {min_score:g}. Try `taiyaku terms` with a lower --min-score, or more documents."
        )
    counts = {"sentence pairs": len(sure), "glossary entries": len(terms["ja"])}
    return Outcome(
        {"terms.tsv": terms, "sentences.tsv": sentence_table(corpora, sentences.select(sure))}, counts, notes
    )


def mine(
    material: Material,
    sentences: SentencePairs,
    min_score: float,
    category: Sequence[str],
    wanted: Collection[str] | None = None,
) -> tuple[SentencePairs, list[Entry]]:
    """The entries, and the sentence pairs that they refer to. Words are aligned in all fields, whichever is wanted."""
    corpora = material.corpora
    if not len(sentences.probabilities):
        return sentences, []
    bitext = align_words(corpora, sentences)
    documents = corpora.ja.documents_of(bitext.pairs.ja_first), corpora.en.documents_of(bitext.pairs.en_first)
    glossary = Glossary(corpora, bitext, material.within(category, *documents) if category else None, wanted)
    return bitext.pairs, list(filter(_is_term, glossary.entries(min_score)))


def _is_term(entry: Entry) -> bool:
    return (
        not DATE_OR_NUMBER.fullmatch(entry.en)
        and len(entry.en) > 1
        and english.fold(entry.ja) != english.fold(entry.en)
    )
