"""Keeping one client's decisions out of another's glossary."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from taiyaku.indexer.errors import WorkspaceError
from taiyaku.indexer.text.corpus import Corpus
from taiyaku.models.arrays import Ints
from taiyaku.models.text_codes import TextCodes

MIN_WORDS = 5  # Shorter sentences are alike by chance.
MIN_SHARED = 0.02  # Of the smaller side's sentences. Fewer may be a licence, or a standard notice.


def refuse_other_material(folder: Path, decided: int, before: Sequence[Corpus], after: Sequence[Corpus]) -> None:
    if not before or not after:
        return
    old, new = (np.unique(np.concatenate(list(map(_sentences, corpora)))) for corpora in (before, after))
    if len(old) and len(np.intersect1d(old, new, assume_unique=True)) <= MIN_SHARED * min(len(old), len(new)):
        raise WorkspaceError(
            f"{folder} holds decisions on {decided:,} entries, and these sources share no text with those that were "
            "reviewed. For other work, name a new workspace with -w. If the decisions hold for these sources too, "
            "mine them with --keep-decisions"
        )


def _sentences(corpus: Corpus) -> Ints:
    first, last = corpus.sentence_starts[:-1], corpus.sentence_starts[1:]
    is_long = last - first >= MIN_WORDS
    words = TextCodes([surface.strip() for surface in corpus.vocabulary.surfaces])
    return words.of_spans(corpus.tokens, first[is_long], last[is_long])
