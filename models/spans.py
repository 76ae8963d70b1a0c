"""The target span that best answers to a source span, given the word links of their sentences."""

from typing import NamedTuple

import numpy as np

from taiyaku.models.arrays import Floats, Ints
from taiyaku.models.jit import kernel
from taiyaku.models.parallel import run_blocks
from taiyaku.models.word_alignment import Cells

LONGEST = 8  # Target words.
FEATURES = (
    "target_linked",  # The mean and the least chance that a target word comes from the source span.
    "target_least_linked",
    "target_unexplained",  # The expected number that do not.
    "source_linked",
    "source_least_linked",
    "target_supported",  # The same for the support of dictionaries and readings.
    "target_least_supported",
    "source_supported",
    "source_least_supported",
    "left_behind",  # Links from the source span to the words either side of the target one.
    "claimed",  # Links into the target span from other source words.
    "share",  # The target span's share of all the source span's links.
    "words",
    "surplus_words",
    "missing_words",
    "source_unanswered",  # Source words that neither produce nor translate any word of the target span.
)


class Links(NamedTuple):
    cells: Cells
    priors: Floats  # For each cell, the support of dictionaries and readings.
    to_source: Floats
    to_target: Floats


class Edges(NamedTuple):
    """For each target position, the score of a span that starts there, ends there, or reaches it from before."""

    opening: Floats
    closing: Floats
    joining: Floats  # -inf where no term goes on.


class Matches(NamedTuple):
    """The `keep` best rows for each source span, in no order. A row without a match scores -inf."""

    first: Ints
    last: Ints
    scores: Floats
    features: Floats


def match_spans(
    links: Links, edges: Edges, weights: Floats, pairs: Ints, first: Ints, last: Ints, keep: int = 1
) -> Matches:
    shape = (len(pairs), keep)
    found = Matches(
        np.zeros(shape, np.int64),
        np.zeros(shape, np.int64),
        np.full(shape, -np.inf, np.float32),
        np.zeros((*shape, len(FEATURES)), np.float32),
    )

    def match(block: slice) -> None:
        _match(
            links, edges, weights, pairs[block], first[block], last[block], Matches._make(part[block] for part in found)
        )

    run_blocks(match, len(pairs), 16_384)
    return found


@kernel
def _match(links: Links, edges: Edges, weights: Floats, pairs: Ints, firsts: Ints, lasts: Ints, found: Matches) -> None:
    cells, priors, to_source, to_target = links
    values = np.zeros(len(weights), np.float32)
    for span in range(len(pairs)):
        pair = pairs[span]
        height = cells.source.starts[pair + 1] - cells.source.starts[pair]
        left, width = cells.target.starts[pair], cells.target.starts[pair + 1] - cells.target.starts[pair]
        top, size = firsts[span] - cells.source.starts[pair], lasts[span] - firsts[span]
        linked, supported, claimed = np.zeros(width + 1), np.zeros(width), np.zeros(width)
        total = 1e-6
        for row in range(height):
            for column in range(width):
                cell = cells.starts[pair] + row * width + column
                if top <= row < top + size:
                    linked[column] += to_source[cell]
                    supported[column] = max(supported[column], priors[cell])
                    total += to_source[cell]
                else:
                    claimed[column] += to_target[cell]
        source_linked, source_supported, answered = np.empty(size), np.empty(size), np.empty(size)
        for start in range(width):
            if linked[start] < 0.1 and linked[start + 1] < 0.3:
                continue
            source_linked[:] = source_supported[:] = answered[:] = 0
            link_sum = support_sum = claim_sum = 0.0
            least_link = least_support = 1.0
            shape_score = edges.opening[left + start]
            for end in range(start, min(start + LONGEST, width)):
                if end > start:
                    shape_score += edges.joining[left + end]
                words = end - start + 1
                link_sum += linked[end]
                if shape_score == -np.inf or words - link_sum > 2.5:
                    break
                support_sum += supported[end]
                claim_sum += min(claimed[end], 1.0)
                least_link, least_support = min(least_link, linked[end]), min(least_support, supported[end])
                values[3] = values[7] = values[15] = 0
                values[4] = values[8] = 1
                for row in range(size):
                    cell = cells.starts[pair] + (top + row) * width + end
                    source_linked[row] = min(1.0, source_linked[row] + max(to_target[cell], to_source[cell]))
                    source_supported[row] = max(source_supported[row], priors[cell])
                    answered[row] = min(1.0, answered[row] + 3 * to_source[cell] + 2 * priors[cell])
                    values[15] += 1 - answered[row]
                    values[3] += source_linked[row] / size
                    values[7] += source_supported[row] / size
                    values[4], values[8] = min(values[4], source_linked[row]), min(values[8], source_supported[row])
                if link_sum < 0.25 or values[3] < 0.25:
                    continue
                values[0], values[1], values[2] = link_sum / words, least_link, words - link_sum
                values[5], values[6] = support_sum / words, least_support
                values[9] = 0
                if start > 0 and edges.joining[left + start] > -np.inf:
                    values[9] += linked[start - 1]
                if end + 1 < width and edges.joining[left + end + 1] > -np.inf:
                    values[9] += linked[end + 1]
                values[10], values[11], values[12] = claim_sum, link_sum / total, np.log(words)
                values[13], values[14] = max(words - size - 1, 0), max(size - words, 0)
                score = shape_score + edges.closing[left + end]
                for feature in range(len(weights)):
                    score += weights[feature] * values[feature]
                place = found.scores[span].argmin()
                if score > found.scores[span, place]:
                    found.first[span, place], found.last[span, place] = left + start, left + end + 1
                    found.scores[span, place] = score
                    for feature in range(len(weights)):
                        found.features[span, place, feature] = values[feature]
