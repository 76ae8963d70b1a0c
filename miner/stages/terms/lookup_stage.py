"""`terms --for`: candidates and evidence for the user's own terms, in lookup.tsv."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.languages.scripts import JAPANESE_SCRIPT, one_line, usual_width
from taiyaku.indexer.languages.term_keys import cjk_key, english_key
from taiyaku.indexer.readers.dictionaries import OTHER_HEADERS
from taiyaku.indexer.readers.headers import (
    language_named,
    plain_name,
)
from taiyaku.indexer.readers.tables import SPREADSHEETS, table_rows
from taiyaku.indexer.readers.text import numbered_lines
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.terms.entry import Entry
from taiyaku.miner.stages.terms.inputs import load_input
from taiyaku.miner.stages.terms.stage import mine
from taiyaku.miner.stages.terms.tables import term_table
from taiyaku.miner.workspace.decisions import pair_key
from taiyaku.miner.workspace.outcomes import Outcome

MIN_SCORE = 0.03
MAX_CANDIDATES = 5


def build(
    context: StageContext,
    results: Path,
    wanted: str,
    min_score: float = MIN_SCORE,
    category: Sequence[str] = (),
    aligned: str | None = None,
    pairs: str | None = None,
    encoding: str | None = None,
) -> Outcome:
    terms = _read_terms(Path(wanted), encoding)
    mining_input = load_input(context, results, aligned, pairs, encoding)
    evidence, entries = mine(mining_input, mining_input.sentence_pairs(), min_score, category, set(terms))
    asked: dict[object, list[str]] = defaultdict(list)
    for term in terms:
        asked[cjk_key(term) if JAPANESE_SCRIPT.search(term) else english_key(term)].append(term)

    def answers(entry: Entry) -> list[str]:
        return [term for key in {*map(cjk_key, entry.spelt[0]), english_key(entry.en)} for term in asked.get(key, ())]

    refused = {key for key, decision in context.user_input.decisions("ja-en").items() if decision.is_refused}
    entries = [entry for entry in filter(answers, entries) if pair_key("ja-en", entry.ja, entry.en) not in refused]
    table = term_table(mining_input.context, evidence, entries, mining_input.labels, by_termhood=False)
    asked_for = {(entry.ja, entry.en): answers(entry) for entry in entries}
    candidates: dict[str, list[int]] = {term: [] for term in terms}
    for row, (ja, en) in enumerate(zip(table["ja"], table["en"], strict=True)):
        for term in asked_for[str(ja), str(en)]:
            candidates[term].append(row)
    rows = [(term, row) for term, found in candidates.items() for row in found[:MAX_CANDIDATES]]
    lookup = {
        "term": [term for term, _ in rows],
        **{name: [column[row] for _, row in rows] for name, column in table.items()},
    }
    missing = [term for term, found in candidates.items() if not found]
    notes = (
        [f"Not found in the paired sentences: {', '.join(missing[:20])}{' …' * (len(missing) > 20)}"] if missing else []
    )
    counts = {"terms found": len(terms) - len(missing), "not found": len(missing)}
    return Outcome({"lookup.tsv": lookup, "lookup-missing.tsv": {"term": missing}}, counts, mining_input.notes + notes)


def _read_terms(path: Path, encoding: str | None) -> list[str]:
    """One term a line, or the first column of a table."""
    if path.suffix.lower() in (*SPREADSHEETS, ".csv", ".tsv"):
        written = [cells[0] for _, cells in table_rows(path, encoding)]
    else:
        written = [line for _, line in numbered_lines(path, encoding)]
    terms = list(dict.fromkeys(filter(None, (one_line(usual_width(term)) for term in written))))
    if terms and (plain_name(terms[0]) in OTHER_HEADERS or language_named(terms[0])) and path.suffix != ".txt":
        del terms[0]
    if not terms:
        raise InputError(f"{path}: there are no terms to look up; write one a line")
    return terms
