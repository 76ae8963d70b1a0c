"""Verb-noun expressions: メダルを獲得する, win a medal. Each grows from an occurrence of its noun."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from taiyaku.indexer.languages.english import lemmas_of
from taiyaku.indexer.languages.words import Tag
from taiyaku.miner.alignment.words import Bitext, TokenSequence
from taiyaku.miner.stages.terms.japanese import light_verbs
from taiyaku.models.arrays import Flags, Floats, Ints

PARTICLES = frozenset("up out off down over back away into to in on at for with from as against through".split())
ADVERB_PARTICLES = frozenset(("up", "out", "off", "down", "over", "back", "away"))
DETERMINERS = {"a": "a", "an": "an", "the": "the", "any": "", "some": "", "all": "", "this": "the", "that": "the",
               "these": "the", "those": "the", "each": "a", "its": "its", "their": "one's", "his": "one's",
               "her": "one's", "our": "one's", "your": "one's", "my": "one's", "no": None}  # fmt: skip
BE = frozenset(("is", "are", "was", "were", "be", "been", "being"))
AUXILIARIES = BE.union("has have had will would can could may must should also now then not".split())
AS_PREPOSITIONS = "よる 巡る めぐる 因む ちなむ つれる わたる あたる 伴う 通じる".split()
NOUNS = (Tag.NOUN, Tag.ACTION, Tag.NAME, Tag.FOREIGN)
VERBAL = (Tag.VERB, Tag.PARTICIPLE, Tag.GERUND, Tag.ACTION)


class JapaneseVerbs(NamedTuple):
    """For each noun that is the object of a verb."""

    rows: Ints
    verbs: Ints  # Tokens.
    endings: list[str]  # The particle and the verb, in dictionary form.


class EnglishVerb(NamedTuple):
    token: int
    verb: str  # In dictionary form, with any particles.
    determiner: str


def japanese_verbs(ja: TokenSequence, noun_ends: Ints) -> JapaneseVerbs:
    """The subject of a passive is the object of the dictionary form: メダルが授与された gives メダルを授与する."""
    lemmas = ja.vocabulary.lemmas

    def lemma_in(*wanted: str) -> Flags:
        return np.array([lemma in wanted for lemma in lemmas], bool)[ja.words]

    light = ja.tagged(Tag.ACTION) & ja.shifted(light_verbs(ja), 1)

    def followed_by(flags: Flags) -> Flags:
        next_is = ja.shifted(flags, 1)
        return np.where(light, ja.shifted(next_is, 1), next_is)

    passive = followed_by(lemma_in("れる", "られる"))
    # The first half of a compound verb, or a causative, would lose its meaning in dictionary form.
    verb = (light | ja.tagged(Tag.VERB)) & ~followed_by(ja.tagged(Tag.VERB) | lemma_in("せる", "させる"))
    verb &= ~lemma_in(*AS_PREPOSITIONS)
    direct = ja.among("を") & ja.shifted(verb, 1) | ja.among("が", "は") & ja.shifted(verb & passive, 1)
    oblique = ja.among("に") & ja.shifted(verb & ~passive, 1)
    rows = np.flatnonzero(np.append(direct | oblique, False)[noun_ends] & ~np.isin(noun_ends, ja.starts))
    verbs = noun_ends[rows] + 1
    parts = zip(direct[verbs - 1].tolist(), ja.words[verbs].tolist(), light[verbs].tolist(), strict=True)
    endings = [
        ("を" if is_direct else "に") + lemmas[word] + ("する" if is_light else "")
        for is_direct, word, is_light in parts
    ]
    return JapaneseVerbs(rows, verbs, endings)


def english_verb(en: TokenSequence, pair: int, first: int, last: int) -> EnglishVerb | None:
    """The verb whose object is the tokens first:last, active or passive."""
    begin = max(int(en.starts[pair]), first - 6)
    end = min(int(en.starts[pair + 1]), last + 6)
    surfaces = en.vocabulary.surfaces
    words = [surfaces[word].strip().lower() for word in en.words[begin:end].tolist()]
    tags = en.tags[begin:end].tolist()
    before = first - begin - 1
    after = last - begin
    goes_on = after < len(words) and (tags[after] in NOUNS or words[after] in ("-", "'s"))
    if tags[after - 1] not in (*NOUNS, Tag.GERUND) or goes_on:
        return None
    determiner: str | None = ""
    if before >= 0 and words[before] in DETERMINERS:
        determiner = DETERMINERS[words[before]]
        before = before - 1
    if determiner is None:
        return None
    for place, particles in _verb_places(words, tags, before, after):
        if lemma := _base_form(words[place]):
            return EnglishVerb(begin + place, " ".join([lemma, *particles]), determiner)
    return None


def _verb_places(words: list[str], tags: list[int], before: int, after: int) -> Iterator[tuple[int, list[str]]]:
    place = after
    while place < len(words) and (words[place] in AUXILIARIES or tags[place] == Tag.ADVERB):
        place += 1
    if (
        place < len(words)
        and BE.intersection(words[after:place])
        and tags[place] in (Tag.PARTICIPLE, Tag.ACTION, Tag.VERB)
    ):
        yield place, [word for word in words[place + 1 : place + 2] if word in ADVERB_PARTICLES]
    place = before
    while place >= max(0, before - 1) and words[place] in PARTICLES:
        place -= 1
    # After a determiner or "of", "record" and "building" are nouns.
    if (
        place >= 0
        and tags[place] in VERBAL
        and not (place and words[place - 1] in DETERMINERS and words[place - 1] != "that")
    ):
        is_passive = tags[place] == Tag.PARTICIPLE and BE.intersection(words[max(place - 2, 0) : place])
        if not is_passive:
            yield place, words[place + 1 : before + 1]


@cache
def _base_form(word: str) -> str:
    lemmas = lemmas_of(word).get("VERB", ("",))
    return str(lemmas[0])


def link_strength(bitext: Bitext, pairs: Ints, ja_tokens: Ints, en_tokens: Ints) -> tuple[Floats, Floats]:
    """For pairs of aligned tokens: the chance that they are linked, and the dictionary's support."""
    cells, priors, to_source, to_target = bitext.links
    at = cells.at(pairs, bitext.ja.before[ja_tokens], bitext.en.before[en_tokens])
    return np.sqrt(to_source[at] * to_target[at]), priors[at]
