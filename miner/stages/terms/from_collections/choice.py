"""From each term's candidates to the chance that each is right."""

from typing import NamedTuple

import numpy as np

from taiyaku.indexer.dictionaries.encoder import Encoder
from taiyaku.indexer.dictionaries.jmdict import general_dictionary
from taiyaku.miner.stages.terms.entry import weights_of
from taiyaku.miner.stages.terms.from_collections.pairing import Candidates
from taiyaku.miner.stages.terms.phrases.inventory import EnglishInventory, JapaneseInventory
from taiyaku.miner.stages.terms.phrases.japanese import ADJECTIVE_NOUN, NOUN_NOUN
from taiyaku.models.arrays import Flags, Floats, maximum_within, ranks_within, shares_within
from taiyaku.models.contexts import cosines
from taiyaku.models.weights import Signals, weigh

KEPT = 5  # Candidates a term.
ENCODED_TERMS = 6000  # The encoder sees only the best terms whose choice is in doubt.
ENCODED_SHARE = 0.05
SETTLED_SHARE = 0.9
HOPELESS = 1.0  # A score that no encoder would rescue.


class Choices(NamedTuple):
    """Each term's few best candidates, in order of term."""

    candidates: Candidates
    scores: Floats  # They rank a term's candidates, and say roughly how good each is.
    shares: Floats

    @classmethod
    def among(cls, candidates: Candidates, also: Flags) -> "Choices":
        """Those that `also` marks are kept whatever their rank."""
        candidates = candidates.with_rivals(weights_of("choice"))
        scores = weigh(candidates.signals, weights_of("choice"))
        shares = shares_within(candidates.ja, scores)
        kept = also | (ranks_within(candidates.ja, scores) < KEPT)
        return cls(candidates.select(kept), scores[kept], shares[kept])

    def encoder_signals(
        self, encoder: Encoder, ja: JapaneseInventory, en: EnglishInventory, termhood: Floats
    ) -> Signals:
        """How far each candidate's cosine lies above its rivals', in units of the spread of all, so that any model fits."""
        terms = self.candidates.ja
        is_open = maximum_within(terms, self.shares, len(ja)) < SETTLED_SHARE
        is_open &= maximum_within(terms, self.scores, len(ja), -np.inf) > HOPELESS
        is_encoded = is_open & (ranks_within(is_open.astype(np.int8), termhood) < ENCODED_TERMS)
        rows = np.flatnonzero(is_encoded[terms] & (self.shares >= ENCODED_SHARE))
        (sources, ja_rows), (targets, en_rows) = (
            np.unique(side[rows], return_inverse=True) for side in self.candidates[:2]
        )
        texts = [ja.written[term] for term in sources.tolist()] + [en.written(term) for term in targets.tolist()]
        lead = np.zeros(len(terms), np.float32)
        if len(rows):
            vectors = encoder.encode(texts)
            likeness = cosines(vectors, vectors, ja_rows, len(sources) + en_rows)
            usual = np.bincount(ja_rows, likeness * self.shares[rows]) / np.bincount(ja_rows, self.shares[rows])
            lead[rows] = (likeness - usual[ja_rows]) / (likeness.std() + 0.01)
        return {"encoder": lead}

    def moved_by(self, signals: Signals) -> "Choices":
        scores = self.scores + weigh(signals, weights_of("encoder"))
        return Choices(self.candidates, scores, shares_within(self.candidates.ja, scores))

    def confidence_signals(self, ja: JapaneseInventory, en: EnglishInventory) -> Signals:
        """The choice assumes that some candidate is right. These tell whether one is, and whether the term is whole."""
        terms, phrases, signals = self.candidates
        listed = general_dictionary().words(ja.written)
        is_headword = np.array([term in listed for term in ja.written], bool)[terms]
        unlike_its_entry = is_headword & (signals["listed"] == 0)
        lengths = np.array([len(term) for term in ja.written])[terms]
        taken = "source_least target_least in_dictionary listed reading_of_source dictionary_of_target parts_of_source"
        taken += " same_neighbours same_documents claimed missing_words size_gap reversed doubled verb_head opens_with_verb has_other_linker has_of sounds_alike rarer"
        return {name: signals[name] for name in taken.split()} | {
            "bias": np.ones(len(terms), np.float32),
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
