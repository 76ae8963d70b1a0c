"""The decision model: two reviewers, workbooks and re-mining, without a browser."""

import itertools
import random
import shutil
import sqlite3

import openpyxl
import pytest
from helpers import EN, JA, decided, edited_workbook, pairs_in, records, snapshot, table, taiyaku, write_jsonl

from taiyaku import miner
from taiyaku.miner.decisions.drafting import Request, Seen
from taiyaku.miner.decisions.log import SCHEMA
from taiyaku.miner.reviewing.store import ReviewStore
from taiyaku.miner.workspace.tsv import write_table

RATE, BANK, PROBE = ("政策金利", "policy rate"), ("中央銀行", "central bank"), ("探査機", "probe")
TERMS = "terms.tsv"


def decide(workspace, pair, **fields):
    saved = ReviewStore(workspace).decide([Request(TERMS, pair, **fields)])
    assert not saved.conflicts
    return saved.numbers[0]


def mine(folder, *pairs):
    """A workspace with just these rows, as if they had been mined."""
    (folder / "mined").mkdir(parents=True, exist_ok=True)
    (folder / "workspace.json").write_text('{"format": 2, "id": "a"}')
    ja, en = zip(*pairs, strict=True)
    concepts = [f"{a}-{b}" for a, b in pairs]
    write_table(folder / "mined" / TERMS, {"ja": ja, "en": en, "score": [0.5] * len(ja), "concept": concepts})
    return folder


def shown(workspace):
    return [
        (row["ja"], row["en"], row.get("status", ""), row.get("usage", ""))
        for row in ReviewStore(workspace).rows(TERMS)
    ]


class Reference:
    """Each entry's fields, and the rule for a change that was based on an older view of them."""

    def __init__(self, pairs):
        self.entries = {pair: {"pair": pair, "status": "", "usage": "", "note": ""} for pair in pairs}

    def view(self):
        return {origin: dict(fields) for origin, fields in self.entries.items()}

    def change(self, origin, seen, field, value):
        now = self.entries[origin]
        if field == "pair":
            is_fresh = now["pair"] == seen["pair"] and now["usage"] == seen["usage"]
            is_fresh = is_fresh and now["status"] in (seen["status"], "accepted")
            now.update({"pair": value, "status": "accepted"} if is_fresh else {})
            return is_fresh
        is_fresh = now[field] == value or (
            now[field] == seen[field] and (field == "note" or now["pair"] == seen["pair"])
        )
        now.update({field: value} if is_fresh else {})
        return is_fresh


@pytest.mark.parametrize("seed", range(8))
def test_reviewers_imports_and_mining_against_a_reference(tmp_path, seed):
    chance = random.Random(seed)
    pairs = [("画素", "pixel"), ("画素", "pixels"), ("熱中症", "heatstroke"), ("熱中症", "heat stroke"), RATE, BANK]
    work = mine(tmp_path / "work", *pairs)
    reference = Reference(pairs)
    stores = [ReviewStore(work, name) for name in "AB"]
    views = [reference.view(), reference.view()]
    mined, exported, last = pairs, None, None
    for step in range(120):
        reviewer = chance.randrange(2)
        origin = chance.choice([pair for pair in pairs if pair in mined])
        field = chance.choice(["status", "status", "usage", "note", "pair"])
        values = {
            "status": ["", "accepted", "rejected"],
            "usage": ["", "preferred", "forbidden"],
            "note": ["", f"note {step}"],
        }
        value = (origin[0], f"{origin[1]} {step}") if field == "pair" else chance.choice(values[field])
        match chance.choice(["decide"] * 5 + ["reload", "reload", "mine", "export", "import", "undo"]):
            case "decide":
                seen, before = views[reviewer][origin], reference.view()
                marks = Seen(seen["status"], seen["usage"], "", seen["note"])
                request = Request(TERMS, seen["pair"], seen=marks, **{"edited" if field == "pair" else field: value})
                saved = stores[reviewer].decide([request])
                assert reference.change(origin, seen, field, value) == (not saved.conflicts)
                last = (saved.numbers[0], before) if saved.numbers else last
            case "reload":
                views[reviewer] = reference.view()
            case "mine":  # The spellings stay, since a decision passes to one that is new.
                mined = chance.sample(pairs[:4], 4) + chance.sample(pairs[4:], chance.randrange(3))
                mine(work, *mined)
            case "export" if any(fields["status"] != "rejected" for fields in map(reference.entries.get, mined)):
                miner.export(tmp_path / "team.xlsx", workspace=work, force=True)
                exported = {
                    own: seen for own, seen in reference.view().items() if own in mined and seen["status"] != "rejected"
                }
            case "import" if exported and origin in exported and exported[origin][field] != value:
                seen, before = exported[origin], reference.view()
                cells = {"en": value[1]} if field == "pair" else {field: value}
                imported = miner.import_decisions(
                    edited_workbook(tmp_path / "team.xlsx", {seen["pair"]: cells}), workspace=work
                )
                assert reference.change(origin, seen, field, value) == (not imported.conflicts)
                last = (imported.actions[0], before) if imported.actions else last
            case "undo" if last:
                assert not stores[reviewer].undo(last[0]).conflicts
                reference.entries, last = last[1], None
        expected = {
            tuple(fields.values())
            for own, fields in reference.entries.items()
            if own in mined or tuple(fields.values()) != (own, "", "", "")
        }
        rows = ReviewStore(work).rows(TERMS)
        found = [((row["ja"], row["en"]), *(row.get(name, "") for name in ("status", "usage", "note"))) for row in rows]
        assert sorted(found) == sorted(expected)


def test_a_decision_passes_only_to_a_new_spelling_without_its_own(tmp_path):
    work = mine(tmp_path, ("画素", "pixel"), ("画素", "pixels"), ("熱中症", "heat stroke"), RATE, BANK)
    decide(work, ("画素", "pixel"), status="rejected")
    decide(work, ("熱中症", "heat stroke"), usage="forbidden")
    decide(work, RATE, status="accepted")
    decide(work, BANK, status="rejected")
    mine(
        work,
        ("画素", "pixels"),
        ("熱中症", "heatstroke"),
        ("政策金利", "Policy Rates"),
        BANK,
        ("中央銀行", "central banks"),
    )
    assert shown(work)[:5] == [
        ("画素", "pixels", "", ""),
        ("熱中症", "heatstroke", "", ""),
        (*RATE, "accepted", ""),
        (*BANK, "rejected", ""),
        ("中央銀行", "central banks", "rejected", ""),
    ]
    decide(work, ("中央銀行", "central banks"), status="", seen=Seen("rejected"))
    assert shown(work)[3:5] == [(*BANK, "rejected", ""), ("中央銀行", "central banks", "", "")]


def test_a_keyword_does_not_respell_the_glossary(tmp_path):
    work = mine(tmp_path, ("オンライン", "online"))
    write_table(work / "mined/keywords.ja-en.tsv", {"ja": ["オンライン"], "en": ["Online"], "score": [0.9]})
    ReviewStore(work).decide([Request("keywords.ja-en.tsv", ("オンライン", "Online"), "accepted")])
    assert shown(work) == [("オンライン", "online", "", "")]


def test_editing_into_or_adding_an_entry_keeps_its_marks(tmp_path):
    work = mine(tmp_path, RATE, ("政策金利", "rate"))
    decide(work, RATE, usage="preferred", note="house style")
    decide(work, RATE, adds=True, status="accepted", note="checked")
    merged = decide(work, ("政策金利", "rate"), edited=RATE, note="too short")
    assert decided(work) == {RATE: ("accepted", "preferred", "house style\nchecked\ntoo short")}
    miner.undo(merged, workspace=work)
    assert shown(work) == [(*RATE, "accepted", "preferred"), ("政策金利", "rate", "", "")]


def test_an_undo_leaves_what_others_built_on(workspace):
    edit = decide(workspace, PROBE, edited=("探査機", "space probe"))
    decide(workspace, ("探査機", "space probe"), usage="forbidden", seen=Seen("accepted"))
    assert "its usage has since been changed" in miner.undo(edit, workspace=workspace).conflicts[0]
    assert decided(workspace) == {("探査機", "space probe"): ("accepted", "forbidden", "")}


def test_concepts_are_merged_and_split_for_good(tmp_path):
    pairs = [("為替レート", "exchange rate"), ("為替相場", "exchange rates"), BANK]
    work = mine(tmp_path, *pairs)

    def groups():
        concepts = [row["concept"] for row in ReviewStore(work).rows(TERMS)]
        return [concepts.index(concept) for concept in concepts]

    decide(work, pairs[1], joins="\t".join(pairs[0]))
    assert groups() == [0, 0, 2]
    mine(work, *pairs[::-1])
    assert groups() == [0, 1, 1]
    decide(work, pairs[1], joins="\t".join(pairs[1]))
    assert groups() == [0, 1, 2]


@pytest.fixture
def exported(workspace, tmp_path):
    miner.export(tmp_path / "team.xlsx", workspace=workspace)
    return tmp_path / "team.xlsx"


CELLS = {
    "edit": {"en": "space probe"},
    "typo": {"en": "space prboe"},
    "note": {"note": "check with legal"},
    "reject": {"status": "rejected"},
    "prefer": {"usage": "preferred"},
    "forbid": {"usage": "forbidden"},
}


@pytest.mark.parametrize("names", list(itertools.combinations(CELLS, 2)), ids="-".join)
def test_imports_agree_in_any_order_or_name_a_conflict(tmp_path, names):
    outcomes = []
    for order in (names, names[::-1]):
        work = mine(tmp_path / order[0], PROBE, RATE)
        miner.export(work / "team.xlsx", workspace=work)
        books = [edited_workbook(work / "team.xlsx", {PROBE: CELLS[name]}, f"{name}.xlsx") for name in order]
        conflicts = [text for book in books for text in miner.import_decisions(book, workspace=work).conflicts]
        assert all(f"{order[0]}.xlsx" in text and "line 2" in text for text in conflicts)
        outcomes.append("conflict" if conflicts else decided(work))
    assert outcomes[0] == outcomes[1]
    assert (outcomes[0] == "conflict") == (
        "note" not in names and names not in [("reject", "prefer"), ("reject", "forbid")]
    )


@pytest.mark.parametrize("columns", [slice(0, -1), slice(0, 2), slice(1, 2)])
def test_columns_that_were_sorted_apart_are_refused(workspace, exported, columns):
    book = openpyxl.load_workbook(exported)
    rows = list(book.active.rows)[1:]
    values = sorted(([cell.value for cell in row[columns]] for row in rows), key=str)
    for row, own in zip(rows, values, strict=True):
        for cell, value in zip(row[columns], own, strict=True):
            cell.value = value
    book.save(exported)
    with pytest.raises(miner.InputError, match="no longer belong together"):
        miner.import_decisions(exported, workspace=workspace)
    assert decided(workspace) == {}


def test_a_copied_row_is_a_new_entry_and_an_import_can_be_undone(workspace, exported):
    book = openpyxl.load_workbook(exported)
    original = next(row for row in book.active.values if row[:2] == BANK)
    book.active.append(["紙幣", "banknote", *original[2:]])
    book.active.append(["中央銀行", "reserve bank", *original[2:]])
    book.save(exported)
    before = shown(workspace)
    printed = taiyaku("review", "--import", exported, "-w", workspace, "--name", "reviewer B").stdout
    assert "紙幣 = banknote: accepted, added" in printed
    assert shown(workspace)[2:] == before and set(decided(workspace)) == {
        ("紙幣", "banknote"),
        ("中央銀行", "reserve bank"),
    }
    assert "reviewer B, team.xlsx" in taiyaku("review", "--history", "-w", workspace).stdout
    assert taiyaku("review", "--undo", 1, "-w", workspace).returncode == 0 and shown(workspace) == before


def test_a_workbook_from_1_0_still_imports(workspace, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["ja", "en", "status", "usage", "note", "taiyaku"])
    book.active.append(
        ["政策金利", "key rate", "", "preferred", "", '["terms.tsv",["政策金利","policy rate"],"","",""]']
    )
    book.save(tmp_path / "old.xlsx")
    miner.import_decisions(tmp_path / "old.xlsx", workspace=workspace)
    assert decided(workspace) == {("政策金利", "key rate"): ("accepted", "preferred", "")}


def test_every_kind_of_decision_of_format_1(tmp_path):
    work = mine(tmp_path, RATE, BANK, PROBE, ("画素", "pixels"))
    rows = [
        '"pair":["政策金利","policy rate"],"status":"replaced"',
        '"pair":["政策金利","key rate"],"status":"replaced","origins":[["政策金利","policy rate"]]',
        '"pair":["政策金利","base rate"],"status":"accepted","note":"a","origins":[["政策金利","policy rate"],["政策金利","key rate"]]',
        '"pair":["中央銀行","central bank"],"status":"rejected"',
        '"pair":["中央銀行","central bank"]',
        '"pair":["探査機","probe"],"status":"accepted","usage":"forbidden"',
        '"pair":["画素","Pixel"],"status":"accepted"',
        '"pair":["紙幣","banknote"],"status":"accepted"',
    ]
    with sqlite3.connect(work / "decisions.sqlite") as database:
        database.execute(SCHEMA)
        database.executemany(
            "INSERT INTO log (subject, decision) VALUES ('ja-en', ?)",
            [[f'{{"table":"{TERMS}",{row}}}'] for row in rows],
        )
    database.close()
    assert shown(work) == [
        ("紙幣", "banknote", "accepted", ""),
        ("政策金利", "base rate", "accepted", ""),
        (*BANK, "", ""),
        (*PROBE, "accepted", "forbidden"),
        ("画素", "Pixel", "accepted", ""),
    ]
    miner.undo(3, workspace=work)
    assert (*RATE, "", "") in shown(work)


def test_plain_verdicts_take_no_mining_and_give_what_a_fresh_run_gives(workspace, tmp_path):
    decide(workspace, RATE, status="accepted")
    rejection = decide(workspace, BANK, status="rejected")
    mined_at = (workspace / "mined" / TERMS).stat().st_mtime_ns
    result = miner.run(JA, EN, workspace=workspace)
    assert result.pairs.skipped and (workspace / "mined" / TERMS).stat().st_mtime_ns == mined_at
    assert BANK not in pairs_in(workspace, TERMS) and result.terms.counts["glossary entries"] == len(
        result.terms.rows()
    )
    assert BANK not in pairs_in(workspace, "terms.ja.tsv", ("term", "translation"))

    decide(workspace, PROBE, edited=("探査機", "space probe"))
    miner.run(JA, EN, workspace=workspace)
    (tmp_path / "fresh").mkdir()
    shutil.copy(workspace / "decisions.sqlite", tmp_path / "fresh")
    miner.run(JA, EN, workspace=tmp_path / "fresh")
    assert snapshot(tmp_path / "fresh/results") == snapshot(workspace / "results")
    miner.undo(rejection, workspace=workspace)
    assert (*BANK, "", "") in shown(workspace)


def test_decisions_survive_and_feed_the_next_run(workspace, tmp_path):
    decide(workspace, RATE, edited=("政策金利", "key rate"))
    decide(workspace, BANK, status="rejected", note="no")
    for pair in (("鵺", "Zorblax"), ("麒麟", "Vexmoor"), ("獏", "Quibbet")):
        decide(workspace, pair, adds=True, status="accepted")
    before, texts = decided(workspace), {JA: "鵺と麒麟と獏。", EN: "Zorblax, Vexmoor and Quibbet."}
    assert miner.status(workspace).states["terms"] == "out of date"
    sources = [
        write_jsonl(tmp_path / path.name, [*records(path)[::-1], {"id": "x", "text": text}])
        for path, text in texts.items()
    ]
    miner.run(*sources, workspace=workspace)
    found = pairs_in(workspace, TERMS)
    assert {("政策金利", "key rate"), ("麒麟", "Vexmoor")} <= found and not {RATE, BANK} & found
    assert decided(workspace) == before


def test_another_clients_sources_do_not_get_the_decisions(workspace, tmp_path):
    decide(workspace, RATE, status="accepted", note="confidential")
    texts = {
        "ja": "患者は毎朝この薬を水で服用してください。",
        "en": "The patient should take this medicine with water.",
    }
    sources = [write_jsonl(tmp_path / f"{side}.jsonl", [{"text": text}]) for side, text in texts.items()]
    before = snapshot(workspace)
    failed = taiyaku("run", *sources, "-w", workspace)
    assert "-w" in failed.stderr and "--keep-decisions" in failed.stderr and snapshot(workspace) == before
    with pytest.raises(miner.WorkspaceError, match="share no text"):
        miner.terms(aligned=[tuple(texts.values())], workspace=workspace)
    assert taiyaku("run", *sources, "-w", workspace, "--keep-decisions").returncode == 0 and RATE in decided(workspace)


@pytest.mark.parametrize("relocate", [shutil.copytree, shutil.move])
def test_a_project_folder_moves_as_a_whole(tmp_path, relocate):
    first = tmp_path / "first"
    (first / "data").mkdir(parents=True)
    (first / "own.tsv").write_text("政策金利\tpolicy rate\n", encoding="utf-8")
    sources = [shutil.copy(path, first / "data") for path in (JA, EN)]
    miner.run(*sources, dictionary=first / "own.tsv", workspace=first / "out/work")
    relocate(first, second := tmp_path / "second")
    assert miner.run(workspace=second / "out/work").terms.skipped
    write_jsonl(second / "data/ja.jsonl", [record for record in records(JA) if "桜島" not in record["text"]])
    miner.export(tmp_path / "a.csv", workspace=second / "out/work")
    assert "桜島" not in (tmp_path / "a.csv").read_text(encoding="utf-8")
    assert "known" in {row["termbase"] for row in table(second / "out/work", TERMS)}
