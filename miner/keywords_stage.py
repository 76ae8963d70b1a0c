"""The `keywords` stages, one a language: the links within each record, and the glossary that they add up to."""

from pathlib import Path

import numpy as np

from taiyaku.miner.corpora import Corpora
from taiyaku.miner.judged import without_refused
from taiyaku.miner.keyword_links import KeywordLinks, Keywords, link_keywords
from taiyaku.miner.known import in_general_dictionary, termbase_status
from taiyaku.miner.stages import Outcome
from taiyaku.models.arrays import Ints, best_of_each, logistic

MIN_SCORE = 0.5


def build(
    corpora: Corpora, results: Path, language: str, method: str = "default", min_score: float | None = None
) -> Outcome:
    lists, subject = corpora.lists[language], f"{language}-en"
    own, en = map(Keywords, (language, "en"), lists.columns())
    if min_score is None:
        min_score = MIN_SCORE if method == "default" else 0
    links = link_keywords(own, en, method, corpora.guidance.vouched_for(subject), min_score)
    ids = list(lists.texts("ids"))
    order = np.argsort(-links.scores.round(4), kind="stable")
    link_table = {
        "id": _picked(ids, links.lists[order]),
        language: _picked(own.distinct, own.numbers[links.ja[order]]),
        "en": _picked(en.distinct, en.numbers[links.en[order]]),
        "score": links.scores[order],
        "words": _picked(links.words, order),
    }
    name = f"keywords.{subject}.tsv"
    glossary = without_refused(
        name, _glossary(corpora, own, en, links, ids, min_score), corpora.guidance.decisions(subject)
    )
    unlinked = len(own.numbers) + len(en.numbers) - len(np.unique(links.ja)) - len(np.unique(links.en))
    counts = {
        "lists": len(ids),
        "links": len(order),
        "keywords left unlinked": unlinked,
        "glossary entries": len(glossary["en"]),
    }
    notes = [] if len(order) else [f"No link reached {min_score:g}. Try `taiyaku keywords` with a lower --min-score."]
    return Outcome({name: glossary, f"links.{subject}.tsv": link_table}, counts, notes)


def _picked(texts: list[str], numbers: Ints) -> list[str]:
    return list(map(texts.__getitem__, numbers.tolist()))


def _glossary(
    corpora: Corpora, own: Keywords, en: Keywords, links: KeywordLinks, ids: list[str], min_score: float
) -> dict[str, object]:
    """Links that differ only in case are one entry, spelt in its commonest way."""
    first, second = own.side.words[links.ja].astype(np.int64), en.side.words[links.en]
    _, members, counts = np.unique(first * len(en.distinct) + second, return_inverse=True, return_counts=True)
    written = own.numbers[links.ja].astype(np.int64) * len(en.distinct) + en.numbers[links.en]
    _, spellings, spelt = np.unique(written, return_inverse=True, return_counts=True)
    best = best_of_each(members, spelt[spellings] + links.scores / 2)
    mass = np.bincount(members, links.scores)
    # A true pair takes up most appearances of both its keywords. The weights are from a logistic fit.
    uses = [mass / np.bincount(side.side.words)[linked[best]] for side, linked in ((own, first), (en, second))]
    scores = logistic(
        0.9 - 0.54 * np.log(1.0001 - mass / counts) + 0.18 * np.log(counts) + np.log(uses[0] * uses[1] + 1e-9)
    )
    order = np.lexsort((-counts, -scores.round(4)))[: np.count_nonzero(scores.round(4) >= min_score)]
    best = best[order]
    pairs = _picked(own.distinct, own.numbers[links.ja[best]]), _picked(en.distinct, en.numbers[links.en[best]])
    table: dict[str, object] = {own.language: pairs[0], "en": pairs[1], "score": scores[order], "count": counts[order]}
    if own.language == "ja":
        entries = [([ja], english) for ja, english in zip(*pairs, strict=True)]
        table["in_dictionary"] = in_general_dictionary(entries)
        table["termbase"] = [termbase_status(entry, corpora.guidance.termbase) for entry in entries]
    return table | {"words": _picked(links.words, best), "id": _picked(ids, links.lists[best])}
