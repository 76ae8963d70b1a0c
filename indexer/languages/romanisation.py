"""Keys under which a Japanese reading meets its spelling in Latin letters.

Each function takes a whole vocabulary, since one pass of a pattern over all of it is far quicker than one a word.
"""

import re
from collections.abc import Iterator, Sequence

import jaconv
from rapidfuzz.fuzz import ratio

from taiyaku.indexer.languages.english import fold
from taiyaku.indexer.languages.scripts import one_line

Rules = list[tuple[str, str]]

SYLLABLES = re.compile("(?:[kstpc]?(?:[cs]h|ts|[kgnhbpmr]y?|[sztdfjwy])?[aiueo]|n(?![aiueo]))++")
# Hepburn's variants: Kyouto and Kyōto, Ohno and Ono, Shimbashi and Shinbashi, Etchu and Ecchu.
ROMAJI: Rules = [("[^a-z\n]", ""), ("o(?:[ou]|h(?![aiueoy]))+", "o"), (r"([aiue])(?=\1)", ""), ("m(?=[bpm])", "n"),
                 ("tch", "cch"), ("dzu|du", "zu")]  # fmt: skip
# English spelling, roughly as katakana would sound it.
LOAN: Rules = [("[^a-z\n]", ""), ("[ts]ion", "shon"), ("ture", "cha"), ("ph", "f"), ("th", "s"), ("gh(?![aeiou])", ""),
               ("ck", "k"), ("qu", "ku"), ("x", "ks"), ("c(?=[eiy])", "s"), ("c(?!h)|q", "k"), ("l", "r"), ("v", "b"),
               ("y(?![aeiou])", "i"), (r"([a-z])(?=\1)", "")]  # fmt: skip
# What survives borrowing: consonants, in coarse classes.
SKELETON: Rules = [("[cs]h|ts|[jz]", "s"), ("m", "n"), ("[aeiouwyh]", ""), (r"([a-z])(?=\1)", "")]
# Spellings with two sounds, each the second way: the silent r of "server", the ch of "Chrome", the g of "image".
OTHER_SOUNDS: list[Rules] = [
    [("r(?![aeiouy])", "")],
    [("ch", "k")],
    [("r(?![aeiouy])", ""), ("d?g(?=[eiy])", "j")],
    # Science came by way of German: thymine is チミン, and methanol メタノール.
    [("ch", "k"), ("th?(?=[iy](?!on))", "ch"), ("th", "t")],
]


def rewrite(words: Sequence[str], rules: Rules) -> list[str]:
    text = "\n".join(words)
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text.split("\n") if words else []


def romanise(readings: Sequence[str]) -> list[str]:
    # jaconv's time grows with the square of the number of small tsu, so they are doubled here.
    kana = jaconv.kata2hira("\n".join(readings)).replace("っ", "*").replace("ー", "").replace("ゔ", "ぶ")
    letters = jaconv.kana2alphabet(kana).split("\n") if readings else []
    return rewrite(letters, [(r"\*([a-z])", r"\1\1")])


def romaji_keys(spellings: Sequence[str]) -> list[str]:
    return rewrite([fold(spelling.strip()) for spelling in spellings], ROMAJI)


def reading_keys(readings: Sequence[str]) -> list[str]:
    return rewrite(romanise(readings), ROMAJI)


def loan_spellings(words: Sequence[str]) -> list[str]:
    return rewrite(words, LOAN)


def loan_variants(words: Sequence[str]) -> Iterator[tuple[list[str], Sequence[str]]]:
    """For each way of sounding English: the spellings that it gives, and the words that they come from."""
    yield loan_spellings(words), words
    for rules in OTHER_SOUNDS:
        affected = list(filter(re.compile("|".join(pattern for pattern, _ in rules)).search, words))
        yield rewrite(affected, rules + LOAN), affected


def skeletons(spellings: Sequence[str]) -> list[str]:
    return rewrite(spellings, SKELETON)


def loan_likeness(katakana: Sequence[str], english: Sequence[str]) -> list[float]:
    """From 0 to 1 for each pair, mostly by their consonants."""
    spoken = loan_spellings(romanise(katakana))
    spelt = rewrite(list(map(one_line, map(fold, english))), OTHER_SOUNDS[0] + LOAN)
    forms = zip(spoken, spelt, skeletons(spoken), skeletons(spelt), strict=True)
    return [(ratio(a, b) + 2 * ratio(a_bones, b_bones)) / 300 for a, b, a_bones, b_bones in forms]
