"""Verb-noun translations as Fukumoto and Suzuki publish them: χ² over related documents, then sentence similarity."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from taiyaku.indexer.languages.words import Tag
from taiyaku.indexer.storage.string_table import Numbering
from taiyaku.indexer.text.corpus import Corpus
from taiyaku.indexer.text.token_sequence import TokenSequence
from taiyaku.miner.alignment.sentences import SentencePairs
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.terms.entry import Entry
from taiyaku.miner.stages.terms.phrases.verb_noun import NOUNS, english_verbs, japanese_verbs
from taiyaku.models.arrays import Floats, Ints, Matrix, best_of_each, owners, ranks_within, spread, starts_of
from taiyaku.models.association import phi_squared
from taiyaku.models.bilingual import present
from taiyaku.models.matrices import count_matrix
from taiyaku.models.similarity import pair_dots, top_per_row

CANDIDATES = 20  # By χ², for each Japanese expression.
MAX_OCCURRENCES = 3  # Of one expression in one document.
Occurrence = tuple[int, str, int, int]  # Its row in a TokenSequence, the expression, and its first and last token.


class Expressions(NamedTuple):
    """Verb-noun expressions of one language. But for `names`, a row an occurrence, in order of document pair."""

    names: list[str]
    numbers: Ints
    pairs: Ints
    sentences: Ints
    seen_as: list[str]

    def by_pair(self, pairs: int) -> Matrix:
        return present(count_matrix(self.pairs, self.numbers, (pairs, len(self.names))))


def _japanese(tokens: TokenSequence) -> Iterator[Occurrence]:
    nouns = np.flatnonzero(tokens.tagged(Tag.NOUN, Tag.ACTION, Tag.NAME))
    verbs = japanese_verbs(tokens, nouns + 1)
    for noun, row, ending in zip(
        nouns[verbs.rows].tolist(), tokens.rows_of(verbs.verbs).tolist(), verbs.endings, strict=True
    ):
        yield row, tokens.text(noun, noun + 1) + ending, noun, noun + 3


def _english(tokens: TokenSequence) -> Iterator[Occurrence]:
    modifier = tokens.tagged(*NOUNS, Tag.ADJECTIVE)
    firsts = np.flatnonzero(modifier & ~tokens.shifted(modifier, -1))
    lasts = np.flatnonzero(modifier & ~tokens.shifted(modifier, 1)) + 1
    # In "earn medals" the verb could be a noun too, and then opens the run.
    longer = np.flatnonzero(lasts - firsts > 1)
    runs = np.append(np.arange(len(firsts)), longer)
    found = english_verbs(tokens, np.append(firsts, firsts[longer] + 1), lasts[runs])
    matched, places = np.unique(runs[found.rows], return_index=True)
    for run, row, place in zip(
        matched.tolist(), tokens.rows_of(firsts[matched]).tolist(), places.tolist(), strict=True
    ):
        noun = tokens.vocabulary.lemmas[tokens.words[lasts[run] - 1]]
        verb = int(found.tokens[place])
        yield row, f"{found.verbs[place]} {noun}", min(verb, firsts[run]), max(verb + 1, lasts[run])


def _expressions(corpus: Corpus, documents: Ints, language: str) -> Expressions:
    first, last = corpus.sentence_range(documents)
    sentences = spread(first, last)
    pairs = owners(starts_of(last - first))
    tokens = TokenSequence.of(corpus, sentences, sentences + 1)
    found = list(_japanese(tokens) if language == "ja" else _english(tokens))
    names = Numbering()
    numbers = names.of(name for _, name, _, _ in found).astype(np.int64)
    rows = np.array([row for row, *_ in found], np.int64)
    kept = np.flatnonzero(
        ranks_within(pairs[rows].astype(np.int64) * len(names) + numbers, np.zeros(len(rows))) < MAX_OCCURRENCES
    )
    return Expressions(
        list(names),
        numbers[kept],
        pairs[rows[kept]],
        sentences[rows[kept]],
        [tokens.text(*found[row][2:]).strip() for row in kept],
    )


def extract(context: StageContext, ja_documents: Ints, en_documents: Ints, steps: int) -> list[Entry]:
    """An entry's probability is its χ²/n or its similarity."""
    ja, en = _expressions(context.ja, ja_documents, "ja"), _expressions(context.en, en_documents, "en")
    ja_pairs, en_pairs = ja.by_pair(len(ja_documents)), en.by_pair(len(en_documents))
    together = (ja_pairs.T @ en_pairs).tocsr()
    sizes = ja_pairs.sum(axis=0)[owners(together.indptr)], en_pairs.sum(axis=0)[together.indices]
    together = top_per_row(together, CANDIDATES, phi_squared(together.data, *sizes, len(ja_documents)))
    ja_numbers = owners(together.indptr).astype(np.int64)
    en_numbers = together.indices
    association = phi_squared(
        together.data, ja_pairs.sum(axis=0)[ja_numbers], en_pairs.sum(axis=0)[en_numbers], len(ja_documents)
    )

    # Each occurrence of a Japanese expression meets the occurrences of its candidates in the related document.
    first = together.indptr[ja.numbers]
    last = together.indptr[ja.numbers + 1]
    ja_rows = owners(starts_of(last - first))
    candidates = spread(first, last)
    keys = en.pairs.astype(np.int64) * len(en.names) + en.numbers
    order = np.argsort(keys, kind="stable")
    wanted = ja.pairs[ja_rows].astype(np.int64) * len(en.names) + en_numbers[candidates]
    first = np.searchsorted(keys[order], wanted)
    last = np.searchsorted(keys[order], wanted, side="right")
    meetings = owners(starts_of(last - first))
    ja_rows = ja_rows[meetings]
    en_rows = order[spread(first, last)]
    candidates = candidates[meetings]
    similarities = _similarities(context, ja.sentences[ja_rows], en.sentences[en_rows])

    best = best_of_each(candidates, similarities)
    scores = association[candidates[best]] if steps == 1 else similarities[best]
    if steps == 2:
        chosen = best_of_each(ja.numbers[ja_rows[best]], scores + 1e-6 * association[candidates[best]])
        best, scores = best[chosen], scores[chosen]
    ja_rows, en_rows = ja_rows[best], en_rows[best]
    pairs = SentencePairs(
        ja.sentences[ja_rows],
        ja.sentences[ja_rows] + 1,
        en.sentences[en_rows],
        en.sentences[en_rows] + 1,
        similarities[best],
    )
    rows = zip(
        ja_rows.tolist(), en_rows.tolist(), scores.tolist(), together.data[candidates[best]].tolist(), strict=True
    )
    entries = [
        Entry(
            ja=ja.names[ja.numbers[j]],
            en=en.names[en.numbers[e]],
            kind="verb-noun",
            probability=score,
            count=int(count),
            example=example,
            seen_as=(ja.seen_as[j], en.seen_as[e]),
            documents=[document],
        )
        for (j, e, score, count), example, document in zip(rows, pairs.ranges(), pairs.documents(context), strict=True)
    ]
    return entries


def _similarities(context: StageContext, ja: Ints, en: Ints) -> Floats:
    """c / (a + b - 2c + 2), for sentences of a and b content words that share c after translation."""
    (ja, ja_rows), (en, en_rows) = np.unique(ja, return_inverse=True), np.unique(en, return_inverse=True)
    ja_words, en_words = (
        present(corpus.count_terms(corpus.sentence_starts[rows], corpus.sentence_starts[rows + 1]))
        for corpus, rows in ((context.ja, ja), (context.en, en))
    )
    a, b = ja_words.sum(axis=1)[ja_rows], en_words.sum(axis=1)[en_rows]
    translated = present(ja_words @ context.translation.table[: ja_words.shape[1]])
    shared = np.minimum(pair_dots(translated, en_words, ja_rows, en_rows), a)
    return np.asarray(shared / (a + b - 2 * shared + 2))
