"""A glossary entry, before it becomes a row."""

from msgspec import Struct

from taiyaku.models.weights import Weights, fits

SENTENCES = "sentences"
COLLECTIONS = "collections"


class Entry(Struct, kw_only=True, gc=False):
    """One spelling of a Japanese term with one of an English one."""

    ja: str
    en: str
    kind: str
    probability: float
    count: int
    example: tuple[int, int, int, int]  # A range of sentences in each language.
    seen_as: tuple[str, str]  # Both sides as they stand there.
    documents: list[tuple[int, int]]  # Some that it was seen in, for its categories.
    evidence: str = SENTENCES
    reading: str = ""
    variants: tuple[str, ...] = ()  # Other spellings of the Japanese.
    codes: tuple[int, int] = (0, 0)  # Of both terms in the inventories; for a verb-noun expression, of the nouns.
    is_usual: bool = True  # Whether these are the commonest spellings.
    ending: str = ""  # The particle and the verb of a verb-noun expression.

    @property
    def spelt(self) -> tuple[list[str], str]:
        return [self.ja, *self.variants], self.en


def weights_of(model: str) -> Weights:
    return fits(__package__)[model].weights
