"""Long documents, and sources that mix languages."""

import random

import pytest
from helpers import EN, JA, TRUE_PAIRS, pairs_in, records, snapshot, table, write_jsonl

from taiyaku import miner

BY_ID = {record["id"]: record for path in (JA, EN) for record in records(path)}
CHAPTERS = [(BY_ID[ja], BY_ID[en]) for ja, en in sorted(TRUE_PAIRS)]
FILLER = "\n".join(f"Appendix item {number} lists part w{number}x of the kit." for number in range(900))
CHINESE = {"id": "zh", "text": "中央银行在今天的会议上决定提高政策利率，这是今年第一次。"}
KOREAN = {"id": "ko", "text": "중앙은행은 오늘 기준 금리를 인상했다."}


def book(chapters):
    return "\n".join(f"{chapter['title']}\n{chapter['text']}" for chapter in chapters)


def share_of(work, mined):
    expected = pairs_in(mined, "sentences.tsv")
    return len(pairs_in(work, "sentences.tsv") & expected) / len(expected)


def test_a_book_with_moved_and_added_chapters(mined, tmp_path):
    ja, en = zip(*CHAPTERS, strict=True)
    english = "\n".join([book(en[20:]), FILLER, book(en[:20])])
    result = miner.run([book(ja)], [english], workspace=tmp_path / "work")
    assert share_of(tmp_path / "work", mined) > 0.85
    assert any(note.startswith("Not aligned: 90") for note in result.terms.notes), result.terms.notes


@pytest.mark.parametrize("whole", [0, 1], ids=["ja", "en"])
def test_one_file_against_many(mined, tmp_path, whole):
    sides = [list(side) for side in zip(*CHAPTERS, strict=True)]
    random.Random(0).shuffle(sides[whole])
    sides[whole] = [book(sides[whole])]
    miner.run(*sides, workspace=tmp_path / "work")
    assert share_of(tmp_path / "work", mined) > 0.8


def test_untranslated_pages_and_other_languages_are_set_aside(mined, tmp_path):
    left = [record | {"id": f"left-{record['id']}"} for record in records(EN)]
    result = miner.run([*records(JA), *left, CHINESE], [*records(EN), KOREAN], workspace=tmp_path / "work")
    assert table(tmp_path / "work", "terms.tsv") == table(mined, "terms.tsv")
    assert [(source.documents, source.mixed, len(source.skipped)) for source in result.sources] == [
        (40, 40, 1),
        (40, 0, 1),
    ]


@pytest.mark.parametrize("english_first", [False, True])
def test_one_source_with_both_languages_in_each_document(mined, tmp_path, english_first):
    both = [{"id": ja["id"], "text": book([en, ja] if english_first else [ja, en])} for ja, en in CHAPTERS]
    miner.run(both, workspace=tmp_path / "work")
    assert share_of(tmp_path / "work", mined) > 0.85
    assert all(ja == en for ja, en in pairs_in(tmp_path / "work", "documents.tsv"))


def test_a_single_bilingual_document(mined, tmp_path):
    (tmp_path / "a.txt").write_text(book(chapter for pair in CHAPTERS for chapter in pair), encoding="utf-8")
    miner.run(tmp_path / "a.txt", workspace=tmp_path / "work")
    assert share_of(tmp_path / "work", mined) > 0.8


def test_mixed_sources_give_the_same_results_however_they_came(tmp_path):
    ja = write_jsonl(tmp_path / "ja.jsonl", [*records(JA), *records(EN)[:25]])
    en = write_jsonl(tmp_path / "en.jsonl", records(EN)[:5])
    miner.run(ja, en, workspace=tmp_path / "first")
    write_jsonl(en, records(EN)[20:])
    miner.run(workspace=tmp_path / "first")
    result = miner.run(ja, en, workspace=tmp_path / "second")
    assert [source.documents for source in result.sources] == [40, 20, 20]
    assert snapshot(tmp_path / "first/results", "*.tsv") == snapshot(tmp_path / "second/results", "*.tsv")
    miner.remove(ja, workspace=tmp_path / "first")
    assert [source.documents for source in miner.status(tmp_path / "first").sources] == [20]


@pytest.mark.parametrize(
    ("source", "name", "term"), [(JA, "terms.ja.tsv", "政策金利"), (EN, "terms.en.tsv", "policy rate")]
)
def test_one_language_gives_its_own_terms(tmp_path, source, name, term):
    miner.run(source, workspace=tmp_path / "work")
    assert (term, "") in pairs_in(tmp_path / "work", name, ("term", "translation"))
