"""Documents that are alike without being related: ALTER AGGREGATE and DROP AGGREGATE, or releases 28.0 and 31.0.

Their headings follow one pattern, and each has a word of its own in the place that tells such pages apart.
"""

import numpy as np

from taiyaku.indexer.languages.words import Tag
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.models.arrays import Floats, Ints, Matrix, maximum_within, owners
from taiyaku.models.bilingual import present
from taiyaku.models.matrices import document_frequencies, with_values

MATCHED = (0.25, 0.45)  # The share of the headings' words that match: no pattern at the first, one from the second.
MISSES = (2, 5)  # Words that do not. With many, the headings are just worded freely.
TRANSLATED_WORD = 0.4  # How sure a miss is if the word had to be translated, and not just copied.
STOCK_SHARE = 0.03  # A word in more of the headings, such as リリース, is a habit of their writers.
MIN_LINK = 0.2


def swapped_words(context: StageContext, ja_headings: Matrix, en_headings: Matrix, ja: Ints, en: Ints) -> Floats:
    """From 0 to 1 for each pair. The headings are counts of units and of terms, with a row a document."""
    table = context.translation.table
    links = with_values(table, table.data >= MIN_LINK)
    sources, targets = present(ja_headings[ja]), present(en_headings[en])
    ja_missed = sources - sources.multiply(targets @ links.T > 0)
    en_missed = targets - targets.multiply(sources @ links > 0)
    words = sources.sum(axis=1) + targets.sum(axis=1)
    misses = ja_missed.sum(axis=1) + en_missed.sum(axis=1)
    is_pattern = np.interp(1 - misses / words.clip(min=1), MATCHED, (0, 1)) * np.interp(misses, MISSES, (1, 0))

    is_number = np.isin(np.arange(table.shape[1]), context.en.word_terms[context.en.tags == Tag.NUMBER])
    is_pattern *= (targets @ is_number == 0) | (en_missed @ is_number > 0)  # The same version is the same subject.

    # A miss proves something only if the word would have been matched: in the other language, it heads some page.
    is_copied = np.zeros(table.shape[0], bool)
    is_copied[context.ja.word_terms[np.isin(context.ja.tags, (Tag.FOREIGN, Tag.NUMBER))]] = True
    ja_sureness = np.where(is_copied, 1, TRANSLATED_WORD * (links @ (document_frequencies(en_headings) > 0) > 0))
    ja_sureness *= is_copied | (document_frequencies(ja_headings) <= max(3, STOCK_SHARE * len(context.ja)))
    in_ja_heading = np.where(is_copied, 1, TRANSLATED_WORD) * (document_frequencies(ja_headings) > 0)
    en_sureness = maximum_within(
        links.indices, in_ja_heading[owners(links.indptr)] * links.data, table.shape[1], TRANSLATED_WORD
    )

    def surest(missed: Matrix, sureness: Floats) -> Floats:
        return maximum_within(owners(missed.indptr), sureness[missed.indices] * missed.data, len(ja))

    return np.asarray(is_pattern * surest(ja_missed, ja_sureness) * surest(en_missed, en_sureness))
