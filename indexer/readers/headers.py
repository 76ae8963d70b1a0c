"""Finding a table's header under its title, and its columns under the names that people give them."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence

HEAD_ROWS = 20
LANGUAGE_COLUMNS = {
    "ja": "ja jp jajp jpn japanese japanesejapan 日本語 日本語日本 和文 日文 日".split(),
    "en": [
        *"eng 英文 英訳 英".split(),
        *(f"en{region}" for region in ("", "us", "gb", "uk", "au", "ca", "nz", "in")),
        *(f"english{region}" for region in ("", "us", "uk", "unitedstates", "unitedkingdom", "australia", "canada")),
        *(f"英語{region}" for region in ("", "米国", "英国", "アメリカ", "イギリス")),
    ],
    "zh": "zh zhcn zhtw zhhans zhhant cn chinese 中国語 中文 中".split(),
}
# "Keywords (Japanese)", 和文キーワード, "English term" and "ja_id" all name a language's column.
DECORATION = re.compile(r"keywords?|terms?|id$|キーワード|用語|关键词|關鍵詞|關鍵字|[()\[\]:.]")


def plain_name(name: str) -> str:
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", name).casefold())


def language_named(name: str) -> str | None:
    bare = DECORATION.sub("", plain_name(name))
    return next((language for language, names in LANGUAGE_COLUMNS.items() if bare in names), None)


def named_columns(cells: Sequence[str], others: Mapping[str, Collection[str]]) -> dict[str, int]:
    """The first column of each language, and of each of `others`, which lists the plain names it may have."""
    found: dict[str, int] = {}
    for column, cell in enumerate(cells):
        names = (name for name, usual in others.items() if plain_name(cell[:100]) in usual)
        if name := next(names, None) or language_named(cell[:100]):
            found.setdefault(name, column)
    return found


def find_header(
    rows: Sequence[Sequence[str]], required: Collection[str], others: Mapping[str, Collection[str]] | None = None
) -> tuple[int, dict[str, int]]:
    """The first row after the header, and the columns. Without a header, 0 and none."""
    for row, cells in enumerate(rows[:HEAD_ROWS]):
        if (found := named_columns(cells, others or {})).keys() >= set(required):
            return row + 1, found
    return 0, {}
