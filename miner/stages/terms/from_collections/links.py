"""The English words that each piece of a Japanese term may stand for, by each kind of knowledge."""

import re
from collections.abc import Callable, Iterable

import numpy as np

from taiyaku.indexer.dictionaries.jmdict import general_dictionary
from taiyaku.indexer.dictionaries.kanji_readings import spell
from taiyaku.indexer.dictionaries.loanwords import sound_alikes
from taiyaku.indexer.languages.words import Tag
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.terms.from_collections.pieces import KATAKANA, Phrases, Pieces
from taiyaku.miner.stages.terms.phrases.inventory import EnglishInventory
from taiyaku.models.arrays import Floats, Ints, Matrix, owners, spread, starts_of
from taiyaku.models.matrices import count_matrix, keep_entries, with_values
from taiyaku.models.readings import LetterTrie, read_aloud
from taiyaku.models.word_alignment import Cells, Side
from taiyaku.models.word_translation import link_counts

INNER_STRENGTH = 0.9  # Of a dictionary word inside another.
LONE_KANJI = 0.7  # What is left of a part's strength if it is one character of a longer word.
SHORTEST_STEM = 5
LONGEST_ENDING = 3
MIN_KIN = 0.5
KIN_STRENGTH = 0.5
READABLE = re.compile("[ぁ-ヺー一-鿿々ヶ]{1,8}")


def by_dictionary(context: StageContext, pieces: Pieces, en: EnglishInventory) -> Matrix:
    """The dictionaries' translations, and Latin words as they are."""
    words = np.flatnonzero(pieces.word_terms >= 0)
    table = context.translation.table
    as_words = count_matrix(words, pieces.word_terms[words], (len(pieces.texts), table.shape[0])) @ table
    others = [
        text if term < 0 and len(text) > 1 else ""
        for text, term in zip(pieces.texts, pieces.word_terms.tolist(), strict=True)
    ]
    return as_words + INNER_STRENGTH * context.translator.translate_headwords(others)


def by_parts(context: StageContext, pieces: Pieces, en: EnglishInventory) -> Matrix:
    """What the same words and kanji mean in the dictionary's compounds."""
    numbers = {text: number for number, text in enumerate(pieces.texts)}
    known = en.corpus.term_numbers
    found = [
        (numbers[part], known[term], float(share))
        for part, values in general_dictionary().parts(pieces.texts).items()
        for term, _, share in (value.partition("\t") for value in values)
        if term in known
    ]
    table = _table(found, pieces, en)
    is_lone = np.array([len(text) == 1 for text in pieces.texts], bool) & (pieces.word_terms < 0)
    return with_values(table, _strength(table.data) * np.where(is_lone, LONE_KANJI, 1)[owners(table.indptr)])


def _strength(shares: Floats) -> Floats:
    return np.asarray(np.minimum(1.25 * shares**0.4, 1))


def by_reading(context: StageContext, pieces: Pieces, en: EnglishInventory) -> Matrix:
    """English words that are a possible reading of the kanji."""
    vocabulary = en.tokens.vocabulary
    romanised = [
        word if tag in (Tag.NAME, Tag.FOREIGN) else ""
        for word, tag in zip(vocabulary.surfaces, vocabulary.tags, strict=True)
    ]
    readable = [text if READABLE.fullmatch(text) else "" for text in pieces.texts]
    spellings = spell(readable, romanised)
    trie, numbers = LetterTrie.of(spellings.target_letters)
    found = np.empty((8 * len(readable), 2), np.int64)
    count = read_aloud(spellings, trie, found)
    if count > len(found):
        read_aloud(spellings, trie, found := np.empty((count, 2), np.int64))
    words = np.flatnonzero(numbers >= 0)
    letters = np.diff(spellings.target_letters.starts)[words]
    terms = count_matrix(numbers[words], en.tokens.terms[words], (len(trie.words), len(en.corpus.terms))).sign()
    table = count_matrix(found[:count, 0], found[:count, 1], (len(readable), len(trie.words))).sign() @ terms
    longest = np.zeros(len(en.corpus.terms))
    longest[en.tokens.terms[words]] = letters
    # One character read as two letters is often chance; two characters hardly ever.
    is_several = np.diff(spellings.source_characters.starts)[owners(table.indptr)] > 1
    return with_values(table, np.minimum(0.95, 0.07 * longest[table.indices] + np.where(is_several, 0.45, 0.3)))


def by_sound(context: StageContext, pieces: Pieces, en: EnglishInventory) -> Matrix:
    """English words that katakana may have been borrowed from."""
    loans = [number for number, text in enumerate(pieces.texts) if len(text) > 2 and KATAKANA.fullmatch(text)]
    vocabulary = en.tokens.vocabulary
    commonest = np.argsort(-en.tokens.frequencies, kind="stable").tolist()
    terms = en.tokens.terms.tolist()
    words = {vocabulary.surfaces[word].strip().lower(): terms[word] for word in commonest if terms[word] >= 0}
    numbers = list(words.values())
    alike = sound_alikes([pieces.texts[loan] for loan in loans], list(words))
    return _table([(loans[loan], numbers[word], likeness) for loan, word, likeness in alike], pieces, en)


def _table(links: Iterable[tuple[int, int, float]], pieces: Pieces, en: EnglishInventory) -> Matrix:
    """Of two links between the same piece and word, the first stands."""
    columns = np.array(list(links)).reshape(-1, 3)
    rows, terms = columns[:, 0].astype(np.int64), columns[:, 1].astype(np.int64)
    _, distinct = np.unique(rows * len(en.corpus.terms) + terms, return_index=True)
    return count_matrix(
        rows[distinct], terms[distinct], (len(pieces.texts), len(en.corpus.terms)), columns[distinct, 2]
    )


def by_kin(table: Matrix, en: EnglishInventory) -> Matrix:
    """Words of the same family as a linked one, which the stemmer keeps apart: applicant and apply."""
    terms = en.corpus.term_numbers
    kin = [
        (number, terms[stem])
        for term, number in terms.items()
        if term.isalpha()
        for stem in (term[:length] for length in range(max(SHORTEST_STEM, len(term) - LONGEST_ENDING), len(term)))
        if stem in terms
    ]
    longer, shorter = np.array(kin, np.int64).reshape(-1, 2).T
    family = count_matrix(np.append(longer, shorter), np.append(shorter, longer), (len(terms), len(terms)))
    related = keep_entries(table, table.data >= MIN_KIN) @ family
    return with_values(related, KIN_STRENGTH * related.data.clip(max=1))


SOURCES: dict[str, Callable[[StageContext, Pieces, EnglishInventory], Matrix]] = {
    "dictionary": by_dictionary,
    "parts": by_parts,
    "reading": by_reading,
    "sound": by_sound,
}


def of_whole_terms(pieces: Pieces, phrases: Phrases, ja: Ints, en: Ints, weights: Floats, width: int) -> Matrix:
    """Links from whole terms to every word of the phrases that they are paired with."""
    starts, words = phrases.words
    lengths = np.diff(starts)[en]
    rows, columns = np.repeat(pieces.wholes[ja], lengths), words[spread(starts[en], starts[en + 1])]
    table = count_matrix(rows, columns, (len(pieces.texts), width), np.repeat(weights, lengths))
    return with_values(table, table.data.clip(max=1))


def taught_by(pieces: Pieces, phrases: Phrases, ja: Ints, en: Ints, weights: Floats, width: int) -> Matrix:
    """What the words of sure entries mean in the others. One entry alone teaches nothing, so none vouches for itself."""
    sides = [
        Side(
            starts_of(np.diff(words.starts)[rows]),
            words.values[spread(words.starts[rows], words.starts[rows + 1])].astype(np.int32),
        )
        for words, rows in ((pieces.words, ja), (phrases.words, en))
    ]
    counts = link_counts(Cells.of(*sides), weights, (len(pieces.texts), width), iterations=4)
    shares = (counts.data - 1).clip(min=0) / (counts.sum(axis=1)[owners(counts.indptr)] + 1)
    table = with_values(counts, _strength(shares))
    table.eliminate_zeros()
    return table
