"""Verb-noun expressions: メダルを獲得する, win a medal. Each grows from an occurrence of its noun."""

from collections.abc import Collection, Hashable, Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from taiyaku.indexer.languages.english import lemmas_of
from taiyaku.indexer.languages.words import Tag
from taiyaku.indexer.storage.string_table import Numbering
from taiyaku.indexer.text.token_sequence import TokenSequence
from taiyaku.miner.stages.terms.phrases.japanese import light_verbs
from taiyaku.models.arrays import Flags, Floats, Ints, starts_of

PARTICLES = frozenset("up out off down over back away into to in on at for with from as against through".split())
ADVERB_PARTICLES = frozenset(("up", "out", "off", "down", "over", "back", "away"))
DETERMINERS = {"a": "a", "an": "an", "the": "the", "any": "", "some": "", "all": "", "this": "the", "that": "the",
               "these": "the", "those": "the", "each": "a", "its": "its", "their": "one's", "his": "one's",
               "her": "one's", "our": "one's", "your": "one's", "my": "one's"}  # fmt: skip
PREFERENCES = {"a": 1.8, "an": 1.8, "": 1.4}
BE = frozenset(("is", "are", "was", "were", "be", "been", "being"))
AUXILIARIES = BE.union("has have had will would can could may must should also now then not".split())
AS_PREPOSITIONS = "よる 巡る めぐる 因む ちなむ つれる わたる あたる 伴う 通じる 以つ 除く".split()
AFTER_NI = "おく 係る つく 基づく 照らす とる 限る 応ずる 応じる 比べる 代わる 先立つ 規定 定める 掲げる 向ける".split()
NOUNS = (Tag.NOUN, Tag.ACTION, Tag.NAME, Tag.FOREIGN)
MAX_AUXILIARIES = 5
MAX_PARTICLES = 2
VERBAL = (Tag.VERB, Tag.PARTICIPLE, Tag.GERUND, Tag.ACTION)


class JapaneseVerbs(NamedTuple):
    """For each noun that is the object of a verb."""

    rows: Ints
    verbs: Ints  # Tokens.
    endings: list[str]  # The particle and the verb, in dictionary form.


class EnglishVerbs(NamedTuple):
    """For each phrase that is the object of a verb."""

    rows: Ints
    tokens: Ints
    verbs: list[str]  # In dictionary form, with any particles.
    determiners: list[str]


def japanese_verbs(ja: TokenSequence, noun_ends: Ints) -> JapaneseVerbs:
    """The subject of a passive is the object of the dictionary form: メダルが授与された gives メダルを授与する."""
    lemmas = ja.vocabulary.lemmas

    light = ja.tagged(Tag.ACTION) & ja.shifted(light_verbs(ja), 1)

    def followed_by(flags: Flags) -> Flags:
        next_is = ja.shifted(flags, 1)
        return np.where(light, ja.shifted(next_is, 1), next_is)

    passive = followed_by(ja.with_lemma("れる", "られる"))
    # The first half of a compound verb, or a causative, would lose its meaning in dictionary form.
    verb = (light | ja.tagged(Tag.VERB)) & ~followed_by(ja.tagged(Tag.VERB) | ja.with_lemma("せる", "させる"))
    verb &= ~ja.with_lemma(*AS_PREPOSITIONS) & ~ja.among("もつ", "もっ")
    direct = ja.among("を") & ja.shifted(verb, 1) | ja.among("が", "は") & ja.shifted(verb & passive, 1)
    oblique = ja.among("に") & ja.shifted(verb & ~passive & ~ja.with_lemma(*AFTER_NI), 1)
    rows = np.flatnonzero(np.append(direct | oblique, False)[noun_ends] & ~ja.row_starts()[noun_ends])
    verbs = noun_ends[rows] + 1
    parts = zip(direct[verbs - 1].tolist(), ja.words[verbs].tolist(), light[verbs].tolist(), strict=True)
    endings = [
        ("を" if is_direct else "に") + lemmas[word] + ("する" if is_light else "")
        for is_direct, word, is_light in parts
    ]
    return JapaneseVerbs(rows, verbs, endings)


def english_verbs(en: TokenSequence, first: Ints, last: Ints) -> EnglishVerbs:
    """The verbs whose objects are the tokens first[i]:last[i], active or passive."""
    folded = [surface.strip().lower() for surface in en.vocabulary.surfaces]
    lemmas = list(map(_base_form, folded))

    def among(words: Collection[str]) -> Flags:
        return np.array([word in words for word in folded], bool)[en.words]

    is_verb = np.array(list(map(bool, lemmas)), bool)[en.words]
    determiner, be = among(DETERMINERS), among(BE)
    goes_on = en.shifted(en.tagged(*NOUNS) | among(("-", "'s")), 1)
    is_whole = (en.tagged(*NOUNS, Tag.GERUND) & ~goes_on)[last - 1] & ~en.shifted(among(("no",)), -1)[first]
    has_determiner = en.shifted(determiner, -1)[first]

    auxiliary_ends = _skip(en, among(AUXILIARIES) | en.tagged(Tag.ADVERB), last - 1, 1, MAX_AUXILIARIES)
    participle = is_verb & en.tagged(Tag.PARTICIPLE, Tag.ACTION, Tag.VERB)
    is_passive = en.shifted(participle, 1)[auxiliary_ends] & (starts_of(be)[auxiliary_ends + 1] > starts_of(be)[last])

    # After a determiner, "record" and "building" are nouns; after "is", "built" has no object.
    active = is_verb & en.tagged(*VERBAL) & ~en.shifted(determiner & ~among(("that",)), -1)
    active &= ~(en.tagged(Tag.PARTICIPLE) & en.shifted(be | en.shifted(be, -1), -1))
    particle_starts = _skip(en, among(PARTICLES), first - has_determiner, -1, MAX_PARTICLES)
    rows = np.flatnonzero(is_whole & (is_passive | en.shifted(active, -1)[particle_starts]))
    tokens = np.where(is_passive, auxiliary_ends + 1, particle_starts - 1)[rows]
    ends = np.where(
        is_passive[rows], tokens + 1 + en.shifted(among(ADVERB_PARTICLES), 1)[tokens], (first - has_determiner)[rows]
    )
    verbs = [lemmas[word] for word in en.words[tokens].tolist()]
    for row in np.flatnonzero(ends - tokens > 1).tolist():
        verbs[row] += "".join(f" {folded[word]}" for word in en.words[tokens[row] + 1 : ends[row]].tolist())
    before = zip(en.words[first[rows] - 1].tolist(), has_determiner[rows].tolist(), strict=True)
    return EnglishVerbs(rows, tokens, verbs, [DETERMINERS[folded[word]] if has else "" for word, has in before])


def wording_merits(expressions: Iterable[Hashable], determiners: list[str], is_active: Flags) -> Floats:
    """For each use of an expression, how usual its article is: "pay attention", whoever once wrote "an".

    An active sentence shows the article best, and a dictionary prefers "a", or none, to "the".
    """
    wordings = Numbering().of(zip(expressions, determiners, strict=True))
    votes = np.bincount(wordings, 1.0 + is_active)[wordings]
    return np.asarray(np.log(votes * [PREFERENCES.get(determiner, 1) for determiner in determiners]) + 0.01 * is_active)


def _skip(en: TokenSequence, flags: Flags, tokens: Ints, step: int, most: int) -> Ints:
    """Moves each token on, or back, over its flagged neighbours."""
    can_move = en.shifted(flags, step)
    for _ in range(most):
        tokens = tokens + step * can_move[tokens]
    return tokens


@cache
def _base_form(word: str) -> str:
    lemmas = lemmas_of(word).get("VERB", ("",))
    return str(lemmas[0])
