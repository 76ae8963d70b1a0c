"""From each term's candidates to the chance that each is right."""

from typing import NamedTuple

import numpy as np

from taiyaku.indexer.dictionaries.jmdict import general_dictionary
from taiyaku.miner.stages.terms.entry import weights_of
from taiyaku.miner.stages.terms.from_collections.pairing import Candidates
from taiyaku.miner.stages.terms.phrases.inventory import EnglishInventory, JapaneseInventory
from taiyaku.miner.stages.terms.phrases.japanese import ADJECTIVE_NOUN, NOUN_NOUN
from taiyaku.models.arrays import Flags, Floats, ranks_within, shares_within
from taiyaku.models.weights import Signals, weigh

KEPT = 5  # Candidates a term.
ALSO_FOR_CONFIDENCE = """source_least target_least in_dictionary listed reading_of_source dictionary_of_target
parts_of_source same_neighbours same_documents claimed missing_words size_gap reversed doubled verb_head gerund_head
opens_with_verb has_other_linker has_of sounds_alike rarer""".split()


class Choices(NamedTuple):
    """Each term's few best candidates, in order of term."""

    candidates: Candidates
    scores: Floats  # They rank a term's candidates, and say roughly how good each is.
    shares: Floats

    @classmethod
    def among(cls, candidates: Candidates, also: Flags) -> Choices:
        """Those that `also` marks are kept whatever their rank."""
        candidates = candidates.with_rivals(weights_of("choice"))
        scores = weigh(candidates.signals, weights_of("choice"))
        shares = shares_within(candidates.ja, scores)
        kept = also | (ranks_within(candidates.ja, scores) < KEPT)
        return cls(candidates.select(kept), scores[kept], shares[kept])

    def moved_by(self, signals: Signals) -> Choices:
        scores = self.scores + weigh(signals, weights_of("encoder_choice"))
        return Choices(self.candidates, scores, shares_within(self.candidates.ja, scores))

    def confidence_signals(
        self, ja: JapaneseInventory, en: EnglishInventory, termhood: tuple[Floats, Floats]
    ) -> Signals:
        """The choice assumes that some candidate is right. These tell whether one is, and whether the term is whole."""
        terms, phrases, signals = self.candidates
        listed = general_dictionary().words(ja.written)
        is_headword = np.array([term in listed for term in ja.written], bool)[terms]
        unlike_its_entry = is_headword & (signals["listed"] == 0)
        lengths = np.array([len(term) for term in ja.written])[terms]
        return {name: signals[name] for name in ALSO_FOR_CONFIDENCE} | {
            "bias": np.ones(len(terms), np.float32),
            "both_covered": np.minimum(signals["source_least"], signals["target_least"]),
            "termhood": np.minimum(termhood[0][terms], termhood[1][phrases]).clip(-8, -2) + 5,
            "score": self.scores.clip(max=10),
            "share": np.log(self.shares + 0.01),
            "unlike_its_entry": unlike_its_entry,
            "part_of_its_entry": unlike_its_entry * signals["dictionary_of_target"],
            "unread_name": ja.named[terms] * (1 - np.maximum(signals["reading_of_source"], signals["sounds_alike"])),
            "reversed_without_of": (signals["reversed"] > 0) & (signals["has_of"] == 0),
            "ja_count": np.log(ja.counts.clip(max=20))[terms],
            "ja_stands_alone": ((ja.whole_counts + 0.5) / (ja.counts + 1))[terms],
            "en_stands_alone": ((en.whole_counts + 0.5) / (en.counts + 1))[phrases],
            "free_phrase": np.isin(ja.kinds, (NOUN_NOUN, ADJECTIVE_NOUN))[terms],
            "one_character": lengths == 1,
            "name": ja.named[terms],
            "compound": signals["words"] > 0,
        }
