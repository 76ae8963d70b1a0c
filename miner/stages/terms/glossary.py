"""One glossary from both kinds of evidence: sentence pairs, and the collections as wholes."""

import re
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import compress

import numpy as np
from msgspec.structs import replace

from taiyaku.indexer.dictionaries.encoder import Encoder
from taiyaku.indexer.languages import english
from taiyaku.indexer.languages.scripts import JAPANESE_SCRIPT
from taiyaku.indexer.text.term_search import keys_of
from taiyaku.indexer.workers import in_background
from taiyaku.miner.alignment.sentences import SentencePairs
from taiyaku.miner.alignment.words import align_words
from taiyaku.miner.stages.terms.entry import Entry, weights_of
from taiyaku.miner.stages.terms.from_collections import second_opinion
from taiyaku.miner.stages.terms.from_collections.choice import Choices
from taiyaku.miner.stages.terms.from_collections.entries import as_entries
from taiyaku.miner.stages.terms.from_collections.listed import NOTHING, Listed
from taiyaku.miner.stages.terms.from_collections.pairing import Candidates, Pairing
from taiyaku.miner.stages.terms.from_collections.support import sentence_support
from taiyaku.miner.stages.terms.from_collections.verb_nouns import Collocations, VerbNouns, japanese_collocations
from taiyaku.miner.stages.terms.from_sentences.extractor import TermExtractor
from taiyaku.miner.stages.terms.from_sentences.verb_nouns import verb_nouns
from taiyaku.miner.stages.terms.inputs import MiningInput
from taiyaku.miner.stages.terms.phrases.inventory import EnglishInventory, JapaneseInventory
from taiyaku.miner.stages.terms.phrases.japanese import NAME, NOUN
from taiyaku.miner.stages.terms.phrases.termhood import termhood, termhood_signals
from taiyaku.miner.stages.terms.untranslated import untranslated_terms
from taiyaku.models.arrays import (
    Flags,
    Floats,
    Ints,
    Numbers,
    best_of_each,
    logistic,
    maximum_within,
    places_in,
    select_rows,
)
from taiyaku.models.parallel import side_by_side
from taiyaku.models.weights import Signals, weigh

WEAKEST = 0.5  # Of the cut-off: an entry from sentences that the collections could still lift over it.
SETTLED = 0.6  # With an entry from sentences this likely, a term needs no other candidates.
LEAD = 0.2  # In probability, for the collections to overrule a weak entry from sentences.
MANY_SENTENCES = 5000  # Pairs, which are worth a process of their own.
FREE_PHRASE = 1.7  # Times the cut-off. From the collections alone, a doubtful AのB or AをBする is seldom of use.
NEAREST = 5  # Terms with like contexts, as candidates for one that was asked for.
DATE_OR_NUMBER = re.compile(
    r"(?i)[\W\d]*+(?:(?:january|february|march|april|may|june|july|august|september|october|november|december|"
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day)[\W\d]*+)*"
)


class Glossary:
    """With `wanted` terms, of either language, every candidate for them counts, not just each term's best."""

    def __init__(
        self,
        mining_input: MiningInput,
        sentences: SentencePairs,
        min_probability: float,
        categories: Sequence[str] = (),
        wanted: Sequence[str] = (),
        encoder: Encoder | None = None,
    ) -> None:
        self._input = mining_input
        self._context = context = mining_input.context
        self._min_probability = min_probability
        self._categories = categories
        self._encoder = encoder
        self._wanted_ja = [term for term in wanted if JAPANESE_SCRIPT.search(term)]
        self._wanted_en = [term for term in wanted if not JAPANESE_SCRIPT.search(term)]
        self._exhaustive = bool(wanted)
        self._sentences = sentences
        context.translation  # noqa: B018 (built once, before both processes need it)
        is_large = len(sentences.probabilities) >= MANY_SENTENCES
        with in_background(partial(self._from_sentences, sentences), is_large) as from_sentences:
            self.ja, self.en = side_by_side(
                partial(JapaneseInventory, context.ja, self._wanted_ja),
                partial(EnglishInventory, context.en, self._wanted_en),
            )
            self.pairing, self.termhood_signals = side_by_side(
                partial(Pairing, context, self.ja, self.en, mining_input.correspondence),
                lambda: (termhood_signals(self.ja), termhood_signals(self.en)),
            )
            self.nouns, self._verb_nouns = from_sentences()

    def _from_sentences(self, sentences: SentencePairs) -> tuple[list[Entry], list[Entry]]:
        """Words are aligned in all fields, whichever is wanted."""
        if not len(sentences.probabilities):
            return [], []
        context = self._context
        bitext = align_words(context, sentences)
        within = None
        if self._categories:
            documents = context.ja.documents_of(bitext.pairs.ja_first), context.en.documents_of(bitext.pairs.en_first)
            within = self._input.within(self._categories, *documents)
        extractor = TermExtractor(context, bitext, within, set(self._wanted_ja) if self._exhaustive else None)
        nouns = list(extractor.nouns(WEAKEST * self._min_probability))
        return nouns, list(verb_nouns(extractor, self._min_probability))

    def terms_of(self, entries: Sequence[Entry]) -> tuple[Ints, Ints]:
        """Each entry's terms in the two inventories, or -1."""
        codes = np.array([entry.codes for entry in entries], np.uint64).reshape(-1, 2)
        return places_in(self.ja.codes, codes[:, 0]), places_in(self.en.codes, codes[:, 1])

    @cached_property
    def termhood(self) -> tuple[Floats, Floats]:
        ja, en = self.termhood_signals
        return termhood(ja, "ja"), termhood(en, "en")

    @cached_property
    def collocations(self) -> Collocations:
        return japanese_collocations(self.ja)

    @cached_property
    def _seen(self) -> Listed:
        """The nouns from sentences, as pairs of the inventories' terms."""
        return Listed(*self.terms_of(self.nouns), np.array([entry.probability for entry in self.nouns]))

    @cached_property
    def _is_settled(self) -> Flags:
        seen = select_rows(self._seen, self._seen.ja >= 0)
        return np.asarray((maximum_within(seen.ja, seen.weights, len(self.ja)) >= SETTLED) & (not self._exhaustive))

    def _asked_for(self) -> tuple[Ints, Ints]:
        ja, en = self.ja.numbers(keys_of(self._wanted_ja, "ja")), self.en.numbers(keys_of(self._wanted_en, "en"))
        return ja[ja >= 0], en[en >= 0]

    def candidates(self) -> Candidates:
        is_usual = np.array([entry.is_usual for entry in self.nouns], bool)
        known = select_rows(self._seen, (self._seen.ja >= 0) & (self._seen.en >= 0) & is_usual)
        near = self.pairing.company.nearest(*self._asked_for(), NEAREST)
        more = Listed._make(map(np.append, (*near, np.zeros(len(near[0]))), self._proposals, strict=True))
        return self.pairing.candidates(known, ~self._is_settled, more)

    @cached_property
    def _proposals(self) -> Listed:
        if self._encoder is None:
            return NOTHING
        found = second_opinion.proposals(self._encoder, self.ja, self.en, self.termhood)
        return select_rows(found, ~self._is_settled[found.ja])

    def _proposed(self, candidates: Candidates) -> Floats:
        """How firmly the encoder has proposed each, or 0."""
        places = places_in(self.pairing.keys(*candidates[:2]), self.pairing.keys(*self._proposals[:2]))
        return maximum_within(places, self._proposals.weights, len(candidates.ja))

    def opinion(self, among: Flags | bool = True) -> second_opinion.Opinion:
        assert self._encoder is not None
        logits, proposed = self.confidence(self.choices), self._proposed(self.choices.candidates)
        asked = second_opinion.in_doubt(self.choices, logits, self.termhood[0], proposed) & among
        return second_opinion.ask(self._encoder, self.ja, self.en, self.choices, logits, asked, proposed)

    @cached_property
    def choices(self) -> Choices:
        candidates = self.candidates()
        also = np.isin(self.pairing.keys(*candidates[:2]), self.pairing.keys(*self._seen[:2])[self._seen.en >= 0])
        return Choices.among(
            candidates, also | np.isin(candidates.en, self._asked_for()[1]) | (self._proposed(candidates) > 0)
        )

    def confidence(self, choices: Choices) -> Floats:
        """In log odds."""
        return (
            weigh(choices.confidence_signals(self.ja, self.en, self.termhood), weights_of("confidence")) + self._support
        )

    @cached_property
    def _verdicts(self) -> tuple[Floats, Floats]:
        """The choices' scores, which rank a term's candidates, and their probabilities."""
        choices = self.choices
        logits = self.confidence(choices)
        if self._encoder is not None:
            opinion = self.opinion()
            choices = choices.moved_by(opinion.choice)
            logits = self.confidence(choices) + weigh(opinion.confidence, weights_of("encoder_confidence"))
        return choices.scores + self._support, logistic(logits)

    @cached_property
    def _support(self) -> Floats:
        return sentence_support(self.ja, self.en, self._sentences, *self.choices.candidates[:2])

    def agreement_signals(self) -> Signals:
        """What the collections say about each noun from sentences."""
        seen, candidates = self._seen, self.choices.candidates
        places = places_in(self.pairing.keys(*candidates[:2]), self.pairing.keys(seen.ja, seen.en))
        is_compared = (seen.ja >= 0) & (seen.en >= 0) & (places >= 0)

        def compared(values: Numbers) -> Floats:
            return np.asarray(np.append(values, 0)[np.where(is_compared, places, -1)], np.float32)

        return {
            "bias": np.ones(len(places)),
            "sentences": np.log(seen.weights / (1.0001 - seen.weights)),
            "compared": is_compared,
            "rare_english": (seen.ja >= 0) & (seen.en < 0),
            "score": compared(self.choices.scores.clip(0, 10)),
            "source_least": compared(candidates.signals["source_least"]),
            "missing_words": compared(candidates.signals["missing_words"]),
        }

    def verb_noun_candidates(self) -> VerbNouns:
        nouns = Listed(*self.choices.candidates[:2], self._verdicts[1])
        return VerbNouns(self._context, self.ja, self.en, self.collocations, nouns)

    def entries(self) -> list[Entry]:
        agreed = logistic(weigh(self.agreement_signals(), weights_of("agreement"))).tolist()
        entries = [replace(entry, probability=chance) for entry, chance in zip(self.nouns, agreed, strict=True)]
        entries = [entry for entry in entries if entry.probability >= self._min_probability]
        entries += self._from_collections(entries)
        expressions = {entry.ja for entry in self._verb_nouns}
        entries += self._verb_nouns
        found = self.verb_noun_candidates().entries(self._min_probability * FREE_PHRASE)
        unseen = [entry for _, entry in found if entry.ja not in expressions]
        entries = list(filter(_is_term, entries + self._in_field(unseen)))
        kept_in_english = untranslated_terms(self.ja, self.en, entries)
        return entries + self._in_field(
            [entry for entry in kept_in_english if entry.probability >= self._min_probability]
        )

    def _from_collections(self, seen: list[Entry]) -> list[Entry]:
        """A term's best candidate, unless sentences have given it a likelier one."""
        terms, phrases, _ = self.choices.candidates
        scores, probabilities = self._verdicts
        seen_ja, seen_en = self.terms_of(seen)
        is_wanted = ~np.isin(self.pairing.keys(terms, phrases), self.pairing.keys(seen_ja, seen_en)[seen_en >= 0])
        if self._exhaustive:
            asked_ja, asked_en = self._asked_for()
            is_wanted &= np.isin(terms, asked_ja) | np.isin(phrases, asked_en)
        else:
            strictness = np.where(np.isin(self.ja.kinds[terms], (NOUN, NAME)), 1, FREE_PHRASE)
            chances = np.array([entry.probability for entry in seen])
            is_wanted &= ~self._is_settled[terms] & (probabilities >= self._min_probability * strictness)
            is_wanted &= (
                probabilities > maximum_within(seen_ja[seen_ja >= 0], chances[seen_ja >= 0], len(self.ja))[terms] + LEAD
            )
            is_wanted &= np.isin(np.arange(len(terms)), best_of_each(terms, scores))
        return self._in_field(
            list(as_entries(self.ja, self.en, terms[is_wanted], phrases[is_wanted], probabilities[is_wanted]))
        )

    def _in_field(self, entries: list[Entry]) -> list[Entry]:
        """With categories, the entries that either collection uses there."""
        if not self._categories:
            return entries
        is_used = [
            np.append(
                inventory.by_document @ self._input.in_categories(self._categories, inventory.language) > 0, False
            )
            for inventory in (self.ja, self.en)
        ]
        ja, en = self.terms_of(entries)
        return list(compress(entries, (is_used[0][ja] | is_used[1][en]).tolist()))


def _is_term(entry: Entry) -> bool:
    is_same = english.fold(entry.ja) == english.fold(entry.en)
    return len(entry.en) > 1 and not is_same and not DATE_OR_NUMBER.fullmatch(entry.en)
