# /// script
# requires-python = ">=3.14"
# dependencies = [
#     "numpy==2.4.6",
#     "pulearn==0.2.0",
#     "scikit-learn==1.9.1",
#     "sudachidict-core==20261015",
#     "sudachipy==0.7.0",
# ]
# ///
"""Off-the-shelf classifiers for the sets that `score classes` reads.

    uv run classes.py SET METHOD OUT.tsv

Each method fits one linear SVM per target category on tf-idf features and keeps its default decision.

    svm50    the positives against as many random unlabelled documents
    bagging  pulearn's BaggingPuClassifier: the positives against all unlabelled documents
    ceiling  every true training label, from gold/train.tsv
"""

import argparse
import csv
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
from pulearn import BaggingPuClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC
from sudachipy import Dictionary

SEED = 0
KANA = re.compile("[ぁ-ヿ]")
WORD = re.compile(r"\w")


def read_documents(path: Path) -> dict[str, str]:
    with gzip.open(path, "rt", encoding="utf-8") as stream:
        return {doc["id"]: f"{doc['title']}\n{doc['text']}" for doc in map(json.loads, stream)}


def read_members(path: Path) -> dict[str, set[str]]:
    members: dict[str, set[str]] = defaultdict(set)
    with path.open(encoding="utf-8", newline="") as stream:
        for row in csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE):
            members[row["category"]].add(row["id"])
    return members


def japanese_analyzer() -> Callable[[str], list[str]]:
    tokenizer = Dictionary(dict="core").tokenizer()

    def words(text: str) -> list[str]:
        # Line by line, because Sudachi limits the length of its input.
        forms = (token.normalized_form() for line in text.splitlines() for token in tokenizer.tokenize(line))
        return [form for form in forms if WORD.search(form)]

    return words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", type=Path, help="a set's folder")
    parser.add_argument("method", choices=("svm50", "bagging", "ceiling"))
    parser.add_argument("out", type=Path, help="result file, with columns category and id")
    args = parser.parse_args()

    train = read_documents(args.set / "train.jsonl.gz")
    test = read_documents(args.set / "test.jsonl.gz")
    positives = read_members(args.set / "positives.tsv")
    members = read_members(args.set / "gold/train.tsv") if args.method == "ceiling" else positives

    japanese = 2 * sum(bool(KANA.search(text)) for text in train.values()) > len(train)
    vectorizer = TfidfVectorizer(analyzer=japanese_analyzer() if japanese else "word", sublinear_tf=True, min_df=2)
    train_features = vectorizer.fit_transform(train.values())
    test_features = vectorizer.transform(test.values())

    rng = np.random.default_rng(SEED)
    lines = ["category\tid\n"]
    for category in sorted(positives):
        labels = np.array([key in members[category] for key in train], dtype=int)
        known, others = np.flatnonzero(labels), np.flatnonzero(labels == 0)
        model = LinearSVC(random_state=SEED)
        rows = np.arange(len(labels))
        if args.method == "svm50":
            rows = np.concatenate([known, rng.choice(others, len(known), replace=False)])
        elif args.method == "bagging":
            # Each bag draws as many unlabelled documents as there are positives (Mordelet and Vert, 2014).
            model = BaggingPuClassifier(
                model, n_estimators=50, max_samples=len(known), oob_score=False, random_state=SEED
            )
        verdicts = model.fit(train_features[rows], labels[rows]).predict(test_features)
        lines += [f"{category}\t{key}\n" for key, verdict in zip(test, verdicts, strict=True) if verdict]
    args.out.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
