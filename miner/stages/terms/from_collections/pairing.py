"""Each Japanese term's candidates among the English ones, and the choice between them.

Sources of links and of listed pairs propose candidates, signals describe them, and one model weighs the signals.
The entries that a first round is sure of teach the second what their words mean in this field.
"""

from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from taiyaku.indexer.progress import bar
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.terms.entry import weights_of
from taiyaku.miner.stages.terms.from_collections import links
from taiyaku.miner.stages.terms.from_collections.company import Company, Correspondence
from taiyaku.miner.stages.terms.from_collections.listed import (
    NOTHING,
    Listed,
    in_brackets,
    in_dictionaries,
    vouched_for,
)
from taiyaku.miner.stages.terms.from_collections.pieces import cut_terms, list_phrases
from taiyaku.miner.stages.terms.from_collections.shapes import Shapes
from taiyaku.miner.stages.terms.phrases.inventory import EnglishInventory, JapaneseInventory
from taiyaku.models import coverage
from taiyaku.models.arrays import (
    Flags,
    Ints,
    Matrix,
    best_of_each,
    maximum_within,
    places_in,
    select_rows,
    shares_within,
)
from taiyaku.models.parallel import side_by_side
from taiyaku.models.similarity import rivals
from taiyaku.models.weights import Signals, Weights, weigh

FIRST_SHORTLIST = 3
SHORTLIST = 16
FIRST_FLOOR = 0.15  # Of the coverage that a candidate needs.
FLOOR = 0.02
SURE_SHARE = 0.7
SURE_COVERAGE = 0.3
MEASURED_APART = ("dictionary", "parts", "reading")  # The other sources count only in the whole.
MAX_LEAD = 4.0  # In log odds.


class Candidates(NamedTuple):
    """In order of Japanese term."""

    ja: Ints
    en: Ints
    signals: Signals

    def select(self, rows: Ints | Flags) -> Candidates:
        return Candidates(self.ja[rows], self.en[rows], {name: values[rows] for name, values in self.signals.items()})

    def with_rivals(self, weights: Weights) -> Candidates:
        """Adds how far another Japanese term has the better claim to each candidate's English."""
        scores = weigh(self.signals, weights)
        claims = scores + np.log(shares_within(self.ja, scores))
        lead = rivals(self.en, claims, 1, -100)[:, 0] - scores
        return self._replace(signals=self.signals | {"claimed": lead.clip(0, MAX_LEAD)})


class Pairing:
    def __init__(
        self, context: StageContext, ja: JapaneseInventory, en: EnglishInventory, correspondence: Correspondence
    ) -> None:
        self.ja, self.en = ja, en
        _, self.company = side_by_side(partial(self._link, context), partial(Company, context, ja, en, correspondence))

    def _link(self, context: StageContext) -> None:
        ja, en = self.ja, self.en
        with bar("Comparing the collections", len(links.SOURCES) + 1) as progress:
            self._pieces = cut_terms(ja)
            self._phrases = list_phrases(en)
            self._tables: dict[str, Matrix] = {}
            for name, source in links.SOURCES.items():
                self._tables[name] = source(context, self._pieces, en)
                progress.update()
            self._listed = {
                "listed": in_dictionaries(ja, en, context.user_input.dictionary, context.user_input.lessons),
                "bracketed": in_brackets(ja, en),
            }
            reviewed = links.of_whole_terms(
                self._pieces, self._phrases, *vouched_for(ja, en, context.user_input.lessons), len(en.corpus.terms)
            )
            self._tables["dictionary"] = self._tables["dictionary"].maximum(reviewed)
            self._kin = links.by_kin(self._tables["dictionary"].maximum(self._tables["parts"]), en)
            self._shapes = Shapes(ja, en)
            progress.update()

    def candidates(self, known: Listed, wanted: Flags, more: Listed) -> Candidates:
        """For the `wanted` terms. `known` pairs, such as those from sentences, teach.

        They and `more` are candidates too.
        """
        with bar("Pairing terms", 2, "rounds") as progress:
            is_compound = np.diff(self._pieces.words.starts) > 1
            first = self._round(
                self._taught(known),
                NOTHING,
                wanted & is_compound,
                FIRST_SHORTLIST,
                FIRST_FLOOR,
            )
            shares = shares_within(first.ja, weigh(first.signals, weights_of("choice")))
            is_covered = np.minimum(first.signals["source_least"], first.signals["target_least"]) >= SURE_COVERAGE
            sure = select_rows(Listed(first.ja, first.en, shares), (shares >= SURE_SHARE) & is_covered)
            progress.update()
            lessons = Listed._make(map(np.append, known, sure, strict=True))
            return self._round(
                self._taught(lessons), Listed._make(map(np.append, known, more, strict=True)), wanted, SHORTLIST, FLOOR
            )

    def _taught(self, pairs: Listed) -> Matrix:
        return links.taught_by(self._pieces, self._phrases, *pairs, len(self.en.corpus.terms))

    def _round(self, taught: Matrix, known: Listed, wanted: Flags, limit: int, floor: float) -> Candidates:
        terms, phrases = self._pieces.terms, self._phrases
        tables = self._tables | {"taught": taught}
        bracketed = links.of_whole_terms(self._pieces, phrases, *self._listed["bracketed"], taught.shape[1])
        together = reduce(lambda first, second: first.maximum(second), [*tables.values(), self._kin, bracketed])
        proposed = [
            coverage.shortlist(
                terms, together, phrases.words, phrases.filing, phrases.merits, np.flatnonzero(wanted), limit, floor
            )
        ]
        proposed += [(pairs.ja[wanted[pairs.ja]], pairs.en[wanted[pairs.ja]]) for pairs in self._listed.values()]
        ja, rows = map(np.concatenate, zip(*proposed, known[:2], strict=True))
        # A closed compound is measured whole and parted, and the better counts.
        _, distinct = np.unique(ja.astype(np.int64) * len(phrases.terms) + rows, return_index=True)
        ja, rows = ja[distinct], rows[distinct]
        overall = coverage.measure(terms, together, phrases.words, ja, rows)
        best = best_of_each(self.keys(ja, phrases.terms[rows]), overall["source_mean"] + overall["target_mean"])
        ja, rows, overall = ja[best], rows[best], {name: values[best] for name, values in overall.items()}
        en = phrases.terms[rows]
        keys = self.keys(ja, en)
        signals: Signals = dict(overall)
        signals["target_weakest"] = np.log(overall["target_least"] + 0.1)
        signals["source_weakest"] = np.log(overall["source_least"] + 0.1)
        for name in MEASURED_APART:
            measures = coverage.measure(terms, tables[name], phrases.words, ja, rows)
            signals[f"{name}_of_target"] = measures["target_mean"]
            signals[f"{name}_of_source"] = measures["source_mean"]
        for name, pairs in self._listed.items():
            places = places_in(keys, self.keys(pairs.ja, pairs.en))
            signals[name] = maximum_within(
                places[places >= 0], pairs.weights[places >= 0].astype(np.float32), len(keys)
            )
        signals["in_dictionary"] = np.asarray(signals["listed"] > 0)
        signals |= self.company.signals(ja, en) | self._shapes.signals(ja, en)
        signals["sounds_alike"] = self._shapes.sound_likeness(ja, en, overall["source_mean"])
        ja_words, en_words = self._pieces.sizes[ja], np.diff(phrases.words.starts)[rows]
        signals["words"] = np.log(en_words.astype(np.float32))
        signals["missing_words"] = (ja_words - en_words).clip(min=0).astype(np.float32)
        sizes = np.add.reduceat(terms.weights, terms.character_starts[:-1])
        signals["size_gap"] = np.log(sizes[ja] / (2 * en_words)).clip(min=0).astype(np.float32)
        signals["of_in_order"] = (signals["has_of"] > 0) & (overall["reversed"] == 0)
        return Candidates(ja, en, signals)

    def keys(self, ja: Ints, en: Ints) -> Ints:
        return ja.astype(np.int64) * len(self.en) + en
