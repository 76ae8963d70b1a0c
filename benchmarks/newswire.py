"""A synthetic year of newswire, made of the sets' sentences, with planted pairs.

Each article mixes sentences of two real ones and names a few people and products. New names keep appearing, by
Heaps' law. A planted pair tells the two halves of a real pair, with the same names, within two days.
"""

import datetime
import random
import re
from pathlib import Path

import jaconv
import msgspec
import score
from sets import NEWSWIRE, read

SIZES = {"ja": 119_822, "en": 806_791}
CATEGORIES = {"ja": 4739, "en": 109}
LENGTHS = {"ja": 600, "en": 1400}  # Characters: Mainichi's articles, and Reuters' 230 words.
PLANTED = 0.05  # Of the Japanese articles.
SYLLABLES = [consonant + vowel for consonant in ("k", "g", "m", "n", "r", "b", "p") for vowel in "aiueo"]
SENTENCE = re.compile(r"(?<=。)|(?<=[.!?])\s+|\n+")


def name(number: int, language: str) -> str:
    number = number + len(SYLLABLES) ** 2
    word = ""
    while number:
        number, digit = divmod(number, len(SYLLABLES))
        word += SYLLABLES[digit]
    return word.capitalize() if language == "en" else jaconv.alphabet2kata(word)


def category(language: str, topic: float, size: int) -> str:
    """Three levels deep. Near topics share a branch, in both trees."""
    leaf = int(topic * size)
    width = round(size ** (1 / 3))
    return "/".join(f"{'分類' if language == 'ja' else 'C'}{leaf // width**level}" for level in (2, 1, 0))


def generate(folder: Path, target: Path, sizes=SIZES, days: int | None = 365, first: int = 0) -> set[tuple[str, str]]:
    """Writes ja.jsonl and en.jsonl, numbered from `first`, and returns the planted pairs."""
    generator = random.Random(first)
    real = {"ja": [], "en": []}
    true_pairs = []
    for data in (folder / name for name in NEWSWIRE):
        sides = {language: {d["id"]: d for d in read(data / f"{language}.jsonl.gz")} for language in real}
        for documents in sides.values():
            for document in documents.values():
                document["sentences"] = [part[:400] for part in SENTENCE.split(document["text"]) if part.strip()] or [
                    "…"
                ]
        gold = score.rows(data / "gold/documents.tsv", "ja", "en")
        true_pairs += [(sides["ja"][ja], sides["en"][en]) for ja, en in gold]
        # The Japanese half of a real pair is used only to plant it, so that other articles have no partner.
        paired = {ja for ja, _ in gold}
        real["ja"] += [document for key, document in sides["ja"].items() if key not in paired]
        real["en"] += sides["en"].values()
    generator.shuffle(true_pairs)

    def names() -> list[int]:
        return [int(generator.paretovariate(0.3) * 40) % 10**8 for _ in range(3)]

    def article(language: str, number: int, topic: float, day: int, named: list[int], source: dict | None) -> bytes:
        pool = real[language]
        parts = []
        size = 0
        for _ in range(12):
            document = source or pool[int((topic + generator.gauss(0, 0.003)) % 1 * len(pool))]
            sentences = document["sentences"]
            for sentence in sentences if source else generator.sample(sentences, min(len(sentences), 3)):
                if size < LENGTHS[language]:
                    parts.append(sentence)
                    size += len(sentence)
            if source or size >= LENGTHS[language]:
                break
        people = [name(person, language) for person in named]
        parts.append(
            "{}と{}は{}について語った。".format(*people)
            if language == "ja"
            else "{} and {} spoke about {}.".format(*people)
        )
        record = {
            "id": f"{language}{first + number}",
            "title": source.get("title") if source else parts[-2][:60],
            "text": ("" if language == "ja" else " ").join(parts),
            "date": days and str(datetime.date(2024, 1, 1) + datetime.timedelta(day)),
            "categories": [category(language, topic, CATEGORIES[language])],
        }
        return msgspec.json.encode(record) + b"\n"

    def draw() -> tuple[float, int, list[int]]:
        return generator.random(), generator.randrange(days or 1), names()

    planted = [(*draw(), pair) for pair in true_pairs[: int(PLANTED * sizes["ja"])]]
    target.mkdir(exist_ok=True)
    for side, language in enumerate(("ja", "en")):
        with (target / f"{language}.jsonl").open("wb") as stream:
            for number, (topic, day, named, pair) in enumerate(planted):
                stream.write(
                    article(language, number, topic, day + (1 - side) * generator.randrange(3), named, pair[side])
                )
            for number in range(len(planted), sizes[language]):
                stream.write(article(language, number, *draw(), None))
    return {(f"ja{first + number}", f"en{first + number}") for number in range(len(planted))}
