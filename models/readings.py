"""Finds the stretch of Japanese characters that a romanised word could be a reading of."""

from typing import NamedTuple

import numpy as np

from taiyaku.models.arrays import Ints, Numbers
from taiyaku.models.jit import kernel
from taiyaku.models.word_alignment import Cells

MAX_LETTERS = 40
MAX_PATHS = 512  # Ways of reading a word so far.


class Ragged(NamedTuple):
    starts: Ints
    values: Ints


class Spellings(NamedTuple):
    source_characters: Ragged  # For each Japanese word, its characters' numbers.
    first_readings: Ints  # Character c has the readings first_readings[c]:first_readings[c + 1].
    readings: Ragged  # Letters, from 0 to 25.
    initials: Ints  # For each character, a bit for each letter that a reading of it starts with.
    target_letters: Ragged  # For each English word; none unless it could be romanised Japanese.


@kernel
def _advance(spellings: Spellings, character: int, letters: Ints, reached: int) -> int:
    """`reached` has a bit for each number of letters read so far. Returns the same after one more character."""
    starts, values = spellings.readings
    further = 0
    for done in range(len(letters)):
        if not (reached >> done) & 1 or not (spellings.initials[character] >> letters[done]) & 1:
            continue
        for reading in range(spellings.first_readings[character], spellings.first_readings[character + 1]):
            length = starts[reading + 1] - starts[reading]
            same = 0
            while (
                same < length and done + same < len(letters) and values[starts[reading] + same] == letters[done + same]
            ):
                same += 1
            if same == length:
                further |= 1 << (done + length)
    return further


@kernel
def raise_reading_priors(
    cells: Cells,
    first: int,
    last: int,
    source_words: Ints,
    target_words: Ints,
    adjacent: Ints,
    spellings: Spellings,
    priors: Numbers,
    scale: float,
) -> None:
    """`source_words` and `target_words` number each position in `spellings`; `adjacent` marks those that touch the last."""
    character_starts, characters = spellings.source_characters
    letter_starts, all_letters = spellings.target_letters
    for pair in range(first, last):
        top = cells.source.starts[pair]
        bottom = cells.source.starts[pair + 1]
        left = cells.target.starts[pair]
        width = cells.target.starts[pair + 1] - cells.target.starts[pair]
        for column in range(width):
            word = target_words[left + column]
            letters = all_letters[letter_starts[word] : letter_starts[word + 1]]
            for start in range(top, bottom if len(letters) else top):
                for opening in range(character_starts[source_words[start]], character_starts[source_words[start] + 1]):
                    if not (spellings.initials[characters[opening]] >> letters[0]) & 1:
                        continue
                    position = start
                    place = opening
                    reached = 1
                    length = 0
                    while reached:
                        reached = _advance(spellings, characters[place], letters, reached)
                        place, length = place + 1, length + 1
                        if reached >> len(letters):
                            # One character read as two letters is often chance; two characters hardly ever.
                            strength = scale * min(1.0, 0.1 * len(letters) + (0.5 if length > 1 else 0.05))
                            for row in range(start - top, position - top + 1):
                                cell = cells.starts[pair] + row * width + column
                                priors[cell] = max(priors[cell], strength)
                            break
                        if place == character_starts[source_words[position] + 1]:
                            position += 1
                            if position == bottom or not adjacent[position]:
                                break
                            place = character_starts[source_words[position]]


class LetterTrie(NamedTuple):
    """Romanised words, letter by letter from node 0."""

    children: Ints  # Nodes by letters; 0 where there is none.
    words: Ints  # The number of the spelling that ends at each node, or -1.

    @classmethod
    def of(cls, letters: Ragged) -> tuple[LetterTrie, Ints]:
        """Returns it, and the number of each word's spelling, or -1 for an empty word."""
        lengths = np.diff(letters.starts)
        nodes = np.zeros(len(lengths), np.int64)
        children = np.zeros((len(letters.values) + 1, 26), np.int32)
        size = 1
        for depth in range(lengths.max(initial=0)):
            going_on = np.flatnonzero(lengths > depth)
            steps, places = np.unique(
                nodes[going_on] * 26 + letters.values[letters.starts[going_on] + depth], return_inverse=True
            )
            children.flat[steps] = np.arange(size, size + len(steps))
            nodes[going_on] = size + places
            size += len(steps)
        words = np.full(size, -1, np.int64)
        words[nodes[lengths > 0]] = nodes[lengths > 0]
        return cls(children[:size], words), words[nodes]


@kernel
def read_aloud(spellings: Spellings, trie: LetterTrie, found: Ints) -> int:
    """Finds every spelling of the trie that a whole source word can be read as.

    Fills `found` with rows of the word and the spelling, as far as it has room. Returns how many there are.
    """
    word_starts, characters = spellings.source_characters
    starts, letters = spellings.readings
    reached = np.empty((2, MAX_PATHS), np.int64)
    count = 0
    for word in range(len(word_starts) - 1):
        reached[0, 0] = 0
        size = 1
        for place in range(word_starts[word], word_starts[word + 1]):
            character = characters[place]
            further = 0
            for path in range(size):
                for reading in range(spellings.first_readings[character], spellings.first_readings[character + 1]):
                    node = reached[0, path]
                    for letter in range(starts[reading], starts[reading + 1]):
                        node = trie.children[node, letters[letter]]
                        if node == 0:
                            break
                    if node and further < MAX_PATHS:
                        reached[1, further] = node
                        further += 1
            for path in range(further):
                reached[0, path] = reached[1, path]
            size = further
        for path in range(size):
            if trie.words[reached[0, path]] >= 0:
                if count < len(found):
                    found[count, 0] = word
                    found[count, 1] = trie.words[reached[0, path]]
                count += 1
    return count
