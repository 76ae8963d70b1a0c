"""The target span that best answers to a source span, given the word links of their sentences."""

from typing import NamedTuple

import numpy as np

from taiyaku.models.arrays import Floats, Ints
from taiyaku.models.jit import kernel
from taiyaku.models.parallel import run_blocks
from taiyaku.models.word_alignment import Cells

LONGEST = 8  # Target words.
FEATURES = (
    "target_least_linked",  # The least chance that a target word comes from the source span.
    "target_least_supported",  # The same for the support of dictionaries and readings.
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
    support: Floats  # The mean support of dictionaries and readings for the source span's words.


def match_spans(
    links: Links, edges: Edges, weights: Floats, pairs: Ints, first: Ints, last: Ints, keep: int = 1
) -> Matches:
    shape = (len(pairs), keep)
    found = Matches(
        np.zeros(shape, np.int64),
        np.zeros(shape, np.int64),
        np.full(shape, -np.inf, np.float32),
        np.zeros((*shape, len(FEATURES)), np.float32),
        np.zeros(shape, np.float32),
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
    for span in range(len(pairs)):
        pair = pairs[span]
        height = cells.source.starts[pair + 1] - cells.source.starts[pair]
        left = cells.target.starts[pair]
        width = cells.target.starts[pair + 1] - cells.target.starts[pair]
        top = firsts[span] - cells.source.starts[pair]
        size = lasts[span] - firsts[span]
        linked = np.zeros(width + 1)
        supported = np.zeros(width)
        claimed = np.zeros(width)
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
        source_linked = np.empty(size)
        source_supported = np.empty(size)
        answered = np.empty(size)
        for start in range(width):
            if linked[start] < 0.1 and linked[start + 1] < 0.3:
                continue
            source_linked[:] = source_supported[:] = answered[:] = 0
            link_sum = claim_sum = 0.0
            least_link = least_support = 1.0
            shape_score = edges.opening[left + start]
            for end in range(start, min(start + LONGEST, width)):
                if end > start:
                    shape_score += edges.joining[left + end]
                words = end - start + 1
                link_sum += linked[end]
                if shape_score == -np.inf or words - link_sum > 2.5:
                    break
                claim_sum += min(claimed[end], 1.0)
                least_link = min(least_link, linked[end])
                least_support = min(least_support, supported[end])
                unanswered = mean_link = mean_support = 0.0
                for row in range(size):
                    cell = cells.starts[pair] + (top + row) * width + end
                    source_linked[row] = min(1.0, source_linked[row] + max(to_target[cell], to_source[cell]))
                    source_supported[row] = max(source_supported[row], priors[cell])
                    answered[row] = min(1.0, answered[row] + 3 * to_source[cell] + 2 * priors[cell])
                    unanswered += 1 - answered[row]
                    mean_link += source_linked[row] / size
                    mean_support += source_supported[row] / size
                if link_sum < 0.25 or mean_link < 0.25:
                    continue
                left_behind = 0.0
                if start > 0 and edges.joining[left + start] > -np.inf:
                    left_behind += linked[start - 1]
                if end + 1 < width and edges.joining[left + end + 1] > -np.inf:
                    left_behind += linked[end + 1]
                surplus_words = float(max(words - size - 1, 0))
                missing_words = float(max(size - words, 0))
                values = (  # In the order of FEATURES.
                    least_link,
                    least_support,
                    left_behind,
                    claim_sum,
                    link_sum / total,
                    np.log(words),
                    surplus_words,
                    missing_words,
                    unanswered,
                )
                score = shape_score + edges.closing[left + end]
                for feature in range(len(weights)):
                    score += weights[feature] * values[feature]
                place = found.scores[span].argmin()
                if score > found.scores[span, place]:
                    found.first[span, place] = left + start
                    found.last[span, place] = left + end + 1
                    found.scores[span, place] = score
                    found.support[span, place] = mean_support
                    for feature in range(len(weights)):
                        found.features[span, place, feature] = values[feature]
