"""Which English terms each Japanese word or compound may stand for: by dictionary, by sound, or unchanged."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse

from taiyaku.indexer.dictionaries.compounds import runs
from taiyaku.indexer.dictionaries.jmdict import Senses, general_dictionary
from taiyaku.indexer.dictionaries.loanwords import sound_alikes
from taiyaku.indexer.languages import english, romanisation
from taiyaku.indexer.languages.words import NOMINAL, Tag
from taiyaku.indexer.text.corpus import Corpus
from taiyaku.indexer.workers import in_background
from taiyaku.models.arrays import Ints, Matrix, owners, spread, starts_of
from taiyaku.models.matrices import count_matrix

UserDictionary = Mapping[str, Sequence[str]]
Strengths = dict[int, float]  # English term numbers, each with a strength from 0 to 1.

LONGEST_COMPOUND = 4  # Words.
KATAKANA = re.compile("[ァ-ヺ][ァ-ヺー]{2,}")
KANJI = re.compile("[一-鿿々]{2,}")
SENSE_DECAY = 0.75
GLOSS_DECAY = 0.9
MAX_SENSES = 6
MAX_GLOSSES = 6
PART_STRENGTH = 0.25  # For the parts of a word that no dictionary has, such as 寺 in 仁和寺.
MANY_TOKENS = 500_000  # Enough to repay a second process.


@dataclass(frozen=True)
class Translation:
    """A unit is a Japanese term, or a compound that has a translation of its own. Terms are numbered first."""

    ja: Corpus
    table: Matrix  # Units by English terms.
    compound_starts: Ints  # The first token of each occurrence of a compound, ascending.
    compound_lengths: Ints
    compound_units: Ints

    def compounds_within(self, first: Ints, last: Ints) -> tuple[Ints, Ints]:
        """For the compounds in the token ranges first[i]:last[i]: the range of each, and its occurrence."""
        begin, end = np.searchsorted(self.compound_starts, first), np.searchsorted(self.compound_starts, last)
        return owners(starts_of(end - begin)), spread(begin, end)

    def count_units(self, first: Ints, last: Ints) -> Matrix:
        terms = self.ja.count_terms(first, last)
        rows, found = self.compounds_within(first, last)
        shape = (len(first), self.table.shape[0] - terms.shape[1])
        return sparse.hstack([terms, count_matrix(rows, self.compound_units[found] - terms.shape[1], shape)], "csr")


class Translator:
    """Translates into the vocabulary of one English corpus; what that corpus never says is of no use."""

    def __init__(self, en: Corpus, user_dictionary: UserDictionary, is_query: bool = False) -> None:
        self._en = en
        self._user = user_dictionary
        self._general = general_dictionary()
        self._by_sound = _romaji_index(en)
        # Against the few words of a query, most entries need not be parsed at all.
        self._saying = (
            re.compile("|".join(re.escape(word[:4]) for word in (*en.terms, *en.vocabulary.lemmas)), re.IGNORECASE)
            if is_query
            else None
        )
        self._gloss_terms = cache(self._find_gloss_terms)

    def translate_words(self, ja: Corpus) -> Matrix:
        """Japanese terms by English terms. It needs only the vocabulary."""
        return self._table(self._words(ja, romanisation.reading_keys(ja.vocabulary.readings)))

    def translate_headwords(self, heads: Sequence[str]) -> Matrix:
        """Any strings by English terms, as far as a dictionary lists them."""
        found = self._look_up(heads, heads)
        return self._table([found.get(head, {}) for head in heads])

    def translate(self, ja: Corpus) -> Translation:
        readings = romanisation.reading_keys(ja.vocabulary.readings)
        with in_background(lambda: self._compounds(ja, readings), len(ja.tokens) > MANY_TOKENS) as found:
            words = self._table(self._words(ja, readings))
            (compounds, (starts, lengths, numbers)) = found()
        return Translation(ja, sparse.vstack([words, compounds], "csr"), starts, lengths, numbers + words.shape[0])

    def _compounds(self, ja: Corpus, readings: list[str]) -> tuple[Matrix, Ints]:
        """Those that have a translation, and the start, length and row of each occurrence."""
        readable = np.array(list(map(bool, readings)), bool)
        units: list[Strengths] = []
        compounds: dict[str, int] = {}
        occurrences = [np.empty((3, 0), np.int64)]
        for run in runs(ja, np.isin(ja.tags, NOMINAL), LONGEST_COMPOUND):
            spellings = run.joined(ja.vocabulary.surfaces)
            found = self._look_up(spellings, names=spellings)
            spoken = np.asarray(readable[run.words].all(axis=1)).tolist()
            for spelling, key, whole in zip(spellings, run.joined(readings), spoken, strict=True):
                if whole and len(key) > 4 and key in self._by_sound:
                    _raise(found[spelling], self._by_sound[key], 1.0)
            for spelling, strengths in found.items():
                if strengths and compounds.setdefault(spelling, len(units)) == len(units):
                    units.append(strengths)
            numbers = np.array([compounds.get(spelling, -1) for spelling in spellings], np.int64)[run.rows]
            occurrences.append(
                np.stack([run.starts, np.full_like(numbers, run.words.shape[1]), numbers])[:, numbers >= 0]
            )
        columns = np.concatenate(occurrences, axis=1)
        return self._table(units), columns[:, np.argsort(columns[0], kind="stable")]

    def translate_chinese(self, zh: Corpus) -> Translation:
        """By CC-CEDICT, and failing that by what the same Han characters mean in Japanese."""
        from taiyaku.indexer.dictionaries import cedict

        units: list[Strengths] = [
            {self._en.term_numbers[term]: 1.0} if term in self._en.term_numbers else {} for term in zh.terms
        ]
        for head, senses in cedict.senses(zh.terms).items():
            self._add_senses(units[zh.term_numbers[head]], senses, 1.0)
        written = {
            surface: term
            for surface, term in zip(zh.vocabulary.surfaces, zh.word_terms.tolist(), strict=True)
            if KANJI.fullmatch(surface)
        }
        for head, strengths in self._look_up(list(written), list(written)).items():
            for term, strength in strengths.items():
                _raise(units[written[head]], (term,), 0.8 * strength)
        return Translation(zh, self._table(units), *np.empty((3, 0), np.int64))

    def _words(self, ja: Corpus, readings: list[str]) -> list[Strengths]:
        vocabulary = ja.vocabulary
        units: list[Strengths] = [{} for _ in ja.terms]
        forms = zip(ja.word_terms.tolist(), vocabulary.lemmas, vocabulary.terms, vocabulary.tags, readings, strict=True)
        words = [form for form in dict.fromkeys(forms) if form[0] >= 0]
        native = [word for word in words if word[3] != Tag.NUMBER and not word[1].isascii()]
        heads = list(dict.fromkeys(head for word in native for head in word[1:3]))
        names = list(dict.fromkeys(word[1] for word in native if word[3] in (Tag.NAME, Tag.PERSON)))
        found = self._look_up(heads, names)
        parts = {head: (head[:2], head[-2:], head[-1]) for head in heads if KANJI.fullmatch(head)}
        meanings = self._general.words(list({part for split in parts.values() for part in split}), self._saying)
        for unit, lemma, term, tag, key in words:
            strengths = units[unit]
            for same in (term, *english.terms(lemma)) if lemma.isascii() else (term,):
                if same in self._en.term_numbers:
                    strengths[self._en.term_numbers[same]] = 1.0
            for head in (lemma, term):
                for number, strength in found.get(head, {}).items():
                    _raise(strengths, (number,), strength)
            if key in self._by_sound and tag in NOMINAL and tag != Tag.NUMBER:
                named = tag in (Tag.NAME, Tag.PERSON)
                _raise(strengths, self._by_sound[key], 1.0 if named else 0.7 if len(key) > 3 else 0.2)
            if tag == Tag.NAME or (tag != Tag.PERSON and lemma not in found):
                for part in parts.get(lemma, ()):
                    self._add_senses(strengths, [sense[:2] for sense in meanings.get(part, [])[:2]], PART_STRENGTH)
        self._add_loans(ja, units)
        return units

    def _look_up(self, heads: Sequence[str], names: Sequence[str]) -> dict[str, Strengths]:
        found: dict[str, Strengths] = defaultdict(dict)
        for head, senses in self._general.words(heads, self._saying).items():
            self._add_senses(found[head], senses, 1.0)
        entries = self._general.names(names, self._saying)
        spellings = list({word for glosses in entries.values() for gloss in glosses for word in gloss.split()})
        keys = dict(zip(spellings, romanisation.romaji_keys(spellings), strict=True))
        for head, glosses in entries.items():
            strength = 0.9 / max(len(glosses), 1) ** 0.5
            for word in " ".join(glosses).split():
                _raise(found[head], self._by_sound.get(keys[word]) or self._gloss_terms(word)[0], strength)
        for head in filter(self._user.__contains__, heads):
            for gloss in self._user[head]:
                _raise(found[head], self._gloss_terms(gloss)[0], 1.0)
        return found

    def _add_senses(self, strengths: Strengths, senses: Senses, strength: float) -> None:
        for sense_rank, sense in enumerate(senses[:MAX_SENSES]):
            for gloss_rank, gloss in enumerate(sense[:MAX_GLOSSES]):
                terms, share = self._gloss_terms(gloss)
                _raise(strengths, terms, strength * share * SENSE_DECAY**sense_rank * GLOSS_DECAY**gloss_rank)

    def _find_gloss_terms(self, gloss: str) -> tuple[list[int], float]:
        """A gloss's terms, and how much one of them says: little, in a long explanation."""
        terms = english.terms(gloss)
        known = self._en.term_numbers
        return [known[term] for term in terms if term in known], min(1.0, 1.5 / max(len(terms), 1))

    def _add_loans(self, ja: Corpus, units: list[Strengths]) -> None:
        """Katakana that no dictionary explains goes to the English word that sounds most like it."""
        unexplained = [
            unit
            for unit, term in enumerate(ja.terms)
            if KATAKANA.fullmatch(term) and max(units[unit].values(), default=0) < 0.8
        ]
        if not unexplained:
            return
        pairs = zip(self._en.vocabulary.lemmas, self._en.word_terms.tolist(), strict=True)
        words = {lemma: term for lemma, term in pairs if term >= 0 and lemma.isalpha()}
        terms = list(words.values())
        for loan, word, likeness in sound_alikes([ja.terms[unit] for unit in unexplained], list(words)):
            _raise(units[unexplained[loan]], (terms[word],), likeness)

    def _table(self, units: list[Strengths]) -> Matrix:
        rows = owners(starts_of([len(unit) for unit in units]))
        columns = np.array([term for unit in units for term in unit], np.int32)
        values = np.array([strength for unit in units for strength in unit.values()], np.float32)
        return count_matrix(rows, columns, (len(units), len(self._en.terms)), values)


def _raise(strengths: Strengths, terms: Iterable[int], strength: float) -> None:
    for term in terms:
        if strengths.get(term, 0.0) < strength:
            strengths[term] = strength


def _romaji_index(en: Corpus) -> dict[str, set[int]]:
    """The English terms that could be romanised Japanese, by sound: Kyoto, and also both halves of Ninna-ji."""
    surfaces = [surface.strip() for surface in en.vocabulary.surfaces]
    keys = romanisation.romaji_keys(surfaces)
    terms = en.word_terms.tolist()
    spoken = np.array([bool(romanisation.SYLLABLES.fullmatch(key)) for key in keys], bool)
    spoken &= np.array(list(map(str.isalpha, surfaces)), bool)
    foreign = spoken & np.isin(en.tags, (Tag.NAME, Tag.FOREIGN))
    index: dict[str, set[int]] = defaultdict(set)
    for word in np.flatnonzero(foreign).tolist():
        index[keys[word]].add(terms[word])
    hyphens = np.array([surface == "-" for surface in en.vocabulary.surfaces], bool)
    for run in runs(en, spoken | hyphens, 3, foreign):
        rows = np.flatnonzero(foreign[run.words[:, -1]] | hyphens[run.words[:, -2]])
        chosen = run._replace(words=run.words[rows])
        for key, words in zip(chosen.joined(keys), chosen.words.tolist(), strict=True):
            index[key].update(terms[word] for word in words if terms[word] >= 0)
    return dict(index)
