"""Parting a document into its languages, passage by passage."""

import re
from collections import defaultdict

from taiyaku.indexer.languages.identification import Spoken, language_of_text
from taiyaku.indexer.text.documents import Document, Language

# A passage is a line, or the English that follows Japanese on one.
PASSAGE_END = re.compile(r"\n|(?<=[。！？])\s*(?=[A-Z][^ぁ-ヿ一-鿿\n]{20,}$)", re.MULTILINE)
WITHOUT_KANA = re.compile("[^ぁ-ヺ\n]{16,}")
# Less than both is a quotation, which belongs to its document.
MIN_SHARE = 0.25
MIN_BYTES = 2000
MIN_NON_ASCII = 0.01  # Of the bytes. German has more.


def part(document: Document, language: Language) -> dict[Spoken, Document]:
    """The document's text in each language. Code and short headings go with the passage after them."""
    if not _may_be_mixed(document.text or document.title, language):
        return {language: document}
    passages = [document.title, *PASSAGE_END.split(document.text)]
    spoken = list(map(language_of_text, passages))
    sizes = [len(passage.encode()) for passage in passages]
    foreign = sum(size for size, found in zip(sizes, spoken, strict=True) if found not in (language, None))
    if foreign < min(MIN_BYTES, MIN_SHARE * sum(sizes)):
        return {language: document}
    current = next(filter(None, reversed(spoken)))
    places: dict[Spoken, list[int]] = defaultdict(list)
    for place in reversed(range(len(passages))):
        current = spoken[place] or current
        places[current].append(place)
    return {
        found: document._replace(
            title=document.title if 0 in own else "",
            text="\n".join(passages[place] for place in reversed(own) if place).strip(),
            translation=document.translation if found == language else "",
        )
        for found, own in places.items()
    }


def _may_be_mixed(text: str, language: Language) -> bool:
    """A quick look, which spares most documents the slow one."""
    if language == "en":
        return not text.isascii() and len(text.encode()) - len(text) > min(MIN_BYTES / 2, MIN_NON_ASCII * len(text))
    return sum(map(len, WITHOUT_KANA.findall(text))) > min(MIN_BYTES / 3, MIN_SHARE * len(text))
