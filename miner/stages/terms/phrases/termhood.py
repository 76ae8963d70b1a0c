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
from taiyaku.models.arrays import Floats, logistic, maximum_within, owners, starts_of
from taiyaku.models.weights import Signals, weigh

MIDPOINT = -3.5  # Few phrases are terms, so these log odds are already half of the way to a sure one.
SPREAD = 2.0


def as_termhood(logits: Floats) -> Floats:
    """From 0 to 1."""
    return logistic((logits - MIDPOINT) / SPREAD)


def termhood(signals: Signals, language: str) -> Floats:
    """Log odds."""
    return weigh(signals, weights_of(f"termhood_{language}"))


def termhood_signals(inventory: JapaneseInventory | EnglishInventory) -> Signals:
    own = _japanese(inventory) if isinstance(inventory, JapaneseInventory) else _english(inventory)
    return _shared(inventory) | own


def _shared(inventory: Inventory) -> Signals:
    tokens, counts = inventory.tokens, inventory.counts
    by_document = inventory.by_document
    documents = np.diff(by_document.indptr)
    is_lead = np.roll(np.diff(inventory.documents, prepend=-1) > 0, 1)  # The sentence after the title.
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
        "count_with_nested": np.log(counts),
        "most_in_a_document": np.log(maximum_within(owners(by_document.indptr), by_document.data, len(counts), 1)),
        "opens": inventory.opening_share,
        "closes": inventory.closing_share,
        "in_titles": np.log1p(inventory.total(inventory.corpus.in_title(inventory.sentences)[inventory.rows])),
        "in_leads": np.log1p(inventory.total(is_lead[inventory.rows])),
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
    headwords = dictionary.words(ja.written)
    tokens = ja.tokens
    latin = starts_of(tokens.tagged(Tag.FOREIGN))
    first, last = ja.first[ja.usual], ja.last[ja.usual]
    return {
        "everyday": np.array([term in everyday for term in ja.written], bool),
        "headword": np.array([term in headwords for term in ja.written], bool),
        "topic": _share_followed_by(ja, "は", "とは"),
        "modifies": _share_followed_by(ja, "の"),
        "modified": _share_preceded_by(ja, "の", "な", "い", "た", "る"),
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
        "used_as_noun": _share_preceded_by(en, *ARTICLES),
        "definite": _share_preceded_by(en, "the", "The"),
        "takes_object": _share_followed_by(en, *ARTICLES),
        "takes_of": _share_followed_by(en, "of"),
        "plural": en.total(tokens.where(lambda word: word.endswith("s"))[en.last - 1]) / (en.counts + 2),
        "no_noun": np.isin(tokens.tags[last - 1], modifiers),
        "has_linker": linkers[last] > linkers[first],
        "has_new_word": unknown[last] > unknown[first],
        "name": en.capital_share,
    }


def _share_preceded_by(inventory: Inventory, *words: str) -> Floats:
    tokens = inventory.tokens
    return inventory.total(tokens.shifted(tokens.among(*words), -1)[inventory.first]) / (inventory.counts + 2)


def _share_followed_by(inventory: Inventory, *words: str) -> Floats:
    tokens = inventory.tokens
    return inventory.total(tokens.shifted(tokens.among(*words), 1)[inventory.last - 1]) / (inventory.counts + 2)
