"""64-bit codes of strings that can be joined without spelling them: the code of a text follows from its pieces'."""

from collections.abc import Sequence

import numpy as np

from taiyaku.models.arrays import Flags, Ints, places_in, spread, starts_of

MAX_PIECES = 64  # In a text that is searched for.
BASE = np.uint64(0x9E3779B97F4A7C15)  # Of a polynomial over code points, modulo 2**64.


class TextCodes:
    """`codes` has each piece's own. An empty piece leaves any text as it is."""

    def __init__(self, pieces: Sequence[str]) -> None:
        lengths = np.fromiter(map(len, pieces), np.int64, len(pieces))
        powers = np.cumprod(np.append(np.uint64(1), np.full(lengths.max(initial=0), BASE)))
        characters = np.frombuffer("".join(pieces).encode("utf-32-le"), np.uint32)
        remaining = np.repeat(lengths, lengths) - 1 - spread(np.zeros_like(lengths), lengths)
        sums = np.append(np.uint64(0), np.cumsum(characters * powers[remaining]))
        self.codes: Ints = np.diff(sums[starts_of(lengths)])
        self._shifts = powers[lengths]

    def of_spans(self, pieces: Ints, first: Ints, last: Ints) -> Ints:
        """The code of each text pieces[first[i]:last[i]], none of them empty."""
        codes = self.codes[pieces[first]]
        rows = np.flatnonzero(last - first > 1)
        step = 1
        while len(rows):
            following = pieces[first[rows] + step]
            codes[rows] = codes[rows] * self._shifts[following] + self.codes[following]
            step += 1
            rows = rows[last[rows] - first[rows] > step]
        return codes

    def find(self, pieces: Ints, breaks: Flags, wanted: Sequence[str]) -> tuple[Ints, Ints, Ints]:
        """Every span of pieces that spells a wanted text, and neither starts nor ends with an empty piece.

        No span goes on into a piece that `breaks` marks. Returns their starts, their ends and the texts' numbers.
        """
        targets, numbers = np.unique(TextCodes(wanted).codes, return_index=True)
        prefixes = np.unique(TextCodes([text[:size] for text in wanted for size in range(1, len(text) + 1)]).codes)
        first = np.flatnonzero((places_in(prefixes, self.codes) >= 0)[pieces])
        last = first + 1
        codes = self.codes[pieces[first]]
        goes_on = np.append(~breaks[: len(pieces)], False)
        found = [(first[:0], last[:0], numbers[:0])]
        for _ in range(MAX_PIECES):
            places = places_in(targets, codes)
            is_match = (places >= 0) & (self._shifts[pieces[last - 1]] != 1)
            found.append((first[is_match], last[is_match], numbers[places[is_match]]))
            rows = np.flatnonzero(goes_on[last])
            following = pieces[last[rows]]
            codes = codes[rows] * self._shifts[following] + self.codes[following]
            is_prefix = places_in(prefixes, codes) >= 0
            first, last, codes = first[rows[is_prefix]], last[rows[is_prefix]] + 1, codes[is_prefix]
            if not len(first):
                break
        starts, ends, texts = map(np.concatenate, zip(*found, strict=True))
        return starts, ends, texts
