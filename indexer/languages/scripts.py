"""Characters: their scripts, and the one normal form that every reader and query shares."""

import re
import unicodedata

JAPANESE_SCRIPT = re.compile("[ぁ-ヿ一-鿿ｦ-ﾟ]")
# Soft hyphens, zero-width and direction marks, and variation selectors.
INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef"
# Other widths, spaces, radicals, Roman numerals, squared words, ligatures, vertical forms and mathematical letters.
COMPATIBLE = (
    "０-９Ａ-Ｚａ-ｚ｡-ﾟ\u00a0\u2000-\u200a\u202f\u2160-\u217f\u2e80-\u2fdf\u3300-\u33ff\ufb00-\ufb06"
    "\ufe10-\ufe19\ufe30-\ufe48\U0001d400-\U0001d7ff"
)
# What Unicode's own tables leave apart: the other wave dash, two hyphens, and the radicals of simplified kanji.
LOOK_ALIKES = dict(zip("～\u2010\u2011⺠⻁⻄⻑⻘⻝⻤⻨⻩⻫⻭⻯⻲", "〜--民虎西長青食鬼麦黄斉歯竜亀", strict=True))
VOICING_MARKS = {"゛": "\u3099", "゜": "\u309a"}
DASHES = "－―−─"
ODD = re.compile(f"[{INVISIBLE}{COMPATIBLE}～\u2010\u2011]+")
UNSEEN = re.compile(f"[{INVISIBLE}]")
REPLACEMENTS = str.maketrans(LOOK_ALIKES)
# Each starts with its rare character, which is quicker to search for.
LOOSE_VOICING = re.compile("[゛゜](?<=[ぁ-ヶ].)")
DECIMAL_POINT = re.compile(r"．(?<=\d．)(?=\d)")
# サ－バ has a dash for a long vowel. Between two longer words, as in ガウス－ザイデル, a dash is a dash.
LONG_VOWEL = re.compile(f"[{DASHES}](?<=[ァ-ヶ].)(?=[ぁ-ヶ、。]|$)(?!(?<=[ァ-ヶー]{{3}}.)[ァ-ヶー]{{3}})", re.MULTILINE)
IN_CONTEXT = re.compile(f"[゛゜．{DASHES}]")


def normalise(text: str) -> str:
    """Letters take their usual forms and invisible ones go. Punctuation keeps its width."""
    if text.isascii():
        return text
    text = ODD.sub(_usual_forms, text)
    if IN_CONTEXT.search(text):
        text = LOOSE_VOICING.sub(lambda mark: VOICING_MARKS[mark[0]], text)
        text = DECIMAL_POINT.sub(".", text)
        text = LONG_VOWEL.sub("ー", text)
    return unicodedata.normalize("NFC", text)


def _usual_forms(run: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", UNSEEN.sub("", run[0]).translate(REPLACEMENTS))


def one_line(text: str) -> str:
    return " ".join(text.split())
