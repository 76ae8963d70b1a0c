"""The `keywords` stages, one a language: the links within each record, and the glossary that they add up to."""

from pathlib import Path
from typing import Any

import numpy as np

from taiyaku.indexer.workers import in_background
from taiyaku.miner.context.apply_decisions import without_refused
from taiyaku.miner.context.dictionary_status import in_general_dictionary, termbase_status
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.keywords.links import KeywordLinks, Keywords, both_sides, link_keywords
from taiyaku.miner.workspace.outcomes import Outcome
from taiyaku.models.arrays import Floats, Ints, best_of_each, logistic

MIN_SCORE = 0.5
MANY = 50_000  # Entries that repay a second process.


def build(
    context: StageContext, results: Path, language: str, method: str = "default", min_score: float | None = None
) -> Outcome:
    lists, subject = context.lists[language], f"{language}-en"
    source, target = both_sides(language, lists.columns())
    if min_score is None:
        min_score = MIN_SCORE if method == "default" else 0
    links = link_keywords(source, target, method, context.user_input.vouched_for(subject), min_score)
    ids = list(lists.texts("ids"))
    order = np.argsort(-np.rint(links.scores * 10_000).astype(np.int16), kind="stable")
    first, second = source.numbers[links.source], target.numbers[links.target]
    # The words of two keywords link alike wherever the two meet, so they are read off the surest meeting.
    _, surest, spellings = np.unique(
        (first.astype(np.int64) * len(target.distinct) + second)[order], return_index=True, return_inverse=True
    )
    best, scores, counts = _entries(
        source, target, links._replace(scores=links.scores[order]), order[surest], spellings
    )
    kept = np.lexsort((-counts, -scores))[: np.count_nonzero(scores >= min_score)]
    examples = order[surest[best[kept]]]
    terms, english = _picked(source.distinct, first[examples]), _picked(target.distinct, second[examples])
    glossary: dict[str, Any] = {language: terms, "en": english, "score": scores[kept], "count": counts[kept]}
    entries = [((term,), gloss) for term, gloss in zip(terms, english, strict=True) if language == "ja"]
    with in_background(lambda: in_general_dictionary(entries), len(entries) > MANY) as listed:
        words = links.words(order[surest])
        link_table = {
            "id": _picked(ids, links.lists[order]),
            language: _picked(source.distinct, first[order]),
            "en": _picked(target.distinct, second[order]),
            "score": links.scores[order],
            "words": _picked(words, spellings),
        }
        if language == "ja":
            glossary["in_dictionary"] = listed()
            glossary["termbase"] = [termbase_status(entry, context.user_input.termbase) for entry in entries]
    glossary |= {"words": _picked(words, best[kept]), "id": _picked(ids, links.lists[examples])}
    name = f"keywords.{subject}.tsv"
    glossary = without_refused(name, glossary, context.user_input.decisions(subject))
    unlinked = sum(
        len(side.numbers) - int(np.count_nonzero(np.bincount(at)))
        for side, at in ((source, links.source), (target, links.target))
    )
    totals = {
        "lists": len(ids),
        "links": len(order),
        "keywords left unlinked": unlinked,
        "glossary entries": len(glossary["en"]),
    }
    notes = [] if len(order) else [f"No link reached {min_score:g}. Try `taiyaku keywords` with a lower --min-score."]
    return Outcome({name: glossary, f"links.{subject}.tsv": link_table}, totals, notes)


def _picked(texts: list[str], numbers: Ints) -> list[str]:
    return np.array(texts, object)[numbers].tolist()  # type: ignore[no-any-return]


def _entries(
    source: Keywords, target: Keywords, links: KeywordLinks, examples: Ints, spellings: Ints
) -> tuple[Ints, Floats, Ints]:
    """Spellings that differ only in case are one entry. Returns the commonest of each, its probability and its count.

    `spellings` numbers each link's, and `examples` has a link for each number.
    """
    sides = source.side.words[links.source[examples]].astype(np.int64), target.side.words[links.target[examples]]
    _, members = np.unique(sides[0] * len(target.distinct) + sides[1], return_inverse=True)
    best = best_of_each(members, np.bincount(spellings))
    counts, mass = np.bincount(members[spellings]), np.bincount(members[spellings], links.scores)
    # A true pair takes up most appearances of both its keywords. The weights are from a logistic fit.
    first, second = (
        mass / np.bincount(whole.side.words)[side[best]] for whole, side in zip((source, target), sides, strict=True)
    )
    logits = 0.9 - 0.54 * np.log(1.0001 - mass / counts) + 0.18 * np.log(counts) + np.log(first * second + 1e-9)
    return best, logistic(logits).round(4), counts
