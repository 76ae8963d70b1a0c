"""Aligned material as two corpora, a document a segment."""

from pathlib import Path

from taiyaku.indexer.text.analysis import analyse_texts
from taiyaku.indexer.text.corpus import Corpus
from taiyaku.indexer.text.documents import LANGUAGES


def analyse_segments(path: Path, encoding: str | None) -> tuple[Corpus, Corpus, int]:
    """Also how many segments lack one side, and were left out."""
    from taiyaku.indexer.readers.aligned import read_segments

    segments = read_segments(path, encoding)
    numbers = [number for number, segment in enumerate(segments) if all(segment)]
    ids = [f"{path.name}:{number + 1}" for number in numbers]
    ja, en = (
        analyse_texts(language, [segments[number][side] for number in numbers], ids)
        for side, language in enumerate(LANGUAGES)
    )
    return ja, en, len(segments) - len(ids)
