"""English terms as a glossary writes them: singular, and in the case they have in mid-sentence."""

import re
from collections import Counter

from taiyaku.indexer.languages import english, romanisation
from taiyaku.indexer.languages.words import Tag
from taiyaku.indexer.text.token_sequence import TokenSequence

LINKERS = ("of", "for", "in", "on", "to")
ACRONYM = re.compile("[A-Z]{2,}")


class CanonicalForms:
    """Learns from the paired sentences how each word is usually written."""

    def __init__(self, en: TokenSequence) -> None:
        self._en = en
        self._written = [surface.strip() for surface in en.vocabulary.surfaces]
        self._counts: Counter[str] = Counter()
        self._folded_counts: Counter[str] = Counter()
        for word, count in zip(self._written, en.frequencies.tolist(), strict=True):
            self._counts[word] += count
            self._folded_counts[word.lower()] += count
        self._singulars = list(
            map(self._singular, self._written, en.vocabulary.lemmas, en.vocabulary.tags, strict=True)
        )

    def spelling_parts(self) -> list[str]:
        """Joined, these tell heatstroke from heat stroke, and ignore only case and number."""
        return [f" {word.lower()}" for word in self._singulars]

    def term(self, first: int, last: int, styled: bool, is_name: bool, singular: bool = True) -> str:
        """`styled` says that the span opens a sentence or lies in a title, where capitals prove nothing."""
        numbers = self._en.words[first:last].tolist()
        words = [self._written[number] for number in numbers]
        head = next((place - 1 for place, word in enumerate(words) if place and word in LINKERS), len(words) - 1)
        is_title = all(not word.islower() or word in english.FUNCTION_WORDS for word in words)
        # "United States" and "Three Sacred Treasures" keep their number.
        if singular and not (is_title and (is_name or not styled) and not words[head][:-1].isupper()):
            words[head] = self._singulars[numbers[head]]
        if styled and not is_name:
            words = [self._usual_case(word) for word in words]
            capitalised = [word for word in words if word.istitle()]
            lone = capitalised == words[:1]
            if (
                self._is_common(words[0])
                if lone
                else all(self._counts[w.lower()] > self._counts[w] for w in capitalised)
            ):
                words = [word.lower() if word.istitle() else word for word in words]
        if is_name:
            words = self._unshouted(words)
        surfaces = self._en.vocabulary.surfaces
        return "".join(
            f" {word}" if surfaces[number][0].isspace() else word for number, word in zip(numbers, words, strict=True)
        ).strip()

    def _usual_case(self, word: str) -> str:
        """A heading may set an ordinary word in capitals."""
        is_shouted = len(word) > 3 and word.isupper() and self._counts[word.lower()] > 2 * self._counts[word]
        return word.lower() if is_shouted else word

    def _unshouted(self, words: list[str]) -> list[str]:
        """Japanese family names are often set in capitals. NATO has no given name beside it, and is never Nato."""
        is_romaji = [bool(romanisation.SYLLABLES.fullmatch(english.fold(word))) for word in words]
        has_given_name = any(romaji and word.istitle() for word, romaji in zip(words, is_romaji, strict=True))

        def is_family_name(word: str) -> bool:
            return has_given_name or 20 * self._counts[word.capitalize()] >= self._counts[word]

        return [
            word.capitalize() if romaji and ACRONYM.fullmatch(word) and is_family_name(word) else word
            for word, romaji in zip(words, is_romaji, strict=True)
        ]

    def _is_common(self, word: str) -> bool:
        if 3 * self._counts[word.lower()] >= self._counts[word] or english.describe(word.lower())[4] != Tag.FOREIGN:
            return True
        return self._counts[word] == 1 and not romanisation.SYLLABLES.fullmatch(word.lower())

    def _singular(self, word: str, lemma: str, tag: int) -> str:
        if tag <= Tag.NUMBER or (lemma == word.lower() and not word.endswith("s")):
            return word
        if lemma != word.lower() and (word.endswith("s") or tag == Tag.NOUN):
            singular = word[0] + lemma[1:] if not word.isupper() else word
        elif word.endswith("s") and not word.endswith(("ss", "us", "is")) and len(word) > 3:
            singular = word[:-1]  # In no lexicon: txids, HTLCs.
            return singular if self._counts[singular] and english.describe(word.lower())[4] == Tag.FOREIGN else word
        else:
            return word
        # Words such as "goods" and "savings" are seen in the plural nearly every time.
        plurals = self._folded_counts[word.lower()]
        return singular if plurals < 12 or 12 * self._folded_counts[singular.lower()] >= plurals else word
