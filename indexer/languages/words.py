"""What both analysers say about a word."""

from enum import IntEnum
from typing import Any, NamedTuple

from numpy.typing import NDArray


class Tag(IntEnum):
    """Parts of speech, as coarse as term patterns need. Workspaces store the numbers."""

    SPACE = 0
    SYMBOL = 1
    FUNCTION = 2
    NUMBER = 3
    NOUN = 4
    ACTION = 5  # A noun that is also a verb: 獲得, record.
    NAME = 6
    PERSON = 7
    FOREIGN = 8  # Latin script in Japanese; a word in no lexicon in English.
    PREFIX = 9
    SUFFIX = 10
    COUNTER = 11
    ADVERBIAL = 12  # A noun that also serves as an adverb: 現在, 場合.
    ADJECTIVE = 13
    VERB = 14
    PARTICIPLE = 15
    GERUND = 16
    ADVERB = 17


NOMINAL = tuple(tag for tag in Tag if Tag.NUMBER <= tag <= Tag.ADVERBIAL)

# Surface, dictionary form, reading, search term (empty for function words and symbols) and tag.
# Surfaces keep their white space, so a text is the sum of its words and is stored only once.
type Word = tuple[str, str, str, str, int]

MAX_TERM = 60


class Tokenised(NamedTuple):
    words: list[Word]  # They continue those of earlier parts from the same `tokeniser`.
    tokens: NDArray[Any]  # Numbers in all those words.
    sentence_lengths: NDArray[Any]  # In tokens.
    text_lengths: NDArray[Any]  # In sentences.
    tokeniser: str = ""
