"""From aligned sentences to the entries of a glossary."""

import re
from collections.abc import Collection, Iterator

import numpy as np

from taiyaku.indexer.languages import romanisation
from taiyaku.indexer.languages.words import Tag
from taiyaku.indexer.progress import bar
from taiyaku.indexer.storage.string_table import Numbering
from taiyaku.indexer.workers import in_background
from taiyaku.miner.alignment.words import Bitext
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.terms.candidates import CandidateEntries, pool
from taiyaku.miner.stages.terms.canonical_form import CanonicalForms
from taiyaku.miner.stages.terms.english import find_boundaries
from taiyaku.miner.stages.terms.entry import Entry
from taiyaku.miner.stages.terms.japanese import (
    ADJECTIVE_NOUN,
    KINDS,
    NAME,
    NOUN,
    NOUN_NOUN,
    VERB_NOUN,
    Phrases,
    find_phrases,
)
from taiyaku.miner.stages.terms.occurrences import Occurrences, find_occurrences
from taiyaku.miner.stages.terms.verb_noun import english_verb, japanese_verbs, link_strength
from taiyaku.models.arrays import Flags, Floats, Ints, best_of_each, logistic, starts_of
from taiyaku.models.weights import fits

MIN_LOGIT = -3.0  # Occurrences below it are noise.
MIN_VERB_LINK = 0.2
LOAN_PART = re.compile("[ァ-ヺー・]+")
MANY = 30_000  # Occurrences that repay a second process.
BLOCK = 500_000  # Phrases.


class TermExtractor:
    """Finds every occurrence once; `entries` then cuts them at a probability."""

    def __init__(
        self, context: StageContext, bitext: Bitext, within: Flags | None = None, wanted: Collection[str] | None = None
    ) -> None:
        """`within` marks the sentence pairs to use. With `wanted` terms, every candidate counts, not just the best."""
        self._bitext = bitext
        self._in_title = context.en.in_title(bitext.pairs.en_first)
        self._in_title |= bitext.en.tags[bitext.en.starts[1:] - 1] != Tag.SYMBOL  # A heading has no full stop.
        self._exhaustive = wanted is not None
        self._canonical = CanonicalForms(bitext.en)
        with bar("Finding terms", 3) as progress:
            self.phrases: Phrases = find_phrases(bitext.ja, wanted or ())
            progress.update()
            self.occurrences = self._sight()
            if within is not None:
                self.occurrences = self.occurrences.select(within[self.occurrences.pairs])
            progress.update()
            self._en_keys, _ = bitext.en.spell(
                self.occurrences.en_first, self.occurrences.en_last, self._canonical.key_parts()
            )

    def _sight(self) -> Occurrences:
        shapes, size = find_boundaries(self._bitext.en), len(self.phrases.first)
        parts = []
        for start in range(0, size + 1, BLOCK):
            rows = np.arange(start, min(start + BLOCK, size))
            found, _ = find_occurrences(
                self._bitext, self.phrases, rows, shapes, fits(__package__)["occurrence"].weights
            )
            parts.append(found.select(found.logits > MIN_LOGIT))
        return Occurrences(*map(np.concatenate, zip(*parts, strict=True)))

    def noun_pool(self) -> CandidateEntries:
        phrases, seen = self.phrases, self.occurrences
        whole = ~(phrases.signals["left_cut"] | phrases.signals["right_cut"])[seen.phrases]
        keys = phrases.keys[seen.phrases]
        found = pool(keys, self._en_keys, seen.logits, whole, np.bincount(phrases.keys))
        found.signals["sounds_alike"] = self._sound_likeness(seen.select(found.best))
        return found

    def _sound_likeness(self, seen: Occurrences) -> Floats:
        """From 0 to 1, for a term in katakana: how far all of it sounds like all of the English."""
        ja, en = self._bitext.ja, self._bitext.en
        first, last = self.phrases.first[seen.phrases], self.phrases.last[seen.phrases]
        others = starts_of(~ja.where(LOAN_PART.fullmatch))
        loans = np.flatnonzero(others[first] == others[last])
        likeness = np.zeros(len(first))
        written = map(ja.text, first[loans].tolist(), last[loans].tolist())
        english = map(en.text, seen.en_first[loans].tolist(), seen.en_last[loans].tolist())
        likeness[loans] = romanisation.loan_likeness(list(written), list(english))
        return np.asarray(((likeness - 0.7) / 0.2).clip(0, 1))

    def entries(self, min_probability: float) -> Iterator[Entry]:
        if len(self.occurrences.pairs):
            is_large = len(self.occurrences.pairs) > MANY
            with in_background(lambda: list(self._verb_nouns(min_probability)), is_large) as verb_nouns:
                yield from self._nouns(min_probability)
                yield from verb_nouns()

    def _nouns(self, min_probability: float) -> Iterator[Entry]:
        ja = self._bitext.ja
        en = self._bitext.en
        phrases = self.phrases
        seen = self.occurrences
        candidates = self.noun_pool()
        probabilities = candidates.probabilities(fits(__package__)["entry"].weights)
        ja_first = phrases.first[seen.phrases]
        ja_last = phrases.last[seen.phrases]
        kinds = phrases.kinds[seen.phrases]
        ja_forms, spellings = ja.spell(ja_first, ja_last, _ja_surfaces(self._bitext))
        en_forms, _ = en.spell(seen.en_first, seen.en_last, en.vocabulary.surfaces)
        opens = np.isin(seen.en_first, en.starts) | self._in_title[seen.pairs]
        # A phrase such as 父の死 is only a term if it recurs, is a title, or is a name in English.
        is_title = phrases.signals["whole_sentence"][seen.phrases]
        is_name = en.where(lambda word: word.lstrip().istitle())[seen.en_last - 1] & (kinds == NOUN_NOUN)
        is_name &= en.where(lambda word: word.lstrip().istitle())[seen.en_first] & ~opens
        free_phrase = np.isin(kinds, (NOUN_NOUN, ADJECTIVE_NOUN))[candidates.best] & (candidates.counts < 2)
        free_phrase &= np.bincount(candidates.members, is_title | is_name) == 0
        chosen = self._chosen(candidates, probabilities, min_probability) & (~free_phrase | self._exhaustive)
        usual_ja = _commonest(candidates.members, ja_forms, np.ones(len(opens))).tolist()
        usual_en = _commonest(candidates.members, en_forms, np.where(opens, 0.01, 1)).tolist()
        forms = ja_forms.tolist()
        readings = ja.vocabulary.readings
        pairs = seen.pairs.tolist()
        for entry, rows in self._members(candidates, chosen, seen):
            j = usual_ja[entry]
            e = usual_en[entry]
            example = rows[0]
            is_named = phrases.named[seen.phrases[j]]
            written = spellings[forms[j]]
            yield Entry(
                written,
                self._canonical.term(seen.en_first[e], seen.en_last[e], opens[e], is_named),
                KINDS[NAME if is_name[e] else kinds[j]],
                probabilities[entry],
                int(candidates.counts[entry]),
                sorted({spellings[forms[row]] for row in rows} - {written}),
                "".join([readings[word] for word in ja.words[ja_first[j] : ja_last[j]].tolist()]),
                [pairs[row] for row in rows],
                (
                    ja.text(ja_first[example], ja_last[example]),
                    en.text(seen.en_first[example], seen.en_last[example]).strip(),
                ),
            )

    def _verb_nouns(self, min_probability: float) -> Iterator[Entry]:
        ja = self._bitext.ja
        en = self._bitext.en
        phrases = self.phrases
        signals = phrases.signals
        objects = np.flatnonzero(np.isin(phrases.kinds, (NOUN, NAME)) & ~signals["left_cut"] & ~signals["left_seam"])
        verbs = japanese_verbs(ja, phrases.last[objects])
        objects = objects[verbs.rows]
        ja_keys = Numbering().of(zip(phrases.keys[objects].tolist(), verbs.endings, strict=True)).astype(np.int64)
        _, rows, slots = np.intersect1d(self.occurrences.phrases, objects, return_indices=True)
        spans = zip(*(column[rows].tolist() for column in self.occurrences[1:4]), strict=True)
        matches = [english_verb(en, *span) for span in spans]
        found = [match for match in matches if match]
        matched = np.array([match is not None for match in matches], bool)
        rows, slots = rows[matched], slots[matched]
        seen = self.occurrences.select(rows)
        tokens = np.array([match.token for match in found], np.int64)
        linked, supported = link_strength(self._bitext, seen.pairs, verbs.verbs[slots], tokens)
        kept = np.flatnonzero(linked >= MIN_VERB_LINK)
        if not len(kept):
            return
        # English would often take the noun's neighbours for a rival, though the verb settles that it is whole.
        logits = np.minimum(seen.logits, 1) + 3 * (linked - 0.8) + supported
        found = [found[row] for row in kept]
        seen = seen._replace(logits=logits).select(kept)
        slots = slots[kept]
        en_keys = Numbering().of(zip(self._en_keys[rows[kept]].tolist(), (match.verb for match in found), strict=True))
        candidates = pool(
            ja_keys[slots],
            en_keys,
            seen.logits,
            np.ones(len(kept), bool),
            np.bincount(ja_keys),
        )
        probabilities = candidates.probabilities(fits(__package__)["entry"].weights)
        surfaces = _ja_surfaces(self._bitext)
        for entry, members in self._members(candidates, self._chosen(candidates, probabilities, min_probability), seen):
            example = members[0]
            # An active sentence shows the article; a passive one has it before its subject all the same.
            row = max(
                members,
                key=lambda member: (
                    found[member].token < seen.en_first[member],
                    found[member].determiner in ("a", "an"),
                ),
            )
            phrase = seen.phrases[row]
            verb = found[row]
            opens = seen.en_first[row] == en.starts[seen.pairs[row]] or self._in_title[seen.pairs[row]]
            noun = self._canonical.term(
                seen.en_first[row], seen.en_last[row], opens, phrases.named[phrase], singular=False
            )
            yield Entry(
                "".join([surfaces[word] for word in ja.words[phrases.first[phrase] : phrases.last[phrase]].tolist()])
                + verbs.endings[slots[row]],
                " ".join(filter(None, (verb.verb, verb.determiner, noun))),
                KINDS[VERB_NOUN],
                probabilities[entry],
                int(candidates.counts[entry]),
                [],
                "",
                seen.pairs[members].tolist(),
                (
                    ja.text(phrases.first[seen.phrases[example]], verbs.verbs[slots[example]] + 1),
                    en.text(
                        min(found[example].token, seen.en_first[example]),
                        max(found[example].token + 1, seen.en_last[example]),
                    ).strip(),
                ),
            )

    def _members(
        self, candidates: CandidateEntries, chosen: Flags, seen: Occurrences
    ) -> Iterator[tuple[int, list[int]]]:
        """Each chosen entry's occurrences, the best example first: a sure, full sentence that is not too long."""
        lengths = np.diff(self._bitext.en.starts)[seen.pairs]
        merit = (
            logistic(seen.logits) + self._bitext.pairs.probabilities[seen.pairs] - 0.3 * np.abs(np.log(lengths / 18))
        )
        order = np.lexsort((-merit, candidates.members)).tolist()
        starts = starts_of(np.bincount(candidates.members)).tolist()
        for entry in np.flatnonzero(chosen).tolist():
            yield entry, order[starts[entry] : starts[entry + 1]]

    def _chosen(self, candidates: CandidateEntries, probabilities: Floats, min_probability: float) -> Flags:
        """A phrase's best translation, and others that were seen more than once."""
        is_best = np.full(len(probabilities), self._exhaustive)
        is_best[best_of_each(candidates.ja_keys, probabilities)] = True
        return np.asarray((probabilities >= min_probability) & (is_best | (candidates.counts > 1)))


def _commonest(entries: Ints, forms: Ints, weights: Floats) -> Ints:
    """For each entry, an occurrence that has its commonest form."""
    _, groups = np.unique(entries * (int(forms.max()) + 1) + forms, return_inverse=True)
    return best_of_each(entries, np.bincount(groups, weights)[groups] + weights / 1000)


def _ja_surfaces(bitext: Bitext) -> list[str]:
    return [" " if surface.isspace() else surface for surface in bitext.ja.vocabulary.surfaces]
