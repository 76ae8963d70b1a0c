"""Documents in a cluster: one index a language, and the way in and out of it."""

from collections.abc import Iterator, Sequence

import numpy as np

from taiyaku.indexer.engines.cluster.connection import Connection, Json
from taiyaku.indexer.engines.cluster.indices import DATE, KEYWORD, TEXT, Indices, marks
from taiyaku.indexer.engines.protocol import Source
from taiyaku.indexer.errors import EngineError
from taiyaku.indexer.readers.dates import iso
from taiyaku.indexer.text.corpus import BODY, TITLE, TRANSLATION
from taiyaku.indexer.text.documents import LANGUAGES, Document, Language, lineage
from taiyaku.models import bm25

PAGE = 500
FIELDS = {
    "number": {"type": "long"},
    "id": KEYWORD,
    "language": KEYWORD,
    "source": KEYWORD,
    "source_key": KEYWORD,
    "title": TEXT,
    "text": TEXT,
    "translation": TEXT,
    "terms": {"type": "text", "analyzer": "whitespace", "similarity": "taiyaku", "index_options": "freqs"},
    "categories": KEYWORD,
    "category_paths": KEYWORD,  # With every ancestor, so that a filter on a parent finds its children.
    "date": DATE,
}
SETTINGS = {"similarity": {"taiyaku": {"type": "BM25", "k1": bm25.K1, "b": bm25.B}}}


def index_name(prefix: str, language: Language) -> str:
    return f"{prefix}-documents-{language}"


def first_number(key: str) -> int:
    """A source's documents are numbered on from here. Numbers stay below 2**63, and clash once in 2**36."""
    return int(key[:9], 16) << 27


def of_sources(keys: Sequence[str]) -> Json:
    return {"terms": {"source_key": list(keys)}}


def store(indices: Indices, sources: Sequence[Source]) -> None:
    """An index's mark lists the sources that are whole, so one that was interrupted is sent again."""
    own = indices.own()
    for language in LANGUAGES:
        name = index_name(indices.prefix, language)
        wanted = [source for source in sources if source.language == language]
        if name not in own:
            if not wanted:
                continue
            indices.create(name, FIELDS, SETTINGS)
        listed = {source.key: {"name": source.name, "size": source.size, "recipe": source.recipe} for source in wanted}
        before = own.get(name, {}).get("sources", {})
        total = sum(source.size for source in wanted)
        if before == listed and indices.count(name) == total:
            continue
        for source in wanted:
            if source.key not in before or indices.count(name, of_sources([source.key])) != source.size:
                indices.fill(name, _documents(source), source.size, of_sources([source.key]))
        indices.annotate(name, sources=listed)
        if indices.count(name) != total:
            indices.remove(name, {"bool": {"must_not": of_sources(list(listed))}})


def _documents(source: Source) -> Iterator[tuple[int, dict[str, Json]]]:
    corpus = source.corpus
    first = first_number(source.key)
    begin, end = corpus.token_range(np.arange(len(corpus)), TITLE, TRANSLATION)
    terms = corpus.vocabulary.terms
    for row, (name, day, categories) in enumerate(
        zip(corpus.ids, corpus.catalogue.days, corpus.catalogue.categories, strict=True)
    ):
        document = {
            "number": first + row,
            "id": name,
            "language": source.language,
            "source": source.name,
            "source_key": source.key,
            "title": corpus.passage(row, TITLE),
            "text": corpus.passage(row, BODY),
            "translation": corpus.passage(row, TRANSLATION) or None,
            "terms": " ".join(filter(None, [terms[word] for word in corpus.tokens[begin[row] : end[row]].tolist()])),
            "categories": categories,
            "category_paths": sorted({path for category in categories for path in lineage(category)}),
            "date": iso(day) or None,
        }
        yield first + row, document


def listed_sources(connection: Connection, prefix: str) -> dict[Language, dict[str, Json]]:
    """The marks of a prefix's document indices: the owner, and the sources that are whole."""
    found = marks(connection, prefix)
    return {language: found[name] for language in LANGUAGES if found.get(name := index_name(prefix, language))}


def scan(connection: Connection, prefix: str, language: Language, key: str, size: int) -> Iterator[Document]:
    name = index_name(prefix, language)
    first = first_number(key)
    for start in range(first, first + size, PAGE):
        count = min(PAGE, first + size - start)
        body = {
            "query": {"range": {"number": {"gte": start, "lt": start + count}}},
            "size": count,
            "sort": ["number"],
            "_source": {"excludes": ["terms"]},
        }
        hits = connection.request("POST", f"/{name}/_search", body)["hits"]["hits"]
        if len(hits) != count:
            raise EngineError(f"{name} lacks documents that it should hold; its owner may be changing it. Try again")
        for found in (hit["_source"] for hit in hits):
            texts = (found[field] or "" for field in ("id", "title", "text", "translation", "date"))
            yield Document._make([*texts, tuple(found["categories"]), f"{name}, document {found['id']}"])
