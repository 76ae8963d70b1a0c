"""One suite for every engine, against a brute-force BM25."""

import math
import random
from collections import Counter

import numpy as np
import pytest
from helpers import corpus_of
from scipy import sparse

from taiyaku.indexer.engines.cluster.engine import ClusterEngine
from taiyaku.indexer.engines.cluster.indices import Indices
from taiyaku.indexer.engines.embedded import EmbeddedEngine
from taiyaku.indexer.engines.protocol import Queries, Source
from taiyaku.indexer.readers.dates import iso
from taiyaku.indexer.text.documents import lineage

WORDS = [f"w{number}x" for number in range(30)]
CATEGORIES = ["a", "a/b", "a/b/c", "ab", "d", "unused"]


def random_sources(generator, folder, sizes):
    sources, documents = [], []
    for size in sizes:
        words = [generator.choices(WORDS, range(1, 31), k=generator.randint(1, 25)) for _ in range(size)]
        days = [generator.choice([None, *range(-5, 15)]) for _ in range(size)]
        categories = [tuple(generator.sample(CATEGORIES[:-1], generator.randint(0, 2))) for _ in range(size)]
        dates = ["" if day is None else iso(day) for day in days]
        key = f"{generator.getrandbits(128):032x}"
        corpus_of("en", *map(" ".join, words), dates=dates, categories=categories).save(folder / key)
        sources.append(Source(key, "en", size, folder / key))
        documents += zip(words, days, categories, strict=True)
    return sources, documents


def reference(documents, query, window, undated, wanted):
    mean = sum(len(words) for words, _, _ in documents) / len(documents)
    frequencies = Counter(word for words, _, _ in documents for word in set(words))
    scores = {}
    for number, (words, day, categories) in enumerate(documents):
        if window is not None and not (undated if day is None else window[0] <= day <= window[1]):
            continue
        if wanted and not wanted & {name for path in categories for name in lineage(path)}:
            continue
        for word in set(words) & set(query):
            idf = math.log(1 + (len(documents) - frequencies[word] + 0.5) / (frequencies[word] + 0.5))
            tf, qtf = words.count(word), query[word]
            gain = idf * 2 * tf / (0.25 + 0.75 * len(words) / mean + tf) * 1001 * qtf / (1000 + qtf)
            scores[number] = scores.get(number, 0) + gain
    return scores


@pytest.mark.parametrize("seed", range(6))
def test_the_embedded_engine_agrees_with_brute_force(tmp_path, seed):
    compare(EmbeddedEngine(), tmp_path, seed)


@pytest.mark.parametrize("seed", range(6))
def test_a_server_agrees_with_brute_force(admin, prefix, tmp_path, seed):
    compare(ClusterEngine(admin, Indices(admin, prefix, "owner", 1, 0)), tmp_path, seed)


def compare(engine, tmp_path, seed):
    generator = random.Random(seed)
    sources, documents = random_sources(generator, tmp_path, [[70], [40, 1, 30]][seed % 2])
    engine.sync(sources)
    terms, size, limit = [*WORDS, "absent"], 270, 5
    queries = [
        {word: generator.uniform(0.1, 3) for word in generator.sample(terms, generator.randint(0, 6))}
        for _ in range(size)
    ]
    windows = (
        np.sort([[generator.randint(-8, 18), generator.randint(-8, 18)] for _ in range(size)]) if seed % 3 else None
    )
    wanted = [set(generator.sample(CATEGORIES, generator.randint(0, 2))) for _ in range(size)]
    batch = Queries(
        terms,
        sparse.csr_array([[query.get(term, 0.0) for term in terms] for query in queries]),
        windows,
        seed > 2,
        CATEGORIES,
        sparse.csr_array([[float(name in names) for name in CATEGORIES] for names in wanted]),
    )
    answers = list(engine.search(sources, batch, limit))
    assert sum(count for count, _ in answers) == size
    rows, found, scores = map(np.concatenate, zip(*(hits for _, hits in answers), strict=True))
    for row, query in enumerate(queries):
        expected = reference(documents, query, None if windows is None else windows[row], seed > 2, wanted[row])
        assert scores[rows == row] == pytest.approx(sorted(expected.values(), reverse=True)[:limit], rel=1e-4)
        assert scores[rows == row] == pytest.approx([expected[document] for document in found[rows == row]], rel=1e-4)
