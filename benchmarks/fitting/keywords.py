"""Entries of the keyword glossaries, and pairs of the join through English."""

import numpy as np
import score
import sets

from fitting.logistic import Examples, fit_logistic, opened
from taiyaku import miner
from taiyaku.miner.stages.keywords.links import both_sides, link_keywords
from taiyaku.miner.stages.keywords.pivot_stage import TOPS, joined_pairs
from taiyaku.miner.stages.keywords.stage import MIN_SCORE, pool_links
from taiyaku.models.weights import fits

SETS = sets.KEYWORDS


def aligned(data, scratch):
    miner.keywords(data / "ja-en.jsonl.gz", data / "zh-en.jsonl.gz", workspace=scratch / data.name)
    return opened(scratch / data.name)


def labelled(signals, pairs, gold) -> Examples:
    folded = [(score.fold(first), score.fold(second)) for first, second in pairs]
    true = {(score.fold(first), score.fold(second)) for first, second in gold}
    tuning = np.array([not sets.is_held_back(first) for first, _ in folded])
    return Examples(signals, np.array([pair in true for pair in folded]), tuning * 1.0)


def fit_entries(folder, scratch):
    parts = []
    for data in (folder / name for name in SETS):
        context, _ = aligned(data, scratch)
        for language, lists in context.lists.items():
            source, target = both_sides(language, lists.columns())
            links = link_keywords(source, target, "default", {}, MIN_SCORE)
            entries = pool_links(source, target, links)
            examples = entries.examples[entries.best]
            numbers = zip(source.numbers[links.source[examples]], target.numbers[links.target[examples]], strict=True)
            pairs = [(source.distinct[first], target.distinct[second]) for first, second in numbers]
            gold = score.rows(data / f"gold/{language}-en.links.tsv.gz", language, "en")
            parts.append(labelled(entries.signals, pairs, gold))
    return fit_logistic(parts)


def fit_pivot(folder, scratch):
    parts = []
    for data in (folder / name for name in SETS):
        joined = joined_pairs(*aligned(data, scratch), TOPS["default"])
        signals = {name: joined.signals[name] for name in fits("taiyaku.miner.stages.keywords")["pivot"].weights}
        gold = score.rows(data / "gold/ja-zh.tsv", "ja", "zh")
        parts.append(labelled(signals, zip(joined.ja, joined.zh, strict=True), gold))
    return fit_logistic(parts)
