"""Verb-noun expressions from aligned sentences. Each grows from an occurrence of its noun, if the verbs are linked too."""

from collections.abc import Iterator

import numpy as np

from taiyaku.indexer.languages.japanese import reading_of
from taiyaku.indexer.storage.string_table import Numbering
from taiyaku.miner.stages.terms.entry import Entry, weights_of
from taiyaku.miner.stages.terms.from_sentences.candidates import pool
from taiyaku.miner.stages.terms.from_sentences.extractor import MAX_DOCUMENTS, TermExtractor
from taiyaku.miner.stages.terms.phrases.japanese import KINDS, NOUN, VERB_NOUN, written_parts
from taiyaku.miner.stages.terms.phrases.verb_noun import english_verbs, japanese_verbs, wording_merits

MIN_VERB_LINK = 0.2
USUAL_VERB_LINK = 0.8


def verb_nouns(extractor: TermExtractor, min_probability: float) -> Iterator[Entry]:
    """Not of names: 氏綱を支持する is a fact, and no expression."""
    _, ja, en, links = extractor.bitext
    phrases = extractor.phrases
    objects = np.flatnonzero((phrases.kinds == NOUN) & ~phrases.signals["left_cut"] & ~phrases.signals["left_seam"])
    verbs = japanese_verbs(ja, phrases.last[objects])
    objects = objects[verbs.rows]
    ja_keys = Numbering().of(zip(phrases.keys[objects].tolist(), verbs.endings, strict=True)).astype(np.int64)

    _, rows, slots = np.intersect1d(extractor.occurrences.phrases, objects, return_indices=True)
    english = english_verbs(en, extractor.occurrences.en_first[rows], extractor.occurrences.en_last[rows])
    rows, slots = rows[english.rows], slots[english.rows]
    seen = extractor.occurrences.select(rows)
    cells = links.cells.at(seen.pairs, ja.before[verbs.verbs[slots]], en.before[english.tokens])
    linked = np.sqrt(links.to_source[cells] * links.to_target[cells])
    kept = np.flatnonzero(linked >= MIN_VERB_LINK)
    if not len(kept):
        return
    # English would often take the noun's neighbours for a rival, though the verb settles that it is whole.
    logits = np.minimum(seen.logits, 1) + 3 * (linked - USUAL_VERB_LINK) + links.priors[cells]
    seen = seen._replace(logits=logits).select(kept)
    slots, noun_keys, tokens = slots[kept], extractor.en_keys[rows[kept]], english.tokens[kept]
    wording = [(english.verbs[row], english.determiners[row]) for row in kept.tolist()]
    en_keys = Numbering().of((noun, verb) for noun, (verb, _) in zip(noun_keys.tolist(), wording, strict=True))
    candidates = pool(ja_keys[slots], en_keys, seen.logits, np.ones(len(kept), bool), np.bincount(ja_keys))
    probabilities = candidates.probabilities(weights_of("entry"))

    first, last = phrases.first[seen.phrases], phrases.last[seen.phrases]
    nouns = ja.texts(first, last, written_parts(ja))
    readings = ja.texts(first, last, ja.vocabulary.readings)
    styled = extractor.is_styled(seen)
    # With the noun's number: "take measures" and "take a measure" are two wordings.
    expressions = zip(en_keys.tolist(), en.words[seen.en_last - 1].tolist(), strict=True)
    merits = wording_merits(expressions, [determiner for _, determiner in wording], tokens < seen.en_first).tolist()
    for entry, members in extractor.members(
        candidates, extractor.chosen(candidates, probabilities, min_probability), seen
    ):
        example = members[0]
        row = max(members, key=lambda member: merits[member])
        noun = extractor.canonical.term(seen.en_first[row], seen.en_last[row], styled[row], False, singular=False)
        english_span = min(tokens[example], seen.en_first[example]), max(tokens[example] + 1, seen.en_last[example])
        yield Entry(
            ja=nouns[row] + verbs.endings[slots[row]],
            en=" ".join(filter(None, (*wording[row], noun))),
            kind=KINDS[VERB_NOUN],
            probability=float(probabilities[entry]),
            count=int(candidates.counts[entry]),
            example=extractor.ranges[seen.pairs[example]],
            seen_as=(ja.text(first[example], verbs.verbs[slots[example]] + 1), en.text(*english_span).strip()),
            documents=[extractor.documents[pair] for pair in seen.pairs[members[:MAX_DOCUMENTS]].tolist()],
            ending=verbs.endings[slots[row]],
            reading=readings[row] + reading_of(verbs.endings[slots[row]]),
            codes=(int(phrases.codes[phrases.keys[seen.phrases[row]]]), int(extractor.en_codes[noun_keys[row]])),
        )
