"""What the forms and frequencies of two terms say, whatever they mean."""

import numpy as np

from taiyaku.indexer.languages import romanisation
from taiyaku.indexer.languages.words import Tag
from taiyaku.miner.stages.terms.phrases.english import ARTICLES
from taiyaku.miner.stages.terms.phrases.inventory import EnglishInventory, Inventory, JapaneseInventory
from taiyaku.miner.stages.terms.phrases.japanese import LOANWORD
from taiyaku.models.arrays import Flags, Floats, Ints, starts_of
from taiyaku.models.weights import Signals

BEFORE_NOUNS = (*ARTICLES, "of", "its", "their", "any", "each")
BEFORE_VERBS = ("to", "may", "shall", "must", "can", "will", "be", "is", "are", "was", "not")
MIN_LOAN_COVERAGE = 0.2


class Shapes:
    def __init__(self, ja: JapaneseInventory, en: EnglishInventory) -> None:
        self._ja, self._en = ja, en
        self._english = _english_shapes(en)
        self._is_loan = np.array([bool(LOANWORD.fullmatch(term)) for term in ja.written], bool)

    def signals(self, ja: Ints, en: Ints) -> Signals:
        signals: Signals = {name: values[en] for name, values in self._english.items()}
        signals["name_in_capitals"] = self._ja.named[ja] * self._english["capitals"][en]
        ratios = _log_rates(self._en)[en] - _log_rates(self._ja)[ja]
        signals["commoner"] = ratios.clip(min=0)
        signals["rarer"] = (-ratios).clip(min=0)
        return signals

    def sound_likeness(self, ja: Ints, en: Ints, coverage: Floats) -> Floats:
        """From 0 to 1, for a term in katakana: how far all of it sounds like all of the English."""
        loans = np.flatnonzero(self._is_loan[ja] & (coverage >= MIN_LOAN_COVERAGE))
        likeness = np.zeros(len(ja), np.float32)
        katakana = [self._ja.written[term] for term in ja[loans].tolist()]
        likeness[loans] = romanisation.loan_likeness(katakana, self._en.texts(self._en.usual[en[loans]]))
        return np.asarray(((likeness - 0.6) / 0.4).clip(0, 1))


def _log_rates(inventory: Inventory) -> Floats:
    return np.log((inventory.whole_counts + 0.5) / max(len(inventory.tokens.aligned), 1)).astype(np.float32)


def _english_shapes(en: EnglishInventory) -> dict[str, Floats]:
    tokens = en.tokens
    first, last = en.first[en.usual], en.last[en.usual]
    head = tokens.tags[last - 1]

    def inside(*words: str) -> Ints:
        totals = starts_of(tokens.among(*words))
        return np.asarray(totals[last] - totals[first])

    def share(flags: Flags) -> Floats:
        return en.total(flags) / (en.counts + 1)

    shapes = {
        "en_count": np.log(en.counts),
        "opens_freely": en.opening_share,
        "closes_freely": en.closing_share,
        "adjective_head": head == Tag.ADJECTIVE,
        "verb_head": np.isin(head, (Tag.VERB, Tag.ADVERB, Tag.PARTICIPLE)),
        "gerund_head": head == Tag.GERUND,
        "opens_with_verb": np.isin(tokens.tags[first], (Tag.VERB, Tag.PARTICIPLE, Tag.GERUND)) & (last - first > 1),
        "used_as_noun": share(tokens.shifted(tokens.among(*BEFORE_NOUNS), -1)[en.first]),
        "used_as_verb": share(tokens.shifted(tokens.among(*BEFORE_VERBS), -1)[en.first]),
        "takes_object": share(tokens.shifted(tokens.among(*ARTICLES), 1)[en.last - 1]),
        "capitals": en.capital_share,
        "has_of": inside("of"),
        "has_other_linker": inside("for", "and", "in", "on", "to"),
    }
    return {name: np.asarray(values, np.float32) for name, values in shapes.items()}
