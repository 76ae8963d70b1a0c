"""The keyword aligners against enumeration of every path and every matching."""

from itertools import pairwise, permutations, product

import numpy as np
import pytest

from taiyaku.models.keyword_hmm import EOK, REACH, Lists, Parameters, best_path, lattice, posteriors
from taiyaku.models.keyword_matching import match
from taiyaku.models.word_alignment import Cells, Side


def tiny_lattice(random, constrained):
    source, target = (
        np.array(random.choice([[0, 1], [0, 0]]) if side else random.choice([[0, 0, 1], [0, 1, 1]]), np.int16)
        for side in (1, 0)
    )
    cells = Cells.of(
        *(Side(np.array([0, len(side)]), np.arange(len(side), dtype=np.int32)) for side in (source, target))
    )
    numbers, size = cells.word_pairs()
    parameters = Parameters(
        numbers, random.random(size), random.random(len(source)), random.random((2, 2 * REACH + 1)), constrained
    )
    return lattice(Lists(cells, source, target), 0, parameters)


def every_path(emissions, transitions):
    steps, states = emissions.shape
    for path in product(range(states), repeat=steps):
        if chance := np.prod(emissions[range(steps), path] * transitions[(-1, *path[:-1]), path]):
            yield path, chance


@pytest.mark.parametrize("constrained", [True, False])
@pytest.mark.parametrize("seed", range(5))
def test_posteriors_and_best_path(seed, constrained):
    _, _, emissions, transitions = tiny_lattice(np.random.default_rng(seed), constrained)
    paths = dict(every_path(emissions, transitions))
    chances, moves = np.zeros_like(emissions), np.zeros_like(transitions)
    for path, chance in paths.items():
        chances[range(len(path)), path] += chance
        np.add.at(moves, ((-1, *path[:-1]), path), chance)
    for found, expected in zip(posteriors(emissions, transitions), (chances, moves), strict=True):
        assert found == pytest.approx(expected / sum(paths.values()))
    assert paths[tuple(best_path(emissions, transitions))] == pytest.approx(max(paths.values()))
    assert transitions.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("seed", range(5))
def test_the_paths_are_those_that_keep_both_constraints(seed):
    targets, states, emissions, transitions = tiny_lattice(np.random.default_rng(seed), True)
    keywords = np.cumsum(states == EOK) - (states == EOK)

    def is_allowed(path):
        marks_meet = all((states[state] == EOK) == (target == EOK) for state, target in zip(path, targets, strict=True))
        steps = pairwise(path)
        return marks_meet and all(
            states[b] != EOK if states[a] == EOK else keywords[a] == keywords[b] for a, b in steps
        )

    allowed = set(filter(is_allowed, product(range(len(states)), repeat=len(targets))))
    assert allowed and {path for path, _ in every_path(emissions, transitions)} == allowed


@pytest.mark.parametrize("shape", [(1, 4), (3, 1), (3, 3), (3, 4)])
@pytest.mark.parametrize("seed", range(5))
def test_matching_is_near_the_exact_marginals(seed, shape):
    """Belief propagation is exact on a single row or column."""
    odds = np.exp(np.random.default_rng(seed).normal(-1, 2, shape))
    exact, total = np.zeros(shape), 0
    for partners in set(permutations([*range(shape[1]), *[None] * shape[0]], shape[0])):
        links = [(row, column) for row, column in enumerate(partners) if column is not None]
        total += (weight := np.prod([odds[link] for link in links]))
        for link in links:
            exact[link] += weight
    match(odds, found := np.empty(shape))
    assert found == pytest.approx(exact / total, abs=1e-9 if 1 in shape else 0.12)
