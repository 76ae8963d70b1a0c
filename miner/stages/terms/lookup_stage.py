"""`terms --for`: candidates and evidence for the user's own terms, in lookup.tsv."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.languages.scripts import JAPANESE_SCRIPT, normalise, one_line
from taiyaku.indexer.languages.term_keys import cjk_key, english_key, term_key
from taiyaku.indexer.readers.headers import (
    language_named,
    plain_name,
)
from taiyaku.indexer.readers.pair_columns import OTHER_HEADERS
from taiyaku.indexer.readers.tables import SPREADSHEETS, table_rows
from taiyaku.indexer.readers.text import numbered_lines
from taiyaku.indexer.text.documents import Language
from taiyaku.indexer.text.term_search import keys_of
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.terms.entry import Entry
from taiyaku.miner.stages.terms.glossary import Glossary
from taiyaku.miner.stages.terms.inputs import load_input
from taiyaku.miner.stages.terms.tables import best_first, term_table
from taiyaku.miner.workspace.outcomes import Outcome

MIN_SCORE = 0.03
MAX_CANDIDATES = 5
ABSENT = "does not occur in the documents"
NO_CANDIDATE = "occurs, but has no candidate"


def build(
    context: StageContext,
    results: Path,
    wanted: str,
    min_score: float = MIN_SCORE,
    category: Sequence[str] = (),
    aligned: str | None = None,
    pairs: str | None = None,
    encoding: str | None = None,
    encoder: str | None = None,
) -> Outcome:
    terms = _read_terms(Path(wanted), encoding)
    mining_input = load_input(context, results, aligned, pairs, encoding)
    glossary = Glossary(
        mining_input, mining_input.sentence_pairs(), min_score, category, terms, context.encoder(encoder)
    )
    entries = glossary.entries()
    entries = [entries[row] for row in best_first(entries, np.array([entry.probability for entry in entries]))]
    by_key: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        for key in {*map(cjk_key, entry.spelt[0]), english_key(entry.en)}:
            by_key[key].append(entry)
    answers = {term: by_key[term_key(term, _language(term))][:MAX_CANDIDATES] for term in terms}
    found = [entry for candidates in answers.values() for entry in candidates]
    table = term_table(
        mining_input.context, found, np.array([entry.probability for entry in found], np.float64), mining_input.labels
    )
    lookup = {"term": [term for term, candidates in answers.items() for _ in candidates], **table}

    missing = [term for term, candidates in answers.items() if not candidates]
    inventories = {"ja": glossary.ja, "en": glossary.en}
    occurs = [inventories[_language(term)].numbers(keys_of([term], _language(term)))[0] >= 0 for term in missing]
    reasons = [NO_CANDIDATE if does else ABSENT for does in occurs]
    notes = mining_input.notes
    for reason in dict.fromkeys(reasons):
        named = [term for term, own in zip(missing, reasons, strict=True) if own == reason]
        notes.append(f"{reason.capitalize()}: {', '.join(named[:20])}{' …' if len(named) > 20 else ''}")
    counts = {"terms found": len(terms) - len(missing), "not found": len(missing)}
    return Outcome({"lookup.tsv": lookup, "lookup-missing.tsv": {"term": missing, "reason": reasons}}, counts, notes)


def _language(term: str) -> Language:
    return "ja" if JAPANESE_SCRIPT.search(term) else "en"


def _read_terms(path: Path, encoding: str | None) -> list[str]:
    """One term a line, or the first column of a table."""
    if path.suffix.lower() in (*SPREADSHEETS, ".csv", ".tsv"):
        written = [cells[0] for _, cells in table_rows(path, encoding)]
    else:
        written = [line for _, line in numbered_lines(path, encoding)]
    terms = list(dict.fromkeys(filter(None, (one_line(normalise(term)) for term in written))))
    if terms and (plain_name(terms[0]) in OTHER_HEADERS or language_named(terms[0])) and path.suffix != ".txt":
        del terms[0]
    if not terms:
        raise InputError(f"{path}: there are no terms to look up; write one a line")
    return terms
