import gzip

import pytest
from helpers import JA

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.dates import iso, read_days
from taiyaku.indexer.readers.dictionaries import read_dictionary
from taiyaku.indexer.readers.sources import read_documents


def contents(path, **options):
    return [document[:-1] for document in read_documents(path, **options)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932", "euc_jp", "utf-16"])
def test_encodings_line_ends_and_empty_lines(tmp_path, encoding):
    text = JA.read_text(encoding="utf-8").replace("\n", "\r\n\r\n").replace('"text"', '"本文"').replace('"id"', '"ID"')
    (tmp_path / "ja.jsonl.gz").write_bytes(gzip.compress(text.encode(encoding)))
    assert contents(tmp_path / "ja.jsonl.gz") == contents(JA)


def test_a_wrong_encoding_names_the_line(tmp_path):
    (tmp_path / "ja.jsonl").write_bytes('{"text": "a"}\n{"text": "金利"}\n'.encode("cp932"))
    with pytest.raises(InputError, match=r"line 2: .* --encoding"):
        contents(tmp_path / "ja.jsonl", encoding="utf-8")


def test_categories_and_ids_are_tidied(tmp_path):
    (tmp_path / "a.jsonl").write_text(
        '{"id": "a\\tb", "text": "x", "category": " 経済 / ｷﾝﾕｳ/;a\\tb"}', encoding="utf-8"
    )
    [document] = read_documents(tmp_path / "a.jsonl")
    assert (document.id, document.categories) == ("a b", ("経済/キンユウ", "a b"))


@pytest.mark.parametrize(
    "written",
    ["2024-03-05", "2024/3/5", "2024.3.5", "２０２４年３月５日(火)", "令和6年3月5日", "R6.3.5", "5 March 2024", "March 5, 2024",
     "20240305", "2024-03-05T23:30:00+09:00", "Tue, 05 Mar 2024 10:00:00 GMT", "1709640000", "1709640000000"],
)  # fmt: skip
def test_date_spellings(written):
    assert iso(*read_days([written], ["here"])) == "2024-03-05"


@pytest.mark.parametrize(("other", "meaning"), [("25/03/2024", "2024-04-03"), ("03/25/2024", "2024-03-04")])
def test_the_other_dates_settle_day_and_month(other, meaning):
    assert iso(read_days(["03/04/2024", other], ["1", "2"])[0]) == meaning


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("03/04/2024", "no other date"),
        ("March 2024", "needs a year, a month and a day"),
        ("03/04/05", "year"),
        ("soon", "no known form"),
    ],
)
def test_unclear_dates_are_refused(written, cause):
    with pytest.raises(InputError, match=f"line 7: .*{cause}"):
        read_days([written], ["line 7"])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("金利\tinterest rate\n国債\tbond\n", "utf-8"),
        ("interest rate,金利\r\n\r\nbond,国債\r\n", "cp932"),
        ("Our terms\n\nNote;English;日本語\nx;interest rate;金利\n;bond;国債\n", "utf-16"),
        ("source\ttarget\n金利\tinterest rate\n国債\tbond\n", "utf-8-sig"),
        (
            "　？？？ /EDICT/\n金利 [きんり] /(n) interest rate/(P)/\n国債(P) [こくさい] /(n) {finc} bond/EntL1X/\n",
            "euc_jp",
        ),
    ],
)
def test_dictionary_forms(tmp_path, text, encoding):
    (tmp_path / "own").write_bytes(text.encode(encoding))
    assert read_dictionary(tmp_path / "own") == [("金利", "interest rate"), ("国債", "bond")]


def test_a_half_filled_dictionary_row_is_refused(tmp_path):
    (tmp_path / "own").write_text("金利\trate\n国債\tbond\n円安\n", encoding="utf-8")
    with pytest.raises(InputError, match="line 3"):
        read_dictionary(tmp_path / "own")
