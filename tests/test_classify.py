import random

import numpy as np
import pytest
from helpers import EN, JA, pairs_in, records, table, taiyaku, write_jsonl
from scipy import sparse
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from taiyaku import miner
from taiyaku.models import svm
from taiyaku.models.association import phi_squared
from taiyaku.models.classifier import PositiveUnlabelledClassifier
from taiyaku.models.matrices import rows_of, unit_rows

TOPICS = {
    "Farm": "wheat barley harvest tractor cattle soil orchard plough seed meadow".split(),
    "Sea": "ship harbour sailor anchor tide cargo voyage mast wharf reef".split(),
    "Other": "violin opera sonata choir melody tenor flute rhythm concert ballad".split(),
}
FILLER = [f"word{letter}{other}" for letter in "abcdefghijklmnopqrst" for other in "abcdefghijklmnopqrst"]


def texts(count, seed):
    """Some are on both topics, and many on neither."""
    generator = random.Random(seed)
    topics = [generator.choice([["Farm"], ["Sea"], ["Farm", "Sea"], *[["Other"]] * 5]) for _ in range(count)]
    words = (
        [word for topic in own for word in generator.sample(TOPICS[topic], 6)] + generator.sample(FILLER, 3)
        for own in topics
    )
    return list(map(" ".join, words)), np.array([[topic in own for topic in ("Farm", "Sea")] for own in topics])


def first_examples(truth, count=20):
    return truth & (np.cumsum(truth, axis=0) <= count)


def test_the_estimator_in_a_pipeline_with_overlapping_categories():
    (train, truth), (test, expected) = texts(600, 0), texts(300, 1)
    model = clone(make_pipeline(TfidfVectorizer(), PositiveUnlabelledClassifier()))
    assert f1_score(expected, model.fit(train, first_examples(truth)).predict(test), average="macro") > 0.9
    assert f1_score(expected[:, 0], model.fit(train, first_examples(truth)[:, 0]).predict(test)) > 0.85
    with pytest.raises(ValueError, match="at least 5 positives"):
        model.fit(train, first_examples(truth, 2))


@pytest.mark.parametrize(
    "options",
    [{}, *({"method": "paper", "correction": a, "boosting": b} for a in (True, False) for b in (True, False))],
    ids=str,
)
def test_apply_labels_a_new_source_and_names_what_it_could_not_learn(tmp_path, options):
    (train, truth), (test, expected) = texts(600, 0), texts(200, 1)
    labels = [
        [name for name, has in zip(("Farm", "Sea"), known, strict=True) if has] for known in first_examples(truth, 50)
    ]
    documents = [{"text": text, "categories": own} for text, own in zip(train, labels, strict=True)]
    miner.index(
        write_jsonl(tmp_path / "a.jsonl", [*documents, {"text": "ice", "categories": ["Rare"]}]),
        "en",
        workspace=tmp_path / "work",
    )
    new = write_jsonl(tmp_path / "b.jsonl", [{"id": n, "text": text} for n, text in enumerate(test)])
    result = miner.classify("en", apply=new, workspace=tmp_path / "work", **options)
    found = np.zeros_like(expected)
    for row in result.rows():
        found[int(row["id"]), int(row["category"] == "Sea")] = True
    assert f1_score(expected, found, average="macro") > 0.7 and "Rare" in result.notes[0]


def test_run_places_uncategorised_documents_apart_from_the_users_own(tmp_path):
    again = [record | {"id": f"new-{record['id']}", "categories": []} for record in records(EN)]
    miner.run(JA, write_jsonl(tmp_path / "en.jsonl", records(EN) + again), workspace=tmp_path / "work")
    own = {(f"new-{record['id']}", category) for record in records(EN) for category in record["categories"]}
    placed = set({row["id"]: row["category"] for row in table(tmp_path / "work", "predicted.tsv")[::-1]}.items())
    assert len(placed & own) >= 10 and len(placed & own) > 0.8 * len(placed)
    name, category = min(placed & own)
    title = next(record["title"] for record in again if record["id"] == name)
    printed = taiyaku("search", title, "--category", category, "-w", tmp_path / "work").stdout
    assert name in printed and f"{category} (predicted)" in printed


@pytest.mark.parametrize("options", [{}, {"flat": True}, {"direction": "ja"}, {"direction": "en"}], ids=str)
def test_the_papers_integration(workspace, options):
    rows = miner.categories(method="paper", workspace=workspace, **options).rows()
    assert ("科学/宇宙", "Science/Space") in {(row["ja"], row["en"]) for row in rows[:5]}
    assert all(row["shared_terms"] and row["ja_examples"] for row in rows[:3])


def test_categories_match_where_no_documents_pair(tmp_path):
    generator = random.Random(0)
    ja = {"農業": "小麦 大麦 収穫 牛 土壌 果樹園 種 牧草地".split(), "海運": "船 港 船員 錨 潮 貨物 航海 埠頭".split()}
    sources = [
        write_jsonl(
            tmp_path / f"{n}.jsonl",
            [
                {"text": joiner.join(generator.sample(words, 3)), "categories": [name], "date": day}
                for name, words in topics.items()
                for _ in range(20)
            ],
        )
        for n, (topics, joiner, day) in enumerate(((ja, "と", "2001-01-01"), (TOPICS, " and ", "2020-01-01")))
    ]
    miner.run(*sources, workspace=tmp_path / "work", days=3)
    assert not table(tmp_path / "work", "documents.tsv")
    assert pairs_in(tmp_path / "work", "categories.tsv") == {("農業", "Farm"), ("海運", "Sea")}


@pytest.mark.parametrize("seed", range(5))
def test_the_svm_kernel_finds_liblinears_solution(seed):
    generator = np.random.default_rng(seed)
    features = unit_rows(
        sparse.csr_array(generator.random((40, 9)) * (generator.random((40, 9)) < 0.7) + np.eye(40, 9))
    )
    labels = generator.choice([-1.0, 1.0], 40)
    weights, _ = svm.fit(rows_of(features), 9, np.arange(40), labels, 500)
    reference = LinearSVC(intercept_scaling=svm.BIAS, tol=1e-8, dual=False).fit(features.toarray(), labels)
    assert svm.decide(rows_of(features), np.arange(40), weights) == pytest.approx(
        reference.decision_function(features.toarray()), abs=0.01
    )


def test_phi_squared_is_chi_squared_over_n():
    from scipy.stats import chi2_contingency

    expected = chi2_contingency([[8, 2], [4, 26]], correction=False).statistic / 40
    assert phi_squared(np.array([8, 1]), np.array([10, 10]), 12, 40) == pytest.approx([expected, 0])


def test_the_papers_classifier_heeds_the_cut_off(workspace):
    def scores(**options):
        result = miner.classify("en", apply=EN, method="paper", workspace=workspace, **options)
        return [row["score"] for row in result.records()]

    assert min(scores()) > 0.5 and scores(min_score=1) == []
