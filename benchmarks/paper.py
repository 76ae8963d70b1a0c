"""Reruns Fukumoto and Suzuki's comparisons. As there, each threshold is the best in hindsight."""

from pathlib import Path

import score
import sets
from classes import class_sets, classify
from measure import baseline, markdown, run

from taiyaku import miner

CLASSIFIERS = {
    "PEBL": ["--no-correction", "--no-boosting"],
    "With correction": ["--no-boosting"],
    "With boosting": ["--no-correction"],
    "With both": [],
}
INTEGRATIONS = {
    "Top-down": {},
    "Flat": {"flat": True},
    "ja into en only": {"direction": "ja"},
    "en into ja only": {"direction": "en"},
}


def swept(figures, data: Path, result, scratch: Path) -> str:
    """The best F1 over cut-offs, and the F1 at none."""
    rows = result.rows()
    found = []
    for size in sorted({round(len(rows) * 0.87**step) for step in range(60)} - {0}):
        (scratch / "head.tsv").write_text(
            "ja\ten\n" + "".join(f"{row['ja']}\t{row['en']}\n" for row in rows[:size]), encoding="utf-8"
        )
        found.append((figures(data, scratch / "head.tsv")["f1"], float(rows[size - 1]["score"])))
    return "{:.3f} at {:.3g}".format(*max(found, default=(0, 0)))


def tables(folder: Path, scratch: Path):
    work = scratch / "work"
    rows = []
    for data, language in class_sets(folder):
        run(*baseline("classes.py"), data, "svm50", scratch / "svm.tsv", repeats=1)
        rows.append([data.name, f"{score.classes(data, scratch / 'svm.tsv')['macro_f1']:.3f}"])
        for options in CLASSIFIERS.values():
            _, seconds = classify(data, language, work, "--method", "paper", *options)
            rows[-1].append(f"{score.classes(data, work / 'results/classes.tsv')['macro_f1']:.3f} ({seconds:.0f} s)")
    yield markdown(["Macro F1", "SVM, 50 negatives", *CLASSIFIERS], rows)

    categories, documents = [], []
    for data in (folder / name for name in sets.NEWSWIRE):
        work = scratch / data.name
        for language in ("ja", "en"):
            miner.index(data / f"{language}.jsonl.gz", language, workspace=work)
        results = (
            miner.categories(method="paper", min_score=0.001, workspace=work, **options)
            for options in INTEGRATIONS.values()
        )
        categories.append([data.name, *(swept(score.categories, data, result, scratch) for result in results)])
        for similarity in ("bm25", "cosine"):
            options = {"method": "paper", "similarity": similarity, "threshold": 0, "workspace": work}
            results = (miner.pairs(hierarchy=hierarchy, **options) for hierarchy in ("none", "one", "both"))
            documents.append(
                [data.name, similarity, *(swept(score.documents, data, result, scratch) for result in results)]
            )
    yield markdown(["Category F1", *INTEGRATIONS], categories)
    yield markdown(["Document F1", "Similarity", "No hierarchy", "One", "Both"], documents)
