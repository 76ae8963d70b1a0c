"""The `terms` stage: sentence pairs in sentences.tsv, and the glossary in terms.tsv."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from taiyaku.indexer.languages import english
from taiyaku.miner.alignment.sentences import SentencePairs
from taiyaku.miner.alignment.words import align_words
from taiyaku.miner.context.apply_decisions import without_refused
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.terms import paper
from taiyaku.miner.stages.terms.entry import Entry
from taiyaku.miner.stages.terms.extractor import TermExtractor
from taiyaku.miner.stages.terms.inputs import MiningInput, load_input
from taiyaku.miner.stages.terms.tables import sentence_table, term_table
from taiyaku.miner.workspace.outcomes import Outcome

MIN_SCORE = 0.3
MIN_SENTENCE_SCORE = 0.5
DATE_OR_NUMBER = re.compile(
    r"(?i)[\W\d]*+(?:(?:january|february|march|april|may|june|july|august|september|october|november|december|"
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day)[\W\d]*+)*"
)


def build(
    context: StageContext,
    results: Path,
    method: str = "default",
    steps: int = 2,
    min_score: float | None = None,
    category: Sequence[str] = (),
    aligned: str | None = None,
    pairs: str | None = None,
    encoding: str | None = None,
) -> Outcome:
    mining_input = load_input(context, results, aligned, pairs, encoding)
    context = mining_input.context
    sentences = mining_input.sentence_pairs()
    if min_score is None:
        min_score = 0 if method == "paper" else MIN_SCORE
    if method == "paper":
        kept = mining_input.within(category, mining_input.ja, mining_input.en) if category else slice(None)
        evidence, entries = paper.extract(context, mining_input.ja[kept], mining_input.en[kept], steps)
        entries = [entry for entry in entries if entry.probability > min_score]
    else:
        evidence, entries = mine(mining_input, sentences, min_score, category)
    terms = term_table(context, evidence, entries, mining_input.labels, by_termhood=method != "paper")
    terms = without_refused("terms.tsv", terms, context.user_input.decisions("ja-en"))
    sure = np.flatnonzero(sentences.probabilities >= MIN_SENTENCE_SCORE)
    sure = sure[np.argsort(-sentences.probabilities[sure], kind="stable")]
    notes = mining_input.notes
    if not len(mining_input.ja):
        notes.append("There is no glossary, because `pairs` found no related documents.")
    elif not len(sentences.probabilities):
        notes.append("No sentences of the related documents correspond. Try a --dictionary of the field.")
    elif not entries:
        notes.append(
            f"No term pair reached {min_score:g}. Try `taiyaku terms` with a lower --min-score, or more documents."
        )
    counts = {"sentence pairs": len(sure), "glossary entries": len(terms["ja"])}
    return Outcome(
        {"terms.tsv": terms, "sentences.tsv": sentence_table(context, sentences.select(sure))}, counts, notes
    )


def mine(
    mining_input: MiningInput,
    sentences: SentencePairs,
    min_score: float,
    category: Sequence[str],
    wanted: Collection[str] | None = None,
) -> tuple[SentencePairs, list[Entry]]:
    """The entries, and the sentence pairs that they refer to. Words are aligned in all fields, whichever is wanted."""
    context = mining_input.context
    if not len(sentences.probabilities):
        return sentences, []
    bitext = align_words(context, sentences)
    documents = context.ja.documents_of(bitext.pairs.ja_first), context.en.documents_of(bitext.pairs.en_first)
    glossary = TermExtractor(context, bitext, mining_input.within(category, *documents) if category else None, wanted)
    return bitext.pairs, list(filter(_is_term, glossary.entries(min_score)))


def _is_term(entry: Entry) -> bool:
    return (
        not DATE_OR_NUMBER.fullmatch(entry.en)
        and len(entry.en) > 1
        and english.fold(entry.ja) != english.fold(entry.en)
    )
