"""One query, in either language, against the documents of both."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

import numpy as np
from scipy import sparse

from taiyaku.indexer.analysis import analyse_texts
from taiyaku.indexer.corpus import BODY, Corpus
from taiyaku.indexer.documents import LANGUAGES, Language, lineage
from taiyaku.indexer.engine import Queries
from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.dates import CALENDAR, UNDATED, iso, read_days
from taiyaku.indexer.readers.text import JAPANESE_SCRIPT, one_line
from taiyaku.indexer.translation import Translator
from taiyaku.miner.corpora import Corpora
from taiyaku.models.arrays import Matrix, divide_rows, with_values
from taiyaku.models.similarity import top_per_row

MAX_QUERY = 10_000  # Characters.
MAX_UNFILTERED = 5000  # Hits in which to look for documents of a predicted category.
TRANSLATIONS = 6  # A query word.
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


def find(
    corpora: Corpora,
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
    names = corpora.known_categories(categories)
    wanted = sparse.csr_array(np.ones((1, len(names)))) if names else None

    hits = []
    for side in filter(corpora.sources, LANGUAGES):
        weights = Counter[str]()
        weights.update(dict(zip(query.terms, query.term_counts.toarray()[0].tolist(), strict=True)))
        if side != language:
            weights |= _into_english(corpora, query) if side == "en" else _into_japanese(corpora, query)
        frequencies = sparse.csr_array(np.array([list(weights.values())], np.float32))
        corpus, placed = corpora[side], predicted.get(side, {})
        queries = Queries(list(weights), frequencies, windows, False, names, wanted)
        found = _best(corpora, side, queries, limit)
        if within := {
            name for name, paths in placed.items() if any(set(lineage(path)).intersection(names) for path in paths)
        }:
            # The index holds only the user's own categories.
            others = _best(corpora, side, replace(queries, categories=None), MAX_UNFILTERED)
            found = sorted(found + [hit for hit in others if corpus.ids[hit[0]] in within], key=lambda hit: -hit[1])[
                :limit
            ]
        hits += [_hit(corpus, side, document, score, weights, placed) for document, score in found]
    return hits


def _best(corpora: Corpora, language: Language, queries: Queries, limit: int) -> list[tuple[int, float]]:
    hits = corpora.search(language, queries, min(limit, len(corpora[language])))
    return list(zip(hits.documents.tolist(), hits.scores.tolist(), strict=True))


def _shares(table: Matrix) -> Matrix:
    best = top_per_row(with_values(table, table.data**2), TRANSLATIONS)
    return divide_rows(best, np.sqrt(best.sum(axis=1)).clip(min=1))


def _into_english(corpora: Corpora, query: Corpus) -> Counter[str]:
    translation = Translator(corpora.en, corpora.guidance.dictionary).translate(query)
    weights = translation.count_units(*query.token_range(np.arange(1))) @ _shares(translation.table)
    return Counter(dict(zip(map(corpora.en.terms.__getitem__, weights.indices), weights.data.tolist(), strict=True)))


def _into_japanese(corpora: Corpora, query: Corpus) -> Counter[str]:
    """Translates the Japanese vocabulary into the query's words, and reads the table backwards."""
    ja = corpora.ja
    table = Translator(query, corpora.guidance.dictionary, is_query=True).translate_words(ja).T.tocsr()
    # Of the many words for one thing, those that the collection really uses come first.
    usage = np.log(
        2
        + np.bincount(
            ja.word_terms[ja.word_terms >= 0],
            np.bincount(ja.tokens[:5_000_000], minlength=len(ja.tags))[ja.word_terms >= 0],
        )
    )
    chosen = _shares(top_per_row(table, TRANSLATIONS, table.data**2 * usage[table.indices]))
    weights = query.term_counts @ chosen
    return Counter(dict(zip(map(ja.terms.__getitem__, weights.indices), weights.data.tolist(), strict=True)))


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
    starts, terms = corpus.sentence_starts[first : last + 1].tolist(), corpus.vocabulary.terms
    best, snippet = -1.0, ""
    for begin, end in pairwise(starts):
        words = [terms[word] for word in corpus.tokens[begin:end].tolist()]
        if (weight := sum(weights[word] for word in set(words))) > best:
            skipped = max(0, next((place for place, word in enumerate(words) if word in weights), 0) - 12)
            best, snippet = weight, "…" * bool(skipped) + one_line(corpus.text(begin + skipped, end))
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
