"""Aligned material as two corpora, a document a segment."""

from pathlib import Path

from taiyaku.indexer.text.analysis import analyse_texts
from taiyaku.indexer.text.corpus import Corpus
from taiyaku.indexer.text.documents import LINK


def analyse_segments(path: Path, encoding: str | None) -> tuple[Corpus, Corpus, list[str]]:
    """Also notes on what was left out."""
    from taiyaku.indexer.readers.translations.files import read_segments

    segments, skipped = read_segments(path, encoding)
    whole = [segment for segment in segments if segment.ja and segment.en]
    ids = [segment.id.replace(LINK, ":") for segment in whole]
    ja = analyse_texts("ja", [segment.ja for segment in whole], ids)
    en = analyse_texts("en", [segment.en for segment in whole], ids)
    notes = [f"Skipped {reason}" for reason in skipped]
    if lacking := len(segments) - len(whole):
        notes.append(f"Segments skipped for lack of one side: {lacking:,}.")
    return ja, en, notes
