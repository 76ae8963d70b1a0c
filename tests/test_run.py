"""The example, end to end."""

import pytest
from helpers import EN, JA, TRUE_PAIRS, pairs_in, records, snapshot, table, taiyaku, write_jsonl

from taiyaku import miner


def test_finds_the_related_documents(mined):
    assert pairs_in(mined, "documents.tsv") == TRUE_PAIRS


def test_matches_the_categories(mined):
    found = pairs_in(mined, "categories.tsv")
    assert {("科学/宇宙", "Science/Space"), ("科学/医療", "Health"), ("経済/金融", "Business/Markets")} <= found
    assert len(found) <= 7
    assert ("経済 | 経済/金融", "Business/Markets") in pairs_in(mined, "category-sets.tsv")


@pytest.mark.parametrize(
    "entry",
    [
        ("政策金利", "policy rate", "noun", "no"),
        ("リチウムイオン電池", "lithium-ion battery", "noun", "yes"),
        ("海外投資家", "overseas investor", "noun", "yes"),
        ("半導体工場", "semiconductor factory", "noun", "no"),
        ("能登半島", "Noto Peninsula", "name", "yes"),
        ("持株会社を設立する", "establish a holding company", "verb-noun", "no"),
        ("国債を売る", "sell government bonds", "verb-noun", "no"),
    ],
)
def test_glossary_has(mined, entry):
    assert entry in pairs_in(mined, "terms.tsv", ("ja", "en", "kind", "in_dictionary"))


def test_every_entry_has_its_evidence(mined):
    texts = {record["id"]: record["title"] + record["text"] for path in (JA, EN) for record in records(path)}
    for row in table(mined, "terms.tsv"):
        assert row["ja_seen_as"] in row["ja_example"] and row["ja_example"] in texts[row["ja_id"]]
        assert row["en_seen_as"] in row["en_example"] and row["en_example"] in texts[row["en_id"]]
        assert not row["ja"][0].isdigit() and row["ja"] != row["en"]


@pytest.mark.parametrize("name", ["documents.tsv", "categories.tsv", "sentences.tsv", "terms.tsv"])
def test_best_row_comes_first(mined, name):
    scores = [float(row["score"]) for row in table(mined, name)]
    assert scores and scores == sorted(scores, reverse=True)


def test_command_line_gives_the_same_files_on_one_core(mined, tmp_path):
    done = taiyaku("run", JA, EN, "--jobs", 1, cwd=tmp_path)
    assert "32 document pairs" in done.stdout and "central bank" in done.stdout and "report.html" in done.stdout
    assert "Analysing Japanese" in done.stderr
    assert snapshot(tmp_path / "taiyaku-work/results") == snapshot(mined / "results")


def test_stage_by_stage_gives_the_same_files(mined, tmp_path):
    work = tmp_path / "work"
    for arguments in (["index", EN, "-l", "en"], ["index", JA, "-l", "ja"], ["categories"], ["pairs"], ["terms"]):
        assert taiyaku(*arguments, "-w", work).returncode == 0
    assert snapshot(work / "results", "*.tsv") == snapshot(mined / "results", "*.tsv")


def test_only_the_text_is_required(tmp_path):
    sources = [
        write_jsonl(tmp_path / path.name, [{"text": record["text"]} for record in records(path)]) for path in (JA, EN)
    ]
    result = miner.run(*sources, workspace=tmp_path / "work")
    found = pairs_in(tmp_path / "work", "documents.tsv")
    expected = {(f"ja.jsonl:{int(ja[3:])}", f"en.jsonl:{int(en[3:])}") for ja, en in TRUE_PAIRS}
    assert found <= expected and len(found) >= 30
    assert "no categories" in result.categories.notes[0]


def test_dates_on_half_the_documents(tmp_path):
    sources = [
        write_jsonl(
            tmp_path / path.name,
            [record | {"date": None} if n % step else record for n, record in enumerate(records(path))],
        )
        for path, step in ((JA, 2), (EN, 3))
    ]
    for days in (None, 3):
        miner.run(*sources, workspace=tmp_path / "work", days=days)
        assert pairs_in(tmp_path / "work", "documents.tsv") == TRUE_PAIRS


def test_days_limits_the_lag(workspace):
    rows = miner.pairs(workspace=workspace, days=0).rows()
    assert rows and all(row["ja_date"] == row["en_date"] for row in rows)


def test_a_long_lag_is_learnt(tmp_path):
    late = write_jsonl(
        tmp_path / "ja.jsonl", [record | {"date": "2025" + record["date"][4:]} for record in records(JA)]
    )
    miner.run(late, EN, workspace=tmp_path / "work")
    assert pairs_in(tmp_path / "work", "documents.tsv") == TRUE_PAIRS


def test_reposts_all_pair_but_count_once(mined, tmp_path):
    reposts = [record | {"id": f"{record['id']}-{copy}"} for record in records(EN) for copy in range(3)]
    miner.run(JA, write_jsonl(tmp_path / "en.jsonl", reposts), workspace=tmp_path / "work")
    assert pairs_in(tmp_path / "work", "documents.tsv") == {
        (ja, f"{en}-{copy}") for ja, en in TRUE_PAIRS for copy in range(3)
    }
    counts = [{row["ja"]: row["count"] for row in table(folder, "terms.tsv")} for folder in (mined, tmp_path / "work")]
    assert counts[0]["中央銀行"] == counts[1]["中央銀行"]


@pytest.mark.parametrize("side", ["ja", "en"])
def test_a_translation_links_what_no_dictionary_can(tmp_path, side):
    texts = {"ja": "ぽぽろんがぬぬぬした。", "en": "Zorblax quibbled with Vexmoor over the frobnicator."}
    translations = {"ja": texts["en"], "en": texts["ja"]}
    sources = [
        write_jsonl(
            tmp_path / path.name,
            [
                *records(path),
                {"id": "x", "text": texts[language], "translation": translations[side] if language == side else None},
            ],
        )
        for language, path in (("ja", JA), ("en", EN))
    ]
    miner.run(*sources, workspace=tmp_path / "work")
    assert ("x", "x") in pairs_in(tmp_path / "work", "documents.tsv")


def test_the_users_dictionary_guides_and_marks(workspace, tmp_path):
    (tmp_path / "own.tsv").write_text(
        "政策金利\tpolicy rates\n中央銀行\treserve bank\n円安\tweak yen\n", encoding="utf-8"
    )
    rows = miner.run(JA, EN, workspace=workspace, dictionary=tmp_path / "own.tsv").terms.rows()
    marks = {row["ja"]: row["termbase"] for row in rows}
    assert [marks[term] for term in ("政策金利", "中央銀行", "幹細胞", "円安")] == ["known", "conflict", "new", "known"]


@pytest.mark.parametrize(("ja", "en"), [("猫が眠る。", "Volcanic ash fell."), ("……それは、これです。", "… of the …")])
def test_an_empty_result_names_the_stage(tmp_path, ja, en):
    sources = [
        write_jsonl(tmp_path / f"{n}.jsonl", [{"text": text, "categories": ["a"]}]) for n, text in enumerate((ja, en))
    ]
    result = miner.run(*sources, workspace=tmp_path / "work")
    assert "--dictionary" in result.pairs.notes[0] and "No term pair reached" in result.terms.notes[0]
    assert result.terms.rows() == []


def test_one_document_a_side(tmp_path):
    ja, en = min(TRUE_PAIRS)
    sources = [
        write_jsonl(tmp_path / path.name, [r for r in records(path) if r["id"] in (ja, en)]) for path in (JA, EN)
    ]
    result = miner.run(*sources, workspace=tmp_path / "work")
    assert pairs_in(tmp_path / "work", "documents.tsv") == {(ja, en)} and result.terms.rows()
