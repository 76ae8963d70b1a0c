"""Each format, read back by a library that had no part in writing it."""

import csv
import itertools
import json
import zipfile

import deepl
import openpyxl
import pytest
import saving
import xlsxwriter
from helpers import EN, JA, records, snapshot, table, taiyaku, write_jsonl
from lxml import etree
from python_calamine import CalamineWorkbook
from translate.storage import omegat, tbx, tmx

from taiyaku import miner
from taiyaku.indexer.readers.dictionaries import read_dictionary
from taiyaku.miner.decisions.drafting import Request
from taiyaku.miner.reviewing.store import ReviewStore
from taiyaku.miner.workspace.tsv import write_table

RATE, BANK, CELL = ("政策金利", "policy rate"), ("中央銀行", "central bank"), ("幹細胞", "stem cell")
ODD = ("=SUM(A1)", '<b>"R&D"</b>')


@pytest.fixture
def reviewed(workspace):
    ReviewStore(workspace).decide(
        [
            Request("terms.tsv", RATE, "accepted", usage="preferred", note="=1+1"),
            Request("terms.tsv", BANK, "rejected"),
            Request("terms.tsv", CELL, usage="forbidden"),
            Request("terms.tsv", ODD, "accepted"),
        ]
    )
    return workspace


def read_tbx(path):
    """Translate Toolkit reads each language's first term, so the rest come from lxml."""
    firsts = [(unit.source, unit.target) for unit in tbx.tbxfile.parsestring(path.read_bytes()).units]
    return list(dict.fromkeys(firsts + read_tbx3(path, "termEntry")))


def read_tbx3(path, name="{urn:iso:std:iso:30042:ed-2}conceptEntry"):
    sections = (
        [entry.xpath(f"*[@xml:lang][{n}]//*[local-name()='term']/text()") for n in (1, 2)]
        for entry in etree.parse(path).iter(name)
    )
    return [pair for terms in sections for pair in itertools.product(*terms)]


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return [tuple(cell.removeprefix("'") for cell in row[:2]) for row in csv.reader(stream)][1:]


READERS = {
    "tbx": read_tbx,
    "tbx3": read_tbx3,
    "xlsx": lambda path: [row[:2] for row in openpyxl.load_workbook(path).active.values][1:],
    "csv": read_csv,
    "omegat": lambda path: [
        (unit.source, unit.target) for unit in omegat.OmegaTFile.parsestring(path.read_bytes()).units
    ],
    "json": lambda path: [
        tuple(entry.values())[:2]
        for concept in json.loads(path.read_bytes())["concepts"]
        for entry in concept["entries"]
    ],
    "deepl": lambda path: list(deepl.convert_tsv_to_dict(path.read_text(encoding="utf-8").rstrip("\n")).items()),
}


@pytest.mark.parametrize("direction", ["ja-en", "en-ja"])
@pytest.mark.parametrize("format", READERS)
def test_every_format_reads_back(reviewed, tmp_path, format, direction):
    out = tmp_path / ("out.xlsx" if format == "xlsx" else "out")
    done = miner.export(out, format=format, direction=direction, workspace=reviewed)
    found = [pair[:: 1 if direction == "ja-en" else -1] for pair in READERS[format](out)]
    assert done.entries == len(table(reviewed, "terms.tsv")) - sum(done.left_out.values())
    assert RATE in found and ODD in found and BANK not in found
    assert (CELL in found) == (format not in ("omegat", "deepl"))
    if format != "deepl":
        refused = {BANK, CELL}
        assert set(found) - refused >= {(row["ja"], row["en"]) for row in table(reviewed, "terms.tsv")} - refused


def test_tbx_carries_the_details(reviewed, tmp_path):
    miner.export(tmp_path / "a.tbx", workspace=reviewed, status="preferred")
    [entry] = etree.parse(tmp_path / "a.tbx").iterfind(".//termEntry")
    ja, en = entry.findall("langSet/tig")
    assert entry.findtext("note") == "=1+1" and ja.findtext("note") == "Reading: セイサクキンリ"
    assert [note.text for note in en.findall("termNote")] == ["noun", "preferredTerm-admn-sts"]
    assert "政策金利" in ja.findtext("descrip") and "policy rate" in en.findtext("descrip")


def test_formulas_stay_text(reviewed, tmp_path):
    for name in ("a.xlsx", "a.csv"):
        miner.export(tmp_path / name, workspace=reviewed)
    cells = [
        cell
        for row in openpyxl.load_workbook(tmp_path / "a.xlsx").active
        for cell in row
        if str(cell.value).startswith("=")
    ]
    assert [cell.data_type for cell in cells] == ["s", "s"]
    assert "\n'=SUM(A1)," in (tmp_path / "a.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["a.tbx", "a.xlsx", "a.csv", "a.txt"])
def test_an_export_serves_as_a_termbase(reviewed, tmp_path, name):
    miner.export(tmp_path / name, workspace=reviewed, status="accepted")
    assert set(read_dictionary(tmp_path / name)) == {RATE, ODD}


def test_tmx_has_the_sentence_pairs(mined, tmp_path):
    miner.export(tmp_path / "a.tmx", workspace=mined)
    units = tmx.tmxfile.parsestring((tmp_path / "a.tmx").read_bytes()).units
    assert [(unit.source, unit.target) for unit in units] == [
        (row["ja"], row["en"]) for row in table(mined, "sentences.tsv")
    ]


@pytest.mark.parametrize(
    ("direction", "pair"),
    [
        (None, ("機械翻訳", "machine translation")),
        ("en-zh", ("machine translation", "机器翻译")),
        ("zh-ja", ("机器翻译", "機械翻訳")),
    ],
)
def test_the_keyword_glossaries(aligned, tmp_path, direction, pair):
    miner.export(tmp_path / "a.tbx", workspace=aligned, direction=direction)
    assert pair in read_tbx(tmp_path / "a.tbx")


def test_an_existing_file_is_kept_unless_forced(mined, tmp_path):
    (out := tmp_path / "a.csv").write_text("mine")
    assert "--force" in taiyaku("export", out, "-w", mined).stderr and out.read_text() == "mine"
    assert taiyaku("export", out, "-w", mined, "--force", "--kind", "name", "--category", "科学").returncode == 0
    assert 0 < len(read_csv(out)) < 20


def test_a_removed_document_does_not_leave(tmp_path):
    source = write_jsonl(tmp_path / "ja.jsonl", records(JA))
    miner.run(source, EN, workspace=tmp_path / "work")
    write_jsonl(source, [record for record in records(JA) if "桜島" not in record["text"]])
    miner.export(tmp_path / "a.csv", workspace=tmp_path / "work")
    assert "桜島" not in (tmp_path / "a.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("format", ["tbx", "tbx3"])
def test_merging_into_tbx_loses_nothing(reviewed, tmp_path, format):
    miner.export(tmp_path / "own.tbx", format=format, workspace=reviewed, status="preferred")
    text = (tmp_path / "own.tbx").read_text(encoding="utf-8").replace('"ja"', '"ja-JP"')
    text = text.replace("<note>=1+1", '<!-- ours --><admin type="customerSubset">Bank</admin><note>=1+1')
    (tmp_path / "own.tbx").write_text(text, encoding="utf-8")
    done = miner.export(tmp_path / "new.tbx", merge=tmp_path / "own.tbx", workspace=reviewed, status="accepted")
    merged = (tmp_path / "new.tbx").read_text(encoding="utf-8")
    assert text[text.index("<body>") : text.index("</body>")] in merged and 'xml:lang="ja"' not in merged
    assert READERS[format](tmp_path / "new.tbx") == [RATE, ODD, CELL] and done.left_out == {
        "already in the termbase": 1
    }


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_merging_into_a_table_loses_nothing(reviewed, tmp_path, suffix):
    own = [["用語集", "", ""], ["担当", "英語", "日本語"], ["総務", "Policy Rates", "政策金利"]]
    saving.as_table(tmp_path / f"own{suffix}", own, "cp932", delimiter=";")
    miner.export(tmp_path / f"new{suffix}", merge=tmp_path / f"own{suffix}", workspace=reviewed, status="accepted")
    if suffix == ".xlsx":
        assert CalamineWorkbook.from_path(tmp_path / "new.xlsx").get_sheet_by_index(
            0, load_merged_cells=False
        ).to_python() == [
            *own,
            ["", ODD[1], ODD[0]],
        ]
    else:
        assert list(csv.reader((tmp_path / "new.csv").read_text(encoding="utf-8-sig").splitlines(), delimiter=";")) == [
            *own,
            ["", ODD[1], f"'{ODD[0]}"],
        ]


def test_decisions_come_back_from_excel(workspace, tmp_path):
    miner.export(path := tmp_path / "team.xlsx", workspace=workspace, direction="en-ja")
    book = openpyxl.load_workbook(path)
    header, *rows = book.active.rows
    cells = {(row[1].value, row[0].value): dict(zip((cell.value for cell in header), row, strict=True)) for row in rows}
    cells[RATE]["en"].value, cells[BANK]["status"].value, cells[CELL]["note"].value = "key rate", "maybe", "checked"
    book.active.append(["quantitative easing", "量的緩和"])
    book.save(path)
    before = snapshot(workspace)
    with pytest.raises(
        miner.InputError, match=f"line {cells[BANK]['en'].row}: the status must be accepted or rejected"
    ):
        miner.import_decisions(path, workspace=workspace)
    assert snapshot(workspace) == before

    cells[BANK]["status"].value = "Rejected"
    book.save(path)
    ReviewStore(workspace).decide([Request("terms.tsv", CELL, "accepted")])  # Someone else, meanwhile.
    assert "4 changed rows" in taiyaku("review", "--import", path, "-w", workspace).stdout
    assert {
        (row["ja"], row["en"], row["status"], row["note"])
        for row in ReviewStore(workspace).rows("terms.tsv")
        if "status" in row
    } == {
        ("政策金利", "key rate", "accepted", ""),
        (*BANK, "rejected", ""),
        (*CELL, "accepted", "checked"),
        ("量的緩和", "quantitative easing", "accepted", ""),
    }


@pytest.fixture
def accounting(tmp_path):
    """Rows as an accounting program's messages might give them."""
    rows = [
        ("為替レート", "exchange rate", 40, "a", "為替レイト"),
        ("交換レート", "exchange rate", 4, "b", ""),
        ("props", "props", 653, "c", ""),
        ("プロップ", "Props", 3, "c", ""),
        ("参照SFC", "SFC", 1, "d", ""),
        ("本番", "production", 13, "e", ""),
        ("プロダクション", "production", 14, "e", ""),
    ]
    (tmp_path / "work/mined").mkdir(parents=True)
    (tmp_path / "work/workspace.json").write_text('{"format": 2, "id": "a"}')
    columns = dict(zip(("ja", "en", "count", "concept", "variants"), zip(*rows, strict=True), strict=True))
    write_table(tmp_path / "work/mined/terms.tsv", columns | {"score": [0.9] * len(rows)})
    return tmp_path / "work"


@pytest.mark.parametrize("direction", ["ja-en", "en-ja"])
def test_a_concept_is_one_entry_and_the_right_term_is_deprecated(accounting, tmp_path, direction):
    ReviewStore(accounting).decide([Request("terms.tsv", ("交換レート", "exchange rate"), usage="forbidden")])
    miner.export(tmp_path / "a.tbx", workspace=accounting, direction=direction)
    entry = etree.parse(tmp_path / "a.tbx").find(".//termEntry")
    standings = {
        term.findtext("term"): term.findtext("termNote[@type='administrativeStatus']") for term in entry.iter("tig")
    }
    assert standings == {
        "為替レート": None,
        "為替レイト": None,
        "交換レート": "deprecatedTerm-admn-sts",
        "exchange rate": None,
    }


def test_a_machine_gets_only_dominant_translations(accounting, tmp_path):
    miner.export(tmp_path / "a.tsv", workspace=accounting, direction="en-ja")
    assert READERS["deepl"](tmp_path / "a.tsv") == [("exchange rate", "為替レート"), ("props", "props")]
    ReviewStore(accounting).decide([Request("terms.tsv", ("本番", "production"), "accepted")])
    miner.export(tmp_path / "b.tsv", workspace=accounting, direction="en-ja", min_count=1)
    assert READERS["deepl"](tmp_path / "b.tsv")[2:] == [("SFC", "参照SFC"), ("production", "本番")]
    miner.export(tmp_path / "c.tsv", workspace=accounting, top=1)
    assert READERS["deepl"](tmp_path / "c.tsv") == [("為替レート", "exchange rate"), ("為替レイト", "exchange rate")]


def test_repeated_options_add_up_or_are_refused(mined, tmp_path):
    taiyaku("export", tmp_path / "a.csv", "-w", mined, "--kind", "noun", "--kind", "name")
    assert len(read_csv(tmp_path / "a.csv")) == sum(
        row["kind"] in ("noun", "name") for row in table(mined, "terms.tsv")
    )
    assert "one value" in taiyaku("export", tmp_path / "b.csv", "-w", mined, "--search", "a", "--search", "b").stderr


def test_merging_onto_a_workbook_keeps_all_else(reviewed, tmp_path):
    with xlsxwriter.Workbook(own := tmp_path / "own.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.add_table("A1:B2", {"columns": [{"header": "日本語"}, {"header": "英語"}]})
        sheet.write("A2", "政策金利")
        sheet.write_formula("B2", '=LOWER("Policy Rate")', None, "policy rate")
        sheet.write_blank("B3", None, book.add_format({"bold": True}))
        sheet.insert_textbox("D2", "Ask before changing")
    own.chmod(0o600)
    (link := tmp_path / "link.xlsx").symlink_to(own)

    def parts():
        with zipfile.ZipFile(own) as archive:
            return {
                name: archive.read(name)
                for name in archive.namelist()
                if "sheet1.xml" not in name and "table" not in name
            }

    before = parts()
    miner.export(link, merge=link, force=True, workspace=reviewed, status="accepted")
    sheet = openpyxl.load_workbook(own, data_only=True).active
    assert list(sheet.values)[1:] == [RATE, ODD] and sheet["B3"].font.bold and sheet.tables["Table1"].ref == "A1:B3"
    assert parts() == before and link.is_symlink() and own.stat().st_mode & 0o777 == 0o600
