"""A document as readers deliver it."""

from typing import Literal, NamedTuple

Language = Literal["ja", "en"]
LANGUAGES: tuple[Language, Language] = ("ja", "en")
LANGUAGE_NAMES = {"ja": "Japanese", "en": "English", "zh": "Chinese"}
LINK = "¶"  # In an id, it says that the other language's document with this id is the translation.


def other(language: Language) -> Language:
    return "en" if language == "ja" else "ja"


class Document(NamedTuple):
    id: str
    title: str
    text: str
    translation: str
    date: str  # As written: 03/04/2024 can only be read together with the other dates of its source.
    categories: tuple[str, ...]
    place: str  # The file and line, for messages.


class Known(NamedTuple):
    """A document whose file says which language it is in."""

    language: Language
    document: Document


class Skipped(NamedTuple):
    """A part of a source that gives no document."""

    reason: str  # With its file.


Found = Document | Known | Skipped


def lineage(category: str) -> list[str]:
    """A category path and its ancestors, the root first."""
    parts = category.split("/")
    return ["/".join(parts[: depth + 1]) for depth in range(len(parts))]
