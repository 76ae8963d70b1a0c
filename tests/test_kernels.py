"""Each kernel against a brute-force reference, on seeded random input."""

from itertools import combinations, product

import numpy as np
import pytest
from scipy import sparse

from taiyaku.indexer.dictionaries.kanji_readings import spell
from taiyaku.models import anchors, coverage
from taiyaku.models import word_alignment as hmm
from taiyaku.models.apriori import MAX_SIZE, grow_sets
from taiyaku.models.readings import LetterTrie, Ragged, Spellings, raise_reading_priors, read_aloud
from taiyaku.models.similarity import pair_dots, rivals, top_per_row
from taiyaku.models.spans import FEATURES, Edges, Links, match_spans
from taiyaku.models.text_codes import TextCodes


@pytest.fixture(params=range(8))
def random(request):
    return np.random.default_rng(request.param)


def random_cells(random, pairs=6):
    sides = [np.append(0, np.cumsum(random.integers(1, 6, pairs))) for _ in range(2)]
    return hmm.Cells.of(*(hmm.Side(starts, random.integers(5, size=starts[-1], dtype=np.int32)) for starts in sides))


def test_pair_dots(random):
    left, right = (sparse.random_array((9, 20), density=0.3, rng=random, format="csr") for _ in range(2))
    rows, columns = random.integers(9, size=(2, 40))
    assert pair_dots(left, right, rows, columns) == pytest.approx((left @ right.T).toarray()[rows, columns], abs=1e-5)


def test_rivals(random):
    groups, scores = random.integers(5, size=40), random.integers(1, 9, size=40).astype(float)
    for group, score, found in zip(groups, scores, rivals(groups, scores, 3), strict=True):
        assert found.tolist() == sorted([*set(scores[groups == group]) - {score}, 0, 0, 0], reverse=True)[:3]


def test_top_per_row(random):
    matrix = sparse.random_array((9, 20), density=0.3, rng=random, format="csr")
    dense = matrix.toarray()
    assert np.array_equal(top_per_row(matrix, 4).toarray(), dense * (dense >= np.sort(dense)[:, -4:-3]))


def test_forward_backward(random):
    targets, sources = random.integers(1, 5, size=2)
    odds = random.uniform(0.1, 9, (targets, sources))
    jumps = {-1: hmm.BACK, 0: hmm.STAY, 1: hmm.NEXT, 2: hmm.SKIP}
    expected, total = np.zeros_like(odds), 0.0
    for start, path in product(range(sources), product([None, *range(sources)], repeat=targets)):
        weight, position = 1.0, start
        for target, source in enumerate(path):
            if source is None:
                weight *= hmm.UNLINKED
            else:
                jump = (1 - sum(jumps.values())) / sources + jumps.get(source - position, 0)
                weight, position = weight * (1 - hmm.UNLINKED) * jump * odds[target, source], source
        total += weight
        for target, source in enumerate(path):
            if source is not None:
                expected[target, source] += weight
    found = np.empty_like(odds)
    hmm.forward_backward(odds, found)
    assert found == pytest.approx(expected / total)


def test_word_pairs(random):
    cells = random_cells(random)
    ja, en = (np.split(side.words, side.starts[1:-1]) for side in (cells.source, cells.target))
    words = [pair for sentences in zip(ja, en, strict=True) for pair in product(*sentences)]
    numbers, count = cells.word_pairs()
    assert count == len(set(words)) == len(set(numbers)) == len(set(zip(words, numbers, strict=True)))


def test_em_learns_a_lexicon_from_shuffled_sentences(random):
    ja = np.array([random.choice(40, 5, replace=False) for _ in range(300)], np.int32)
    en, starts = random.permuted(ja, axis=1), np.arange(0, 1501, 5)
    cells = hmm.Cells.of(hmm.Side(starts, ja.ravel()), hmm.Side(starts, en.ravel()))
    links = hmm.WordAligner(6).fit(cells, np.zeros(7500, np.float32)).to_source_.reshape(300, 5, 5)
    assert (np.take_along_axis(ja, links.argmax(axis=1), 1) == en).mean() > 0.95


def test_the_best_span(random):
    cells = random_cells(random, pairs=1)
    height, width = cells.source.starts[1], cells.target.starts[1]
    to_source = random.uniform(0.55, 1, (height, width)).astype(np.float32)
    edges = Edges(*random.normal(size=(3, width)).astype(np.float32))
    weights = np.array([{"target_least_linked": 2, "words": 1}.get(name, 0) for name in FEATURES], np.float32)
    zero = np.zeros(1, np.int64)
    found = match_spans(
        Links(cells, to_source.ravel(), to_source.ravel(), to_source.ravel()), edges, weights, zero, zero, zero + 1
    )
    scores = {
        (a, b): edges.opening[a]
        + edges.joining[a + 1 : b].sum()
        + edges.closing[b - 1]
        + 2 * to_source[0, a:b].min()
        + np.log(b - a)
        for a, b in combinations(range(width + 1), 2)
    }
    assert (found.first.item(), found.last.item()) == max(scores, key=scores.get)
    assert found.scores.item() == pytest.approx(max(scores.values()), abs=1e-4)


@pytest.mark.parametrize(
    ("ja", "en", "rows"),
    [(["松平", "定", "信"], "Sadanobu", [1, 2]), (["伏見", "宮", "家"], "Fushiminomiya", [0, 1]), (["学", "校"], "gakkō", [0, 1]),
     (["預", "所"], "azukaridokoro", [0, 1]), (["松平", "定", "信"], "Tokugawa", [])],
)  # fmt: skip
def test_readings(ja, en, rows):
    words, one = np.arange(len(ja), dtype=np.int32), np.zeros(1, np.int32)
    cells = hmm.Cells.of(hmm.Side(np.array([0, len(ja)]), words), hmm.Side(np.array([0, 1]), one))
    priors = np.zeros(len(ja), np.float32)
    raise_reading_priors(cells, 0, 1, words, one, np.ones(len(ja), np.int8), spell(ja, [en]), priors, 1.0)
    assert np.flatnonzero(priors).tolist() == rows


def test_apriori_finds_the_cliques(random):
    pairs = {pair: random.random() for pair in combinations(range(8), 2) if random.random() < 0.7}
    cliques = {
        s for n in range(3, MAX_SIZE + 1) for s in combinations(range(8), n) if set(combinations(s, 2)) <= set(pairs)
    }
    found = grow_sets(pairs)
    assert set(found) == cliques
    assert all(found[s] == (pairs[s[:2]] + pairs[s[0], s[2]]) / 2 for s in cliques if len(s) == 3)


def ragged(rows):
    return Ragged(np.cumsum([0, *map(len, rows)]), np.array([value for row in rows for value in row], np.int64))


def test_coverage(random):
    table = sparse.random_array((8, 6), density=0.4, rng=random, format="csr", dtype=np.float32)
    pieces, masks = ragged(random.integers(8, size=(5, 3))), random.integers(1, 16, 15)
    weights = random.uniform(0.4, 1, 20).astype(np.float32)
    phrases = [random.integers(6, size=random.integers(1, 4)) for _ in range(7)]
    sources, targets = np.sort(random.integers(5, size=20)), random.integers(7, size=20)
    terms = coverage.Terms(*pieces, masks, np.arange(0, 21, 4), weights)
    found = coverage.measure(terms, table, ragged(phrases), sources, targets)
    for pair, (term, phrase) in enumerate(zip(sources, targets, strict=True)):
        own = slice(3 * term, 3 * term + 3)
        links = table.toarray()[pieces.values[own]][:, phrases[phrase]]
        covers = (masks[own, None] >> np.arange(4)) & 1
        characters = (covers * links.max(axis=1, keepdims=True)).max(axis=0)
        expected = {
            "target_mean": links.max(axis=0).mean(),
            "target_least": links.max(axis=0).min(),
            "source_mean": np.average(characters, weights=weights[4 * term : 4 * term + 4]),
            "source_least": characters.min(),
            "source_head": characters[-1],
        }
        assert {name: found[name][pair] for name in expected} == pytest.approx(expected, abs=1e-4)


def test_read_aloud(random):
    def letters(most):
        return tuple(random.integers(2, size=random.integers(1, most + 1)).tolist())

    readings = [letters(2) for _ in range(8)]  # Two for each of four characters.
    words = [random.integers(4, size=random.integers(1, 4)) for _ in range(10)]
    targets = [letters(5) for _ in range(25)]
    trie, spellings = LetterTrie.of(ragged(targets))
    found = np.zeros((1000, 2), np.int64)
    given = Spellings(ragged(words), np.arange(0, 9, 2), ragged(readings), np.zeros(4, np.int64), ragged(targets))
    count = read_aloud(given, trie, found)
    assert set(map(tuple, found[:count].tolist())) == {
        (number, spellings[target])
        for number, word in enumerate(words)
        for choice in product(*(readings[2 * character : 2 * character + 2] for character in word))
        for target in range(len(targets))
        if sum(choice, ()) == targets[target]
    }


def test_finding_texts_among_pieces(random):
    pieces, wanted = ["a", "b", "ab", "", "ba"], ["ab", "aba", "bb", "b"]
    tokens, breaks = random.integers(5, size=60), random.random(61) < 0.15
    assert set(zip(*TextCodes(pieces).find(tokens, breaks, wanted), strict=True)) == {
        (first, last, wanted.index(text))
        for first, last in combinations(range(61), 2)
        if (text := "".join(pieces[token] for token in tokens[first:last])) in wanted
        and pieces[tokens[first]]
        and pieces[tokens[last - 1]]
        and not breaks[first + 1 : last].any()
    }


def test_anchors(random):
    queries, targets = (
        sparse.random_array((30, 12), density=0.2, rng=random, format="csr", dtype=np.float32) for _ in range(2)
    )
    products = (queries @ targets.T).toarray()
    rows, columns = anchors.best_matches(queries, targets)
    assert rows.tolist() == np.flatnonzero(products.any(axis=1)).tolist()
    assert columns.tolist() == products[rows].argmax(axis=1).tolist()

    left = np.arange(200)
    right = (left + 120) % 200 + 1000
    strays = random.choice(200, 20, replace=False)
    right[strays] = random.integers(2000, 90_000, 20)
    assert np.flatnonzero(~anchors.in_chains(left, right)).tolist() == sorted(strays)
