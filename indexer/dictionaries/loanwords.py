"""The English that a katakana word was borrowed from, by its sound."""

from collections.abc import Iterator, Sequence
from itertools import islice

from rapidfuzz import process
from rapidfuzz.fuzz import ratio

from taiyaku.indexer.languages import romanisation

MIN_LIKENESS = 55  # Percent.
MAX_ALIKE = 300  # English spellings that one loan is compared with, unless one fits exactly.
KEPT = 3


def sound_alikes(katakana: Sequence[str], english: Sequence[str]) -> Iterator[tuple[int, int, float]]:
    """Places in both lists, and their likeness from 0 to 1. In a crowd of like words, the earlier English wins."""
    spoken = romanisation.loan_spellings(romanisation.romanise(katakana))
    wanted = romanisation.skeletons(spoken)
    places = {word: place for place, word in enumerate(english)}
    alike: dict[str, dict[str, set[int]]] = {skeleton: {} for skeleton in wanted if len(skeleton) > 1}
    for spellings, sources in romanisation.loan_variants(english):
        for skeleton, spelling, word in zip(romanisation.skeletons(spellings), spellings, sources, strict=True):
            if skeleton in alike:
                alike[skeleton].setdefault(spelling, set()).add(places[word])
    rivals = {skeleton: list(islice(found, MAX_ALIKE)) for skeleton, found in alike.items()}
    for loan, (sound, skeleton) in enumerate(zip(spoken, wanted, strict=True)):
        if found := alike.get(skeleton):
            needed = MIN_LIKENESS + 10 * max(0, 4 - len(skeleton))
            options = [sound] if sound in found and len(found) > MAX_ALIKE else rivals[skeleton]
            best = process.extract(sound, options, scorer=ratio, limit=KEPT, score_cutoff=needed)
            ranked = [(likeness, place) for spelling, likeness, _ in best for place in sorted(found[spelling])]
            for likeness, place in ranked[:KEPT]:
                if likeness >= ranked[0][0] - 10:
                    yield loan, place, likeness / 100
