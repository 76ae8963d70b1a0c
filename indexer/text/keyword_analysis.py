"""Keywords as words, each distinct keyword analysed once."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from msgspec.structs import replace as replace_field

from taiyaku.indexer.languages import english, romanisation
from taiyaku.indexer.languages.words import Tag, Tokenised
from taiyaku.indexer.readers.dates import UNDATED
from taiyaku.indexer.storage.string_table import Numbering
from taiyaku.indexer.text.analysis import analyse_texts
from taiyaku.indexer.text.corpus import BODY, Catalogue, Corpus, Vocabulary
from taiyaku.models.arrays import Ints, spread, starts_of


def analyse_keywords(language: str, keywords: Sequence[str]) -> Corpus:
    """A document and a sentence for each keyword. Function words and marks count too: "On" and "%" are keywords."""
    if language == "zh":
        from taiyaku.indexer.dictionaries.cedict import dictionary
        from taiyaku.indexer.languages.chinese import segment

        numbers = Numbering()
        cut = [[numbers[word] for word in words] for words in segment(keywords, dictionary().get_all)]
        tokens = np.array([number for words in cut for number in words], np.int32)
        lengths = np.array(list(map(len, cut)))
        catalogue = Catalogue([""] * len(cut), [UNDATED] * len(cut), [()] * len(cut))
        corpus = Corpus.assemble([Tokenised(list(numbers), tokens, lengths, np.tile([0, 1, 0], len(cut)))], catalogue)
    else:
        corpus = analyse_texts("ja" if language == "ja" else "en", keywords)
    vocabulary = corpus.vocabulary
    terms = [
        term or ("" if tag == Tag.SPACE else english.fold(lemma) or "_")
        for term, lemma, tag in zip(vocabulary.terms, vocabulary.lemmas, vocabulary.tags, strict=True)
    ]
    first, last = corpus.token_range(np.arange(len(corpus)), BODY, BODY)
    passages = starts_of(np.tile([0, 1, 0], len(corpus)))
    return Corpus(
        corpus.catalogue, replace_field(vocabulary, terms=terms), corpus.tokens, np.append(first, last[-1]), passages
    )


def repeat_keywords(distinct: Corpus, numbers: Ints) -> Corpus:
    """The sentences `numbers` of a corpus of keywords, in that order."""
    first = distinct.sentence_starts[numbers]
    last = distinct.sentence_starts[numbers + 1]
    return replace(distinct, tokens=distinct.tokens[spread(first, last)], sentence_starts=starts_of(last - first))


def word_sounds(language: str, vocabulary: Vocabulary) -> list[str]:
    if language != "zh":
        romanised = zip(romanisation.romanise(vocabulary.readings), vocabulary.surfaces, strict=True)
        return [sound or english.fold(surface.strip()) for sound, surface in romanised]
    from taiyaku.indexer.dictionaries.cedict import pinyin

    readings = {
        character: found[0].replace("x", "sh").replace("q", "ch").replace("zh", "j")
        for character, found in pinyin(list(set("".join(vocabulary.lemmas)))).items()
        if not character.isascii()
    }
    return ["".join(readings.get(character, character) for character in lemma) for lemma in vocabulary.lemmas]


def spoken(word_sounds: list[str], keywords: Corpus) -> list[str]:
    """Each keyword as it sounds, less any bracketed note, in letters that both languages can share."""
    pieces = [word_sounds[word] for word in keywords.tokens.tolist()]
    whole = ["".join(pieces[begin:end]) for begin, end in pairwise(keywords.sentence_starts.tolist())]
    return romanisation.loan_spellings(romanisation.rewrite(whole, [("(?<=.)[(（].*", "")]))
