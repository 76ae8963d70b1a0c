"""Word links within sentence pairs: an HMM each way, trained together by EM and guided by a dictionary.

Every source word of a pair meets every target one in a *cell*. Cells lie pair by pair, a row a source word.
"""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from taiyaku.models.arrays import Floats, Ints, Numbers, Rows, owners, spread, starts_of
from taiyaku.models.jit import kernel
from taiyaku.models.parallel import run_blocks

BLOCK = 512  # Pairs.
UNLINKED = 0.25  # The chance that a word translates nothing.
PRIOR_WEIGHT = 1.5  # A dictionary entry is worth this many observations.
# The chance of moving one word back, staying, or moving one or two on; the rest is spread over the sentence.
BACK = 0.14
STAY = 0.12
NEXT = 0.26
SKIP = 0.04


class Side(NamedTuple):
    """One language's half of the pairs."""

    starts: Ints
    words: Ints


class Cells(NamedTuple):
    source: Side
    target: Side
    starts: Ints

    @classmethod
    def of(cls, source: Side, target: Side) -> Self:
        return cls(source, target, starts_of(np.diff(source.starts) * np.diff(target.starts)))

    def locate(self, cells: Ints) -> tuple[Ints, Ints, Ints]:
        """Each cell's pair, and the places of its two words in their sides."""
        pairs = np.searchsorted(self.starts, cells, side="right") - 1
        rows, columns = np.divmod(cells - self.starts[pairs], np.diff(self.target.starts)[pairs])
        return pairs, self.source.starts[pairs] + rows, self.target.starts[pairs] + columns

    def at(self, pairs: Ints, rows: Ints, columns: Ints) -> Ints:
        """The reverse of `locate`."""
        widths = self.target.starts[pairs + 1] - self.target.starts[pairs]
        return np.asarray(
            self.starts[pairs] + (rows - self.source.starts[pairs]) * widths + columns - self.target.starts[pairs]
        )

    def diagonals(self) -> tuple[Ints, Ints]:
        """The cells that join first with first and second with second: the pair of each, and the cells."""
        widths = np.diff(self.target.starts)
        lengths = np.minimum(np.diff(self.source.starts), widths)
        pairs = owners(starts_of(lengths))
        return pairs, self.starts[pairs] + spread(np.zeros_like(lengths), lengths) * (widths[pairs] + 1)

    def words_of(self, numbers: Ints, size: int) -> tuple[Ints, Ints]:
        """The two words of each pair that `word_pairs` numbered."""
        examples = np.empty(size, np.int64)
        examples[numbers] = np.arange(len(numbers))
        _, rows, columns = self.locate(examples)
        return self.source.words[rows], self.target.words[columns]

    def word_pairs(self) -> tuple[Ints, int]:
        """Numbers the distinct pairs of words. Returns each cell's number, and how many there are."""
        numbers = np.empty(self.starts[-1], np.int32)
        order = np.argsort(self.source.words, kind="stable")
        pairs = owners(self.source.starts)
        return numbers, _number_word_pairs(self, order, pairs, int(self.target.words.max(initial=0)) + 1, numbers)


@kernel
def _number_word_pairs(cells: Cells, order: Ints, pairs: Ints, target_words: int, numbers: Ints) -> int:
    latest = np.full(target_words, -1, np.int32)
    count = first_of_word = 0
    for place in range(len(order)):
        position = order[place]
        pair = pairs[order[place]]
        if place and cells.source.words[position] != cells.source.words[order[place - 1]]:
            first_of_word = count
        first = cells.target.starts[pair]
        width = cells.target.starts[pair + 1] - cells.target.starts[pair]
        row = cells.starts[pair] + (position - cells.source.starts[pair]) * width
        for column in range(width):
            word = cells.target.words[first + column]
            if latest[word] < first_of_word:
                latest[word] = count
                count += 1
            numbers[row + column] = latest[word]
    return count


@kernel
def raise_priors(
    cells: Cells, table: Rows, items: tuple[Ints, Ints, Ints, Ints], priors: Numbers, scale: float
) -> None:
    """The source words firsts[i]:lasts[i] of pairs[i] are the table's row units[i]: enters its strengths, times `scale`."""
    pairs, firsts, lasts, units = items
    starts, terms, strengths = table
    dense = np.zeros(max(cells.target.words.max(), terms.max() if len(terms) else 0) + 1, np.float32)
    for item in range(len(pairs)):
        pair, unit = pairs[item], units[item]
        for entry in range(starts[unit], starts[unit + 1]):
            dense[terms[entry]] = strengths[entry] * scale
        first = cells.target.starts[pair]
        width = cells.target.starts[pair + 1] - cells.target.starts[pair]
        for column in range(width):
            strength = dense[cells.target.words[first + column]]
            for position in range(firsts[item], lasts[item] if strength > 0 else 0):
                cell = cells.starts[pair] + (position - cells.source.starts[pair]) * width + column
                priors[cell] = max(priors[cell], strength)
        for entry in range(starts[unit], starts[unit + 1]):
            dense[terms[entry]] = 0


@kernel
def forward_backward(odds: Floats, posteriors: Floats) -> None:
    """`odds[t, s]` is how much likelier target word t is from source word s than from nothing.

    An unlinked word leaves the position as it was. Only short jumps have a chance of their own, so a step costs
    as much as a row, not a matrix.
    """
    targets, sources = odds.shape
    far = (1 - BACK - STAY - NEXT - SKIP) / sources
    # Two cells of padding each side spare the edges a test; jumps off the sentence are simply lost.
    at = np.zeros(sources + 4)
    at[2:-2] = 1 / sources
    scales = np.empty(targets)
    for target in range(targets):
        total = UNLINKED
        for s in range(sources):
            arriving = far + BACK * at[s + 3] + STAY * at[s + 2] + NEXT * at[s + 1] + SKIP * at[s]
            posteriors[target, s] = (1 - UNLINKED) * arriving * odds[target, s]
            total += posteriors[target, s]
        scales[target] = scale = 1 / total
        for s in range(sources):
            at[s + 2] = (posteriors[target, s] + UNLINKED * at[s + 2]) * scale
    ahead = np.ones(sources)
    for target in range(targets - 1, -1, -1):
        total = 0.0
        scale = scales[target]
        for s in range(sources):
            posteriors[target, s] *= ahead[s] * scale
            at[s + 2] = (1 - UNLINKED) * odds[target, s] * ahead[s]
            total += at[s + 2]
        for s in range(sources):
            leaving = far * total + BACK * at[s + 1] + STAY * at[s + 2] + NEXT * at[s + 3] + SKIP * at[s + 4]
            ahead[s] = (leaving + UNLINKED * ahead[s]) * scale


@kernel
def _expect(
    cells: Cells,
    first: int,
    last: int,
    numbers: Ints,
    counts: Floats,
    priors: Floats,
    source_counts: Floats,
    target_counts: Floats,
    to_source: Floats,
    to_target: Floats,
) -> None:
    source_total, target_total = len(cells.source.words) + 2000.0, len(cells.target.words) + 2000.0
    for pair in range(first, last):
        source = cells.source.words[cells.source.starts[pair] : cells.source.starts[pair + 1]]
        target = cells.target.words[cells.target.starts[pair] : cells.target.starts[pair + 1]]
        if len(source) == 0 or len(target) == 0:
            continue
        target_odds, source_odds = np.empty((len(target), len(source))), np.empty((len(source), len(target)))
        target_links, source_links = np.empty((len(target), len(source))), np.empty((len(source), len(target)))
        cell = cells.starts[pair]
        for row in range(len(source)):
            source_count = source_counts[source[row]]
            source_share = 1 / (source_count - 1 + PRIOR_WEIGHT)
            for column in range(len(target)):
                target_count = target_counts[target[column]]
                target_share = 1 / (target_count - 1 + PRIOR_WEIGHT)
                # A link is no evidence for itself, or every rare word would claim all of its sentence.
                seen = max(counts[numbers[cell]] - np.sqrt(to_source[cell] * to_target[cell]), 0.0)
                evidence = seen * seen / (seen + 0.3) + PRIOR_WEIGHT * priors[cell] ** 2
                # Little is known of a rare word, so it may translate anything.
                target_odds[column, row] = (
                    evidence * source_share * target_total / (target_count + 1) + 0.05 + source_share
                )
                source_odds[row, column] = (
                    evidence * target_share * source_total / (source_count + 1) + 0.05 + target_share
                )
                cell += 1
        forward_backward(target_odds, target_links)
        forward_backward(source_odds, source_links)
        cell = cells.starts[pair]
        for row in range(len(source)):
            for column in range(len(target)):
                to_source[cell], to_target[cell] = target_links[column, row], source_links[row, column]
                cell += 1


class WordAligner:
    """After `fit`, a cell's `to_source_` is the chance that its target word comes from its source word, and
    `to_target_` the reverse. Links count only as far as both directions agree (Liang, Taskar and Klein, 2006).
    """

    def __init__(self, iterations: int = 4) -> None:
        self.iterations = iterations

    def fit(self, cells: Cells, priors: Floats, on_iteration: Callable[[], object] = lambda: None) -> Self:
        numbers, size = cells.word_pairs()
        source_counts, target_counts = (
            np.bincount(side.words).astype(np.float32) for side in (cells.source, cells.target)
        )
        self.to_source_, self.to_target_ = np.zeros((2, len(numbers)), np.float32)
        counts = np.zeros(size, np.float32)
        state = (numbers, counts, priors, source_counts, target_counts, self.to_source_, self.to_target_)
        for iteration in range(self.iterations):
            if iteration:
                _count(numbers, self.to_source_, self.to_target_, counts)
            run_blocks(lambda block: _expect(cells, block.start, block.stop, *state), len(cells.starts) - 1, BLOCK)
            on_iteration()
        return self


@kernel
def _count(numbers: Ints, to_source: Floats, to_target: Floats, counts: Floats) -> None:
    counts[:] = 0
    for cell in range(len(numbers)):
        counts[numbers[cell]] += np.sqrt(to_source[cell] * to_target[cell])
