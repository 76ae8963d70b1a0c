"""A query in the other language.

Translating against a whole vocabulary takes seconds on a large source. So `pairs` leaves the word translations that
it used in lexicon.tsv, and only sources that it has not seen yet are translated against afresh.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from taiyaku.indexer import sounds
from taiyaku.indexer.analysis import analyse_texts
from taiyaku.indexer.corpus import Corpus
from taiyaku.indexer.documents import Language
from taiyaku.indexer.jmdict import general_dictionary
from taiyaku.indexer.translation import Translator, UserDictionary
from taiyaku.models.arrays import Floats, Matrix, keep_entries, owners

LEXICON = "lexicon.tsv"
TRANSLATIONS = 6  # A query word.
MIN_STRENGTH = 0.3
USAGE_SAMPLE = 5_000_000  # Tokens.

Option = tuple[str, str, float, int]  # A row of the lexicon: both terms, the strength, and the Japanese term's uses.


def lexicon_table(ja: Corpus, en: Corpus, table: Matrix) -> dict[str, list[str] | Floats]:
    """`table` has a row for each Japanese term, and then any for compounds."""
    words = table[: len(ja.terms)]
    words = keep_entries(words, words.data >= MIN_STRENGTH)
    known, rows = ja.word_terms >= 0, owners(words.indptr)
    uses = np.bincount(ja.word_terms[known], np.bincount(ja.tokens[:USAGE_SAMPLE], minlength=len(known))[known])
    return {
        "ja": np.array(ja.terms, object)[rows].tolist(),
        "en": np.array(en.terms, object)[words.indices].tolist(),
        "strength": words.data,
        "uses": uses[rows].astype(np.int64),
    }


def translate_query(
    query: Corpus, language: Language, lexicon: Path | None, unseen: Sequence[Corpus], dictionary: UserDictionary
) -> Counter[str]:
    """Terms of the other language, with weights. `unseen` are its sources that the lexicon does not cover."""
    options = list(_listed(lexicon, query.terms, language)) if lexicon else []
    if language == "en":
        for ja in unseen:
            table = Translator(query, dictionary, is_query=True).translate_words(ja)
            options += zip(*map(list, lexicon_table(ja, query, table).values()), strict=True)
        # Of the many words for one thing, those that the collection really uses come first.
        return _shares((en, ja, strength, strength**2 * np.log(2 + uses)) for ja, en, strength, uses in options)
    found = [(ja, en, strength, strength) for ja, en, strength, _ in options]
    for en in (_glosses(query, dictionary), *unseen):
        table = Translator(en, dictionary).translate(query).table.tocoo()
        names = [*query.terms, *map(str, range(table.shape[0]))]  # Compounds need only be told apart.
        entries = zip(table.row.tolist(), table.col.tolist(), table.data.tolist(), strict=True)
        found += [(names[unit], en.terms[term], strength, strength) for unit, term, strength in entries]
    return _shares(found)


def _listed(lexicon: Path, terms: Sequence[str], language: Language) -> Iterator[Option]:
    text = lexicon.read_bytes()
    for term in terms:
        needle, place = (f"\n{term}\t" if language == "ja" else f"\t{term}\t").encode(), text.index(b"\n")
        while (found := text.find(needle, place)) >= 0:
            place = text.index(b"\n", found + 1)
            ja, en, strength, uses = text[text.rindex(b"\n", 0, found + 1) + 1 : place].decode().split("\t")
            if term == (ja if language == "ja" else en):
                yield ja, en, float(strength), int(uses)


def _glosses(query: Corpus, dictionary: UserDictionary) -> Corpus:
    """All that a Japanese query could mean, for the words that no Japanese document has."""
    surfaces, general = [query.vocabulary.surfaces[token] for token in query.tokens.tolist()], general_dictionary()
    heads = [*query.vocabulary.lemmas, *query.terms]
    heads += ["".join(surfaces[start : start + size]) for start in range(len(surfaces)) for size in (2, 3, 4)]
    texts = [gloss for senses in general.words(heads).values() for sense in senses for gloss in sense]
    texts += [name for names in general.names(heads).values() for name in names]
    texts += [gloss for head in heads for gloss in dictionary.get(head, ())]
    texts += map(str.capitalize, sounds.reading_keys(query.vocabulary.readings))
    return analyse_texts("en", [" ".join(texts)])


def _shares(options: Iterable[tuple[str, str, float, float]]) -> Counter[str]:
    """Each option is a query term, a translation, its strength, and its claim to be among the few that are used."""
    chosen: dict[str, dict[str, float]] = {}
    for term, translation, strength, _ in sorted(options, key=lambda option: (-option[3], option[1])):
        if len(own := chosen.setdefault(term, {})) < TRANSLATIONS:
            own.setdefault(translation, strength**2)
    weights = Counter[str]()
    for own in chosen.values():
        weights.update({translation: weight / max(sum(own.values()) ** 0.5, 1) for translation, weight in own.items()})
    return weights
