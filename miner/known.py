"""What the dictionaries already say about mined entries."""

import re
from collections.abc import Sequence
from functools import cache

from taiyaku.indexer import english, sounds
from taiyaku.indexer.jmdict import general_dictionary
from taiyaku.indexer.translation import UserDictionary
from taiyaku.miner.glossary import Entry


@cache
def english_key(text: str) -> frozenset[str]:
    """Compares English regardless of case, inflection, articles and word order."""
    return frozenset(english.terms(text)) or frozenset([english.fold(text)])


def spellings(ja: str, variants: Sequence[str] = ()) -> list[str]:
    return list(dict.fromkeys(form for written in (ja, *variants) for form in (written, re.sub("[ ・]", "", written))))


def in_general_dictionary(entries: Sequence[Entry]) -> list[bool]:
    dictionary = general_dictionary()
    heads = list({head for entry in entries for head in spellings(entry.ja, entry.variants)})
    glosses = {head: [gloss for sense in senses for gloss in sense] for head, senses in dictionary.words(heads).items()}
    names = dictionary.names(heads)
    # JMnedict spells long vowels out (Kyouto), so names are compared by sound.
    written = list({name for found in names.values() for name in found} | {entry.en for entry in entries})
    sound = dict(zip(written, sounds.romaji_keys(written), strict=True))
    parts = list({word for name in written if " " in name for word in name.split()})
    part_sound = dict(zip(parts, sounds.romaji_keys(parts), strict=True))

    def same_name(name: str, mined: str) -> bool:
        if (
            " " in name
            and " " in mined
            and {*map(part_sound.get, name.split())} == {*map(part_sound.get, mined.split())}
        ):
            return True
        return sound[name] == sound[mined]

    return [
        any(
            any(english_key(gloss) == english_key(entry.en) for gloss in glosses.get(head, ()))
            or any(same_name(name, entry.en) for name in names.get(head, ()))
            for head in spellings(entry.ja, entry.variants)
        )
        for entry in entries
    ]


def termbase_status(entry: Entry, termbase: UserDictionary) -> str:
    listed = (
        [gloss for head in spellings(entry.ja, entry.variants) for gloss in termbase.get(head, ())] if termbase else []
    )
    return "new" if not listed else "known" if english_key(entry.en) in map(english_key, listed) else "conflict"
