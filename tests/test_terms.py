"""The other ways into the glossary, and scoring it."""

from xml.sax.saxutils import escape

import pytest
import saving
from helpers import ROOT, TRUE_PAIRS, pairs_in, table, taiyaku

from taiyaku import miner


def pairs_of(result):
    return {(row["ja"], row["en"]) for row in result.rows()}


@pytest.mark.parametrize("similarity", ["bm25", "cosine"])
@pytest.mark.parametrize("hierarchy", ["none", "one", "both"])
def test_the_papers_pairs(workspace, similarity, hierarchy):
    rows = miner.pairs(
        method="paper", similarity=similarity, hierarchy=hierarchy, threshold=0, workspace=workspace
    ).rows()
    assert {(row["ja"], row["en"]) for row in rows[:10]} <= TRUE_PAIRS


def test_both_steps_of_the_papers_terms(workspace):
    first, second = (miner.terms(method="paper", steps=steps, workspace=workspace).rows() for steps in (1, 2))
    assert {row["kind"] for row in first + second} == {"verb-noun"}
    assert len({row["ja"] for row in second}) == len(second) < len(first)
    assert ("メダルを獲得する", "win medal") in {(row["ja"], row["en"]) for row in second}


@pytest.mark.parametrize(
    ("ja", "en", "expected"),
    [
        ("選手は金メダルを獲得した。", "The athlete won a gold medal.", ("金メダルを獲得する", "win a gold medal")),
        ("昨日、橋が建設された。", "A bridge was built yesterday.", ("橋を建設する", "build a bridge")),
        ("彼らは実験を行った。", "They carried out an experiment.", ("実験を行う", "carry out an experiment")),
    ],
)
def test_verb_noun_expressions_are_in_dictionary_form(mined, tmp_path, ja, en, expected):
    segments = [(row["ja"], row["en"]) for row in table(mined, "sentences.tsv")]
    assert expected in pairs_of(
        miner.terms(aligned=saving.as_table(tmp_path / "a.csv", [*segments, (ja, en)]), workspace=tmp_path / "work")
    )


def test_aligned_material_in_every_format(mined, tmp_path):
    segments = [(row["ja"], row["en"]) for row in table(mined, "sentences.tsv")]
    miner.export(tmp_path / "a.tmx", workspace=mined)
    units = "".join(
        f'<trans-unit id="{n}"><source><g id="1">{escape(en)}</g></source><target>{escape(ja)}</target></trans-unit>'
        for n, (ja, en) in enumerate(segments)
    )
    (tmp_path / "a.xlf").write_text(
        f'<xliff version="1.2"><file source-language="en"><body>{units}</body></file></xliff>', encoding="utf-8"
    )
    saving.as_table(tmp_path / "a.xlsx", [("English", "日本語"), *(pair[::-1] for pair in segments)])
    found = [
        pairs_of(miner.terms(aligned=tmp_path / name, workspace=tmp_path / "work"))
        for name in ("a.tmx", "a.xlf", "a.xlsx")
    ]
    assert found[0] == found[1] == found[2] and ("政策金利", "policy rate") in found[0]


def test_a_glossary_outlives_its_aligned_file(mined, tmp_path):
    miner.export(tmp_path / "a.tmx", workspace=mined)
    entries = miner.terms(aligned=tmp_path / "a.tmx", workspace=tmp_path / "work").rows()
    (tmp_path / "a.tmx").unlink()
    assert miner.export(tmp_path / "a.csv", workspace=tmp_path / "work").entries == len(entries)


def test_known_document_pairs_skip_retrieval(workspace, tmp_path):
    known = sorted(TRUE_PAIRS)[:3]
    miner.terms(
        pairs=saving.as_table(tmp_path / "a.csv", [("en_id", "ja_id"), *(pair[::-1] for pair in known)]),
        workspace=workspace,
    )
    assert pairs_in(workspace, "sentences.tsv", ("ja_id", "en_id")) == set(known)
    with pytest.raises(miner.InputError, match="line 1: no Japanese document has the id 'x'"):
        miner.terms(pairs=saving.as_table(tmp_path / "a.csv", [("x", "y")]), workspace=workspace)


def test_one_fields_glossary(workspace):
    whole = table(workspace, "terms.tsv")
    found = {ja for ja, _ in pairs_of(miner.terms(category="経済", workspace=workspace))}
    assert "政策金利" in found and "幹細胞" not in found and table(workspace, "terms.tsv") == whole


def test_looking_up_terms_in_either_language(workspace, tmp_path):
    (tmp_path / "wanted.txt").write_text("政策金利\nStem Cells\n量子重力\n", encoding="utf-8")
    printed = taiyaku("terms", "--for", tmp_path / "wanted.txt", "-w", workspace).stdout
    assert "Does not occur in the documents: 量子重力" in printed
    assert {("政策金利", "政策金利", "policy rate"), ("Stem Cells", "幹細胞", "stem cell")} <= pairs_in(
        workspace, "lookup.tsv", ("term", "ja", "en")
    )
    assert miner.status(workspace).states["terms"] == "up to date"


def test_evaluate(workspace, tmp_path):
    assert "F1 1.000" in taiyaku("evaluate", "documents", ROOT / "tests/example_pairs.tsv", "-w", workspace).stdout
    gold = [
        ("English", "Japanese"),
        ("Policy Rates", "政策金利"),
        ("reserve bank", "中央銀行"),
        ("quantum gravity", "量子重力"),
    ]
    found = miner.evaluate("terms", saving.as_table(tmp_path / "gold.csv", gold), workspace=workspace)
    assert (found.precision, found.recall, found.f1) == pytest.approx((1 / 2, 1 / 3, 2 / 5))
    assert "<polyline" in found.plot.read_text(encoding="utf-8")


def test_evaluate_keyword_results(aligned_copy):
    for name in ("keywords.ja-en", "keywords.zh-en", "pivot"):
        assert miner.evaluate(name, ROOT / "tests/example_keywords.tsv", workspace=aligned_copy).precision == 1


WHOLE_TERMS = [
    ("第二次世界大戦が終わった。", "The Second World War ended."),
    ("彼は第二次世界大戦を生きた。", "He lived through the Second World War."),
    ("未加工のデータを送る。", "Send the raw data."),
    ("低血圧は危険である。", "Low blood pressure is dangerous."),
    ("医師は低血圧を治療した。", "The doctor treated low blood pressure."),
    ("北大西洋条約機構が会議を開いた。", "NATO held a meeting."),
    ("仮想 DOM は速い。", "The virtual DOM is fast."),
    ("仮想 DOM を更新する。", "Update the virtual DOM."),
    ("以下のパッケージを削除する。", "Remove the following packages."),
    ("新しい値を入力する。", "Enter a new value."),
    ("清水寺は京都にある。", "Kiyomizu-dera is in Kyoto."),
    ("彼女は清水寺を訪れた。", "She visited Kiyomizu-dera."),
]


def test_terms_are_whole_and_rightly_written(mined, tmp_path):
    segments = [(row["ja"], row["en"]) for row in table(mined, "sentences.tsv")]
    rows = miner.terms(aligned=[*segments, *WHOLE_TERMS], workspace=tmp_path / "work").records()
    entries = {row["ja"]: row for row in reversed(rows)}
    expected = {"第二次世界大戦": "Second World War", "低血圧": "low blood pressure", "仮想 DOM": "virtual DOM"}
    assert {term: entries[term]["en"] for term in expected} == expected
    assert not {"二次世界大戦", "加工", "以下のパッケージ", "新しい値"} & entries.keys()
    assert "Nato" not in {row["en"] for row in rows} and entries["清水寺"]["reading"] == "キヨミズデラ"
    assert all(row["reading"] for row in rows if row["kind"] == "verb-noun")
