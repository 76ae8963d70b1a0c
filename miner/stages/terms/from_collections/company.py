"""Whether two terms keep the same company: neighbouring words, sentences, documents, matched categories and dates."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from taiyaku.indexer.readers.dates import UNDATED
from taiyaku.indexer.text.documents import Language
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.terms.phrases.inventory import Inventory
from taiyaku.models.arrays import Floats, Ints, Matrix
from taiyaku.models.bilingual import present
from taiyaku.models.contexts import cosines, principal_axes, profiles, unit_vectors
from taiyaku.models.matrices import count_matrix, document_frequencies, with_values
from taiyaku.models.parallel import jobs, map_ahead
from taiyaku.models.weights import Signals

AXES = 96
WORDS = 6000  # The English words that contexts are made of.
SAMPLE = 10_000  # Sentences of each language, to find the axes.
REACH = 2  # Content words either side of a term.
PERIODS = 64
WORDY = ("same_neighbours", "same_sentences", "same_documents")
MAX_MATCHES = 96  # Category pairs.


class Correspondence(NamedTuple):
    """What the earlier stages found out about the two collections."""

    categories: tuple[Ints, Ints]  # The matched ones, best first.
    lag: int  # The usual number of days from an English document to its Japanese partner.


class Company:
    def __init__(self, context: StageContext, ja: Inventory, en: Inventory, correspondence: Correspondence) -> None:
        word_vectors = _word_vectors(context, ja, en)
        periods = _periods([context.ja.days, context.en.days], correspondence.lag)

        def describe(side: int) -> dict[str, Floats]:
            inventory = (ja, en)[side]
            corpus = inventory.corpus
            words = present(corpus.count_terms(*_token_ranges(inventory)))
            sentences = unit_vectors(words @ word_vectors[side])
            # Only the documents that were read: in a large collection, a sample.
            read, members = np.unique(inventory.documents, return_inverse=True)
            documents = count_matrix(members, np.arange(len(members)), (len(read), len(members))) @ sentences
            by_document = with_values(inventory.by_document, np.sqrt(inventory.by_document.data))[:, read]
            categories = corpus.categories[read][:, correspondence.categories[side][:MAX_MATCHES]]
            return {
                "same_neighbours": _neighbours(inventory, word_vectors[side]),
                "same_sentences": profiles(inventory.by_sentence, sentences),
                "same_documents": profiles(by_document, unit_vectors(documents)),
                "same_categories": profiles(by_document, categories.toarray()),
                "same_dates": profiles(by_document, periods[side][read].toarray()),
            }

        self._ja, self._en = map_ahead(describe, (0, 1), jobs())

    def signals(self, ja: Ints, en: Ints) -> Signals:
        return {name: cosines(self._ja[name], self._en[name], ja, en) for name in self._ja}

    def nearest(self, ja: Ints, en: Ints, count: int) -> tuple[Ints, Ints]:
        """Pairs of these Japanese and these English terms with the terms whose sentences are most like theirs."""
        japanese, english = self._ja["same_sentences"], self._en["same_sentences"]
        pairs = [
            (term, near) for term in ja.tolist() for near in np.argsort(-(english @ japanese[term]))[:count].tolist()
        ]
        pairs += [
            (near, term) for term in en.tolist() for near in np.argsort(-(japanese @ english[term]))[:count].tolist()
        ]
        sources, targets = np.array(pairs, np.int64).reshape(-1, 2).T
        return sources, targets

    def likeness(self, language: Language, first: Ints, second: Ints) -> Floats:
        """Of the company of two terms of one language."""
        own = self._ja if language == "ja" else self._en
        return np.asarray(np.mean([cosines(own[name], own[name], first, second) for name in WORDY], axis=0))


def _token_ranges(inventory: Inventory, step: int = 1) -> tuple[Ints, Ints]:
    sentences = inventory.sentences[::step]
    return inventory.corpus.sentence_starts[sentences], inventory.corpus.sentence_starts[sentences + 1]


def _word_vectors(context: StageContext, ja: Inventory, en: Inventory) -> list[Floats]:
    """For the search terms of each language, on axes that both collections share."""
    space = context.space
    ja_sample, en_sample = (_token_ranges(side, len(side.sentences) // SAMPLE + 1) for side in (ja, en))
    texts = [
        space.source_vectors(context.translation.count_units(*ja_sample)),
        space.target_vectors(context.en.count_terms(*en_sample)),
    ]
    shared = np.minimum(*map(document_frequencies, texts))
    words = np.sort(np.argsort(-shared, kind="stable")[:WORDS])
    axes = principal_axes(sparse.vstack(texts, "csr")[:, words], AXES)
    english = np.zeros((len(context.en.terms), axes.shape[1]), np.float32)
    english[words] = axes * space.target_idf[words, None]
    size = len(context.ja.terms)
    return [space.shares[:size] @ english * np.sqrt(space.source_idf[:size, None]), english]


def _periods(days: list[Ints], lag: int) -> list[Matrix]:
    """Documents by periods of equal numbers of documents. Each counts by half in the periods next to its own."""
    dated = [np.flatnonzero(side != UNDATED) for side in days]
    moments = [days[0][dated[0]] - lag, days[1][dated[1]]]
    if not all(map(len, moments)):
        return [sparse.csr_array((len(side), 0), dtype=np.float32) for side in days]
    edges = np.quantile(np.concatenate(moments), np.linspace(0, 1, PERIODS + 1)[1:-1])
    spill = sparse.diags_array([0.5, 1, 0.5], offsets=[-1, 0, 1], shape=(PERIODS, PERIODS), dtype=np.float32)
    return [
        count_matrix(rows, np.searchsorted(edges, when), (len(side), PERIODS)) @ spill
        for side, rows, when in zip(days, dated, moments, strict=True)
    ]


def _neighbours(inventory: Inventory, vectors: Floats) -> Floats:
    tokens = inventory.tokens
    starts, words = tokens.side()
    begin, end = tokens.before[inventory.first], tokens.before[inventory.last]
    places = np.stack([*(begin - 1 - step for step in range(REACH)), *(end + step for step in range(REACH))])
    is_inside = (places >= starts[inventory.rows]) & (places < starts[inventory.rows + 1])
    terms = np.broadcast_to(inventory.terms, places.shape)[is_inside]
    counts = count_matrix(terms, words[places[is_inside]], (len(inventory), len(vectors)))
    found = unit_vectors(with_values(counts, np.sqrt(counts.data)) @ unit_vectors(vectors))
    return unit_vectors(found - found.sum(axis=0) / max(1, len(found)))
