"""What the dictionaries already say about mined entries."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from taiyaku.indexer.dictionaries.jmdict import general_dictionary
from taiyaku.indexer.languages import romanisation
from taiyaku.indexer.languages.term_keys import cjk_key, english_key

Spelt = tuple[Sequence[str], str]  # An entry's Japanese spellings, and its English.


def _headwords(written: Sequence[str]) -> list[str]:
    """Each spelling as it is, and closed up."""
    return [*written, *(form.replace(" ", "").replace("・", "") for form in written if " " in form or "・" in form)]


def in_general_dictionary(entries: Sequence[Spelt]) -> list[bool]:
    dictionary = general_dictionary()
    forms = [_headwords(written) for written, _ in entries]
    heads = list({head for found in forms for head in found})
    words, names = dictionary.words(heads), dictionary.names(heads)
    # JMnedict spells long vowels out (Kyouto), so names are compared by sound.
    named = {en for found, (_, en) in zip(forms, entries, strict=True) if any(head in names for head in found)}
    written = named.union(*names.values())
    parts = list(written.union(*map(str.split, written)))
    sound = dict(zip(parts, romanisation.romaji_keys(parts), strict=True))

    def same_name(name: str, mined: str) -> bool:
        return sound[name] == sound[mined] or {*map(sound.get, name.split())} == {*map(sound.get, mined.split())}

    def has(head: str, en: str) -> bool:
        glosses = [gloss.removeprefix("to ") for sense in words.get(head, ()) for gloss in sense]
        return (
            en in glosses
            or any(english_key(gloss) == english_key(en) for gloss in glosses)
            or any(same_name(name, en) for name in names.get(head, ()))
        )

    listed = words.keys() | names.keys()
    return [
        any(has(head, en) for head in found if head in listed) for found, (_, en) in zip(forms, entries, strict=True)
    ]


class UserTermbase:
    """The user's own glossaries, as mined entries are marked against them."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._translations: dict[str, list[str]] = defaultdict(list)
        for ja, en in pairs:
            self._translations[cjk_key(ja)].append(en)

    def status(self, entry: Spelt) -> str:
        if not self._translations:
            return "new"
        spellings, english = entry
        listed = [gloss for spelling in spellings for gloss in self._translations.get(cjk_key(spelling), ())]
        if not listed:
            return "new"
        return "known" if english_key(english) in map(english_key, listed) else "conflict"
