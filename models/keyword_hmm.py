"""Nakazawa, Cahyadi and Kurohashi's HMM for keyword lists, with or without its two constraints.

The target list generates the other. Each target keyword adds the states *null* and *EOK* to those of its words,
and each generated keyword ends in an EOK.
"""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from taiyaku.models.arrays import Floats, Ints
from taiyaku.models.jit import kernel
from taiyaku.models.parallel import map_blocks
from taiyaku.models.word_alignment import Cells

NULL = -1
EOK = -2
REACH = 30  # Longer jumps share one probability.
BLOCK = 1024  # Lists.


class Lists(NamedTuple):
    """Pairs of lists. `cells` has their words; each side's `keywords` has each word's keyword within its list."""

    cells: Cells
    source_keywords: Ints
    target_keywords: Ints


class Parameters(NamedTuple):
    numbers: Ints  # Each cell's pair of words.
    translations: Floats  # For each pair of words.
    from_null: Floats  # For each generated word.
    jumps: Floats  # Within a keyword, and from an EOK.
    constrained: bool


@kernel
def _with_marks(keywords: Ints, null: bool) -> tuple[Ints, Ints]:
    """A list as a sequence of word positions and marks, and the keyword of each."""
    count = keywords[-1] + 1
    items = np.empty(len(keywords) + (1 + null) * count, np.int64)
    owners = np.empty(len(items), np.int64)
    size = 0
    for position in range(len(keywords)):
        is_last = position + 1 == len(keywords) or keywords[position + 1] != keywords[position]
        for item in (position, NULL, EOK):
            if item >= 0 or (is_last and (null or item == EOK)):
                items[size] = item
                owners[size] = keywords[position]
                size += 1
    return items, owners


@kernel
def lattice(lists: Lists, pair: int, parameters: Parameters) -> tuple[Ints, Ints, Floats, Floats]:
    """The generated sequence, the states, the emissions, and the transitions, whose last row is the start's."""
    cells = lists.cells
    top, left = cells.source.starts[pair], cells.target.starts[pair]
    width = cells.target.starts[pair + 1] - left
    generated, _ = _with_marks(lists.source_keywords[top : cells.source.starts[pair + 1]], False)
    states, owners = _with_marks(lists.target_keywords[left : left + width], True)
    emissions = np.zeros((len(generated), len(states)))
    transitions = np.zeros((len(states) + 1, len(states)))
    for step in range(len(generated)):
        for state in range(len(states)):
            if generated[step] == EOK or states[state] == EOK:
                # Constraint 1. Without it, a mark is still likeliest from a mark.
                emissions[step, state] = (
                    1.0 if generated[step] == states[state] else 0.0 if parameters.constrained else 1e-3
                )
            elif states[state] == NULL:
                emissions[step, state] = parameters.from_null[cells.source.words[top + generated[step]]]
            else:
                emissions[step, state] = parameters.translations[
                    parameters.numbers[cells.starts[pair] + generated[step] * width + states[state]]
                ]
    for origin in range(-1, len(states)):
        is_free = origin < 0 or states[origin] == EOK
        total = 0.0
        for state in range(len(states)):
            # Constraint 2.
            if not parameters.constrained or (states[state] != EOK if is_free else owners[state] == owners[origin]):
                transitions[origin, state] = parameters.jumps[
                    int(is_free), min(max(state - origin, -REACH), REACH) + REACH
                ]
                total += transitions[origin, state]
        for state in range(len(states)):
            transitions[origin, state] /= total
    return generated, states, emissions, transitions


@kernel
def posteriors(emissions: Floats, transitions: Floats) -> tuple[Floats, Floats]:
    """The chance of each state at each step, and the expected number of each transition."""
    steps, states = emissions.shape
    forward = np.zeros((steps + 1, states + 1))
    moves = np.zeros((states + 1, states))
    forward[0, states] = 1
    scales = np.zeros(steps)
    for step in range(steps):
        for origin in range(states + 1):
            for state in range(states if forward[step, origin] > 0 else 0):
                forward[step + 1, state] += forward[step, origin] * transitions[origin, state]
        for state in range(states):
            forward[step + 1, state] *= emissions[step, state]
            scales[step] += forward[step + 1, state]
        for state in range(states):
            forward[step + 1, state] /= scales[step]
    backward = np.ones(states + 1)
    ahead = np.empty(states)
    chances = np.empty((steps, states))
    for step in range(steps - 1, -1, -1):
        for state in range(states):
            chances[step, state] = forward[step + 1, state] * backward[state]
            ahead[state] = backward[state] * emissions[step, state] / scales[step]
        for origin in range(states + 1):
            backward[origin] = 0
            for state in range(states if forward[step, origin] > 0 else 0):
                backward[origin] += transitions[origin, state] * ahead[state]
                moves[origin, state] += forward[step, origin] * transitions[origin, state] * ahead[state]
    return chances, moves


@kernel
def best_path(emissions: Floats, transitions: Floats) -> Ints:
    steps, states = emissions.shape
    best = np.zeros((steps + 1, states + 1))
    origins = np.zeros((steps, states), np.int64)
    best[0, states] = 1
    for step in range(steps):
        for origin in range(states + 1):
            for state in range(states):
                chance = best[step, origin] * transitions[origin, state] * emissions[step, state]
                if chance > best[step + 1, state]:
                    best[step + 1, state], origins[step, state] = chance, origin
        highest = best[step + 1].max()
        for state in range(states):
            best[step + 1, state] /= highest
    path = np.empty(steps, np.int64)
    path[-1] = best[steps].argmax()
    for step in range(steps - 1, 0, -1):
        path[step - 1] = origins[step, path[step]]
    return path


@kernel
def _expect(
    lists: Lists, first: int, last: int, parameters: Parameters, decode: bool, links: Floats, unlinked: Floats
) -> Floats:
    """Fills `links` for each cell and `unlinked` for each word, and returns the jumps. To decode, only the best path's."""
    cells = lists.cells
    jumps = np.zeros((2, 2 * REACH + 1))
    for pair in range(first, last):
        generated, states, emissions, transitions = lattice(lists, pair, parameters)
        chances, moves = posteriors(emissions, transitions)
        path = best_path(emissions, transitions) if decode else generated
        width = cells.target.starts[pair + 1] - cells.target.starts[pair]
        for step in range(len(generated)):
            for state in range(len(states) if generated[step] >= 0 else 0):
                chance = chances[step, state] if not decode or path[step] == state else 0.0
                if states[state] >= 0:
                    links[cells.starts[pair] + generated[step] * width + states[state]] = chance
                elif states[state] == NULL:
                    unlinked[cells.source.starts[pair] + generated[step]] += chance
        for origin in range(-1, len(states)):
            for state in range(len(states)):
                jumps[int(origin < 0 or states[origin] == EOK), min(max(state - origin, -REACH), REACH) + REACH] += (
                    moves[origin, state]
                )
    return jumps


class KeywordHmm:
    """Trained by EM; the first iterations keep the jumps uniform. `links_` has the best path's chance for each cell."""

    def __init__(self, constrained: bool = True, iterations: int = 8) -> None:
        self.constrained = constrained
        self.iterations = iterations

    def fit(self, lists: Lists, on_iteration: Callable[[], object] = lambda: None) -> Self:
        cells = lists.cells
        numbers, size = cells.word_pairs()
        _, emitters = cells.words_of(numbers, size)
        vocabulary = int(cells.source.words.max()) + 1
        parameters = Parameters(
            numbers,
            np.full(size, 1 / vocabulary),
            np.full(vocabulary, 1 / vocabulary),
            np.ones((2, 2 * REACH + 1)),
            self.constrained,
        )
        self.links_ = np.zeros(len(numbers), np.float32)
        for iteration in range(self.iterations + 1):
            unlinked = np.zeros(len(cells.source.words), np.float32)
            jumps = self._pass(lists, parameters, iteration == self.iterations, unlinked)
            counts = np.bincount(numbers, self.links_, size) + 1e-6
            null_counts = np.bincount(cells.source.words, unlinked) + 1e-3
            parameters = parameters._replace(
                translations=counts / (np.bincount(emitters, counts)[emitters] + 0.01),
                from_null=null_counts / null_counts.sum(),
                jumps=jumps + 1 if iteration >= 3 else parameters.jumps,
            )
            on_iteration()
        return self

    def _pass(self, lists: Lists, parameters: Parameters, decode: bool, unlinked: Floats) -> Floats:
        def expect(block: slice) -> Floats:
            return _expect(lists, block.start, block.stop, parameters, decode, self.links_, unlinked)

        return np.asarray(sum(map_blocks(expect, len(lists.cells.starts) - 1, BLOCK)))
