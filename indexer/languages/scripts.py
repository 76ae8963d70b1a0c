"""Characters: their scripts, widths and white space."""

import re
import unicodedata

JAPANESE_SCRIPT = re.compile("[ぁ-ヿ一-鿿ｦ-ﾟ]")
ODD_WIDTH = re.compile("[０-９Ａ-Ｚａ-ｚ｡-ﾟ]+")


def usual_width(text: str) -> str:
    """Half-width katakana and full-width Latin become the usual forms; punctuation stays as written."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", ODD_WIDTH.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text))


def one_line(text: str) -> str:
    return " ".join(text.split())
