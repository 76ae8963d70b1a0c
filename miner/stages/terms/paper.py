"""Verb-noun translations as Fukumoto and Suzuki publish them: χ² over related documents, then sentence similarity."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from taiyaku.indexer.languages.words import Tag
from taiyaku.indexer.storage.string_table import Numbering
from taiyaku.indexer.text.corpus import Corpus
from taiyaku.miner.alignment.sentences import SentencePairs
from taiyaku.miner.alignment.words import TokenSequence
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.terms.entry import Entry
from taiyaku.miner.stages.terms.verb_noun import NOUNS, english_verb, japanese_verbs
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
        nouns[verbs.rows].tolist(), tokens.pairs_of(verbs.verbs).tolist(), verbs.endings, strict=True
    ):
        yield row, tokens.text(noun, noun + 1) + ending, noun, noun + 3


def _english(tokens: TokenSequence) -> Iterator[Occurrence]:
    modifier = tokens.tagged(*NOUNS, Tag.ADJECTIVE)
    firsts = np.flatnonzero(modifier & ~tokens.shifted(modifier, -1))
    lasts = np.flatnonzero(modifier & ~tokens.shifted(modifier, 1)) + 1
    for row, first, last in zip(tokens.pairs_of(firsts).tolist(), firsts.tolist(), lasts.tolist(), strict=True):
        # In "earn medals" the verb could be a noun too, and then opens the run.
        starts = (first, first + 1) if last - first > 1 else (first,)
        if verb := next(filter(None, (english_verb(tokens, row, start, last) for start in starts)), None):
            yield (
                row,
                f"{verb.verb} {tokens.vocabulary.lemmas[tokens.words[last - 1]]}",
                min(verb.token, first),
                max(verb.token + 1, last),
            )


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


def extract(
    context: StageContext, ja_documents: Ints, en_documents: Ints, steps: int
) -> tuple[SentencePairs, list[Entry]]:
    """The entries, each with a sentence pair of its own. An entry's probability is its χ²/n or its similarity."""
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
    return pairs, [
        Entry(
            ja.names[ja.numbers[j]],
            en.names[en.numbers[e]],
            "verb-noun",
            score,
            int(count),
            [],
            "",
            [pair],
            (ja.seen_as[j], en.seen_as[e]),
        )
        for pair, (j, e, score, count) in enumerate(rows)
    ]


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
