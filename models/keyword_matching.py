"""The default keyword aligner. It keeps the HMM's constraint, that words link only within linked keywords, and adds:

both directions in agreement, one partner at most, priors on words, the memory of whole keyword pairs, and a
preference for order and for likeness that is only as strong as the lists themselves bear out.

Every keyword of a list meets every target one in a *slot*, as their words do in cells.
"""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from taiyaku.models.arrays import Floats, Ints, spread
from taiyaku.models.jit import kernel
from taiyaku.models.keyword_hmm import Lists
from taiyaku.models.parallel import run_blocks
from taiyaku.models.word_alignment import Cells

BLOCK = 2048  # Lists.
PRIOR_WEIGHT = 1.0  # A dictionary entry is worth this many observations.
NOVELTY = 1.0  # How readily a keyword that was linked before takes a new partner.
UNLINKED_WORD = 0.15
# Words repeat each other's evidence, and so do neighbouring links, so each counts for less than in full.
WORD_TRUST = 0.7
ORDER_TRUST = 0.5
CAUTION = 0.3  # Keywords of one record are on one subject, so they look alike oftener than chance would have it.
ORDER_BINS = 36
LIKENESS_BINS = 16
SAMPLE = 15_000  # Lists, to learn from what order and likeness are worth.
SURE = 0.9
BYTE = 255.0  # Cells are many, so their priors and links are bytes, in which this stands for 1.
NEGLIGIBLE = 0.002  # A list with no more doubt than this about any link is settled, and is not gone over again.


Likenesses = Callable[[Ints], list[Ints]]  # Puts each of the given slots in a bin, once for each kind of likeness.


class LinkCounts(NamedTuple):
    """Expected counts of links, between words or between keywords."""

    numbers: Ints  # Each cell's pair.
    own: Floats  # Each cell's last contribution, which is no evidence for itself.
    pairs: Floats
    source: Floats  # How often each word was in a linked keyword, or each keyword was linked.
    target: Floats
    source_chance: Floats  # Its share of all occurrences.
    target_chance: Floats

    @classmethod
    def of(cls, cells: Cells, kind: type) -> Self:
        numbers, size = cells.word_pairs()
        shares = [
            ((np.bincount(side.words) + 0.5) / (len(side.words) + 500)).astype(np.float32)
            for side in (cells.source, cells.target)
        ]
        return cls(
            numbers,
            np.zeros(len(numbers), kind),
            np.zeros(size, np.float32),
            *map(np.zeros_like, shares),
            *shares,
        )

    def with_own_counts(self) -> Self:
        return self._replace(pairs=self.pairs.copy(), source=self.source.copy(), target=self.target.copy())

    def reset_to(self, other: Self) -> None:
        self.pairs[:] = other.pairs
        self.source[:] = other.source
        self.target[:] = other.target


@kernel
def match(odds: Floats, chances: Floats) -> None:
    """The chance of each link, if a keyword has one partner at most, by belief propagation (Williams and Lau, 2014)."""
    height, width = odds.shape
    chances[:] = 1
    for _ in range(8):
        for row in range(height):
            total = 1.0
            for column in range(width):
                total += odds[row, column] * chances[row, column]
            for column in range(width):
                chances[row, column] = odds[row, column] / max(total - odds[row, column] * chances[row, column], 1.0)
        for column in range(width):
            total = 1.0
            for row in range(height):
                total += chances[row, column]
            for row in range(height):
                chances[row, column] = 1 / max(total - chances[row, column], 1.0)
    for row in range(height):
        total = 1.0
        for column in range(width):
            chances[row, column] *= odds[row, column]
            total += chances[row, column]
        for column in range(width):
            chances[row, column] /= total


@kernel
def _order_bins(chances: Floats, bins: Ints) -> None:
    """Describes each slot by the other links: those next to it on the diagonal, those it crosses, and their own order."""
    height, width = chances.shape
    before = np.zeros((height + 1, width + 1))
    for row in range(height):
        for column in range(width):
            before[row + 1, column + 1] = (
                chances[row, column] + before[row, column + 1] + before[row + 1, column] - before[row, column]
            )
    crossings = np.empty((height, width))
    disorder = 0.0
    for row in range(height):
        for column in range(width):
            crossings[row, column] = (
                before[row, width] - before[row, column + 1] + before[height, column] - before[row + 1, column]
            )
            disorder += chances[row, column] * crossings[row, column] / 2
    for row in range(height):
        for column in range(width):
            previous = chances[row - 1, column - 1] if row and column else 1.0 * (row == column)
            following = (
                chances[row + 1, column + 1]
                if row + 1 < height and column + 1 < width
                else 1.0 * (height - row == width - column)
            )
            others = disorder - chances[row, column] * crossings[row, column]
            state = (3 * (others > 0.7) + min(int(crossings[row, column] + 0.5), 2)) * 3 + int(
                previous + following + 0.5
            )
            bins[row * width + column] = 2 * state + (height == width and row == column)


@kernel
def _expect(
    lists: Lists,
    slots: Cells,
    pairs: Ints,
    words: LinkCounts,
    keywords: LinkCounts,
    priors: Ints,
    offsets: Floats,
    order: Floats,
    bins: Ints,
    doubts: Floats,
) -> None:
    cells = lists.cells
    for pair in pairs:
        top, left = cells.source.starts[pair], cells.target.starts[pair]
        rows, columns = cells.source.starts[pair + 1] - top, cells.target.starts[pair + 1] - left
        source = slots.source.words[slots.source.starts[pair] : slots.source.starts[pair + 1]]
        target = slots.target.words[slots.target.starts[pair] : slots.target.starts[pair + 1]]
        height = len(source)
        width = len(target)
        start = slots.starts[pair]
        chances = np.empty((height, width))
        source_linked = np.zeros(height)
        target_linked = np.zeros(width)
        source_sizes = np.zeros(height)
        target_sizes = np.zeros(width)
        for a in range(height):
            for b in range(width):
                source_linked[a] += keywords.own[start + a * width + b]
                target_linked[b] += keywords.own[start + a * width + b]
        for column in range(columns):
            target_sizes[lists.target_keywords[left + column]] += 1

        # How much likelier each word is from each keyword of the other list than from nowhere.
        to_target, to_source = np.empty((rows, columns)), np.empty((rows, columns))
        target_given, source_given = np.zeros((height, columns)), np.zeros((rows, width))
        for row in range(rows):
            word = cells.source.words[top + row]
            a = lists.source_keywords[top + row]
            source_sizes[a] += 1
            source_share = 1 / (max(words.source[word] - source_linked[a], 0.0) + PRIOR_WEIGHT)
            for column in range(columns):
                other = cells.target.words[left + column]
                b = lists.target_keywords[left + column]
                cell = cells.starts[pair] + row * columns + column
                seen = max(words.pairs[words.numbers[cell]] - words.own[cell] / BYTE, 0.0)
                evidence = seen * seen / (seen + 0.3) + 0.5 * PRIOR_WEIGHT * (priors[cell] / BYTE) ** 3
                target_share = 1 / (max(words.target[other] - target_linked[b], 0.0) + PRIOR_WEIGHT)
                to_target[row, column] = (evidence / words.target_chance[other] + 0.6 * PRIOR_WEIGHT) * source_share
                to_source[row, column] = (evidence / words.source_chance[word] + 0.6 * PRIOR_WEIGHT) * target_share
                target_given[a, column] += to_target[row, column]
                source_given[row, b] += to_source[row, column]
        from_words = np.zeros((height, width))
        for a in range(height):
            for column in range(columns):
                target_given[a, column] += UNLINKED_WORD * source_sizes[a]
                from_words[a, lists.target_keywords[left + column]] += np.log(target_given[a, column] / source_sizes[a])
        for row in range(rows):
            for b in range(width):
                source_given[row, b] += UNLINKED_WORD * target_sizes[b]
                from_words[lists.source_keywords[top + row], b] += np.log(source_given[row, b] / target_sizes[b])

        odds = np.empty((height, width))
        for a in range(height):
            for b in range(width):
                slot = start + a * width + b
                seen = max(keywords.pairs[keywords.numbers[slot]] - keywords.own[slot], 0.0)
                fresh = NOVELTY * np.exp(min(WORD_TRUST * from_words[a, b] / 2 + offsets[slot], 25.0))
                remembered = (
                    seen
                    * seen
                    / (seen + 0.3)
                    / np.sqrt(keywords.source_chance[source[a]] * keywords.target_chance[target[b]])
                )
                linked = (max(keywords.source[source[a]] - source_linked[a], 0.0) + NOVELTY) * (
                    max(keywords.target[target[b]] - target_linked[b], 0.0) + NOVELTY
                )
                odds[a, b] = (fresh + remembered) / np.sqrt(linked) * order[bins[slot]] / max(height, width)
        match(odds, chances)
        _order_bins(chances, bins[start : start + height * width])
        doubts[pair] = 0
        for a in range(height):
            for b in range(width):
                keywords.own[start + a * width + b] = chances[a, b]
                doubts[pair] = max(doubts[pair], min(chances[a, b], 1 - chances[a, b]))
        for row in range(rows):
            for column in range(columns):
                a, b = lists.source_keywords[top + row], lists.target_keywords[left + column]
                link = 0.0
                if chances[a, b] > NEGLIGIBLE:
                    link = np.sqrt(
                        to_target[row, column]
                        * to_source[row, column]
                        / (target_given[a, column] * source_given[row, b])
                    )
                words.own[cells.starts[pair] + row * columns + column] = chances[a, b] * link * BYTE


@kernel
def _remember(lists: Lists, slots: Cells, pairs: Ints, words: LinkCounts, keywords: LinkCounts) -> None:
    """Adds these lists' links to the counts."""
    cells = lists.cells
    for pair in pairs:
        for cell in range(cells.starts[pair], cells.starts[pair + 1]):
            if words.own[cell]:
                words.pairs[words.numbers[cell]] += words.own[cell] / BYTE
        for slot in range(slots.starts[pair], slots.starts[pair + 1]):
            if keywords.own[slot] > NEGLIGIBLE / 10:
                keywords.pairs[keywords.numbers[slot]] += keywords.own[slot]
        top, left = slots.source.starts[pair], slots.target.starts[pair]
        height, width = slots.source.starts[pair + 1] - top, slots.target.starts[pair + 1] - left
        linked = np.zeros(height + width)
        for a in range(height):
            for b in range(width):
                chance = keywords.own[slots.starts[pair] + a * width + b]
                linked[a] += chance
                linked[height + b] += chance
                keywords.source[slots.source.words[top + a]] += chance
                keywords.target[slots.target.words[left + b]] += chance
        for position in range(cells.source.starts[pair], cells.source.starts[pair + 1]):
            words.source[cells.source.words[position]] += linked[lists.source_keywords[position]]
        for position in range(cells.target.starts[pair], cells.target.starts[pair + 1]):
            words.target[cells.target.words[position]] += linked[height + lists.target_keywords[position]]


def _log_ratios(bins: Ints, chances: Floats, size: int) -> Floats:
    """How much commoner each bin is among links than among the other slots."""
    totals = np.bincount(bins, minlength=size)
    linked = np.bincount(bins, chances, size)
    rate = (linked.sum() + 0.5) / (totals.sum() + 1)
    return np.asarray(
        np.log((linked + rate) / (totals - linked + 1 - rate).clip(min=1e-3) * (1 - rate) / rate), np.float32
    )


class KeywordMatcher:
    """After `fit`, `chances_` has each slot's chance of being a link, and `links_` each cell's, in bytes."""

    def __init__(self, iterations: int = 4) -> None:
        self.iterations = iterations

    def fit(
        self,
        lists: Lists,
        slots: Cells,
        memories: tuple[LinkCounts, LinkCounts],
        priors: Ints,
        likenesses: Likenesses,
        on_iteration: Callable[[], object] = lambda: None,
    ) -> Self:
        """`slots` has the lists' keywords for words. `memories` are blank ones, of the cells and of the slots."""
        (words, keywords) = memories
        settled = [memory.with_own_counts() for memory in memories]
        offsets, bins = np.zeros(len(keywords.own), np.float32), np.zeros(len(keywords.own), np.int8)
        size = len(slots.starts) - 1
        order = np.full(ORDER_BINS, 3.0)
        doubts = np.ones(size)
        open_lists = np.arange(size)
        sample = _slots_of(slots, open_lists[:: size // SAMPLE + 1])
        sample_bins = likenesses(sample)

        def expect(block: slice) -> None:
            _expect(lists, slots, open_lists[block], words, keywords, priors, offsets, order, bins, doubts)

        bins[slots.diagonals()[1]], order[1] = 1, 9.0
        run_blocks(expect, size, BLOCK)
        diagonal, tidiness = _tidiness(slots, keywords.own)
        compared, alike = sample, sample_bins
        for iteration in range(self.iterations):
            if iteration:
                is_open = doubts[open_lists] > NEGLIGIBLE
                _remember(lists, slots, open_lists[~is_open], settled[0], settled[1])
                open_lists = open_lists[is_open]
            # Comparing is slow, so beyond the sample it is kept for the lists that counts alone do not settle.
            if iteration == 1 and len(sample) < len(bins):
                alike = likenesses(compared := _slots_of(slots, open_lists))
            words.reset_to(settled[0])
            keywords.reset_to(settled[1])
            _remember(lists, slots, open_lists, words, keywords)
            chances = keywords.own[sample]
            offsets[:] = 0
            offsets[compared] = sum(
                _log_ratios(known, chances, LIKENESS_BINS)[found]
                for known, found in zip(sample_bins, alike, strict=True)
            )
            offsets[diagonal] += tidiness
            linked = keywords.source.sum(dtype=np.float64)
            free = (len(slots.source.words) - linked + 1) * (len(slots.target.words) - linked + 1)
            # The odds that two keywords belong together, and are not both without a partner.
            together = min(linked * size * CAUTION / free, 300)
            order[:] = np.exp(ORDER_TRUST * _log_ratios(bins[sample], chances, ORDER_BINS)) * together
            run_blocks(expect, len(open_lists), BLOCK)
            on_iteration()
        self.chances_, self.links_ = keywords.own, words.own
        return self


def _slots_of(slots: Cells, pairs: Ints) -> Ints:
    return spread(slots.starts[pairs], slots.starts[pairs + 1])


def _tidiness(slots: Cells, chances: Floats) -> tuple[Ints, float]:
    """The diagonals of lists of equal length, and their log odds, which are high if no sure link lies elsewhere.

    It is judged once, before the model can have talked itself into any link.
    """
    pairs, diagonal = slots.diagonals()
    diagonal = diagonal[(np.diff(slots.source.starts) == np.diff(slots.target.starts))[pairs]]
    inside = np.count_nonzero(chances[diagonal] > SURE)
    sure = np.count_nonzero(chances > SURE)
    return diagonal, max(0.0, np.log((inside + 1) / (sure - inside + 0.01)) - 1.5)
