"""Text that a source holds in the other language becomes a source of that language, unless one has it already."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from taiyaku.indexer.languages.scripts import normalise
from taiyaku.indexer.storage.files import is_whole
from taiyaku.indexer.text.analysis import load_others
from taiyaku.indexer.text.corpus import BODY, Corpus
from taiyaku.indexer.text.documents import LINK, Document, Known, other
from taiyaku.miner.workspace.document_sources import store_analysis, stored
from taiyaku.miner.workspace.folder import Workspace
from taiyaku.miner.workspace.manifest import SourceRecord
from taiyaku.miner.workspace.signatures import sign

SENTENCE_END = re.compile(r"[。\n]|\.\s")
NOT_LETTER = re.compile(r"[\W\d_]+")
OPENING = 24


def with_crossed(workspace: Workspace, records: Sequence[SourceRecord]) -> list[SourceRecord]:
    """`records` are the user's own sources, and are fresh."""
    earlier = {record.key: record for record in workspace.manifest.sources}
    found = []
    for record in records:
        if not record.mixed:
            found.append(record)
            continue
        rivals = [rival for rival in records if rival.language != record.language]
        key = sign(record.key, sorted(rival.key for rival in rivals))
        crossed = earlier.get(key)
        if record.crossed_as != key or (crossed and not is_whole(workspace.sources / key)):
            crossed = _cross(workspace, record, rivals, key)
        found.append(replace(record, crossed_as=key))
        if crossed:
            found.append(replace(crossed, path=record.path, stamp=record.stamp))
    return found


def _cross(workspace: Workspace, record: SourceRecord, rivals: Sequence[SourceRecord], key: str) -> SourceRecord | None:
    language = other(record.language)
    documents = load_others(workspace.sources / record.key)
    news = list(_news(documents, [stored(workspace, rival).corpus for rival in rivals], language))
    if not news:
        return None
    crossed = SourceRecord(record.path, language, "crossing", key)
    return store_analysis(workspace, crossed, (Known(language, document) for document in news), record.path)


def _news(documents: Sequence[Document], corpora: Sequence[Corpus], language: str) -> Iterator[Document]:
    """A page that was left untranslated is there already, under whatever name."""
    ids = {name for corpus in corpora for name in corpus.ids}
    texts = (corpus.passage(number, BODY) for corpus in corpora for number in range(len(corpus)))
    known = {hash(run) for text in texts for run in _openings(text)}
    for document in documents:
        if LINK in document.id:
            is_new = document.id not in ids
        else:
            runs = _openings(document.text)
            is_new = 2 * sum(hash(run) in known for run in runs) < len(runs)
        if is_new:
            yield document._replace(id=f"{document.id} ({language})") if document.id in ids else document


def _openings(text: str) -> list[str]:
    """The first letters of each sentence, which are the same however the text was laid out."""
    letters = (NOT_LETTER.sub("", sentence[: 3 * OPENING]) for sentence in SENTENCE_END.split(normalise(text)))
    return [sentence[:OPENING] for sentence in letters if sentence]
