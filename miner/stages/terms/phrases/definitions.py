"""Sentences that define a term."""

import numpy as np

from taiyaku.indexer.languages.words import NOMINAL
from taiyaku.indexer.text.token_sequence import TokenSequence
from taiyaku.miner.stages.terms.phrases.inventory import Inventory
from taiyaku.models.arrays import Flags


def is_defined(inventory: Inventory) -> Flags:
    """For each occurrence."""
    patterns = _japanese if inventory.language == "ja" else _english
    found: Flags = np.zeros(len(inventory.first), bool)
    for before, after in patterns(inventory.tokens):
        found |= before[inventory.first] & after[inventory.last - 1]
    return found & inventory.is_whole


def definitions(inventory: Inventory) -> dict[int, str]:
    """By term: its first defining sentence."""
    defining = np.flatnonzero(is_defined(inventory) & ~inventory.is_heading[inventory.rows])
    defining = defining[np.argsort(inventory.first[defining], kind="stable")]
    terms, places = np.unique(inventory.terms[defining], return_index=True)
    return dict(zip(terms.tolist(), inventory.sentence_texts(defining[places]), strict=True))


def _preceded_by(tokens: TokenSequence, flags: Flags, optional: Flags) -> Flags:
    return tokens.shifted(flags | optional & tokens.shifted(flags, -1), -1)


def _followed_by(tokens: TokenSequence, flags: Flags, optional: Flags) -> Flags:
    return tokens.shifted(flags | optional & tokens.shifted(flags, 1), 1)


def _japanese(ja: TokenSequence) -> list[tuple[Flags, Flags]]:
    """「X」とは…, and …をXと呼ぶ."""
    opens = ja.row_starts()[:-1]
    opener, closer = ja.among("「"), ja.among("」")
    to = ja.among("と")
    # Xとは異なる compares, and defines nothing.
    goes_on = ~ja.with_lemma(
        "異なる", "違う", "別", "対照", "限る", "逆", "無関係", "関係", "いう", "言う", "みなす", "なる"
    )
    is_what = to & ja.shifted(ja.among("は") & ja.shifted(goes_on, 1), 1)
    is_called = to & ja.shifted(
        ja.with_lemma("呼ぶ", "いう", "称する") & ~ja.shifted(ja.tagged(*NOMINAL) | ja.among("こと", "の", "もの"), 1),
        1,
    )
    return [
        (opens | ja.shifted(opener, -1), _followed_by(ja, is_what, closer)),
        (_preceded_by(ja, ja.among("を"), opener), _followed_by(ja, is_called, closer)),
    ]


def _english(en: TokenSequence) -> list[tuple[Flags, Flags]]:
    """An X is a…, “X” means…, and …is called an X."""
    opens = en.row_starts()[:-1]
    quote = en.among("“", "”", '"')
    lead = en.among("A", "An", "The", "a", "an", "the") | quote
    is_a = en.among("is") & en.shifted(en.among("a", "an"), 1) | en.among("means", "denotes")
    is_a |= en.among("refers") & en.shifted(en.among("to"), 1)
    is_a &= ~en.shifted(en.among("that"), 1)
    is_called = en.among("called", "termed") & en.shifted(en.among("is", "are"), -1)
    return [
        (opens | en.shifted(opens & lead | quote, -1), _followed_by(en, is_a, quote)),
        (_preceded_by(en, is_called, lead), en.shifted(en.among(".", ",") | quote, 1)),
    ]
