"""Where English terms tend to start, go on and end."""

from typing import NamedTuple

import numpy as np

from taiyaku.indexer.languages.words import Tag
from taiyaku.indexer.text.token_sequence import TokenSequence
from taiyaku.models.arrays import Flags, Ints, starts_of

# Function words inside terms: Minister of the Left, Fujiwara no Michinaga, Women's University.
LINKERS = ("of", "the", "for", "and", "in", "on", "to", "no")
MAX_HYPHENS = 3
LONGEST = 5  # Content words, in a term of the collections.
MAX_LINKERS = 2
ARTICLES = ("a", "an", "the", "A", "An", "The")
NOUN_SHARE = 0.03


class BoundaryFeatures(NamedTuple):
    """Signals for each aligned English word: as a span's first word, its last, or one reached from the word before."""

    opening: dict[str, Flags]
    closing: dict[str, Flags]
    joining: dict[str, Flags]
    barred: Flags  # No term reaches this word from the one before.
    capitalised: Flags
    first: Ints  # The token at which a span opening here starts, and the one at which a span closing here ends.
    last: Ints


def find_boundaries(en: TokenSequence) -> BoundaryFeatures:
    at = en.aligned
    attached = en.where(lambda surface: not surface[:1].isspace())
    hyphen = en.among("-", "‐") & attached & en.shifted(attached, 1)
    content = en.terms[en.words] >= 0
    function = en.tagged(Tag.FUNCTION)
    # The "in" of Byodo-in and the "on" of on-chain belong to their words.
    tail = function & en.shifted(hyphen, -1)
    head = function & en.shifted(hyphen, 1)
    capital = en.where(lambda surface: surface.lstrip()[:1].isupper()) & content
    nounish = en.tagged(Tag.NOUN, Tag.ACTION, Tag.NAME, Tag.FOREIGN)
    verbal = en.tagged(Tag.VERB, Tag.PARTICIPLE, Tag.ADVERB)
    opener, closer = en.among("(", "（"), en.among(")", "）")
    depth = np.cumsum(opener.astype(np.int32) - closer)
    bracketed = depth > np.repeat(np.append(0, depth)[en.starts[:-1]], np.diff(en.starts))

    def before(flags: Flags) -> Flags:
        return en.shifted(flags, -1)[at]

    def after(flags: Flags) -> Flags:
        return en.shifted(flags, 1)[at]

    def in_gap(flags: Flags) -> Ints:
        return np.diff(np.append(0, starts_of(flags)[at]))

    gap = np.diff(at, prepend=-1) - 1
    linkers = en.among(*LINKERS)
    genitive = en.among("of", "no")
    possessive = en.among("'s", "’s")
    # A term takes the whole of out-of-band, on-the-fly and Byodo-in, as far as the rest is function words.
    first = at.copy()
    last = at + 1
    follows_head = en.shifted(hyphen & en.shifted(head, -1), -1)
    precedes_tail = np.append(hyphen & en.shifted(tail, 1), False)
    for _ in range(MAX_HYPHENS):
        first -= 2 * follows_head[first]
        last += 2 * precedes_tail[last]
    opening = {
        "opens_in_name": before(capital) & capital[at],
        "opens_in_hyphen": en.shifted(hyphen & en.shifted(content, -1), -1)[first],
        "opens_after_noun": before(nounish) & ~(before(capital) & capital[at]),
        "opens_after_adjective": before(en.tagged(Tag.ADJECTIVE)),
        "opens_after_no": before(en.among("no")) & capital[at],
        "opens_with_verb": verbal[at],
        "opens_with_gerund": en.tagged(Tag.GERUND)[at],
        "opens_with_number": en.tagged(Tag.NUMBER)[at],
        "opens_in_brackets": bracketed[at],
        "opens_sentence": en.row_starts()[at],
    }
    closing = {
        "closes_in_name": after(capital) & capital[at],
        "closes_in_hyphen": np.append(hyphen, False)[last],
        "closes_before_noun": after(nounish) & ~(after(capital) & capital[at]),
        "closes_before_no": after(en.among("no")) & capital[at],
        "closes_before_of": after(en.among("of")),
        "closes_before_bracket": after(opener),
        "closes_with_verb": verbal[at],
        "closes_with_gerund": en.tagged(Tag.GERUND)[at],
        "closes_with_adjective": en.tagged(Tag.ADJECTIVE)[at],
        "closes_with_number": en.tagged(Tag.NUMBER)[at],
        "closes_sentence": en.row_starts()[last],
    }
    joining = {
        "joins_by_hyphen": in_gap(hyphen) > 0,
        "joins_by_genitive": in_gap(genitive | possessive) > 0,
        "joins_by_other": in_gap(linkers & ~genitive & ~tail & ~head) > in_gap(genitive),
        "joins_case_change": (gap == 0) & (before(capital) != capital[at]),
        "joins_verb": verbal[at] & (in_gap(hyphen) == 0),
    }
    barred = (in_gap(hyphen | linkers | possessive | tail | head) < gap) | (in_gap(linkers & ~tail & ~head) > 2)
    barred |= np.diff(en.rows_of(at), prepend=-1) > 0
    first = np.where(opening["opens_in_hyphen"], at, first)
    return BoundaryFeatures(opening, closing, joining, barred, capital[at], first, last)


def find_spans(en: TokenSequence) -> tuple[Ints, Ints, Flags, Flags]:
    """Every run of words that could be a term, in tokens, and whether it opens and closes freely."""
    boundaries = find_boundaries(en)
    opening, closing, joining = boundaries.opening, boundaries.closing, boundaries.joining
    tags = en.tags[en.aligned]
    digits = en.where(lambda surface: surface.lstrip()[:1].isdigit())[en.aligned] & (tags == Tag.NUMBER)
    # The lexicon knows "log" and "template" only as verbs, but the articles before them tell otherwise.
    articles = np.bincount(en.words, en.shifted(en.among(*ARTICLES), -1))
    is_used_as_noun = (articles >= NOUN_SHARE * en.frequencies)[en.words[en.aligned]]
    is_verb = np.isin(tags, (Tag.VERB, Tag.ADVERB)) & ~is_used_as_noun & (boundaries.last - boundaries.first == 1)
    in_hyphens = opening["opens_in_hyphen"] | closing["closes_in_hyphen"]
    can_open = ~opening["opens_in_hyphen"] & ~digits & (~is_verb | in_hyphens)
    can_close = ~closing["closes_in_hyphen"] & ~digits & (~is_verb | in_hyphens)
    goes_on = np.append(~boundaries.barred & (~is_verb | in_hyphens), False)
    linked = starts_of(joining["joins_by_genitive"] | joining["joins_by_other"])
    opens_freely = ~(opening["opens_in_name"] | opening["opens_after_noun"] | opening["opens_after_no"])
    closes_freely = ~(closing["closes_in_name"] | closing["closes_before_noun"] | closing["closes_before_no"])

    starts = np.flatnonzero(can_open)
    firsts, lasts = [], []
    for length in range(1, LONGEST + 1):
        ends = starts + length - 1
        # A phrase that ends in a participle has lost its noun.
        is_headed = can_close[ends] & ((length == 1) | (tags[ends] != Tag.PARTICIPLE) | in_hyphens[ends])
        firsts.append(starts[is_headed])
        lasts.append(ends[is_headed])
        starts = starts[goes_on[ends + 1]]
        starts = starts[linked[starts + length + 1] - linked[starts + 1] <= MAX_LINKERS]
    first, last = np.concatenate(firsts), np.concatenate(lasts)
    return boundaries.first[first], boundaries.last[last], opens_freely[first], closes_freely[last]
