"""Which language a passage is in, by its script and its commonest words."""

import re
from typing import Literal

from taiyaku.indexer.languages.english import FUNCTION_WORDS

Spoken = Literal["ja", "en", "other"]

KANA = re.compile("[ぁ-ゖァ-ヺｦ-ﾝ]")
HAN = re.compile("[一-鿿]")
OTHER_SCRIPT = re.compile("[\u0400-\u052f\u0590-\u0dff\u0e00-\u0e7f\uac00-\ud7af]")  # Cyrillic to Thai, and Hangul.
WORD = re.compile(r"(?<![^\s(\"“])[^\W\d_]+(?![^\s,.;:!?)\"”'’])")
CHINESE = re.compile(
    "[这這们們个么麼吗嗎说說对對为发發时该从從与與于將将并很没沒]|的[，。]|了[，。]|是[一在不]|[^目性術理体本]的"
)
EUROPEAN = frozenset(
    """der das und ist nicht ein eine mit von zu den wird wurde für auf dem sich le la les des est une et du pour dans
    que pas sur el los las una del por para con es che il di della não uma het een niet""".split()
)
MIN_WORDS = 5  # Fewer may be a name, a label or code in any language.
MIN_HAN = 10


def language_of_text(text: str) -> Spoken | None:
    """None for what could stand in either language's text: code, numbers, names and short headings."""
    kana, han = len(KANA.findall(text)), len(HAN.findall(text))
    words = [word.lower() for word in WORD.findall(text) if word < "\u0250"]
    if len(OTHER_SCRIPT.findall(text)) > max(kana, 2 * len(words), 3):
        return "other"
    english = sum(map(FUNCTION_WORDS.__contains__, words))
    if 12 * kana > han and 2 * kana > english:
        return "ja"
    if len(words) >= MIN_WORDS and 2 * len(words) > kana + han:
        if sum(map(EUROPEAN.__contains__, words)) > max(english, len(words) / 8, 1):
            return "other"
        # Code has words such as `if` and `for` too, but among more symbols.
        return "en" if english and sum(map(len, words)) > 0.55 * len(text.strip()) else None
    if han >= MIN_HAN and len(CHINESE.findall(text)) > han / 40:
        return "other"
    return "ja" if kana or han > 2 * len(words) else None
