"""Chinese words, and the characters that Chinese and Japanese share."""

import re
from collections.abc import Callable, Container, Iterator, Sequence

from opencc import OpenCC

from taiyaku.indexer.languages import english
from taiyaku.indexer.languages.words import Tag, Word

HAN = re.compile("[㐀-鿿]+")


def simplified(texts: Sequence[str], japanese: bool = False) -> list[str]:
    """In Simplified characters, where 図書館, 圖書館 and 图书馆 meet. No text may hold a line break."""
    text = "\n".join(texts).replace("\0", " ")
    if japanese:
        text = OpenCC("jp2t").convert(text)
    text = OpenCC("t2s").convert(text)
    return text.split("\n") if texts else []


def segment(texts: Sequence[str], look_up: Callable[[list[str]], Container[str]]) -> Iterator[list[Word]]:
    """Surfaces stay as written; terms are in Simplified characters. A word that no dictionary has is split up."""
    import rjieba

    plain = simplified(texts)
    cuts = {run: rjieba.cut(run) for run in {run for text in plain for run in HAN.findall(text)}}
    listed = look_up(list({word for words in cuts.values() for word in words}))
    for written, text in zip(texts, plain, strict=True):
        words: list[Word] = []
        if len(written) != len(text):
            written = text
        position = 0
        for run in HAN.finditer(text):
            words += _latin_words(written[position : run.start()])
            position = run.start()
            for cut in cuts[run[0]]:
                for word in [cut] if cut in listed else cut:
                    words.append((written[position : position + len(word)], word, "", word, int(Tag.NOUN)))
                    position += len(word)
        words += _latin_words(written[position:])
        yield words


def _latin_words(text: str) -> list[Word]:
    return [english.describe(token) for token in english.TOKEN.findall(text.rstrip())]
