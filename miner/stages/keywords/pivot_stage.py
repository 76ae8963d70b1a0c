"""The `pivot` stage: a Japanese-Chinese glossary from the two keyword glossaries, in pivot.tsv."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.labels import read_labels
from taiyaku.indexer.storage.string_table import Numbering
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.decisions.model import pair_key
from taiyaku.miner.stages.keywords.pivot_features import KeywordGlossary, context_likeness, han_likeness, join
from taiyaku.miner.workspace.outcomes import Outcome
from taiyaku.miner.workspace.registry import Pair
from taiyaku.miner.workspace.tsv import read_table
from taiyaku.models import pivot_filter
from taiyaku.models.arrays import Floats, Ints, best_of_each, maximum_within
from taiyaku.models.weights import fits

MIN_SCORES = {"default": 0.8, "paper": 0.5, "raw": 0.0, "top-k": 0.0}
TOPS = {"default": 20, "paper": 1000, "raw": 1000, "top-k": 1}
MIN_LABELS = 5  # Of each answer, for the SVM.


def build(
    context: StageContext,
    results: Path,
    method: str = "default",
    top: int | None = None,
    labels: str | None = None,
    min_score: float | None = None,
    encoding: str | None = None,
) -> Outcome:
    glossaries, rows, ja, zh, signals = joined_pairs(context, results, top or TOPS[method])
    known = _known(context, labels, encoding)
    answers = [known.get(pair_key("ja-zh", *pair)) for pair in zip(ja, zh, strict=True)] if known else []
    labelled = np.array([row for row, answer in enumerate(answers) if answer is not None], np.int64)
    right = np.array([answer for answer in answers if answer is not None], bool)
    if method == "default":
        scores = pivot_filter.probabilities(signals, fits(__package__)["pivot"].weights, labelled, right)
    elif method != "paper":
        scores = np.exp(signals["entries"])
    elif min(right.sum(), (~right).sum()) >= MIN_LABELS:
        scores = pivot_filter.svm_scores(signals, labelled, right)
    else:
        raise InputError(
            f"the SVM needs {MIN_LABELS} right and {MIN_LABELS} wrong pairs of the join, and has {right.sum()} and "
            f"{(~right).sum()}. Give it --labels FILE, or judge pairs in `taiyaku review`"
        )
    scores[labelled] = np.where(right, 1, -1)

    cut_off = MIN_SCORES[method] if min_score is None else min_score
    kept = best_of_each(Numbering().of(zip(ja, zh, strict=True)), scores)
    joined = len(kept)
    kept = kept[scores[kept] >= cut_off]
    kept = kept[np.argsort(-scores[kept].round(4), kind="stable")]
    table: dict[str, Any] = {
        "ja": [ja[row] for row in kept.tolist()],
        "zh": [zh[row] for row in kept.tolist()],
        "en": [glossaries[0].english[row] for row in rows[0][kept].tolist()],
        "score": scores[kept],
        "ja_count": glossaries[0].counts[rows[0][kept]],
        "zh_count": glossaries[1].counts[rows[1][kept]],
        "context": signals["context"][kept],
        "han": signals["han"][kept],
    }
    counts = {"pairs joined": joined, "glossary entries": len(table["ja"])} | (
        {"labels used": len(labelled)} if known else {}
    )
    notes = []
    if not joined:
        notes.append("The Japanese and the Chinese keywords have no English one in common.")
    elif not len(kept):
        notes.append(f"No pair reached {cut_off:g}. Try `taiyaku pivot` with a lower --min-score.")
    return Outcome({"pivot.tsv": table}, counts, notes)


class Join(NamedTuple):
    """But for `glossaries`, a row a Japanese-Chinese pair."""

    glossaries: list[KeywordGlossary]
    rows: tuple[Ints, Ints]
    ja: list[str]
    zh: list[str]
    signals: dict[str, Floats]


def joined_pairs(context: StageContext, results: Path, top: int) -> Join:
    english_ids = Numbering()
    glossaries = [
        KeywordGlossary.of(read_table(results / f"keywords.{side}-en.tsv"), side, english_ids) for side in ("ja", "zh")
    ]
    rows = join(glossaries[0], glossaries[1], top)
    ja = [glossaries[0].terms[row] for row in rows[0].tolist()]
    zh = [glossaries[1].terms[row] for row in rows[1].tolist()]
    return Join(glossaries, rows, ja, zh, _signals(context, glossaries, rows) | {"han": han_likeness(ja, zh)})


def _known(context: StageContext, labels: str | None, encoding: str | None) -> dict[Pair, bool]:
    """Review decisions overrule the file."""
    listed = {
        pair_key("ja-zh", ja, zh): answer for ja, zh, answer in (read_labels(Path(labels), encoding) if labels else ())
    }
    verdicts = context.user_input.guidance.verdicts("ja-zh")
    return listed | {pair_key("ja-zh", *pair): is_right for pair, is_right in verdicts.items()}


def _signals(context: StageContext, glossaries: list[KeywordGlossary], rows: tuple[Ints, Ints]) -> dict[str, Floats]:
    (ja, zh), (left, right) = glossaries, rows
    abstracts, neighbours = context_likeness(glossaries, [context.lists["ja"], context.lists["zh"]], rows)
    likeness = abstracts + neighbours
    shares = ja.shares()[left], zh.shares()[right]
    # An English keyword with two senses joins each entry twice; its context is nearer to the right partner's.
    leads = [
        likeness - maximum_within(own, likeness, len(glossary.terms))[own]
        for glossary, own in zip(glossaries, rows, strict=True)
    ]
    return {
        "bias": np.ones(len(left)),
        "entries": np.log(ja.scores[left] * zh.scores[right] + 1e-9),
        "ja_frequency": np.log(ja.counts[left]),
        "zh_frequency": np.log(zh.counts[right]),
        "shares": np.log(shares[0] * shares[1]),
        "larger_share": np.maximum(*shares),
        "commonest": 1.0 * (ja.ranks[left] == 0) + (zh.ranks[right] == 0),
        "abstracts": abstracts,
        "context": likeness / 2,
        "context_lead": leads[0] + leads[1],
        "same_case": np.array(
            [ja.english[a] == zh.english[b] for a, b in zip(left.tolist(), right.tolist(), strict=True)], float
        ),
    }
