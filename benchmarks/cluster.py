"""taiyaku on a cluster: agreement with the embedded engine, and speed beside a plain use of the client.

    uv run benchmarks/cluster.py FOLDER URL [SET...]

The plain loop uses opensearch-py, which also speaks to Elasticsearch. The server must be without security.
"""

import sys
import tempfile
import time
from pathlib import Path

from measure import markdown
from opensearchpy import OpenSearch, helpers

from taiyaku import miner
from taiyaku.indexer.readers.dates import iso
from taiyaku.indexer.text.corpus import BODY, TITLE
from taiyaku.miner.runner.session import Session
from taiyaku.miner.stages.pairs.retrieval import HITS, find_candidates

PLAIN = "taiyaku-benchmark-plain"


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def plain_indexing(client, context):
    fields = {"terms": {"type": "text", "analyzer": "whitespace"}, "date": {"type": "date"}}
    for language in ("ja", "en"):
        corpus = context[language]
        counts = context[language].term_counts
        client.indices.create(index=f"{PLAIN}-{language}", body={"mappings": {"properties": fields}})
        documents = (
            {
                "title": corpus.passage(row, TITLE),
                "text": corpus.passage(row, BODY),
                "terms": words(corpus.terms, counts, row, repeat=True),
                "date": iso(corpus.catalogue.days[row]) or None,
                "categories": corpus.catalogue.categories[row],
            }
            for row in range(len(corpus))
        )
        helpers.bulk(client, documents, index=f"{PLAIN}-{language}")
        client.indices.refresh(index=f"{PLAIN}-{language}")


def words(terms, matrix, row, repeat=False):
    entries = slice(*matrix.indptr[row : row + 2])
    pairs = zip(matrix.indices[entries].tolist(), matrix.data[entries].tolist(), strict=True)
    return " ".join(" ".join([terms[term]] * (int(count) if repeat else 1)) for term, count in pairs)


def plain_retrieval(client, context, window):
    """One match query a document, of its translation, cut to the clause limit."""
    translated = context.space.queries(context.unit_counts, 1000)
    for row, day in enumerate(context.ja.catalogue.days):
        dates = [{"range": {"date": {"gte": iso(day - window[1]), "lte": iso(day - window[0])}}}] if window else []
        query = {"bool": {"must": {"match": {"terms": words(context.en.terms, translated, row)}}, "filter": dates}}
        client.search(index=f"{PLAIN}-en", body={"query": query, "size": HITS, "_source": False})


def measure(folder: Path, url: str, scratch: Path) -> list[object]:
    work = scratch / folder.name
    client = OpenSearch(url, timeout=120)
    for language in ("ja", "en"):
        miner.index(folder / f"{language}.jsonl.gz", language, workspace=work)
    embedded = {(row["ja"], row["en"]) for row in miner.pairs(workspace=work).rows()}
    agreement = []
    for shards in (3, 1):
        with Session.start({"workspace": work, "engine": url, "shards": shards}) as session:
            _, indexing = timed(session.commit)
        found = {(row["ja"], row["en"]) for row in miner.pairs(workspace=work, min_score=0.5 + shards * 1e-9).rows()}
        agreement.append(f"{2 * len(found & embedded) / (len(found) + len(embedded)):.3f}")
        if shards == 3:
            miner.drop(workspace=work)
    try:
        with Session.start({"workspace": work}) as session:
            context = session.context
            context.space  # noqa: B018 (both sides start from the same translation)
            candidates, retrieval = timed(lambda: find_candidates(context, None))
            _, plain_index = timed(lambda: plain_indexing(client, context))
            _, plain_search = timed(lambda: plain_retrieval(client, context, candidates.window))
    finally:
        client.indices.delete(index=f"{PLAIN}-ja,{PLAIN}-en", ignore_unavailable=True)
        miner.drop(workspace=work)
    times = [f"{seconds:.1f} s" for seconds in (plain_index, indexing, plain_search, retrieval)]
    return [folder.name, *reversed(agreement), *times, f"{plain_search / retrieval:.1f}"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        names = sys.argv[3:] or ["jser-blogs", "kyoto"]
        rows = [measure(Path(sys.argv[1], name), sys.argv[2], Path(temporary)) for name in names]
    header = [
        "Set",
        "F1 with embedded, 1 shard",
        "3 shards",
        "Indexing, plain",
        "taiyaku",
        "Retrieval, plain",
        "taiyaku",
        "Ratio",
    ]
    print(markdown(header, rows))
