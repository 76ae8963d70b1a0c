"""Seeded properties of the readers, and fuzzing of the parsers written here."""

import contextlib
import datetime
import random

import pytest
import saving
from helpers import JA, KEYWORDS

from taiyaku import miner
from taiyaku.indexer.languages import english
from taiyaku.indexer.languages.scripts import normalise
from taiyaku.indexer.readers.articles.layout import unwrap
from taiyaku.indexer.readers.dates import date_in_name, iso, read_days
from taiyaku.indexer.readers.dictionaries import read_dictionary
from taiyaku.indexer.readers.keyword_lists import read_keyword_lists, split_cells
from taiyaku.indexer.readers.labels import read_labels
from taiyaku.indexer.readers.sources import read_documents
from taiyaku.indexer.text.analysis import analyse_texts

PIECES = [
    "金利",
    "ニュース",
    "rate",
    "U.S.",
    "'s",
    ",",
    ";",
    "、",
    "・",
    '"',
    "\t",
    "\n",
    " ",
    "  ",
    "|",
    "(",
    ")",
    "。",
    "1,000",
    "=",
    "\xa0",
]
ROUNDS = 150


def noise(generator, pieces=PIECES, most=12):
    return "".join(generator.choices(pieces, k=generator.randint(0, most)))


@pytest.mark.parametrize("seed", range(20))
def test_any_table_gives_back_its_texts(tmp_path, seed):
    generator = random.Random(seed)
    texts = [f"今日の記事です{noise(generator)}。" for _ in range(generator.randint(1, 9))]
    rows = [("ID", "本文"), *enumerate(texts)]
    options = {"delimiter": generator.choice(",;\t"), "lineterminator": generator.choice(["\n", "\r\n"])}
    path = saving.as_table(tmp_path / "a.csv", rows, generator.choice(["utf-8", "utf-8-sig", "utf-16"]), **options)
    assert [document.text for document in read_documents(path)] == texts


@pytest.mark.parametrize("seed", range(5))
def test_english_chunks_split_as_the_whole_text_would(seed):
    generator = random.Random(seed)
    texts = [noise(generator, most=30).strip() for _ in range(50)]
    corpus = analyse_texts("en", texts)
    assert [corpus.vocabulary.surfaces[token] for token in corpus.tokens] == [
        word for text in texts for word in english.TOKEN.findall(normalise(text))
    ]


def test_any_date_survives_any_spelling():
    generator = random.Random(0)
    for _ in range(ROUNDS):
        day = datetime.date(2019, 5, 1) + datetime.timedelta(generator.randrange(3000))
        spellings = [
            f"{day:%Y/%m/%d}",
            f"{day.year}年{day.month}月{day.day}日",
            f"令和{day.year - 2018}年{day.month}月{day.day}日",
            f"{day:%d %B %Y}",
            f"{day:%Y%m%d}",
            str((day - datetime.date(1899, 12, 30)).days),
        ]
        assert set(map(iso, read_days(spellings, [""] * len(spellings)))) == {str(day)}


def test_splitting_and_unwrapping_lose_no_letter():
    generator = random.Random(0)

    def letters(text):
        return [character for character in text if character.isalnum()]

    for _ in range(ROUNDS):
        cells = {"ja": noise(generator), "en": noise(generator)}
        assert all(letters("".join(parts)) == letters(cells[side]) for side, parts in split_cells(cells).items())
        assert letters(unwrap(text := noise(generator, most=80))) == letters(text)


def test_fuzzed_dates_are_read_or_refused():
    generator, read = random.Random(0), 0
    for _ in range(ROUNDS * 20):
        text = noise(
            generator,
            [
                "2024",
                "3",
                "15",
                "0",
                "99999",
                "/",
                "-",
                ".",
                " ",
                "T",
                ":",
                "+",
                "年",
                "月",
                "令和",
                "元",
                "March",
                "²",
                "٣",
            ],
            7,
        )
        date_in_name(text)
        with contextlib.suppress(miner.InputError):
            read += bool(iso(*read_days([text], [""])))
    assert read


@pytest.mark.parametrize(
    ("name", "reader", "sample"),
    [
        ("a.jsonl", read_documents, JA.read_text(encoding="utf-8")[:360].rpartition("\n")[0]),
        ("a.csv", read_documents, 'id,text,categories\n1,"金利, です",a/b;c\n2,rate,"[\'x\']"\n'),
        (
            "a.md",
            read_documents,
            "---\ntitle: 金利\ndate: 2024-03-05\ntags: [a, b]\n---\n# 金利\n<div>x</div>\n\n*rate*\n",
        ),
        ("a.html", read_documents, "<html><title>金利</title><body><p>rate</p></body></html>"),
        ("a.jsonl", read_keyword_lists, KEYWORDS.read_text(encoding="utf-8").partition("\n")[0]),
        ("a.csv", read_keyword_lists, 'id,ja,en\n1,"金利、円","rate; yen"\n'),
        ("a.txt", read_dictionary, "　？？？ /stamp/\n金利;利率 [きんり] /(n) interest rate/(P)/EntL1X/\n円 /yen/\n"),
        ("a.tsv", read_dictionary, "ja\ten\tstatus\n金利\trate\tforbidden\n円\tyen\t\n"),
        (
            "a.tbx",
            read_dictionary,
            '<martif><text><body><termEntry><langSet xml:lang="ja"><tig><term>円</term></tig></langSet></termEntry></body></text></martif>',
        ),
        ("a.csv", read_labels, "ja,zh,label\n金利,利率,yes\n"),
    ],
    ids=lambda value: getattr(value, "__name__", None) or value[:7],
)
def test_fuzzed_files_are_read_or_refused_by_name(tmp_path, name, reader, sample):
    generator = random.Random(0)
    for _ in range(ROUNDS):
        content = bytearray(sample.encode())
        for _ in range(generator.randint(1, 4)):
            at = generator.randrange(len(content) + 1)
            content[at : at + generator.randrange(6)] = generator.choice(
                [noise(generator, most=2).encode(), generator.randbytes(1), b"[", b"<!--", b"\0"]
            )
        (tmp_path / name).write_bytes(content)
        try:
            list(reader(tmp_path / name))
        except miner.InputError as error:
            assert name in str(error)
