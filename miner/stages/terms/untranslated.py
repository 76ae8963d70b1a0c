"""Terms that the Japanese text leaves in English."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from taiyaku.indexer.languages import english
from taiyaku.indexer.languages.term_keys import word_key
from taiyaku.miner.stages.terms.entry import COLLECTIONS, Entry
from taiyaku.miner.stages.terms.from_collections.entries import sentence_ranges
from taiyaku.miner.stages.terms.phrases.inventory import EnglishInventory, JapaneseInventory
from taiyaku.miner.stages.terms.phrases.japanese import KINDS, UNTRANSLATED, VERB_NOUN, latin_runs
from taiyaku.models.arrays import best_of_each, places_in

MIN_COUNT = 3
DOUBT = 1.5  # Imagined translations, so that three uses prove less than thirty.


def untranslated_terms(ja: JapaneseInventory, en: EnglishInventory, translated: Sequence[Entry]) -> Iterator[Entry]:
    """The probability is the share of a term's uses in Japanese that are left as they are."""
    tokens = ja.tokens
    first, last = latin_runs(tokens)
    parts = [word_key(word) if word.isascii() and word.strip() else "" for word in tokens.vocabulary.surfaces]
    terms = places_in(en.codes, tokens.codes(first, last, parts))
    first, last, terms = first[terms >= 0], last[terms >= 0], terms[terms >= 0]
    written = tokens.texts(first, last)
    form_counts = Counter(written)
    examples = best_of_each(terms, np.array([form_counts[form] for form in written]))
    counts = np.bincount(terms)[terms[examples]]
    uses = Counter[int]()
    for entry in translated:
        uses[entry.codes[1]] += entry.count if entry.kind != KINDS[VERB_NOUN] else 0

    examples, counts = examples[counts >= MIN_COUNT], counts[counts >= MIN_COUNT] * ja.step
    rows, terms = tokens.rows_of(first[examples]), terms[examples]
    en_examples = en.examples[terms]
    ranges, seen_as = sentence_ranges(en, en_examples), en.texts(en_examples)
    for place, (example, term, count) in enumerate(
        zip(examples.tolist(), terms.tolist(), counts.tolist(), strict=True)
    ):
        form, code = written[example], int(en.codes[term])
        if len(form) > 1 and english.fold(form) not in english.FUNCTION_WORDS:
            sentence = int(ja.sentences[rows[place]])
            yield Entry(
                ja=form,
                en=form if form.casefold() == seen_as[place].casefold() else en.written(term),
                kind=KINDS[UNTRANSLATED],
                probability=count / (count + uses[code] + DOUBT),
                count=count,
                example=(sentence, sentence + 1, *ranges[place]),
                seen_as=(form, seen_as[place]),
                documents=[(int(ja.documents[rows[place]]), int(en.documents[en.rows[en_examples[place]]]))],
                evidence=COLLECTIONS,
                codes=(0, code),
            )
