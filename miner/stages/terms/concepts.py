"""Which entries name one concept: spellings, abbreviations, and synonyms that the evidence supports.

A shared word is never enough. 細胞 and 電池 are both "cell", but they keep different company.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import connected_components

from taiyaku.indexer.dictionaries.jmdict import general_dictionary
from taiyaku.indexer.languages.english import FUNCTION_WORDS
from taiyaku.indexer.languages.term_keys import english_key
from taiyaku.miner.decisions.grouping import concept_name
from taiyaku.miner.stages.terms.entry import SENTENCES, Entry
from taiyaku.miner.stages.terms.glossary import Glossary
from taiyaku.miner.stages.terms.phrases.japanese import KINDS, LOANWORD, NAME, UNTRANSLATED
from taiyaku.models.matrices import count_matrix

MIN_PROBABILITY = 0.5
MIN_COUNT = 3  # With fewer uses, a term's company says too little.
SAME_COMPANY = 0.5
SAME_COMPANY_IF_RELATED = 0.25  # For terms of which one is short for the other, or that a dictionary glosses alike.
MAX_RIVALS = 6  # Entries of one term that are compared with each other.

Link = tuple[int, int]


def name_concepts(glossary: Glossary, entries: list[Entry]) -> list[str]:
    """`entries` are best first. A concept is named after its best entry, so the name lasts while that does."""
    links = [*_spellings(entries), *_english_synonyms(glossary, entries), *_japanese_synonyms(glossary, entries)]
    first, second = np.array(links, np.int64).reshape(-1, 2).T
    _, groups = connected_components(count_matrix(first, second, (len(entries), len(entries))), directed=False)
    _, heads = np.unique(groups, return_index=True)
    names = [concept_name(entries[head].ja, entries[head].en) for head in heads.tolist()]
    return [names[group] for group in groups.tolist()]


def _grouped(keys: Iterable[Hashable]) -> Iterator[list[int]]:
    """The rows that share a key other than None."""
    groups = defaultdict(list)
    for row, key in enumerate(keys):
        groups[key].append(row)
    return (rows for key, rows in groups.items() if key is not None and len(rows) > 1)


def _spellings(entries: list[Entry]) -> Iterator[Link]:
    keys = (None if entry.ending else entry.codes for entry in entries)
    return ((rows[0], row) for rows in _grouped(keys) for row in rows[1:])


def _rivals(entries: list[Entry], side: int) -> list[Link]:
    """Likely entries that share their Japanese (side 0) or their English."""

    def key(entry: Entry) -> int | None:
        is_likely = entry.is_usual and not entry.ending and entry.probability >= MIN_PROBABILITY
        return entry.codes[side] or None if is_likely else None

    return [pair for rows in _grouped(map(key, entries)) for pair in combinations(rows[:MAX_RIVALS], 2)]


def _keep_company(
    glossary: Glossary, entries: list[Entry], pairs: list[Link], is_related: list[bool], side: int
) -> Iterator[Link]:
    inventory = (glossary.ja, glossary.en)[side]
    first, second = (glossary.terms_of([entries[pair[place]] for pair in pairs])[side] for place in (0, 1))
    counts = np.append(inventory.counts, 0)
    known = np.flatnonzero(np.minimum(counts[first], counts[second]) >= MIN_COUNT)
    likeness = glossary.pairing.company.likeness(inventory.language, first[known], second[known])
    needed = np.where(np.array(is_related, bool)[known], SAME_COMPANY_IF_RELATED, SAME_COMPANY)
    return (pairs[row] for row in known[likeness >= needed].tolist())


def _is_part(first: str, second: str) -> bool:
    """Then one translation has lost a word, or the term has a narrower and a wider sense."""
    return first in second or second in first


def _english_synonyms(glossary: Glossary, entries: list[Entry]) -> Iterator[Link]:
    pairs = _rivals(entries, 0)
    short = {pair for pair in pairs if _is_acronym(*sorted((entries[row].en for row in pair), key=len))}
    yield from sorted(short)
    pairs = [(a, b) for a, b in pairs if not _is_part(english_key(entries[a].en), english_key(entries[b].en))]
    senses = general_dictionary().words([entries[first].ja for first, _ in pairs])

    def in_one_sense(first: Entry, second: Entry) -> bool:
        wanted = {english_key(first.en), english_key(second.en)}
        return any(wanted <= set(map(english_key, sense)) for sense in senses.get(first.ja, ()))

    yield from _keep_company(glossary, entries, pairs, [in_one_sense(entries[a], entries[b]) for a, b in pairs], 1)


def _is_acronym(short: str, full: str) -> bool:
    words = full.replace("-", " ").lower().split()
    initials = (
        "".join(word[0] for word in kept) for kept in (words, [word for word in words if word not in FUNCTION_WORDS])
    )
    return len(short) > 1 and short.isupper() and short.lower() in initials


def _japanese_synonyms(glossary: Glossary, entries: list[Entry]) -> Iterator[Link]:
    pairs = _rivals(entries, 1)
    for first, second in pairs:
        kinds = {entries[first].kind, entries[second].kind}
        translated = entries[second] if entries[first].kind == KINDS[UNTRANSLATED] else entries[first]
        if KINDS[UNTRANSLATED] in kinds and (translated.evidence == SENTENCES or LOANWORD.fullmatch(translated.ja)):
            yield first, second
    # Different names are often read alike, and a word with its suffix is not the word.
    pairs = [(a, b) for a, b in pairs if not _is_part(entries[a].ja, entries[b].ja)]
    short = [_is_short_for(*sorted((entries[a].ja, entries[b].ja), key=len)) for a, b in pairs]
    kept = [row for row, (a, _) in enumerate(pairs) if short[row] or entries[a].kind != KINDS[NAME]]
    yield from _keep_company(glossary, entries, [pairs[row] for row in kept], [short[row] for row in kept], 0)


def _is_short_for(short: str, full: str) -> bool:
    """日銀 is for 日本銀行."""
    remaining = iter(full)
    return 1 < len(short) < len(full) and all(character in remaining for character in short)
