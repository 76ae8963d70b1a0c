"""Plain text and subtitles."""

import html
import re
from pathlib import Path

from taiyaku.indexer.errors import Unreadable
from taiyaku.indexer.readers.articles.formats import Fields
from taiyaku.indexer.readers.articles.layout import SENTENCE_END, join_lines, titled, unwrap
from taiyaku.indexer.readers.records import MAX_DOCUMENT
from taiyaku.indexer.readers.text import kind_of, whole_text

RUBY = re.compile("<rt>.*?</rt>")
SPEAKER_DASH = re.compile(r"^[-–]\s*")
PAUSE = 1500  # Milliseconds between cues that end a sentence.


def read_text(path: Path, encoding: str | None) -> Fields:
    return titled(unwrap(whole_text(path, encoding, MAX_DOCUMENT)))


def read_subtitles(path: Path, encoding: str | None) -> Fields:
    """A sentence may run over several cues, but only where the language marks its ends."""
    import pysubs2

    source = RUBY.sub("", whole_text(path, encoding, MAX_DOCUMENT))
    # The library takes a cue's name, and the notes of WebVTT, for more of the cue before.
    timed = (re.search(r"^.*-->.*(?:\n.+)*", block, re.MULTILINE) for block in re.split(r"\n\s*\n", source))
    cues = pysubs2.SSAFile.from_string("\n\n".join(found[0] for found in timed if found), kind_of(path)[1:])
    if not cues:
        raise Unreadable(f"{path}: there are no timed cues")
    texts = [join_lines([SPEAKER_DASH.sub("", line) for line in cue.plaintext.split("\n")]) for cue in cues]
    is_punctuated = 4 * sum(bool(SENTENCE_END.search(text)) for text in texts) > len(texts)
    sentences = [[texts[0]]]
    for before, cue, text in zip(cues, cues[1:], texts[1:], strict=False):
        if is_punctuated and cue.start - before.end < PAUSE and not SENTENCE_END.search(sentences[-1][-1]):
            sentences[-1].append(text)
        else:
            sentences.append([text])
    return {"text": html.unescape("\n".join(map(join_lines, sentences)))}
