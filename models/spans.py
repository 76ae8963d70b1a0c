"""The English span that best answers to a Japanese span, given the word links of their sentences."""

from typing import NamedTuple

import numpy as np

from taiyaku.models.arrays import Floats, Ints
from taiyaku.models.threads import kernel, run_blocks
from taiyaku.models.word_alignment import Cells

LONGEST = 8  # English words.
FEATURES = (
    "en_linked",  # The mean and the least chance that an English word comes from the Japanese span.
    "en_least_linked",
    "en_unexplained",  # The expected number that do not.
    "ja_linked",
    "ja_least_linked",
    "en_supported",  # The same for the support of dictionaries and readings.
    "en_least_supported",
    "ja_supported",
    "ja_least_supported",
    "left_behind",  # Links from the Japanese span to the words either side of the English one.
    "claimed",  # Links into the English span from other Japanese words.
    "share",  # The English span's share of all the Japanese span's links.
    "words",
    "surplus_words",
    "missing_words",
    "ja_unanswered",  # Japanese words that neither produce nor translate any word of the English span.
)


class Links(NamedTuple):
    cells: Cells
    priors: Floats  # For each cell, the support of dictionaries and readings.
    to_ja: Floats
    to_en: Floats


class Edges(NamedTuple):
    """For each English position, the score of a span that starts there, ends there, or reaches it from before."""

    opening: Floats
    closing: Floats
    joining: Floats  # -inf where no term goes on.


class Matches(NamedTuple):
    """The `keep` best rows for each Japanese span, in no order. A row without a match scores -inf."""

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
    cells, priors, to_ja, to_en = links
    values = np.zeros(len(weights), np.float32)
    for span in range(len(pairs)):
        pair = pairs[span]
        height = cells.ja.starts[pair + 1] - cells.ja.starts[pair]
        left, width = cells.en.starts[pair], cells.en.starts[pair + 1] - cells.en.starts[pair]
        top, size = firsts[span] - cells.ja.starts[pair], lasts[span] - firsts[span]
        linked, supported, claimed = np.zeros(width + 1), np.zeros(width), np.zeros(width)
        total = 1e-6
        for row in range(height):
            for column in range(width):
                cell = cells.starts[pair] + row * width + column
                if top <= row < top + size:
                    linked[column] += to_ja[cell]
                    supported[column] = max(supported[column], priors[cell])
                    total += to_ja[cell]
                else:
                    claimed[column] += to_en[cell]
        ja_linked, ja_supported, answered = np.empty(size), np.empty(size), np.empty(size)
        for start in range(width):
            if linked[start] < 0.1 and linked[start + 1] < 0.3:
                continue
            ja_linked[:] = ja_supported[:] = answered[:] = 0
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
                    ja_linked[row] = min(1.0, ja_linked[row] + max(to_en[cell], to_ja[cell]))
                    ja_supported[row] = max(ja_supported[row], priors[cell])
                    answered[row] = min(1.0, answered[row] + 3 * to_ja[cell] + 2 * priors[cell])
                    values[15] += 1 - answered[row]
                    values[3] += ja_linked[row] / size
                    values[7] += ja_supported[row] / size
                    values[4], values[8] = min(values[4], ja_linked[row]), min(values[8], ja_supported[row])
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
