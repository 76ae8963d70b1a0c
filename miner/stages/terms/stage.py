"""The `terms` stage: the glossary, the sentence pairs, and each language's own terms."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from taiyaku.indexer.text.documents import LANGUAGE_NAMES, LANGUAGES, Language, other
from taiyaku.indexer.workers import in_background
from taiyaku.miner.alignment.coverage import coverage_notes
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.terms import paper
from taiyaku.miner.stages.terms.concepts import name_concepts
from taiyaku.miner.stages.terms.glossary import Glossary
from taiyaku.miner.stages.terms.inputs import MiningInput, load_input
from taiyaku.miner.stages.terms.phrases.definitions import definitions
from taiyaku.miner.stages.terms.phrases.inventory import EnglishInventory, JapaneseInventory
from taiyaku.miner.stages.terms.phrases.termhood import termhood, termhood_signals
from taiyaku.miner.stages.terms.ranking import core_of, rank
from taiyaku.miner.stages.terms.tables import best_first, own_terms_table, sentence_table, term_table
from taiyaku.miner.workspace.outcomes import Outcome
from taiyaku.miner.workspace.tsv import Columns

MIN_SCORE = 0.3
MIN_SENTENCE_SCORE = 0.5
MANY_ENTRIES = 3000  # Which are worth a process of their own.


def build(
    context: StageContext,
    results: Path,
    name: str,
    method: str = "default",
    steps: int = 2,
    min_score: float | None = None,
    category: Sequence[str] = (),
    aligned: str | None = None,
    pairs: str | None = None,
    encoding: str | None = None,
    encoder: str | None = None,
) -> Outcome:
    """`name` starts the names of the files: the whole glossary's, or one field's."""
    present = list(filter(context.sources, LANGUAGES))
    if aligned is None and len(present) == 1:
        return _one_language(context, present[0])
    mining_input = load_input(context, results, aligned, pairs, encoding)
    sentences = mining_input.sentence_pairs()
    own_terms: dict[str, Columns] = {}
    if method == "paper":
        terms = _as_published(mining_input, steps, min_score or 0, category)
    else:
        min_score = MIN_SCORE if min_score is None else min_score
        glossary = Glossary(mining_input, sentences, min_score, category, encoder=context.encoder(encoder))
        terms, own_terms = _tables(glossary, mining_input)
    tables = {f"{name}.tsv": terms}
    counts = {"glossary entries": len(terms["ja"])}
    notes = list(mining_input.notes)
    if not category:
        sure = np.flatnonzero(sentences.probabilities >= MIN_SENTENCE_SCORE)
        sure = sure[np.argsort(-sentences.probabilities[sure], kind="stable")]
        tables |= {"sentences.tsv": sentence_table(mining_input.context, sentences.select(sure))} | own_terms
        counts = {"sentence pairs": len(sure)} | counts
        if len(sure) and aligned is None:
            notes += coverage_notes(mining_input.context, sentences.select(sure))
    if core := sum(terms.get("core", ())):
        notes.append(f"The core, which is where to start reviewing, has {core:,} entries.")
    if not counts["glossary entries"]:
        notes.append(
            f"No term pair reached {min_score or 0:g}. Try `taiyaku terms` with a lower --min-score, or more documents."
        )
    return Outcome(tables, counts, notes)


def _tables(glossary: Glossary, mining_input: MiningInput) -> tuple[Columns, dict[str, Columns]]:
    entries = glossary.entries()
    ranking = rank(glossary, entries)
    order = best_first(entries, ranking.scores)
    entries = [entries[row] for row in order]
    rows = partial(term_table, mining_input.context, entries, ranking.scores[order], mining_input.labels)
    with in_background(rows, len(entries) >= MANY_ENTRIES) as table:
        concepts = name_concepts(glossary, entries)
        columns: Columns = {
            "termhood": ranking.termhood[order],
            "concept": concepts,
            "core": core_of(entries, concepts),
        }
        own_terms = {}
        translated = {"ja": [entry.en for entry in entries], "en": [entry.ja for entry in entries]}
        sides = zip((glossary.ja, glossary.en), glossary.terms_of(entries), glossary.termhood, strict=True)
        for inventory, numbers, logits in sides:
            language = inventory.language
            nouns = [-1 if entry.ending else number for entry, number in zip(entries, numbers.tolist(), strict=True)]
            defined = definitions(inventory)
            columns[f"{language}_definition"] = [defined.get(noun, "") for noun in nouns]
            translations = dict(zip(reversed(nouns), reversed(translated[language]), strict=True))
            own_terms[f"terms.{language}.tsv"] = own_terms_table(inventory, logits, translations)
        return table() | columns, own_terms


def _as_published(mining_input: MiningInput, steps: int, min_score: float, category: Sequence[str]) -> Columns:
    kept = mining_input.within(category, mining_input.ja, mining_input.en) if category else slice(None)
    entries = paper.extract(mining_input.context, mining_input.ja[kept], mining_input.en[kept], steps)
    entries = [entry for entry in entries if entry.probability > min_score]
    scores = np.array([entry.probability for entry in entries], np.float64)
    order = best_first(entries, scores)
    return term_table(mining_input.context, [entries[row] for row in order], scores[order], mining_input.labels)


def _one_language(context: StageContext, language: Language) -> Outcome:
    inventory = JapaneseInventory(context.ja) if language == "ja" else EnglishInventory(context.en)
    table = own_terms_table(inventory, termhood(termhood_signals(inventory), language), {})
    missing = other(language)
    note = (
        f"For translations, add {LANGUAGE_NAMES[missing]} documents with `taiyaku index SOURCE --language {missing}`."
    )
    return Outcome({f"terms.{language}.tsv": table}, {f"{LANGUAGE_NAMES[language]} terms": len(table["term"])}, [note])
