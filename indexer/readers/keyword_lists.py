"""Bilingual keyword lists, from JSON Lines, tables and JATS XML."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import chain, product
from pathlib import Path

import msgspec

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.languages.scripts import normalise, one_line
from taiyaku.indexer.readers.headers import (
    LANGUAGE_COLUMNS,
    language_named,
    named_columns,
)
from taiyaku.indexer.readers.jsonl import read_objects
from taiyaku.indexer.readers.tables import TABLES, hidden_sheets, rows_under, sheets, take_header
from taiyaku.indexer.readers.text import kind_of
from taiyaku.indexer.storage.folders import walk

MAX_KEYWORDS = 200
MAX_KEYWORD_LENGTH = 500
MAX_LIST_LENGTH = 5000
OTHER_COLUMNS = {
    "id": ("id", "doi", "論文id", "番号"),
    "abstract": [
        form
        for word in ("abstract", "抄録", "要旨", "摘要")
        for english in ("", "en", "english", "英文", "英語")
        for form in (english + word, word + english, f"{word}({english})")
    ],
}
STRONG = r"[;；\n]"
COMMA = r"(?:[、，]|(?<!\d),|,(?!\d))(?![^(（]*[)）])"
DOT = r"(?<![ァ-ヶー])・|・(?![ァ-ヶー])"  # Between two katakana, a dot usually lies inside a term.


class KeywordList(msgspec.Struct, array_like=True, gc=False):
    id: str
    keywords: dict[str, list[str]]
    abstract: str  # In English.


def read_keyword_lists(
    path: Path, encoding: str | None = None, skip: Callable[[str], object] = lambda reason: None
) -> Iterator[tuple[str, KeywordList]]:
    """Each record with its place, from a file or from the files of a folder. `skip` is told of those not read."""
    readers = dict.fromkeys((".xml", ".nxml"), _jats) | dict.fromkeys((".jsonl", ".ndjson", ".json"), _json)
    files = []
    for file, reason in walk(path) if path.is_dir() else [(path, "")]:
        if reason or (file != path and kind_of(file) not in (*readers, *TABLES)):
            skip(f"{file}: {reason or 'files of this type are not read'}")
        else:
            files.append(file)
            for sheet in hidden_sheets(file):
                skip(f"{file}, sheet {sheet}: it is hidden")
    records = chain.from_iterable(readers.get(kind_of(file), _table)(file, encoding) for file in files)
    for place, record in records:
        for language, keywords in record.keywords.items():
            text = "|".join(keywords)
            if len(keywords) > MAX_KEYWORDS or (len(text) > MAX_KEYWORD_LENGTH and _is_too_long(text, keywords)):
                raise InputError(
                    f"{place}: the {language} list of {record.id!r} is too long. The limits are {MAX_KEYWORDS} keywords, "
                    f"{MAX_KEYWORD_LENGTH} characters a keyword and {MAX_LIST_LENGTH:,} a list"
                )
            if normalise(text) != text:
                keywords = list(map(normalise, keywords))
            record.keywords[language] = list(dict.fromkeys(filter(None, map(" ".join, map(str.split, keywords)))))
        yield place, record


def _is_too_long(text: str, keywords: list[str]) -> bool:
    return len(text) > MAX_LIST_LENGTH or max(map(len, keywords)) > MAX_KEYWORD_LENGTH


def split_cells(cells: Mapping[str, str]) -> dict[str, list[str]]:
    """Where a comma or a dot may or may not separate keywords, the other language's count settles it."""

    def readings(cell: str) -> list[list[str]]:
        if re.search(STRONG, cell):
            patterns = [STRONG, f"{STRONG}|{COMMA}"]
        else:
            patterns = [COMMA, f"{COMMA}|{DOT}"] if re.search(COMMA, cell) else [DOT, "・", STRONG]
        return [[part for part in re.split(pattern, cell) if part.strip()] for pattern in patterns]

    def doubt(choice: tuple[tuple[int, list[str]], ...]) -> tuple[int, int]:
        counts = [len(keywords) for _, keywords in choice if keywords]
        # Equal counts prove nothing when they come from splitting no side at all.
        is_settled = len(set(counts)) <= 1 and (
            max(counts, default=0) > 1 or min(rank for rank, found in choice if found or not counts) == 0
        )
        return not is_settled, sum(rank for rank, _ in choice)

    best = min(product(*(list(enumerate(readings(normalise(cell)))) for cell in cells.values())), key=doubt)
    return {language: keywords for language, (_, keywords) in zip(cells, best, strict=True)}


class _Record(msgspec.Struct, gc=False):
    keywords: dict[str, list[str] | str | None]
    id: str | int | float | None = None
    abstract: dict[str, str | None] | str | None = None


def _json(path: Path, encoding: str | None) -> Iterator[tuple[str, KeywordList]]:
    named = cache(language_named)
    file = str(path)
    file_name = path.name
    shape = 'a record like {"keywords": {"ja": ["金利"], "en": ["interest rate"]}}'
    for number, record in read_objects(path, encoding, _Record, shape):
        keywords, cells = {}, {}
        for written, side in record.keywords.items():
            if language := named(written):
                if isinstance(side, list):
                    keywords[language] = side
                else:
                    cells[language] = side or ""
        name = "" if record.id is None else one_line(str(record.id))
        abstract = record.abstract.get("en") if isinstance(record.abstract, dict) else record.abstract
        found = KeywordList(
            name or f"{file_name}:{number}", keywords | split_cells(cells) if cells else keywords, abstract or ""
        )
        yield f"{file}, line {number}", found


def _names_two_languages(cells: list[str]) -> bool:
    columns = named_columns(cells, OTHER_COLUMNS)
    return "en" in columns and ("ja" in columns or "zh" in columns)


def _table(path: Path, encoding: str | None) -> Iterator[tuple[str, KeywordList]]:
    for sheet, rows in sheets(path, encoding):
        where = f"{path}, sheet {sheet}" if sheet else str(path)
        header, _ = take_header(rows, _names_two_languages)
        if header is None:
            raise InputError(f'{where}, line 1: there is no header with a column for "en" and one for "ja" or "zh"')
        columns = named_columns(header, OTHER_COLUMNS)
        for line, cells in rows_under(header, rows, where):
            values = {name: cells[column] for name, column in columns.items()}
            name = one_line(values.pop("id", "")) or ":".join(filter(None, (path.name, sheet, str(line))))
            abstract = values.pop("abstract", "")
            yield f"{where}, line {line}", KeywordList(name, split_cells(values), abstract)


def _jats(path: Path, encoding: str | None) -> Iterator[tuple[str, KeywordList]]:
    from taiyaku.indexer.readers.markup import children, language_of, parse_xml, text_of

    articles = list(parse_xml(path).iter("{*}article-meta"))
    if not articles:
        raise InputError(f"{path}, line 1: there is no JATS article-meta")
    for number, meta in enumerate(articles, 1):
        keywords: dict[str, list[str]] = defaultdict(list)
        for keyword in meta.iter("{*}kwd", "{*}compound-kwd"):
            parts = [
                part
                for part in children(keyword, "compound-kwd-part")
                if part.get("content-type") not in ("code", "id")
            ]
            if (language := language_of(keyword) or "en") in LANGUAGE_COLUMNS:  # English is JATS's default.
                keywords[language].append(" ".join(map(text_of, parts or [keyword])))
        abstracts = (
            text_of(found)
            for found in meta.iter("{*}abstract", "{*}trans-abstract")
            if language_of(found) in ("en", "")
        )
        ids = {found.get("pub-id-type"): text_of(found) for found in children(meta, "article-id")}
        name = ids.get("doi") or next(iter(ids.values()), f"{path.name}:{number}")
        yield f"{path}, line {meta.sourceline}", KeywordList(name, dict(keywords), next(abstracts, ""))
