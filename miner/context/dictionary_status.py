"""What the dictionaries already say about mined entries."""

from collections.abc import Sequence
from functools import lru_cache

from taiyaku.indexer.dictionaries.jmdict import general_dictionary
from taiyaku.indexer.dictionaries.translation import UserDictionary
from taiyaku.indexer.languages import english, romanisation

Spelt = tuple[Sequence[str], str]  # An entry's Japanese spellings, and its English.


@lru_cache(maxsize=500_000)
def english_key(text: str) -> frozenset[str]:
    """Compares English regardless of case, inflection, articles and word order."""
    return frozenset(english.terms(text)) or frozenset([english.fold(text)])


def spellings(written: Sequence[str]) -> list[str]:
    """Each as it is, and closed up."""
    return [*written, *(form.replace(" ", "").replace("・", "") for form in written if " " in form or "・" in form)]


def in_general_dictionary(entries: Sequence[Spelt]) -> list[bool]:
    dictionary = general_dictionary()
    forms = [spellings(written) for written, _ in entries]
    heads = list({head for found in forms for head in found})
    words, names = dictionary.words(heads), dictionary.names(heads)
    # JMnedict spells long vowels out (Kyouto), so names are compared by sound.
    named = {en for found, (_, en) in zip(forms, entries, strict=True) if any(map(names.__contains__, found))}
    written = named.union(*names.values())
    parts = list(written.union(*map(str.split, written)))
    sound = dict(zip(parts, romanisation.romaji_keys(parts), strict=True))

    def same_name(name: str, mined: str) -> bool:
        return sound[name] == sound[mined] or {*map(sound.get, name.split())} == {*map(sound.get, mined.split())}

    def has(head: str, en: str) -> bool:
        glosses = [gloss for sense in words.get(head, ()) for gloss in sense]
        return (
            en in glosses
            or any(english_key(gloss) == english_key(en) for gloss in glosses)
            or any(same_name(name, en) for name in names.get(head, ()))
        )

    listed = words.keys() | names.keys()
    return [
        any(has(head, en) for head in found if head in listed) for found, (_, en) in zip(forms, entries, strict=True)
    ]


def termbase_status(entry: Spelt, termbase: UserDictionary) -> str:
    listed = [gloss for head in spellings(entry[0]) for gloss in termbase.get(head, ())] if termbase else []
    return "new" if not listed else "known" if english_key(entry[1]) in map(english_key, listed) else "conflict"
