"""Every form of a source gives the documents of the clean one."""

import datetime
import os
import re

import docx
import jaconv
import pytest
import saving
from docx.oxml import parse_xml
from helpers import EN, JA, TRUE_PAIRS, pairs_in, records, snapshot, taiyaku
from reportlab.pdfgen.canvas import Canvas

from taiyaku import miner
from taiyaku.indexer.readers.dates import date_in_name, iso, read_days
from taiyaku.indexer.readers.dictionaries import read_dictionary
from taiyaku.indexer.readers.sources import read_documents

JAPANESE_HEADER = ("ID", "タイトル", "本文", "日付", "カテゴリ")


def content(path, **options):
    documents = list(read_documents(path, **options))
    days = read_days([document.date for document in documents], [""] * len(documents))
    flowed = [re.sub(r"(?<=。)\s+", "", " ".join(document.text.split())) for document in documents]
    return sorted(
        (d.title, text, iso(day), d.categories[:1]) for d, text, day in zip(documents, flowed, days, strict=True)
    )


@pytest.mark.parametrize("source", [JA, EN], ids=["ja", "en"])
@pytest.mark.parametrize("suffix", saving.SAVERS)
def test_a_folder_of_each_format(tmp_path, source, suffix):
    assert content(saving.as_folder(tmp_path / "in", records(source), [suffix])) == content(source)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.csv", {"encoding": "cp932"}),
        ("a.CSV", {"encoding": "euc_jp", "delimiter": ";"}),
        ("a.csv", {"encoding": "utf-8-sig", "lineterminator": "\n"}),
        ("a.tsv", {"encoding": "utf-16", "delimiter": "\t"}),
        ("a.xlsx", {}),
    ],
)
def test_a_table_with_a_title_and_empty_rows(tmp_path, name, options):
    header, *rows = saving.rows_of(records(JA), JAPANESE_HEADER)
    path = saving.as_table(tmp_path / name, [["記事一覧"], [], header, *rows[:9], ["", "", ""], *rows[9:]], **options)
    assert content(path) == content(JA)


def test_typed_dates_and_numbers(tmp_path):
    typed = [
        record | {"id": n, "date": datetime.date.fromisoformat(record["date"])} for n, record in enumerate(records(EN))
    ]
    for path in (
        saving.as_parquet(tmp_path / "a.parquet", typed),
        saving.as_table(tmp_path / "a.xlsx", saving.rows_of(typed)),
    ):
        assert content(path) == content(EN)
        assert [document.id for document in read_documents(path)] == list(map(str, range(40)))


def test_other_columns_can_be_named(tmp_path):
    path = saving.as_table(tmp_path / "a.csv", saving.rows_of(records(EN), ("No", "title", "Story", "When", "Desk")))
    failed = taiyaku("index", path, "-l", "en", "-w", tmp_path / "work")
    assert "Story" in failed.stderr and "--column text=NAME" in failed.stderr
    named = ["--column", "text=story", "--column", "date=When", "--column", "categories=Desk"]
    assert "40 documents, 40 dated" in taiyaku("index", path, "-l", "en", "-w", tmp_path / "work", *named).stdout


def test_odd_widths_give_the_same_results(mined, tmp_path):
    def widened(text):
        return re.sub(
            "[ァ-ヶー]+",
            lambda run: jaconv.z2h(run[0]),
            re.sub("[A-Za-z0-9]+", lambda run: jaconv.h2z(run[0], ascii=True, digit=True), text),
        )

    odd = [record | {field: widened(record[field]) for field in ("title", "text", "date")} for record in records(JA)]
    miner.run(saving.as_table(tmp_path / "ja.csv", saving.rows_of(odd), "cp932"), EN, workspace=tmp_path / "work")
    assert snapshot(tmp_path / "work/results", "*.tsv") == snapshot(mined / "results", "*.tsv")


def test_mixed_folders_mine_as_the_clean_sources_do(mined, tmp_path):
    folders = [saving.as_folder(tmp_path / path.stem, records(path)) for path in (JA, EN)]
    miner.run(*folders, workspace=tmp_path / "work")
    found = {
        tuple(re.search(r"(?:ja|en)-\d+(?=\.)", name)[0] for name in pair)
        for pair in pairs_in(tmp_path / "work", "documents.tsv")
    }
    assert found == TRUE_PAIRS
    ours, clean = pairs_in(tmp_path / "work", "terms.tsv"), pairs_in(mined, "terms.tsv")
    assert len(ours & clean) > 0.97 * len(ours | clean)
    next(folders[0].rglob("*.md")).unlink()
    assert miner.status(tmp_path / "work").changed == [str(folders[0])]


def test_skipped_files_are_counted_and_named(tmp_path):
    folder = saving.as_folder(tmp_path / "en", records(EN)[:2])
    for name in ("photo.jpg", "broken.docx", "broken.pdf", "~$draft.docx", ".DS_Store"):
        (folder / name).write_bytes(b"\0\1")
    (folder / "empty.txt").touch()
    scan = Canvas(str(folder / "scan.pdf"))
    scan.rect(1, 1, 9, 9)
    scan.save()
    printed = taiyaku("index", folder, "-l", "en", "-w", folder / "work").stdout
    assert "2 documents" in printed and "6 skipped" in printed and "OCR" in printed
    assert all(name in printed for name in ("photo.jpg", "broken.docx", "broken.pdf", "~$draft.docx", "empty.txt"))


@pytest.mark.parametrize("encoding", ["cp932", "euc_jp", "utf-16", "utf-8-sig"])
def test_each_file_has_its_own_encoding(tmp_path, encoding):
    for record in records(JA):
        saving.as_text(tmp_path / "a.txt", record, encoding)
        assert next(read_documents(tmp_path / "a.txt")).text == record["text"]


@pytest.mark.parametrize("name", ["が".encode("cp932"), "か\u3099".encode()], ids=["windows", "macos"])
def test_folder_names_from_other_systems(tmp_path, name):
    (folder := tmp_path / "ja" / os.fsdecode(name)).mkdir(parents=True)
    (folder / "a.txt").write_text("金利が上がった。", encoding="utf-8")
    assert miner.index(tmp_path / "ja", "ja", workspace=tmp_path / "work").documents == 1
    assert [(hit.id, hit.categories) for hit in miner.search("金利", workspace=tmp_path / "work")] == [
        ("ja/が/a.txt", ("が",))
    ]


@pytest.mark.parametrize(
    "name",
    [
        "20240305_a",
        "a_2024_3_5",
        "2024/03/05/a",
        "令和6年3月5日 a",
        "5 March 2024",
        "202403051200",
        "x99999999 2024.03.05",
    ],
)
def test_dates_in_names(name):
    assert iso(*read_days([date_in_name(f"{name}.txt")], [""])) == "2024-03-05"


def test_a_number_in_a_name_is_no_date():
    assert date_in_name("20241399.txt") == date_in_name("120240305.txt") == ""


def test_markup_leaves_only_its_text(tmp_path):
    (tmp_path / "a.md").write_text(
        '+++\ntags = ["金融"]\ncategories = "経済"\n+++\n# 見出し\n\n**政策**[金利](http://x)を\n上げた。\n\n```\ncode\n```\n',
        encoding="utf-8",
    )
    (tmp_path / "b.html").write_text(
        "<h1>見出し</h1><p><ruby>政策<rt>せいさく</rt></ruby><b>金利</b>を\n上げた。</p>", encoding="utf-8"
    )
    document, word = docx.Document(), 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    document.add_heading("見出し")
    paragraph = document.add_table(1, 1).cell(0, 0).add_paragraph("政策")._p
    paragraph.append(parse_xml(f"<w:del {word}><w:r><w:delText>為替</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {word}><w:r><w:t>金利を上げた。</w:t></w:r></w:ins>"))
    document.save(tmp_path / "c.docx")
    found = list(read_documents(tmp_path))
    assert {(document.title, document.text) for document in found} == {("見出し", "政策金利を上げた。")}
    assert found[0].categories == ("金融", "経済")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.md", "---\ntitle: a\ndate: [\n---\nText.", "a.md, line"),
        ("a.csv", "id,text\n1,One\n2,Two, three\n", "line 3: the row has more cells"),
        ("a.csv", "text,date\nOne,03/04/2024\n", "line 2: cannot read the date '03/04/2024': the day or the month"),
        ("a.parquet", "text", "not a Parquet file"),
        ("a.xlsx", "text", "not a spreadsheet"),
        ("a.rtf", "text", "a source is a folder"),
    ],
)
def test_bad_files_are_named(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(miner.InputError, match=message):
        miner.index(tmp_path / name, "en", workspace=tmp_path / "work")


@pytest.mark.parametrize(
    "names", [("martif", "termEntry", "langSet", "tig"), ("tbx", "conceptEntry", "langSec", "termSec")]
)
def test_a_tbx_termbase_without_its_forbidden_terms(tmp_path, names):
    (tmp_path / "a.tbx").write_text(
        '<{0}><text><body><{1}><{2} xml:lang="EN-us"><{3}><term>interest <hi>rate</hi></term></{3}><{3}><term>usury</term>'
        '<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></{3}></{2}><{2} xml:lang="ja-JP"><{3}>'
        "<term>金利</term></{3}></{2}></{1}></body></text></{0}>".format(*names),
        encoding="utf-16",
    )
    assert read_dictionary(tmp_path / "a.tbx") == [("金利", "interest rate")]
