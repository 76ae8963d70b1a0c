import random

import pytest
import saving
from helpers import EN, JA, KEYWORDS, TRUE_KEYWORDS, pairs_in, records, snapshot, table, taiyaku, write_jsonl

from taiyaku import miner
from taiyaku.indexer.readers.keyword_lists import read_keyword_lists, split_cells


def true_links(language):
    gold = {(row[language], row["en"]) for row in TRUE_KEYWORDS}
    lists = [record for record in records(KEYWORDS) if language in record["keywords"]]
    return {
        (r["id"], a, b) for r in lists for a in r["keywords"][language] for b in r["keywords"]["en"] if (a, b) in gold
    }


@pytest.mark.parametrize("language", ["ja", "zh"])
def test_links_few_lists_and_leaves_the_partnerless(aligned, language):
    assert pairs_in(aligned, f"links.{language}-en.tsv", ("id", language, "en")) == true_links(language)


def test_word_links_and_counts(aligned):
    row = next(row for row in table(aligned, "keywords.ja-en.tsv") if row["ja"] == "機械翻訳")
    assert (row["en"], row["words"]) == ("machine translation", "機械=machine 翻訳=translation")
    assert int(row["count"]) == sum(link[1] == "機械翻訳" for link in true_links("ja"))


def nonsense(seed, lists, shuffled):
    generator = random.Random(seed)
    words = list(
        zip(
            generator.sample("亜唖娃阿哀愛挨姶逢葵茜穐悪握渥旭葦芦鯵梓圧斡扱宛姐虻飴絢綾鮎", 30),
            (f"w{n}x" for n in range(30)),
            strict=True,
        )
    )
    terms = [tuple(map(" ".join, zip(*generator.sample(words, 2), strict=True))) for _ in range(60)]
    drawn = [list(dict(generator.sample(terms, 4)).items()) for _ in range(lists)]
    made = [
        {
            "id": str(n),
            "keywords": {"ja": [ja for ja, _ in pairs], "en": (sorted if shuffled else list)(en for _, en in pairs)},
        }
        for n, pairs in enumerate(drawn)
    ]
    return made, {(str(n), *pair) for n, pairs in enumerate(drawn) for pair in pairs}


@pytest.mark.parametrize("method", ["default", "paper", "hmm"])
def test_em_learns_without_any_dictionary(tmp_path, method):
    lists, gold = nonsense(0, 400, shuffled=True)
    miner.keywords(write_jsonl(tmp_path / "a.jsonl", lists), method=method, workspace=tmp_path / "work")
    assert len(pairs_in(tmp_path / "work", "links.ja-en.tsv", ("id", "ja", "en")) & gold) > 0.95 * len(gold)


@pytest.mark.parametrize("size", [1, 3, 20])
@pytest.mark.parametrize("method", ["default", "mono"])
def test_clean_lists_pair_in_order(tmp_path, size, method):
    lists, gold = nonsense(size, size, shuffled=False)
    miner.keywords(write_jsonl(tmp_path / "a.jsonl", lists), method=method, workspace=tmp_path / "work")
    assert pairs_in(tmp_path / "work", "links.ja-en.tsv", ("id", "ja", "en")) == gold


@pytest.mark.parametrize(
    ("ja", "en", "expected"),
    [
        ("機械翻訳；コーパス", "machine translation; corpus", ["機械翻訳", "コーパス"]),
        ("機械翻訳、コーパス，辞書", "machine translation, corpus, dictionary", ["機械翻訳", "コーパス", "辞書"]),
        (
            "機械翻訳・ニューラル・ネットワーク",
            "machine translation, neural network",
            ["機械翻訳", "ニューラル・ネットワーク"],
        ),
        ("コーパス・シソーラス", "corpus; thesaurus", ["コーパス", "シソーラス"]),
        ("ニューラル・ネットワーク", "neural network", ["ニューラル・ネットワーク"]),
        ("機械翻訳、コーパス", "machine translation", ["機械翻訳", "コーパス"]),
        ("1,3-ブタジエン,重合", "1,3-butadiene, polymerisation", ["1,3-ブタジエン", "重合"]),
    ],
)
def test_separators(ja, en, expected):
    assert split_cells({"ja": ja, "en": en})["ja"] == expected


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_tables_give_the_same_links(aligned, tmp_path, name):
    rows = [
        [r["id"], *("、".join(r["keywords"].get(side, ())) for side in ("ja", "zh")), "; ".join(r["keywords"]["en"])]
        for r in records(KEYWORDS)
    ]
    saving.as_table(
        tmp_path / name, [["Papers"], ["ID", "和文キーワード", "中文", "Keywords (English)"], *rows], "utf-16"
    )
    miner.keywords(tmp_path / name, workspace=tmp_path / "work")
    assert snapshot(tmp_path / "work/results", "links*") == snapshot(aligned / "results", "links*")


def test_jats(tmp_path):
    (tmp_path / "a.xml").write_text(
        '<article xml:lang="ja"><front><article-meta><article-id pub-id-type="doi">10.1/x</article-id>'
        '<trans-abstract xml:lang="en"><p>On water.</p></trans-abstract><kwd-group><kwd>水</kwd></kwd-group>'
        '<kwd-group xml:lang="en"><kwd>H<sub>2</sub>O</kwd></kwd-group></article-meta></front></article>',
        encoding="utf-8",
    )
    [(_, record)] = read_keyword_lists(tmp_path)
    assert (record.id, record.keywords, record.abstract) == ("10.1/x", {"ja": ["水"], "en": ["H2O"]}, "On water.")


def test_an_empty_side_is_reported_and_a_long_list_refused(tmp_path):
    lists = [
        {"keywords": {"ja": ["水", "…", "%"], "en": ["water", "the", "%"]}},
        {"keywords": {"ja": [" "], "en": ["fire"]}},
    ]
    printed = taiyaku("keywords", write_jsonl(tmp_path / "a.jsonl", lists), "-w", tmp_path / "work").stdout
    assert "1 skipped" in printed and "line 2: no Japanese keywords" in printed and "water" in printed
    long = {"id": "huge", "keywords": {"ja": ["水"], "en": [f"w{n}" for n in range(5000)]}}
    with pytest.raises(miner.InputError, match="line 3: the en list of 'huge' is too long"):
        miner.keywords(write_jsonl(tmp_path / "a.jsonl", [*lists, long]), workspace=tmp_path / "work")


def test_keyword_pairs_join_the_dictionary_until_removed(tmp_path):
    work, texts = tmp_path / "work", {JA: "鵺と麒麟と獏。", EN: "Zorblax, Vexmoor and Quibbet."}
    sources = [
        write_jsonl(tmp_path / path.name, [*records(path), {"id": "x", "text": text}]) for path, text in texts.items()
    ]
    lists = write_jsonl(
        tmp_path / "a.jsonl", [{"keywords": {"ja": ["鵺", "麒麟", "獏"], "en": ["Zorblax", "Vexmoor", "Quibbet"]}}] * 3
    )
    miner.run(*sources, workspace=work)
    assert ("x", "x") not in pairs_in(work, "documents.tsv")
    miner.keywords(lists, workspace=work)
    assert "Out of date, and not shown: pairs" in (work / "results/report.html").read_text(encoding="utf-8")
    miner.run(workspace=work)
    assert ("x", "x") in pairs_in(work, "documents.tsv")
    assert ("麒麟", "Vexmoor", "new") in pairs_in(work, "terms.tsv", ("ja", "en", "termbase"))
    miner.remove_lists(lists, workspace=work)
    miner.run(workspace=work)
    assert ("x", "x") not in pairs_in(work, "documents.tsv") and not list(work.glob("results/*ja-en*"))


def test_pivot_names_its_bridge_and_keeps_senses_apart(aligned):
    found = pairs_in(aligned, "pivot.tsv", ("ja", "zh", "en"))
    assert {
        ("機械翻訳", "机器翻译", "machine translation"),
        ("細胞", "细胞", "cell"),
        ("電池", "電池", "cell"),
    } <= found
    assert not {("細胞", "電池", "cell"), ("電池", "细胞", "cell")} & found


def test_raw_join_top_k_and_the_svm(aligned_copy, tmp_path):
    def joined(**options):
        return {
            (row["ja"], row["zh"])
            for row in miner.pivot(workspace=aligned_copy, **options).rows()
            if row["en"] == "cell"
        }

    assert (
        len(joined(method="raw")) == 4 and len(joined(method="top-k")) == 1 and len(joined(method="top-k", top=2)) == 4
    )
    with pytest.raises(miner.InputError, match="--labels FILE"):
        miner.pivot(method="paper", workspace=aligned_copy)
    gold = {(row["ja"], row["zh"]) for row in TRUE_KEYWORDS}
    others = [
        (row["ja"], row["zh"])
        for row in miner.pivot(method="raw", workspace=aligned_copy).rows()
        if row["en"] != "cell"
    ]
    labels = saving.as_table(
        tmp_path / "labels.csv",
        [["Japanese", "Chinese", "判定"], *([*pair, "○" if pair in gold else "×"] for pair in others)],
    )
    assert joined(method="paper", labels=labels) == {("細胞", "细胞"), ("電池", "電池")}


def test_pivot_needs_both_languages(tmp_path):
    miner.keywords(
        write_jsonl(tmp_path / "a.jsonl", [{"keywords": {"ja": ["水"], "en": ["water"]}}]), workspace=tmp_path / "work"
    )
    with pytest.raises(miner.WorkspaceError, match="no Chinese-English keyword lists"):
        miner.pivot(workspace=tmp_path / "work")
