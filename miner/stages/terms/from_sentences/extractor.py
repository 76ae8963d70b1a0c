"""From aligned sentences to the nouns and names of a glossary."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

import numpy as np
from msgspec.structs import replace

from taiyaku.indexer.languages import romanisation
from taiyaku.indexer.languages.words import Tag
from taiyaku.indexer.progress import bar
from taiyaku.indexer.text.term_search import key_parts
from taiyaku.miner.alignment.words import Bitext
from taiyaku.miner.context.stage_context import StageContext
from taiyaku.miner.stages.terms.entry import Entry, weights_of
from taiyaku.miner.stages.terms.from_sentences.candidates import CandidateEntries, pool
from taiyaku.miner.stages.terms.from_sentences.occurrences import Occurrences, find_occurrences
from taiyaku.miner.stages.terms.phrases.canonical_form import CanonicalForms
from taiyaku.miner.stages.terms.phrases.english import find_boundaries
from taiyaku.miner.stages.terms.phrases.japanese import (
    ADJECTIVE_NOUN,
    KINDS,
    LOANWORD,
    NAME,
    NOUN_NOUN,
    Phrases,
    find_phrases,
    written_parts,
)
from taiyaku.models.arrays import Flags, Floats, best_of_each, logistic, starts_of

MIN_LOGIT = -3.0  # Occurrences below it are noise.
BLOCK = 500_000  # Phrases.
EXAMPLE_TOKENS = 18
MAX_DOCUMENTS = 200  # That an entry's categories are counted in.


class TermExtractor:
    """Finds every occurrence once; `nouns` then cuts them at a probability."""

    def __init__(
        self, context: StageContext, bitext: Bitext, within: Flags | None = None, wanted: Collection[str] | None = None
    ) -> None:
        """`within` marks the sentence pairs to use. With `wanted` terms, every candidate counts, not just the best."""
        self.bitext = bitext
        self.ranges = bitext.pairs.ranges()
        self.documents = bitext.pairs.documents(context)
        self._in_title = context.en.in_title(bitext.pairs.en_first)
        self._in_title |= bitext.en.tags[bitext.en.starts[1:] - 1] != Tag.SYMBOL  # A heading has no full stop.
        self._exhaustive = wanted is not None
        self.canonical = CanonicalForms(bitext.en)
        with bar("Finding terms", 2) as progress:
            self.phrases: Phrases = find_phrases(bitext.ja, wanted or ())
            progress.update()
            found = self._find_occurrences()
            self.occurrences = found if within is None else found.select(within[found.pairs])
        parts = key_parts(bitext.en.vocabulary, "en")
        codes = bitext.en.codes(self.occurrences.en_first, self.occurrences.en_last, parts)
        self.en_codes, self.en_keys = np.unique(codes, return_inverse=True)

    def _find_occurrences(self) -> Occurrences:
        boundaries = find_boundaries(self.bitext.en)
        size = len(self.phrases.first)
        parts = []
        for start in range(0, size + 1, BLOCK):
            rows = np.arange(start, min(start + BLOCK, size))
            found, _ = find_occurrences(self.bitext, self.phrases, rows, boundaries, weights_of("occurrence"))
            parts.append(found.select(found.logits > MIN_LOGIT))
        return Occurrences(*map(np.concatenate, zip(*parts, strict=True)))

    def is_styled(self, seen: Occurrences) -> Flags:
        """Which occurrences open a sentence or lie in a title, where capitals prove nothing."""
        return np.asarray(self.bitext.en.row_starts()[seen.en_first] | self._in_title[seen.pairs])

    def noun_pool(self) -> CandidateEntries:
        phrases, seen = self.phrases, self.occurrences
        whole = ~(phrases.signals["left_cut"] | phrases.signals["right_cut"])[seen.phrases]
        found = pool(phrases.keys[seen.phrases], self.en_keys, seen.logits, whole, np.bincount(phrases.keys))
        found.signals["sounds_alike"] = self._sound_likeness(seen.select(found.best))
        return found

    def _sound_likeness(self, seen: Occurrences) -> Floats:
        """From 0 to 1, for a term in katakana: how far all of it sounds like all of the English."""
        ja, en = self.bitext.ja, self.bitext.en
        first, last = self.phrases.first[seen.phrases], self.phrases.last[seen.phrases]
        others = starts_of(~ja.where(LOANWORD.fullmatch))
        loans = np.flatnonzero(others[first] == others[last])
        likeness = np.zeros(len(first))
        written = ja.texts(first[loans], last[loans])
        likeness[loans] = romanisation.loan_likeness(written, en.texts(seen.en_first[loans], seen.en_last[loans]))
        return np.asarray(((likeness - 0.7) / 0.2).clip(0, 1))

    def nouns(self, min_probability: float) -> Iterator[Entry]:
        seen = self.occurrences
        if not len(seen.pairs):
            return
        candidates = self.noun_pool()
        probabilities = candidates.probabilities(weights_of("entry"))
        forms = _Forms(self)
        # A phrase such as 父の死 is only a term if it recurs, is a title, or is a name in English.
        is_title = self.phrases.signals["whole_sentence"][seen.phrases]
        free_phrase = np.isin(self.phrases.kinds[seen.phrases], (NOUN_NOUN, ADJECTIVE_NOUN))[candidates.best]
        free_phrase &= (candidates.counts < 2) & (np.bincount(candidates.members, is_title | forms.is_name) == 0)
        chosen = self.chosen(candidates, probabilities, min_probability) & (~free_phrase | self._exhaustive)
        for entry, rows in self.members(candidates, chosen, seen):
            yield from forms.entries(rows, float(probabilities[entry]), int(candidates.counts[entry]))

    def members(
        self, candidates: CandidateEntries, chosen: Flags, seen: Occurrences
    ) -> Iterator[tuple[int, list[int]]]:
        """Each chosen entry's occurrences, the best example first: a sure, full sentence that is not too long."""
        lengths = np.diff(self.bitext.en.starts)[seen.pairs]
        merit = logistic(seen.logits) + self.bitext.pairs.probabilities[seen.pairs]
        merit -= 0.3 * np.abs(np.log(lengths / EXAMPLE_TOKENS))
        order = np.lexsort((-merit, candidates.members)).tolist()
        starts = starts_of(np.bincount(candidates.members)).tolist()
        for entry in np.flatnonzero(chosen).tolist():
            yield entry, order[starts[entry] : starts[entry + 1]]

    def chosen(self, candidates: CandidateEntries, probabilities: Floats, min_probability: float) -> Flags:
        """A phrase's best translation, and others that were seen more than once."""
        is_best = np.full(len(probabilities), self._exhaustive)
        is_best[best_of_each(candidates.ja_keys, probabilities)] = True
        return np.asarray((probabilities >= min_probability) & (is_best | (candidates.counts > 1)))


class _Forms:
    """How each occurrence is written. Lists, since entries are made one by one."""

    def __init__(self, extractor: TermExtractor) -> None:
        self._extractor = extractor
        _, ja, en, _ = extractor.bitext
        phrases, seen = extractor.phrases, extractor.occurrences
        first, last = phrases.first[seen.phrases], phrases.last[seen.phrases]
        styled = extractor.is_styled(seen)
        capitalised = en.where(lambda word: word.lstrip().istitle())
        self.is_name = (phrases.kinds[seen.phrases] == NOUN_NOUN) & ~styled
        self.is_name &= capitalised[seen.en_first] & capitalised[seen.en_last - 1]
        self._kinds = np.where(self.is_name, NAME, phrases.kinds[seen.phrases]).tolist()
        self._ja = ja.texts(first, last, written_parts(ja))
        self._readings = ja.texts(first, last, ja.vocabulary.readings)
        self._en = [text.strip() for text in en.texts(seen.en_first, seen.en_last)]
        self._spellings = en.codes(seen.en_first, seen.en_last, extractor.canonical.spelling_parts()).tolist()
        self._styled = styled.tolist()
        self._named = phrases.named[seen.phrases].tolist()
        self._pairs = seen.pairs.tolist()
        self._codes = phrases.codes[phrases.keys[seen.phrases]].tolist(), extractor.en_codes[extractor.en_keys].tolist()

    def entries(self, rows: list[int], probability: float, count: int) -> list[Entry]:
        """An entry for the usual spellings, and one for any others that recur."""
        if len(rows) == 1:
            return [self._entry(rows, probability, count)]
        spellings: dict[tuple[str, int], list[int]] = defaultdict(list)
        for row in rows:
            spellings[self._ja[row], self._spellings[row]].append(row)
        usual, *others = sorted(spellings.values(), key=len, reverse=True)
        recurring = [own for own in others if len(own) > 1]
        counts = [max(1, count * len(own) // len(rows)) for own in recurring]
        variants = tuple(sorted({ja for ja, _ in spellings} - {self._ja[usual[0]]}))
        head = replace(self._entry(usual, probability, max(1, count - sum(counts))), variants=variants)
        rest = [self._entry(own, probability, size) for own, size in zip(recurring, counts, strict=True)]
        return [head, *(replace(entry, is_usual=False) for entry in rest)]

    def _entry(self, rows: list[int], probability: float, count: int) -> Entry:
        extractor, example = self._extractor, rows[0]
        usual = example
        if len(rows) > 1:
            plain = [row for row in rows if not self._styled[row]] or rows
            [(form, _)] = Counter(self._en[row] for row in plain).most_common(1)
            usual = next(row for row in plain if self._en[row] == form)
        seen = extractor.occurrences
        return Entry(
            ja=self._ja[example],
            en=extractor.canonical.term(
                seen.en_first[usual], seen.en_last[usual], self._styled[usual], self._named[usual]
            ),
            kind=KINDS[self._kinds[usual]],
            probability=probability,
            count=count,
            example=extractor.ranges[self._pairs[example]],
            seen_as=(self._ja[example], self._en[example]),
            documents=[extractor.documents[self._pairs[row]] for row in rows[:MAX_DOCUMENTS]],
            reading=self._readings[example],
            codes=(self._codes[0][example], self._codes[1][example]),
        )
