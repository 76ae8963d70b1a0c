"""Which module reads which kind of article."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

Fields = dict[str, object]

READERS = {
    suffix: reader
    for suffixes, reader in (
        (".txt .text", ("plain", "read_text")),
        (".srt .vtt", ("plain", "read_subtitles")),
        (".md .markdown .mdx", ("markdown", "read_markdown")),
        (".rst", ("restructured", "read_rst")),
        (".html .htm .xhtml", ("web", "read_page")),
        (".epub", ("web", "read_epub")),
        (".docx", ("office", "read_word")),
        (".pptx", ("office", "read_slides")),
        (".pdf", ("pdf", "read_pdf")),
    )
    for suffix in suffixes.split()
}


def read_article(kind: str, path: Path, encoding: str | None) -> Fields:
    module, name = READERS[kind]
    read: Callable[[Path, str | None], Fields] = getattr(import_module(f"{__package__}.{module}"), name)
    return read(path, encoding)
