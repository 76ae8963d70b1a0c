"""How far the pieces of a source term and the words of a target phrase account for each other.

A piece is a stretch of a term's characters, given as a bit mask. A table gives each piece's target words, with
strengths from 0 to 1.
"""

from typing import NamedTuple

import numpy as np

from taiyaku.models.arrays import Floats, Ints, Matrix, Rows
from taiyaku.models.jit import kernel
from taiyaku.models.matrices import rows_of
from taiyaku.models.parallel import run_blocks
from taiyaku.models.readings import Ragged

MAX_CHARACTERS = 62
MEASURES = (
    "target_mean",  # The mean and the least strength of the target words.
    "target_least",
    "source_mean",  # The same of the source's characters, by their weights.
    "source_least",
    "source_head",  # The strength of the source's last character.
    "doubled",  # Target words that owe their strength to the same characters as an earlier one.
    "reversed",  # Neighbouring target words whose pieces lie in the other order.
)
TARGET_MEAN, TARGET_LEAST, SOURCE_MEAN, SOURCE_LEAST, SOURCE_HEAD, DOUBLED, REVERSED = range(len(MEASURES))
BLOCK = 1024  # Terms.
NEEDED = 0.5  # A phrase is tried only if the two words that it is filed by have this strength together.


class Terms(NamedTuple):
    piece_starts: Ints
    pieces: Ints  # Rows of the table.
    masks: Ints
    character_starts: Ints
    weights: Floats  # How much each character says.


class Index(NamedTuple):
    """For each target word, the phrases that are filed under it."""

    starts: Ints
    phrases: Ints
    partners: Ints  # Another of each phrase's words, or its only one again.


class _Reach(NamedTuple):
    """The links of one term, by target word. Each word's are a chain, from `latest` through `earlier`."""

    latest: Ints
    strongest: Floats
    earlier: Ints
    words: Ints
    masks: Ints
    strengths: Floats


def _new_reach(terms: Terms, table: Rows, width: int) -> _Reach:
    links = np.append(0, np.cumsum(np.diff(table[0])[terms.pieces]))
    room = int(np.diff(links[terms.piece_starts]).max(initial=0))
    return _Reach(
        np.full(width, -1, np.int32),
        np.zeros(width, np.float32),
        np.empty(room, np.int32),
        np.empty(room, np.int32),
        np.empty(room, np.int64),
        np.empty(room, np.float32),
    )


@kernel
def _enter(terms: Terms, table: Rows, term: int, reach: _Reach, size: int) -> int:
    """Replaces the `size` links in `reach` by the term's. Returns their number."""
    for link in range(size):
        reach.latest[reach.words[link]] = -1
        reach.strongest[reach.words[link]] = 0
    starts, words, strengths = table
    link = 0
    for place in range(terms.piece_starts[term], terms.piece_starts[term + 1]):
        piece = terms.pieces[place]
        for entry in range(starts[piece], starts[piece + 1]):
            word = words[entry]
            reach.earlier[link] = reach.latest[word]
            reach.words[link] = word
            reach.masks[link] = terms.masks[place]
            reach.strengths[link] = strengths[entry]
            reach.latest[word] = link
            reach.strongest[word] = max(reach.strongest[word], strengths[entry])
            link += 1
    return link


@kernel
def _measure(reach: _Reach, weights: Floats, words: Ints, covered: Floats, out: Floats) -> None:
    """Fills `out` in the order of MEASURES. `covered` is room for a strength a character."""
    for character in range(len(weights)):
        covered[character] = 0
    target_sum = doubled = crossed = 0.0
    target_least = 1.0
    used = previous = 0
    for word in words:
        strength = reach.strongest[word]
        target_sum += strength
        target_least = min(target_least, strength)
        link, own, is_new = reach.latest[word], 0, False
        while link >= 0:
            mask = reach.masks[link]
            for character in range(len(weights)):
                if (mask >> character) & 1:
                    covered[character] = max(covered[character], reach.strengths[link])
            # Of its good links, a word owes itself to the narrowest that no other word has used.
            is_free = mask & used == 0
            if reach.strengths[link] >= 0.6 * strength and (
                own == 0 or is_free > is_new or (is_free == is_new and mask & own == mask)
            ):
                own, is_new = mask, is_free
            link = reach.earlier[link]
        if own:
            doubled += not is_new
            crossed += own & previous == 0 and own < previous
            used |= own
            previous = own
    source_sum = total = 1e-6
    source_least = 1.0
    for character in range(len(weights)):
        source_sum += weights[character] * covered[character]
        total += weights[character]
        source_least = min(source_least, 1 - min(3 * weights[character], 1.0) * (1 - covered[character]))
    out[TARGET_MEAN] = target_sum / len(words)
    out[TARGET_LEAST] = target_least
    out[SOURCE_MEAN] = source_sum / total
    out[SOURCE_LEAST] = source_least
    out[SOURCE_HEAD] = covered[len(weights) - 1]
    out[DOUBLED] = doubled
    out[REVERSED] = crossed


@kernel
def _measure_pairs(
    terms: Terms, table: Rows, phrases: Ragged, reach: _Reach, sources: Ints, targets: Ints, out: Floats
) -> None:
    covered = np.empty(MAX_CHARACTERS, np.float32)
    size = 0
    for pair in range(len(sources)):
        term = sources[pair]
        if pair == 0 or term != sources[pair - 1]:
            size = _enter(terms, table, term, reach, size)
        weights = terms.weights[terms.character_starts[term] : terms.character_starts[term + 1]]
        words = phrases.values[phrases.starts[targets[pair]] : phrases.starts[targets[pair] + 1]]
        _measure(reach, weights, words, covered, out[pair])


def measure(terms: Terms, table: Matrix, phrases: Ragged, sources: Ints, targets: Ints) -> dict[str, Floats]:
    """MEASURES for the listed pairs. Quickest when pairs of one term are together."""
    out = np.zeros((len(sources), len(MEASURES)), np.float32)
    rows = rows_of(table)
    blank = _new_reach(terms, rows, table.shape[1])

    def work(block: slice) -> None:
        reach = _Reach._make(part.copy() for part in blank)
        _measure_pairs(
            terms, rows, phrases, reach, sources[block].astype(np.int64), targets[block].astype(np.int64), out[block]
        )

    run_blocks(work, len(sources), 32 * BLOCK)
    return dict(zip(MEASURES, out.T, strict=True))


@kernel
def _add_masses(reach: _Reach, size: int, weights: Floats, masses: Floats) -> None:
    total = 1e-6
    for weight in weights:
        total += weight
    for link in range(size):
        for character in range(len(weights)):
            if (reach.masks[link] >> character) & 1:
                masses[reach.words[link]] += reach.strengths[link] * weights[character] / total


@kernel
def _search(
    terms: Terms,
    table: Rows,
    phrases: Ragged,
    index: Index,
    merits: Floats,
    reach: _Reach,
    wanted: Ints,
    found: Ints,
    scores: Floats,
) -> None:
    covered = np.empty(MAX_CHARACTERS, np.float32)
    out = np.empty(len(MEASURES), np.float32)
    tried = np.full(len(merits), -1, np.int32)
    masses = np.zeros(len(reach.strongest), np.float32)  # At most, the share of the term that each word covers.
    phrase_starts, phrase_words = phrases
    filed_starts, filed, partners = index
    strongest = reach.strongest
    size = 0
    last = found.shape[1] - 1
    for row in range(len(found)):
        term = wanted[row]
        size = _enter(terms, table, term, reach, size)
        weights = terms.weights[terms.character_starts[term] : terms.character_starts[term + 1]]
        _add_masses(reach, size, weights, masses)
        for link in range(size):
            word = reach.words[link]
            if reach.latest[word] != link:
                continue
            needed = NEEDED - strongest[word]
            # Unsigned indices spare the test for negative ones.
            for entry in range(np.uint64(filed_starts[word]), np.uint64(filed_starts[word + 1])):
                if strongest[np.uint32(partners[entry])] < needed:
                    continue
                phrase = np.uint32(filed[entry])
                first, end = np.uint64(phrase_starts[phrase]), np.uint64(phrase_starts[phrase + 1])
                total = mass = 0.0
                least = 1.0
                for token in range(first, end):
                    other = np.uint32(phrase_words[token])
                    total += strongest[other]
                    mass += masses[other]
                    least = min(least, strongest[other])
                fit = total / (end - first) * merits[phrase] * (0.5 + 0.5 * least)
                if fit * min(mass, 1.0) <= scores[row, last] or tried[phrase] == term:
                    continue
                tried[phrase] = term
                _measure(reach, weights, phrase_words[first:end], covered, out)
                score = fit * out[SOURCE_MEAN] * (0.6 + 0.4 * out[SOURCE_LEAST])
                place = last
                if score > scores[row, last]:
                    while place > 0 and scores[row, place - 1] < score:
                        found[row, place] = found[row, place - 1]
                        scores[row, place] = scores[row, place - 1]
                        place -= 1
                    found[row, place] = phrase
                    scores[row, place] = score
        for link in range(size):
            masses[reach.words[link]] = 0


def shortlist(
    terms: Terms, table: Matrix, phrases: Ragged, index: Index, merits: Floats, wanted: Ints, limit: int, floor: float
) -> tuple[Ints, Ints]:
    """Each wanted term with the phrases that cover it best, of those that its pieces lead to. No other phrase is looked at."""
    size = len(wanted)
    found = np.full((size, limit), -1, np.int64)
    scores = np.full((size, limit), floor, np.float32)
    rows = rows_of(table)
    blank = _new_reach(terms, rows, table.shape[1])

    def work(block: slice) -> None:
        reach = _Reach._make(part.copy() for part in blank)
        _search(terms, rows, phrases, index, merits, reach, wanted[block], found[block], scores[block])

    run_blocks(work, size, BLOCK)
    sources, ranks = np.nonzero(found >= 0)
    return wanted[sources], found[sources, ranks]
