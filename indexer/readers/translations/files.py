"""Aligned material on disk to its segments: one file, or a folder of them."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from taiyaku.indexer.errors import InputError, Unreadable
from taiyaku.indexer.languages.identification import language_of_text
from taiyaku.indexer.languages.scripts import one_line
from taiyaku.indexer.readers.markup import local_name, parse_xml
from taiyaku.indexer.readers.pair_tables import table_pairs
from taiyaku.indexer.readers.tables import TABLES, table_rows
from taiyaku.indexer.readers.text import kind_of, open_bytes
from taiyaku.indexer.readers.translations import catalogues, memories
from taiyaku.indexer.readers.translations.kinds import GETTEXT, KINDS, XML
from taiyaku.indexer.readers.translations.segment import Segment
from taiyaku.indexer.storage.folders import walk

MESSAGE_READERS = {
    ".properties": catalogues.read_properties,
    ".json": catalogues.read_json,
    ".arb": catalogues.read_json,
    ".yaml": catalogues.read_yaml,
    ".yml": catalogues.read_yaml,
    ".strings": catalogues.read_apple,
}
# As in ja.json, messages_en_US.properties, values-ja/ and Base.lproj/.
LANGUAGE_TAG = re.compile(
    r"(?:^|[_.-]|(?<=/))(ja|jp|japanese|en|english|base(?=\.lproj))(?:[_-]r?(?:jp|us|gb|au|ca))?(?:\.lproj)?(?=[./]|$)",
    re.IGNORECASE,
)
SOURCE_LANGUAGE = re.compile(rb"""(?:source-language|srclang)=["'](ja|en)""", re.IGNORECASE)
HEAD = 1 << 16  # Bytes.


def read_segments(path: Path, encoding: str | None = None) -> tuple[list[Segment], list[str]]:
    """Also the files of a folder that were skipped, each with its reason. A side that is missing is empty."""
    skipped: list[str] = []
    joined: dict[str, Segment] = {}
    for segment in _folder(path, encoding, skipped) if path.is_dir() else file_segments(path, path.name, encoding):
        known = joined.get(segment.id, segment)
        joined[segment.id] = segment._replace(ja=known.ja or segment.ja, en=known.en or segment.en)
    if not any(segment.ja and segment.en for segment in joined.values()):
        advice = ". Give the folder that holds the files of both languages" * (kind_of(path) in MESSAGE_READERS)
        raise InputError(
            ". ".join([f"{path}: there is no segment with both Japanese and English{advice}", *skipped[:3]])
        )
    return list(joined.values()), skipped


def declared_source(path: Path) -> str | None:
    """The language that was translated from, if the file says."""
    if kind_of(path) in GETTEXT:
        return "en"
    if kind_of(path) not in XML or path.is_dir():
        return None
    with open_bytes(path) as stream:
        found = SOURCE_LANGUAGE.search(stream.read(HEAD).replace(b"\0", b""))
    return found[1].decode().lower() if found else None


def _folder(root: Path, encoding: str | None, skipped: list[str]) -> Iterator[Segment]:
    for path, reason in walk(root):
        if reason or kind_of(path) not in (*KINDS, *TABLES):
            skipped.append(f"{path}: {reason or 'files of this type are not read'}")
            continue
        try:
            yield from file_segments(path, path.relative_to(root).as_posix(), encoding)
        except Unreadable as error:
            skipped.append(str(error))


def file_segments(path: Path, name: str, encoding: str | None) -> list[Segment]:
    """`name` is the file's path within its source."""
    kind = kind_of(path)
    if kind in MESSAGE_READERS:
        return _one_language(path, name, MESSAGE_READERS[kind](path, encoding))
    if kind in GETTEXT:
        return _numbered(name, catalogues.read_gettext(path, encoding))
    if kind not in XML:
        return _numbered(name, table_pairs(path, table_rows(path, encoding), synonyms=False))
    root = parse_xml(path)
    if local_name(root) == "resources":
        return _one_language(path, name, catalogues.read_android(root))
    if local_name(root) not in ("tmx", "xliff"):
        raise Unreadable(f"{path}: this XML is not TMX, XLIFF or Android's strings")
    return _numbered(name, memories.read_tmx(root) if local_name(root) == "tmx" else memories.read_xliff(path, root))


def _numbered(name: str, pairs: Iterable[tuple[str, str]]) -> list[Segment]:
    return [Segment(name, str(number), ja, en) for number, (ja, en) in enumerate(pairs, 1) if ja or en]


def _one_language(path: Path, name: str, messages: catalogues.Messages) -> list[Segment]:
    texts = {one_line(key): text for key, message in messages if (text := catalogues.plain_message(message))}
    tags = LANGUAGE_TAG.findall(name)
    language = ("ja" if tags[-1][0] in "jJ" else "en") if tags else language_of_text(" ".join(texts.values())) or "en"
    if language not in ("ja", "en"):
        raise Unreadable(f"{path}: it is neither Japanese nor English")
    file = LANGUAGE_TAG.sub("", name).replace("//", "/").lstrip("/")
    return [Segment(file, key, text * (language == "ja"), text * (language == "en")) for key, text in texts.items()]
