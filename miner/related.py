"""The probability that two candidate documents are related, from their words, dates and categories."""

import numpy as np

from taiyaku.indexer.corpus import Corpus
from taiyaku.indexer.progress import track
from taiyaku.indexer.words import Tag
from taiyaku.miner.candidates import Candidates, clear_winners, lags
from taiyaku.miner.corpora import Corpora
from taiyaku.miner.learnt_terms import with_learnt_terms
from taiyaku.models import priors
from taiyaku.models.arrays import Flags, Floats, Ints
from taiyaku.models.bilingual import BilingualSpace
from taiyaku.models.pairing import PairModel
from taiyaku.models.similarity import pair_dots, rivals
from taiyaku.models.threads import map_blocks

Signals = dict[str, Floats]

# Where training starts, and what a small collection stays close to.
WEIGHTS = {
    "bias": -8.5,
    "cosine": 10.0,
    "headings": 3.0,
    "ja_heading": 2.0,
    "en_heading": 3.0,
    "ja_coverage": 5.0,
    "en_coverage": 8.0,
    "en_covered": 5.0,
    "heading_numbers": 0.0,
    "ja_neighbours": -8.0,
    "en_neighbours": -10.0,
    "length": 3.0,
    "lag": 5.0,
    "categories": 2.5,
}
SCALE = 5.0  # Logarithms are divided by this, so that one penalty suits them and the cosines alike.
NEIGHBOURS = 6
BLOCK = 2048  # Japanese documents.


def relate(corpora: Corpora, candidates: Candidates) -> Floats:
    ja, en = candidates.ja, candidates.en
    if not len(ja):
        return np.empty(0)
    signals = _text_signals(corpora, corpora.space, ja, en)
    if (table := with_learnt_terms(corpora, ja, en, signals["cosine"])) is not None:
        signals = _text_signals(corpora, BilingualSpace(table, corpora.unit_counts, corpora.en.term_counts), ja, en)
    signals["ja_neighbours"] = rivals(ja, signals["cosine"], NEIGHBOURS).mean(axis=1)
    signals["en_neighbours"] = rivals(en, signals["cosine"], NEIGHBOURS).mean(axis=1)
    sure = clear_winners(ja, en, signals["cosine"])
    # Far from the usual lag, one coincidence would otherwise vouch for the next.
    (found, known), (least, most) = lags(corpora, ja, en), candidates.window or (-np.inf, np.inf)
    usual = ~known | ((found >= least) & (found <= most))
    for _ in range(2):
        model = PairModel(WEIGHTS).fit(ja, en, signals | _context_signals(corpora, ja, en, sure & usual))
        sure = model.probabilities_ > 0.5
    return model.probabilities_


def _headings(corpus: Corpus, documents: Ints) -> tuple[Ints, Ints]:
    """The tokens of each document's first sentence, which is its title if it has one."""
    first, last = corpus.sentence_range(documents)
    return corpus.sentence_starts[first], corpus.sentence_starts[np.minimum(first + 1, last)]


def _text_signals(corpora: Corpora, space: BilingualSpace, all_ja: Ints, all_en: Ints) -> Signals:
    english = corpora.en
    en_headings = english.count_terms(*_headings(english, np.arange(len(english))))
    ja_headings = corpora.translation.count_units(*_headings(corpora.ja, np.arange(len(corpora.ja))))
    number_idf = space.en_idf * np.isin(np.arange(len(english.terms)), english.word_terms[english.tags == Tag.NUMBER])

    def measure(block: slice) -> Signals:
        pairs = slice(*np.searchsorted(all_ja, [block.start, block.stop]))
        ja = all_ja[pairs] - block.start
        used, en = np.unique(all_en[pairs], return_inverse=True)
        ja_text, ja_heading = corpora.unit_counts[block], ja_headings[block]
        en_text, en_heading = english.term_counts[used], en_headings[used]
        ja_vector, ja_heading_vector = space.ja_vectors(ja_text), space.ja_vectors(ja_heading)
        en_vector, en_heading_vector = space.en_vectors(en_text), space.en_vectors(en_heading)
        covered, total = space.en_coverage(ja_text, en_text, ja, en)
        numbers_covered, numbers = space.en_coverage(ja_heading, en_heading, ja, en, number_idf)
        return {
            "cosine": pair_dots(ja_vector, en_vector, ja, en),
            "headings": pair_dots(ja_heading_vector, en_heading_vector, ja, en),
            "ja_heading": pair_dots(ja_heading_vector, en_vector, ja, en),
            "en_heading": pair_dots(ja_vector, en_heading_vector, ja, en),
            "ja_coverage": space.ja_coverage(ja_text, en_text, ja, en),
            "en_coverage": covered / total,
            "en_covered": np.log1p(covered) / SCALE,
            "heading_numbers": (numbers_covered + 2) / numbers - 0.4,
        }

    steps = -(-len(corpora.ja) // BLOCK)
    parts = list(track(map_blocks(measure, len(corpora.ja), BLOCK), "Comparing documents", steps, "blocks"))
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _context_signals(corpora: Corpora, ja: Ints, en: Ints, sure: Flags) -> Signals:
    ja_categories, en_categories = corpora.ja.categories, corpora.en.categories
    lengths = np.log(corpora.unit_counts.sum(axis=1) + 5)[ja] - np.log(corpora.en.term_counts.sum(axis=1) + 5)[en]
    random = np.random.default_rng(0)
    chance, chance_known = lags(
        corpora, *(random.integers(len(side), size=200_000) for side in (corpora.ja, corpora.en))
    )
    found, known = lags(corpora, ja, en)
    lag = np.zeros(len(ja))
    lag[known] = priors.lag_evidence(found[known], sure[known], chance[chance_known])
    evidence = {
        "length": priors.length_evidence(lengths, sure),
        "lag": lag,
        "categories": priors.category_evidence(ja_categories[ja], en_categories[en], sure),
    }
    return {name: (values / SCALE).astype(np.float32) for name, values in evidence.items()}
