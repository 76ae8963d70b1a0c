"""How far the authors treat a phrase as a term of their field, from its own language alone."""

import numpy as np

from taiyaku.indexer.dictionaries.jmdict import general_dictionary
from taiyaku.indexer.languages import english
from taiyaku.indexer.languages.words import Tag
from taiyaku.miner.stages.terms.entry import weights_of
from taiyaku.miner.stages.terms.phrases.definitions import is_defined
from taiyaku.miner.stages.terms.phrases.english import ARTICLES
from taiyaku.miner.stages.terms.phrases.inventory import EnglishInventory, Inventory, JapaneseInventory
from taiyaku.miner.stages.terms.phrases.japanese import ADJECTIVE_NOUN, LOANWORD, NOUN_NOUN
from taiyaku.models.arrays import Floats, logistic, owners, starts_of
from taiyaku.models.weights import Signals, weigh

MIDPOINT = -3.5  # Few phrases are terms, so these log odds are already half of the way to a sure one.
SPREAD = 2.0


def as_termhood(logits: Floats) -> Floats:
    """From 0 to 1."""
    return logistic((logits - MIDPOINT) / SPREAD)


def termhood(inventory: JapaneseInventory | EnglishInventory) -> Floats:
    """Log odds."""
    return weigh(termhood_signals(inventory), weights_of(f"termhood_{inventory.language}"))


def termhood_signals(inventory: JapaneseInventory | EnglishInventory) -> Signals:
    own = _japanese(inventory) if isinstance(inventory, JapaneseInventory) else _english(inventory)
    return _shared(inventory) | own


def _shared(inventory: Inventory) -> Signals:
    tokens, counts = inventory.tokens, inventory.counts
    documents = np.diff(inventory.by_document.indptr)
    read = len(np.unique(inventory.documents))
    by_chance = read * -np.expm1(-counts / max(read, 1))
    in_heading = inventory.is_heading[inventory.rows] & inventory.is_whole
    is_line = tokens.row_starts()[inventory.first] & tokens.row_starts()[inventory.last]
    is_quoted = tokens.shifted(tokens.among(*'「『“"'), -1)[inventory.first]
    is_quoted &= tokens.shifted(tokens.among(*'」』”"'), 1)[inventory.last - 1]
    starts, places = inventory.words()
    words = tokens.terms[tokens.words[places]]
    sizes = np.diff(starts)
    # A word that builds many of the field's terms is one of the field's words (Nakagawa and Mori, 2003).
    productivity = np.log1p(np.bincount(words, (sizes > 1)[owners(starts)]))[words]
    return {
        "bias": np.ones(len(counts), np.float32),
        "count": np.log(inventory.whole_counts + 1),
        "recurs": np.log(np.minimum(inventory.whole_counts, 5) + 0.5),
        "documents": np.log(np.minimum(documents, 5)),
        "everywhere": np.sqrt(documents / max(read, 1)),
        "bursts": np.log(by_chance / documents).clip(0, 2),
        "stands_alone": (inventory.whole_counts + 0.5) / (counts + 1),
        "in_headings": np.log1p(inventory.total(in_heading)),
        "is_a_line": inventory.total(is_line) > 0,
        "quoted": inventory.total(is_quoted) > 0,
        "defined": inventory.total(is_defined(inventory)) > 0,
        "compound": sizes > 1,
        "long": (sizes - 3).clip(min=0),
        "productive_words": np.bincount(owners(starts), productivity, len(counts)) / sizes.clip(min=1),
    }


def _japanese(ja: JapaneseInventory) -> Signals:
    dictionary = general_dictionary()
    everyday, technical = dictionary.everyday(ja.written), dictionary.technical(ja.written)
    tokens = ja.tokens
    latin = starts_of(tokens.tagged(Tag.FOREIGN))
    first, last = ja.first[ja.usual], ja.last[ja.usual]
    return {
        "everyday": np.array([term in everyday for term in ja.written], bool),
        "technical": np.array([term in technical for term in ja.written], bool),
        "loanword": np.array([bool(LOANWORD.fullmatch(term)) for term in ja.written], bool),
        "one_character": np.array([len(term) == 1 for term in ja.written], bool),
        "has_latin": latin[last] > latin[first],
        "free_phrase": np.isin(ja.kinds, (NOUN_NOUN, ADJECTIVE_NOUN)),
        "action": tokens.tags[last - 1] == Tag.ACTION,
        "name": ja.named,
    }


def _english(en: EnglishInventory) -> Signals:
    tokens = en.tokens
    first, last = en.first[en.usual], en.last[en.usual]
    linkers = starts_of(tokens.tagged(Tag.FUNCTION) & ~tokens.shifted(tokens.among("-"), -1))
    unknown = starts_of(
        tokens.where(lambda word: word.strip().isalpha() and not english.lemmas_of(word.strip().lower()))
    )
    modifiers = (Tag.ADJECTIVE, Tag.VERB, Tag.ADVERB, Tag.PARTICIPLE, Tag.GERUND, Tag.NUMBER)
    return {
        "used_as_noun": en.total(tokens.shifted(tokens.among(*ARTICLES), -1)[en.first]) / (en.counts + 1),
        "takes_object": en.total(tokens.shifted(tokens.among(*ARTICLES), 1)[en.last - 1]) / (en.counts + 1),
        "no_noun": np.isin(tokens.tags[last - 1], modifiers),
        "has_linker": linkers[last] > linkers[first],
        "has_new_word": unknown[last] > unknown[first],
        "name": en.capital_share,
    }
