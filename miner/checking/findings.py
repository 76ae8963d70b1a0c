"""How a translation departs from a termbase."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from taiyaku.indexer.readers.pair_tables import MarkedPair
from taiyaku.miner.checking.occurrences import Side

CODE = re.compile(r"[A-Z]{2}|_")


class Finding(NamedTuple):
    kind: str  # missing, forbidden or inconsistent.
    segment: int  # For an inconsistency, the first with the rarest rendering.
    term: str
    expected: list[str]
    found: str


class Checker:
    """Looks at one direction: what `target` makes of the terms of `source`."""

    def __init__(self, source: Side, target: Side, entries: Sequence[MarkedPair]) -> None:
        self.source, self.target = source, target
        self._approved: dict[int, dict[int, None]] = defaultdict(dict)
        self._forbidden: dict[int, set[int]] = defaultdict(set)  # By the target's term, its sources.
        self._only_there: set[int] = set()  # Terms that are right for something else.
        for ja, en, mark in entries:
            pair = {"ja": ja, "en": en}
            term, translation = source.numbers[pair[source.language]], target.numbers[pair[target.language]]
            if mark in ("", source.language):  # Where the source has a deprecated term, it still needs translating.
                self._approved[term][translation] = None
            else:
                self._forbidden[translation].add(term)
            if mark in ("", "pair"):
                self._only_there.add(translation)

    def findings(self) -> Iterator[Finding]:
        renderings: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for segment in sorted(self.source.whole.keys() | self.target.whole.keys()):
            reported: set[int] = set()
            yield from self._forbidden_in(segment, reported)
            for term in self.source.whole.get(segment, ()):
                if term in reported or term not in self._approved:
                    continue
                if used := self._approved[term].keys() & self.target.whole.get(segment, {}).keys():
                    renderings[term][min(used)] += [segment] * (len(used) == 1)
                elif self._is_missing(segment, term):
                    yield Finding("missing", segment, self.source.terms[term], self._expected(term), "")
        yield from self._inconsistencies(renderings)

    def _expected(self, term: int) -> list[str]:
        return [self.target.terms[translation] for translation in self._approved.get(term, ())]

    def _forbidden_in(self, segment: int, reported: set[int]) -> Iterator[Finding]:
        present = self.source.anywhere.get(segment, {})
        for translation in self.target.whole.get(segment, ()):
            if sources := self._forbidden.get(translation):
                meant = sorted(sources & present.keys())
                is_right = any(translation in self._approved.get(term, ()) for term in present)
                if not is_right and (meant or translation not in self._only_there):
                    reported.update(meant)
                    term = min(meant or sources)
                    written = self.target.written(segment, translation)
                    yield Finding("forbidden", segment, self.source.terms[term], self._expected(term), written)

    def _is_missing(self, segment: int, term: int) -> bool:
        translations = self._approved[term]
        if translations.keys() & self.target.anywhere.get(segment, {}).keys():
            return False
        if any(self.target.has_inflected(segment, translation) for translation in translations):
            return False
        return not self._is_quoted(segment, term)

    def _is_quoted(self, segment: int, term: int) -> bool:
        """Whether it is part of a name or of code that both sides have, as `table` is in CREATE TABLE or pg_table."""
        written = self.source.written(segment, term)
        source, target = self.source.text(segment), self.target.text(segment)
        first_word = re.escape(written.partition(" ")[0])
        names = re.findall(rf"[A-Za-z\d_]*{first_word}[A-Za-z\d_]*", source)
        return source == target or all(CODE.search(name) and name in target for name in names)

    def _inconsistencies(self, renderings: dict[int, dict[int, list[int]]]) -> Iterator[Finding]:
        for term, segments in renderings.items():
            counts = +Counter({translation: len(own) for translation, own in segments.items()})
            if len(counts) > 1:
                ranked = counts.most_common()
                found = ", ".join(f"{self.target.terms[translation]} {count}" for translation, count in ranked)
                first = segments[ranked[-1][0]][0]
                yield Finding("inconsistent", first, self.source.terms[term], self._expected(term), found)
