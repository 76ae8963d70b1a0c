"""How terminology tools say that a term must not be used."""

import re

from taiyaku.indexer.readers.headers import plain_name

# TBX's administrativeStatus and normativeAuthorization, MultiTerm's Status, memoQ's Term_Info, and people's own.
STATUS_FIELD = re.compile("status|^usage(?!note|example)|authori[sz]ation|terminfo|ステータス|状態|用法|使用可否")
FLAG_FIELD = re.compile("forbidden|deprecated|donotuse|blacklist|禁止")  # As Phrase has it.
REFUSAL = re.compile(
    "forbidden|rejected|deprecated|superseded|obsolete|prohibited|banned|notrecommended|notallowed|donotuse|nonterm"
    "|禁止|却下|非推奨|不可|廃止"
)
YES = ("true", "yes", "y", "1", "x", "○", "〇", "✓", "はい")


def is_about_status(field: str) -> bool:
    return bool(STATUS_FIELD.search(plain_name(field)) or FLAG_FIELD.search(plain_name(field)))


def forbids(field: str, value: str) -> bool:
    is_flagged = bool(FLAG_FIELD.search(plain_name(field))) and plain_name(value) in YES
    return is_flagged or bool(REFUSAL.search(plain_name(value)))


def forbidden_side(languages: list[str]) -> str:
    """Of a pair whose terms in these languages are forbidden."""
    return "both" if len(languages) == 2 else "".join(languages)
