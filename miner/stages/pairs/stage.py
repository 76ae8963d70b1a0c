"""The `pairs` stage: related documents, in documents.tsv."""

from pathlib import Path

import numpy as np

from taiyaku.indexer.readers.dates import iso
from taiyaku.indexer.text.documents import LINK
from taiyaku.miner.context.lexicon import LEXICON, lexicon_table
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.pairs.retrieval import Candidates, find_candidates
from taiyaku.miner.stages.pairs.scoring import relate
from taiyaku.miner.workspace.outcomes import Outcome
from taiyaku.models.arrays import Floats

MIN_SCORE = 0.5


def build(
    context: StageContext,
    results: Path,
    method: str = "default",
    days: int | None = None,
    min_score: float = MIN_SCORE,
    similarity: str = "bm25",
    hierarchy: str = "both",
    threshold: float | None = None,
) -> Outcome:
    if method == "paper":
        from taiyaku.miner.stages.pairs import paper

        days = paper.DAYS if days is None else days
        candidates, scores = paper.relate(context, days, similarity, hierarchy)
        min_score = paper.THRESHOLDS[similarity] if threshold is None else threshold
    else:
        candidates, scores = _relate(context, days)
    kept = np.flatnonzero(scores >= min_score)
    kept = kept[np.argsort(-scores[kept], kind="stable")]
    sides = {"ja": (context.ja, candidates.ja[kept].tolist()), "en": (context.en, candidates.en[kept].tolist())}
    table: dict[str, object] = {name: [corpus.ids[row] for row in rows] for name, (corpus, rows) in sides.items()}
    table["score"] = scores[kept]
    table |= {f"{name}_title": list(map(corpus.heading, rows)) for name, (corpus, rows) in sides.items()}
    table |= {f"{name}_date": list(map(iso, corpus.days[rows].tolist())) for name, (corpus, rows) in sides.items()}
    notes = (
        []
        if len(kept)
        else [_why_empty(candidates, scores, days, min_score, "--threshold" if method == "paper" else "--min-score")]
    )
    lexicon = lexicon_table(context.ja, context.en, context.translation.table)
    return Outcome({"documents.tsv": table, LEXICON: lexicon}, {"document pairs": len(kept)}, notes)


def _relate(context: StageContext, days: int | None) -> tuple[Candidates, Floats]:
    """The two sides of a segment are a pair for certain, and pair with nothing else."""
    partners = {name: row for row, name in enumerate(context.en.ids) if LINK in name}
    rows = [(row, partners[name]) for row, name in enumerate(context.ja.ids) if name in partners]
    ja, en = np.array(rows, np.int64).reshape(-1, 2).T
    if any(all(LINK in name for name in corpus.ids) for corpus in (context.ja, context.en)) and rows:
        return Candidates(ja, en, None), np.ones(len(rows))
    found = find_candidates(context, days)
    scores = relate(context, found)
    free = ~np.isin(found.ja, ja) & ~np.isin(found.en, en)
    both = Candidates(np.append(ja, found.ja[free]), np.append(en, found.en[free]), found.window)
    return both, np.append(np.ones(len(rows), scores.dtype), scores[free])


def _why_empty(candidates: Candidates, scores: Floats, days: int | None, min_score: float, option: str) -> str:
    wider = "a larger --days, or none" if days is not None and candidates.window else "a --dictionary of the field"
    if not len(scores):
        return f"No English document shares a word with a translated Japanese one in reach. Try {wider}."
    return (
        f"None of {len(scores):,} candidate pairs reached {min_score:g} (the best has {scores.max():.2f}). Check that "
        f"both sources cover the same subjects, or try `taiyaku pairs` with a lower {option}, or {wider}."
    )
