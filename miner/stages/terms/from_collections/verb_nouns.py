"""Verb-noun expressions without sentence pairs: the nouns translate each other, and so do verbs that often take them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from taiyaku.indexer.languages.japanese import reading_of
from taiyaku.indexer.languages.words import NOMINAL
from taiyaku.indexer.storage.string_table import Numbering
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.terms.entry import COLLECTIONS, Entry, weights_of
from taiyaku.miner.stages.terms.from_collections.entries import sentence_ranges
from taiyaku.miner.stages.terms.from_collections.listed import Listed
from taiyaku.miner.stages.terms.phrases.inventory import EnglishInventory, JapaneseInventory
from taiyaku.miner.stages.terms.phrases.japanese import KINDS, NOUN, VERB_NOUN
from taiyaku.miner.stages.terms.phrases.verb_noun import ADVERB_PARTICLES, english_verbs, japanese_verbs, wording_merits
from taiyaku.models.arrays import Floats, Ints, best_of_each, logistic, select_rows, spread
from taiyaku.models.weights import Signals, weigh

MIN_COUNT = 2
MIN_NOUN = 0.2  # The probability of the nouns.
WORDING = 400  # The usual wording comes before a good example.
MIN_VERB = 0.15  # The strength of the verbs' link.


class Collocations(NamedTuple):
    """One language's, in order of noun."""

    nouns: Ints
    verbs: list[str]  # For Japanese, with the particle before it; for English, with any after it.
    counts: Ints
    shares: Floats  # Of the uses of its verb.
    examples: Ints  # Occurrences of the noun.
    tokens: Ints  # The verb there.

    @classmethod
    def of(cls, nouns: Ints, verbs: list[str], occurrences: Ints, tokens: Ints, merits: Floats) -> Collocations:
        numbers = Numbering().of(verbs)
        _, members, counts = np.unique(nouns * (len(verbs) + 1) + numbers, return_inverse=True, return_counts=True)
        best = best_of_each(members, merits)
        shares = counts / np.bincount(numbers, minlength=1)[numbers[best]]
        return cls(nouns[best], [verbs[row] for row in best.tolist()], counts, shares, occurrences[best], tokens[best])


def japanese_collocations(ja: JapaneseInventory) -> Collocations:
    starts_phrase = ~ja.tokens.shifted(ja.tokens.tagged(*NOMINAL), -1)[ja.first]
    objects = np.flatnonzero(starts_phrase & (ja.kinds[ja.terms] == NOUN))
    found = japanese_verbs(ja.tokens, ja.last[objects])
    objects = objects[found.rows]
    return Collocations.of(ja.terms[objects], found.endings, objects, found.verbs, ja.example_merits[objects])


class VerbNouns:
    """Candidates for each Japanese collocation, from the candidate translations of its noun."""

    def __init__(
        self, context: StageContext, ja: JapaneseInventory, en: EnglishInventory, japanese: Collocations, nouns: Listed
    ) -> None:
        self._ja, self._en, self._japanese = ja, en, japanese
        nouns = select_rows(nouns, nouns.weights >= MIN_NOUN)
        objects = np.flatnonzero((np.bincount(nouns.en, minlength=len(en)) > 0)[en.terms])
        found = english_verbs(en.tokens, en.first[objects], en.last[objects])
        objects = objects[found.rows]
        expressions = zip(
            en.terms[objects].tolist(), found.verbs, en.tokens.words[en.last[objects] - 1].tolist(), strict=True
        )
        usual = wording_merits(expressions, found.determiners, found.tokens < en.first[objects])
        merits = en.example_merits[objects] + WORDING * usual
        self._english = Collocations.of(en.terms[objects], found.verbs, objects, found.tokens, merits)
        self._determiners = dict(zip(objects.tolist(), found.determiners, strict=True))

        sources, pairs = _joined(np.flatnonzero(japanese.counts >= MIN_COUNT), japanese.nouns, nouns.ja)
        rows, targets = _joined(np.arange(len(pairs)), nouns.en[pairs], self._english.nouns)
        sources, pairs = sources[rows], pairs[rows]
        links = self._links(context, sources, targets)
        kept = (links >= MIN_VERB) & (self._english.counts[targets] >= MIN_COUNT)
        self.sources, self.targets = sources[kept], targets[kept]
        counts = self._english.counts[self.targets]
        verbs = [self._english.verbs[target] for target in self.targets.tolist()]
        is_oblique = np.array([japanese.verbs[source][0] != "を" for source in self.sources.tolist()], bool)
        has_preposition = np.array(
            [" " in verb and verb.rpartition(" ")[2] not in ADVERB_PARTICLES for verb in verbs], bool
        )
        self.signals: Signals = {
            "bias": np.ones(len(counts)),
            "noun": np.log(nouns.weights[pairs[kept]]),
            "verb": np.log(links[kept]),
            "ja_count": np.log(japanese.counts[self.sources].clip(max=20)),
            "en_count": np.log(counts.clip(max=20)),
            "en_share": np.log(counts / en.counts[self._english.nouns[self.targets]]),
            "other_case": is_oblique != has_preposition,
        }

    def _links(self, context: StageContext, sources: Ints, targets: Ints) -> Floats:
        tokens = self._ja.tokens
        units = tokens.terms[tokens.words[self._japanese.tokens[sources]]]
        terms = self._en.tokens.terms[self._en.tokens.words[self._english.tokens[targets]]]
        links = np.zeros(len(sources), np.float32)
        known = np.flatnonzero((units >= 0) & (terms >= 0))
        if len(known):
            links[known] = context.translation.table[units[known], terms[known]]
        return links

    def entries(self, min_probability: float) -> Iterator[tuple[int, Entry]]:
        """Each collocation's best candidate, with its row."""
        ja, en, japanese, translated = self._ja, self._en, self._japanese, self._english
        probabilities = logistic(weigh(self.signals, weights_of("verb_noun")))
        best = best_of_each(self.sources, probabilities)
        best = best[probabilities[best] >= min_probability]
        ja_examples, en_examples = japanese.examples[self.sources[best]], translated.examples[self.targets[best]]
        ranges = zip(sentence_ranges(ja, ja_examples), sentence_ranges(en, en_examples), strict=True)
        for row, j, e, reading, (ja_range, en_range) in zip(
            best.tolist(), ja_examples, en_examples, ja.readings(ja_examples), ranges, strict=True
        ):
            source, target = self.sources[row], self.targets[row]
            noun = en.canonical.term(en.first[e], en.last[e], en.is_styled[e], False, singular=False)
            verb = translated.tokens[target]
            yield (
                row,
                Entry(
                    ja=ja.written[ja.terms[j]] + japanese.verbs[source],
                    en=" ".join(filter(None, (translated.verbs[target], self._determiners[int(e)], noun))),
                    kind=KINDS[VERB_NOUN],
                    probability=float(probabilities[row]),
                    count=ja.step * int(japanese.counts[source]),
                    example=(*ja_range, *en_range),
                    seen_as=(
                        ja.tokens.text(ja.first[j], japanese.tokens[source] + 1),
                        en.tokens.text(min(verb, en.first[e]), max(verb + 1, en.last[e])).strip(),
                    ),
                    documents=[(int(ja.documents[ja.rows[j]]), int(en.documents[en.rows[e]]))],
                    evidence=COLLECTIONS,
                    ending=japanese.verbs[source],
                    reading=reading + reading_of(japanese.verbs[source]),
                    codes=(int(ja.codes[ja.terms[j]]), int(en.codes[en.terms[e]])),
                ),
            )


def _joined(rows: Ints, keys: Ints, sorted_keys: Ints) -> tuple[Ints, Ints]:
    """Each of the rows with every place in `sorted_keys` that has its key."""
    first, last = np.searchsorted(sorted_keys, keys[rows]), np.searchsorted(sorted_keys, keys[rows], "right")
    return np.repeat(rows, last - first), spread(first, last)
