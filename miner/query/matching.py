"""What a search of the glossary ignores. The pages are given this table, so they and `export --search` agree."""

import re
import unicodedata
from collections.abc import Callable

from taiyaku.miner.workspace.tsv import Row

SEARCHED = ("ja", "en", "zh", "variants", "reading", "note")
FOLDING = {
    "columns": SEARCHED,
    # After NFKD and lower case: accents, hyphens, spaces and dots, and the long vowels of loanwords.
    "ignored": "[\u0300-\u036f\u2010-\u2015 '\u2019\u30fb\u30fc-]",
    "breaks": "[\\s\u2010-\u2015\u30fb-]+",  # They part a query into words, which may come in any order.
}
_IGNORED = re.compile(str(FOLDING["ignored"]))
_KATAKANA = {code: code + ord("ァ") - ord("ぁ") for code in range(ord("ぁ"), ord("ゖ") + 1)}


def _fold(text: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKD", text).lower().translate(_KATAKANA))


def matcher(query: str) -> Callable[[Row], bool]:
    words = list(map(_fold, re.split(str(FOLDING["breaks"]), query)))

    def matches(row: Row) -> bool:
        text = _fold("\t".join([row.get(column, "") for column in SEARCHED]))
        return all(word in text for word in words)

    return matches
