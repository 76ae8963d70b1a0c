"""A source on disk to its documents."""

from collections.abc import Iterator
from pathlib import Path

from taiyaku.indexer.documents import Document
from taiyaku.indexer.readers.jsonl import read_objects
from taiyaku.indexer.readers.records import to_document


def read_documents(path: Path, encoding: str | None = None) -> Iterator[Document]:
    for number, record in read_objects(path, encoding):
        yield to_document(record, f"{path}, line {number}", f"{path.name}:{number}")
