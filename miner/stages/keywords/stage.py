"""The `keywords` stages, one a language: the links within each record, and the glossary that they add up to."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from taiyaku.indexer.workers import in_background
from taiyaku.miner.context.dictionary_status import in_general_dictionary
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.keywords.links import KeywordLinks, Keywords, both_sides, link_keywords
from taiyaku.miner.workspace.outcomes import Outcome
from taiyaku.models.arrays import Ints, best_of_each, logistic
from taiyaku.models.weights import Signals, fits, weigh

MIN_SCORE = 0.5
MANY = 50_000  # Entries that repay a second process.


def build(
    context: StageContext, results: Path, language: str, method: str = "default", min_score: float | None = None
) -> Outcome:
    lists = context.lists[language]
    subject = f"{language}-en"
    source, target = both_sides(language, lists.columns())
    if min_score is None:
        min_score = MIN_SCORE if method == "default" else 0
    links = link_keywords(source, target, method, context.user_input.vouched_for(subject), min_score)
    ids = list(lists.texts("ids"))
    order, surest, spellings, best, counts, signals = pool_links(source, target, links)
    first, second = source.numbers[links.source], target.numbers[links.target]
    scores = logistic(weigh(signals, fits(__package__)["entry"].weights).astype(np.float64)).round(4)
    kept = np.lexsort((-counts, -scores))[: np.count_nonzero(scores >= min_score)]
    examples = surest[best[kept]]
    terms, english = _picked(source.distinct, first[examples]), _picked(target.distinct, second[examples])
    glossary: dict[str, Any] = {language: terms, "en": english, "score": scores[kept], "count": counts[kept]}
    entries = [((term,), gloss) for term, gloss in zip(terms, english, strict=True) if language == "ja"]
    with in_background(lambda: in_general_dictionary(entries), len(entries) > MANY) as listed:
        # The words of two keywords link alike wherever the two meet, so they are read off the surest meeting.
        words = links.words(surest)
        link_table = {
            "id": _picked(ids, links.lists[order]),
            language: _picked(source.distinct, first[order]),
            "en": _picked(target.distinct, second[order]),
            "score": links.scores[order],
            "words": _picked(words, spellings),
        }
        if language == "ja":
            glossary["in_dictionary"] = listed()
            glossary["termbase"] = [context.user_input.termbase.status(entry) for entry in entries]
    glossary |= {"words": _picked(words, best[kept]), "id": _picked(ids, links.lists[examples])}
    name = f"keywords.{subject}.tsv"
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


class Entries(NamedTuple):
    """Links pooled into entries. Spellings that differ only in case are one entry."""

    order: Ints  # Of the links, the surest first.
    examples: Ints  # For each distinct spelling of a pair, its surest link.
    spellings: Ints  # For each link in order, its spelling's number.
    best: Ints  # For each entry, its commonest spelling.
    counts: Ints
    signals: Signals


def pool_links(source: Keywords, target: Keywords, links: KeywordLinks) -> Entries:
    order = np.argsort(-np.rint(links.scores * 10_000).astype(np.int16), kind="stable")
    codes = source.numbers[links.source].astype(np.int64) * len(target.distinct) + target.numbers[links.target]
    _, surest, spellings = np.unique(codes[order], return_index=True, return_inverse=True)
    examples = order[surest]
    sides = source.side.words[links.source[examples]].astype(np.int64), target.side.words[links.target[examples]]
    _, members = np.unique(sides[0] * len(target.distinct) + sides[1], return_inverse=True)
    best = best_of_each(members, np.bincount(spellings))
    counts = np.bincount(members[spellings])
    mass = np.bincount(members[spellings], links.scores[order])
    # A true pair takes up most appearances of both its keywords.
    source_share = mass / np.bincount(source.side.words)[sides[0][best]]
    target_share = mass / np.bincount(target.side.words)[sides[1][best]]
    signals: Signals = {
        "bias": np.ones(len(best)),
        "doubt": np.log(1.0001 - mass / counts),
        "count": np.log(counts),
        "shares": np.log(source_share * target_share + 1e-9),
    }
    return Entries(order, examples, spellings, best, counts, signals)
