"""A query in the other language.

Translating against a whole vocabulary takes seconds on a large source. So `pairs` leaves the word translations that
it used in lexicon.tsv, and only sources that it has not seen yet are translated against afresh.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from taiyaku.indexer.dictionaries.jmdict import general_dictionary
from taiyaku.indexer.dictionaries.translation import Translator, UserDictionary
from taiyaku.indexer.languages import romanisation
from taiyaku.indexer.text.analysis import analyse_texts
from taiyaku.indexer.text.corpus import Corpus
from taiyaku.indexer.text.documents import Language
from taiyaku.miner.context.lexicon import lexicon_table, look_up

TRANSLATIONS = 6  # A query word.


def translate_query(
    query: Corpus, language: Language, lexicon: Path | None, unseen: Sequence[Corpus], dictionary: UserDictionary
) -> Counter[str]:
    """Terms of the other language, with weights. `unseen` are its sources that the lexicon does not cover."""
    options = list(look_up(lexicon, query.terms, language)) if lexicon else []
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


def _glosses(query: Corpus, dictionary: UserDictionary) -> Corpus:
    """All that a Japanese query could mean, for the words that no Japanese document has."""
    surfaces = [query.vocabulary.surfaces[token] for token in query.tokens.tolist()]
    general = general_dictionary()
    heads = [*query.vocabulary.lemmas, *query.terms]
    heads += ["".join(surfaces[start : start + size]) for start in range(len(surfaces)) for size in (2, 3, 4)]
    texts = [gloss for senses in general.words(heads).values() for sense in senses for gloss in sense]
    texts += [name for names in general.names(heads).values() for name in names]
    texts += [gloss for head in heads for gloss in dictionary.get(head, ())]
    texts += map(str.capitalize, romanisation.reading_keys(query.vocabulary.readings))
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
