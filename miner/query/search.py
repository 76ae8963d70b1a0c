"""One query, in either language, against the documents of both."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.indexer.engines.protocol import Queries
from taiyaku.indexer.errors import InputError
from taiyaku.indexer.languages.scripts import JAPANESE_SCRIPT, one_line
from taiyaku.indexer.readers.dates import CALENDAR, UNDATED, iso, read_days
from taiyaku.indexer.text.analysis import analyse_texts
from taiyaku.indexer.text.corpus import BODY, Corpus
from taiyaku.indexer.text.documents import LANGUAGES, Language, lineage
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.query.translation import translate_query
from taiyaku.models.arrays import starts_of

MAX_QUERY = 10_000  # Characters.
MAX_UNFILTERED = 5000  # Hits in which to look for documents of a predicted category.
SNIPPET = {"ja": 90, "en": 200}  # Characters.


@dataclass(frozen=True)
class Hit:
    language: Language
    id: str
    title: str
    snippet: str
    date: str
    categories: tuple[str, ...]
    predicted: tuple[str, ...]  # The categories that taiyaku gave a document without any.
    score: float


class Lexicon(NamedTuple):
    path: Path | None = None
    sources: Sequence[str] = ()  # The keys of those that it covers.


def find(
    context: StageContext,
    lexicon: Lexicon,
    predicted: Mapping[Language, Mapping[str, list[str]]],
    text: str,
    categories: Sequence[str],
    since: str | date | None,
    until: str | date | None,
    limit: int,
) -> list[Hit]:
    if len(text) > MAX_QUERY:
        raise InputError(f"the query is longer than {MAX_QUERY:,} characters")
    language: Language = "ja" if JAPANESE_SCRIPT.search(text) else "en"
    query = analyse_texts(language, [text])
    if not query.terms:
        raise InputError(f"the query {text!r} has no word to search for; words such as “the” are not indexed")
    first, last = read_days([str(since or ""), str(until or "")], ["--from", "--to"])
    if last != UNDATED and first > last:
        raise InputError(f"--from {iso(first)} is after --to {iso(last)}")
    windows = (
        np.array([[max(first, CALENDAR[0]), CALENDAR[1] if last == UNDATED else last]]) if since or until else None
    )
    names = context.known_categories(categories)
    wanted = sparse.csr_array(np.ones((1, len(names)))) if names else None

    hits = []
    for side in filter(context.sources, LANGUAGES):
        weights = Counter[str]()
        weights.update(dict(zip(query.terms, query.term_counts.toarray()[0].tolist(), strict=True)))
        if side != language:
            unseen = [source.corpus for source in context.sources(side) if source.key not in lexicon.sources]
            weights |= translate_query(query, language, lexicon.path, unseen, context.user_input.dictionary)
        frequencies = sparse.csr_array(np.array([list(weights.values())], np.float32))
        placed = predicted.get(side, {})
        queries = Queries(list(weights), frequencies, windows, False, names, wanted)
        found = _best(context, side, queries, limit)
        within = {
            name for name, paths in placed.items() if names and any(set(lineage(path)) & set(names) for path in paths)
        }
        if within:  # The index holds only the user's own categories.
            others = _best(context, side, replace(queries, categories=None), MAX_UNFILTERED)
            found = sorted(found + [hit for hit in others if hit[0].ids[hit[1]] in within], key=lambda hit: -hit[2])
        hits += [_hit(corpus, side, document, score, weights, placed) for corpus, document, score in found[:limit]]
    return hits


def _best(context: StageContext, language: Language, queries: Queries, limit: int) -> list[tuple[Corpus, int, float]]:
    """Each hit with a corpus of its source's hits alone, since loading a large source takes a second."""
    sources = context.sources(language)
    starts = starts_of([source.size for source in sources])
    hits = context.search(language, queries, min(limit, int(starts[-1])))
    places = np.searchsorted(starts, hits.documents, side="right") - 1
    found: dict[int, tuple[Corpus, int, float]] = {}
    for place in np.unique(places).tolist():
        ranks = np.flatnonzero(places == place)
        corpus = Corpus.load_some(sources[place].folder, hits.documents[ranks] - starts[place])
        found |= {rank: (corpus, row, float(hits.scores[rank])) for row, rank in enumerate(ranks.tolist())}
    return [found[rank] for rank in sorted(found)]


def _hit(
    corpus: Corpus,
    language: Language,
    document: int,
    score: float,
    weights: Counter[str],
    placed: Mapping[str, list[str]],
) -> Hit:
    """The snippet is the sentence with most of the query, from just before its first match."""
    first, last = corpus.sentence_range(np.array(document), BODY, BODY)
    starts = corpus.sentence_starts[first : last + 1].tolist()
    terms = corpus.vocabulary.terms
    best = -1.0
    snippet = ""
    for begin, end in pairwise(starts):
        words = [terms[word] for word in corpus.tokens[begin:end].tolist()]
        if (weight := sum(weights[word] for word in set(words))) > best:
            skipped = max(0, next((place for place, word in enumerate(words) if word in weights), 0) - 12)
            best = weight
            snippet = ("…" if skipped else "") + one_line(corpus.text(begin + skipped, end))
    if len(snippet) > SNIPPET[language]:
        snippet = snippet[: SNIPPET[language] - 1] + "…"
    catalogue = corpus.catalogue
    return Hit(
        language,
        catalogue.ids[document],
        corpus.heading(document, 80),
        snippet,
        iso(catalogue.days[document]),
        catalogue.categories[document],
        tuple(placed.get(catalogue.ids[document], ())),
        score,
    )
