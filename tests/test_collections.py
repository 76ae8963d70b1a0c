"""A glossary from collections without sentence pairs, and documents that are alike without being related."""

import sys
import types
from importlib.machinery import ModuleSpec

import numpy as np
import pytest
from helpers import EN, JA, pairs_in, records, table

from taiyaku import miner
from taiyaku.indexer.dictionaries.encoder import Encoder

TERMS = {
    "政策金利": "policy rate",
    "中央銀行": "central bank",
    "データベースサーバ": "database server",
    "検索結果": "search result",
}
JAPANESE = ["{}について説明する。", "ここでは{}が重要である。", "昨日、{}が話題になった。", "{}は変わらない。"]
ENGLISH = ["Nobody doubts the {}.", "A {} can surprise you.", "Her book is about the {}.", "We like this {}."]


@pytest.fixture(scope="module")
def untranslated(tmp_path_factory):
    work = tmp_path_factory.mktemp("untranslated") / "work"
    ja = ["".join(pattern.format(term) for term in TERMS) for pattern in JAPANESE] + [
        "涅槃会は続く。涅槃会に行く。涅槃会が好きだ。"
    ]
    en = [" ".join(pattern.format(term) for term in TERMS.values()) for pattern in ENGLISH]
    miner.run(ja, en, workspace=work)
    return work


def test_terms_pair_without_translated_sentences(untranslated):
    rows = {(row["ja"], row["en"]): row for row in table(untranslated, "terms.tsv")}
    for pair in TERMS.items():
        assert pair[0] in rows[pair]["ja_example"] and pair[1] in rows[pair]["en_example"]
    assert {rows[pair]["evidence"] for pair in TERMS.items()} == {"collections"}


def test_a_term_without_a_translation_is_listed_as_a_gap(untranslated):
    own = pairs_in(untranslated, "terms.ja.tsv", ("term", "translation"))
    assert {("涅槃会", ""), ("政策金利", "policy rate")} <= own


def test_two_unrelated_documents_a_side_do_not_pair(tmp_path):
    ja = ["東京の公園で桜が咲き、多くの人が花見を楽しんだ。", "新しい電池の工場が来年、大阪に完成する。"]
    en = ["Many people lost power when a storm hit the coast.", "The striker signed a new contract with the club."]
    assert miner.run(ja, en, workspace=tmp_path / "work").pairs.rows() == []


def test_sibling_pages_do_not_pair(tmp_path):
    things = {
        "AGGREGATE": ("集約関数", "aggregate function"),
        "INDEX": ("索引", "index"),
        "VIEW": ("ビュー", "view"),
        "ROLE": ("役割", "role"),
    }
    verbs = {"ALTER": ("変更", "change"), "DROP": ("削除", "delete"), "CREATE": ("作成", "create")}
    ja, en = [], []
    for thing, (ja_thing, en_thing) in things.items():
        for verb, (ja_verb, en_verb) in verbs.items():
            name = f"{verb} {thing}"
            ja.append(
                {
                    "id": name,
                    "title": name,
                    "text": f"{name}は{ja_thing}を{ja_verb}します。{ja_thing}の所有者だけが{ja_verb}できます。",
                }
            )
            en.append(
                {
                    "id": name,
                    "title": name,
                    "text": f"{name} will {en_verb} the {en_thing}. Only the owner of the {en_thing} can {en_verb} it.",
                }
            )
    ja = [record for record in ja if record["id"] != "DROP AGGREGATE"]
    en = [record for record in en if record["id"] != "ALTER AGGREGATE"]
    miner.run([*ja, *records(JA)], [*en, *records(EN)], workspace=tmp_path / "work")
    found = pairs_in(tmp_path / "work", "documents.tsv")
    assert ("ALTER AGGREGATE", "DROP AGGREGATE") not in found and ("DROP VIEW", "DROP VIEW") in found


@pytest.fixture
def encoded(monkeypatch):
    """Stands in for the model, whose vectors come from a text's bytes. Lists the texts that it is given."""
    texts = []

    def encode(batch, **_):
        texts.extend(batch)
        vectors = np.array([np.random.default_rng(list(text.encode())).normal(size=16) for text in batch])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    library = types.ModuleType("sentence_transformers")
    library.__spec__ = ModuleSpec(library.__name__, None)
    monkeypatch.setitem(sys.modules, library.__name__, library)
    monkeypatch.setattr(Encoder, "_model", types.SimpleNamespace(encode=encode))
    return texts


def test_vectors_are_cached_and_a_useless_encoder_does_no_harm(mined, workspace, encoded):
    miner.terms(encoder="some/model", workspace=workspace)
    sure = {(row["ja"], row["en"]) for row in table(mined, "terms.tsv") if float(row["probability"]) > 0.8}
    assert sure <= pairs_in(workspace, "terms.tsv") and "政策金利" in encoded
    encoded.clear()
    miner.terms(encoder="some/model", min_score=0.31, workspace=workspace)
    assert not encoded


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    (tmp_path / "a.parquet").write_bytes(b"")
    with pytest.raises(miner.InputError, match=r'pip install "\.\[parquet\]"'):
        miner.index(tmp_path / "a.parquet", "ja", workspace=tmp_path / "work")
