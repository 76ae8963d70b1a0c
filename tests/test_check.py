"""Checking a translation, and finding a text's entries."""

import pytest
import saving
from helpers import EN, JA, edited_workbook, records, taiyaku

from taiyaku import miner
from taiyaku.miner.workspace.tsv import read_table

TERMBASE = [
    ("ja", "en", "status"),
    ("政策金利", "policy rate", ""),
    ("政策金利", "key rate", "forbidden"),
    ("金利", "interest", ""),
    ("電池", "battery", ""),
    ("削除する", "delete", ""),
    ("テーブル", "table", ""),
    ("サーバー", "server", ""),
    ("本番", "production", ""),
    ("プロダクション", "production", ""),
]
FAITHFUL = [
    ("政策金利を上げた。", "Policy rates went up."),
    ("電池を削除しました。", "The batteries were deleted."),
    ("サーバを起動する。", "Start the server."),
    ("CREATE TABLE を使う。", "Use CREATE TABLE."),
    ("本番で使う。", "Use it in production."),
]


@pytest.fixture
def termbase(tmp_path):
    return saving.as_table(tmp_path / "termbase.csv", TERMBASE)


def findings(tmp_path, segments, **options):
    path = saving.as_table(tmp_path / "a.csv", [("ja", "en"), *segments])
    rows = miner.check(path, out=tmp_path / "check.tsv", **options).rows()
    return [(row["finding"], row["segment"], row["term"], row["expected"], row["found"]) for row in rows]


def test_inflections_spellings_longer_terms_and_code_raise_no_alarm(tmp_path, termbase):
    assert findings(tmp_path, FAITHFUL, termbase=termbase) == []


def test_each_kind_of_departure(tmp_path, termbase):
    departures = [
        ("電池が切れた。", "The cell died."),
        ("政策金利を下げた。", "It cut the key rate."),
        *[("プロダクションで使う。", "Use it in production.")] * 2,
    ]
    assert findings(tmp_path, [*FAITHFUL, *departures], termbase=termbase) == [
        ("forbidden", "a.csv:7", "政策金利", "policy rate", "key rate"),
        ("missing", "a.csv:6", "電池", "battery", ""),
        ("inconsistent", "a.csv:5", "production", "本番 | プロダクション", "プロダクション 2, 本番 1"),
    ]
    assert findings(tmp_path, departures[:1], termbase=termbase, direction="en-ja") == []


def test_the_exit_code_guards_a_build(tmp_path, termbase):
    for segments, code in ((FAITHFUL, 0), ([("電池だ。", "A cell.")], 1)):
        saving.as_table(tmp_path / "a.csv", segments)
        assert taiyaku("check", "a.csv", "--termbase", termbase, cwd=tmp_path).returncode == code
        assert len(read_table(tmp_path / "check.tsv")) == code
    assert "would be overwritten" in taiyaku("check", "a.csv", "--out", "a.csv", cwd=tmp_path).stderr


def test_two_documents_in_either_order(tmp_path, termbase):
    [ja] = (record for record in records(JA) if record["text"].count("政策金利") and "引き上げ" in record["text"][:60])
    text = next(
        record["text"]
        for record in records(EN)
        if "raised its policy rate" in record["text"] or "raise its policy rate" in record["text"]
    )
    (tmp_path / "ja.txt").write_text(ja["text"], encoding="utf-8")
    (tmp_path / "en.txt").write_text(text.replace("policy rate", "key rate"), encoding="utf-8")
    for names in (("ja.txt", "en.txt"), ("en.txt", "ja.txt")):
        result = miner.check(*(tmp_path / name for name in names), termbase=termbase, out=tmp_path / "check.tsv")
        assert result.rows()[0]["found"] == "key rate" and "政策金利" in result.rows()[0]["ja"]


def test_the_workspaces_accepted_entries_are_the_default(workspace, tmp_path):
    segments = [("中央銀行が政策金利を上げた。", "The reserve bank raised rates.")]
    with pytest.raises(miner.InputError, match="no accepted entries"):
        findings(tmp_path, segments, workspace=workspace)
    miner.export(tmp_path / "a.xlsx", workspace=workspace)
    accepted = edited_workbook(tmp_path / "a.xlsx", {("中央銀行", "central bank"): {"status": "accepted"}})
    miner.import_decisions(accepted, workspace=workspace)
    assert findings(tmp_path, segments, workspace=workspace) == [("missing", "a.csv:1", "中央銀行", "central bank", "")]


def test_the_entries_of_a_text(mined, termbase):
    found = miner.Glossary(termbase=termbase).entries_in("サーバの政策金利")
    assert [(entry["en"], entry["usage"]) for entry in found] == [
        ("server", ""),
        ("policy rate", ""),
        ("key rate", "forbidden"),
    ]
    [entry] = miner.Glossary(mined).entries_in("Ask the central banks.")
    assert entry["ja"] == "中央銀行" and entry["count"] >= 3
    assert miner.Glossary(mined).entries_in("") == []
