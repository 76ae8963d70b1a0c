"""Named values, from any format, to a document."""

import re
import reprlib
from collections.abc import Mapping, Sequence
from functools import lru_cache

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.languages.scripts import normalise, one_line
from taiyaku.indexer.readers.headers import plain_name
from taiyaku.indexer.readers.tables import cell_text
from taiyaku.indexer.text.documents import Document

MAX_DOCUMENT = 5_000_000  # Characters.
MAX_CATEGORY_DEPTH = 32
FIELD_NAMES = {
    "id": "id docid documentid articleid 記事id 文書id 番号 識別子",
    "title": "title headline heading タイトル 見出し 題名 表題 件名",
    "text": "text body content contents article 本文 テキスト 内容 記事",
    "date": "date published publishedat pubdate publicationdate datetime timestamp 日付 日時 公開日 掲載日 発行日 年月日",
    "categories": "categories category tags tag topics topic カテゴリ カテゴリー 分類 分野 タグ ジャンル",
    "translation": "translation 翻訳 訳文 機械翻訳",
}
CATEGORY_SEPARATORS = re.compile(r"[;；|\n]")
PRINTED_LIST = re.compile(r"""\[\s*(?:["'].*["'])?\s*\]""", re.DOTALL)  # As pandas saves one in a cell.

Columns = tuple[tuple[str, str], ...]  # Fields, each with the name that the user gave for it.


@lru_cache(maxsize=1024)
def recognise(names: tuple[str, ...], columns: Columns = ()) -> dict[str, str]:
    """Which of a record's names holds each field: the one that the user gave, or else the most usual."""
    written = {plain_name(name): name for name in reversed(names)}
    found = {field: written[plain_name(name)] for field, name in columns if plain_name(name) in written}
    for field, usual in FIELD_NAMES.items():
        free = (written[name] for name in usual.split() if name in written and written[name] not in found.values())
        if field not in found and (name := next(free, None)):
            found[field] = name
    return found


def require(columns: Columns, names: Sequence[str], place: str) -> None:
    """A column that the user named has to be there."""
    for field, name in columns:
        if plain_name(name) not in map(plain_name, names):
            raise InputError(f"{place}: there is no column {name!r} for the {field}; it has {', '.join(names[:20])}")


def to_document(record: Mapping[str, object], place: str, default_id: str, columns: Columns = ()) -> Document:
    values = {field: record[name] for field, name in recognise(tuple(record), columns).items()}
    if "text" not in values:
        found = ", ".join(list(record)[:12]) or "nothing"
        raise InputError(f'{place}: the document has no "text" field (found: {found}). Name it with --column text=NAME')
    name, title, text, translation, day = (
        _string(values.get(field), field, place) for field in ("id", "title", "text", "translation", "date")
    )
    if max(len(title) + len(text), len(translation)) > MAX_DOCUMENT:
        raise InputError(f"{place}: the document is longer than {MAX_DOCUMENT:,} characters; split it")
    categories = category_paths(values.get("categories"), place)
    return Document(one_line(name) or default_id, one_line(title), text, translation, day, categories, place)


def _string(value: object, field: str, place: str) -> str:
    if isinstance(value, list | dict | bool):
        raise InputError(f'{place}: "{field}" must be text, not {reprlib.repr(value)}')
    if isinstance(value, bytes):
        raise InputError(f'{place}: "{field}" must be text, not bytes')
    return cell_text(value)


def category_paths(value: object, place: str) -> tuple[str, ...]:
    if isinstance(value, str) and PRINTED_LIST.fullmatch(value):
        value = [found[2] for found in re.finditer(r"""(["'])(.*?)\1""", value)]
    written = value if isinstance(value, list) else CATEGORY_SEPARATORS.split(_string(value, "categories", place))
    paths = [category_path(_string(item, "categories", place)) for item in written]
    if any(path.count("/") >= MAX_CATEGORY_DEPTH for path in paths):
        raise InputError(f"{place}: a category is more than {MAX_CATEGORY_DEPTH} levels deep")
    return tuple(dict.fromkeys(filter(None, paths)))


@lru_cache(maxsize=65_536)
def category_path(category: str) -> str:
    return "/".join(filter(None, map(one_line, re.split("[/／]", normalise(category)))))
