"""`classify` against bagging, on the sets' own positives and on other draws."""

import gzip
import json
import random
import shutil
from collections import defaultdict
from pathlib import Path

import score
import sets
from measure import TAIYAKU, baseline, markdown, race, run

DRAWS = 3


def class_sets(folder: Path):
    return [(folder / name, language) for name, language in sets.CLASSES.items()]


def classify(data: Path, language: str, work: Path, *options: str) -> tuple[float, float]:
    """Seconds to index the training documents, and to learn and label the test documents."""
    indexing = run(TAIYAKU, "index", data / "train.jsonl.gz", "-l", language, "-w", work, fresh=work)
    learning = run(
        TAIYAKU, "classify", "-l", language, "--apply", data / "test.jsonl.gz", "-w", work, *options, repeats=1
    )
    return indexing.seconds, learning.seconds


def redraw(data: Path, target: Path, size: int, seed: int) -> Path:
    members = defaultdict(list)
    generator = random.Random(seed)
    for category, name in score.rows(data / "gold/train.tsv", "category", "id"):
        members[category].append(name)
    wanted = sorted({category for (category,) in score.rows(data / "positives.tsv", "category")})
    drawn = {category: set(generator.sample(members[category], size)) for category in wanted}
    target.mkdir(exist_ok=True)
    shutil.copyfile(data / "test.jsonl.gz", target / "test.jsonl.gz")
    (target / "positives.tsv").write_text(
        "category\tid\n" + "".join(f"{c}\t{name}\n" for c in drawn for name in sorted(drawn[c]))
    )
    with (
        gzip.open(data / "train.jsonl.gz", "rt", encoding="utf-8") as source,
        gzip.open(target / "train.jsonl.gz", "wt", 1, encoding="utf-8") as out,
    ):
        for document in map(json.loads, source):
            print(json.dumps(document | {"categories": [c for c in drawn if document["id"] in drawn[c]]}), file=out)
    return target


def tables(folder: Path, scratch: Path):
    bagging = baseline("classes.py")
    quality = []
    speed = []
    work, theirs = scratch / "work", scratch / "bagging.tsv"

    def f1(data, path=work / "results/classes.tsv"):
        return f"{score.classes(data, path)['macro_f1']:.3f}"

    for data, language in class_sets(folder):
        classify(data, language, work)  # Compiles.
        rival = run(*bagging, data, "bagging", theirs).seconds
        (indexing, learning) = classify(data, language, work)
        speed.append([data.name, *race(rival, learning), *race(rival, indexing + learning)[1:]])
        quality.append([data.name, "the set's 50", f1(data, theirs), f1(data)])
        for size in (50, 10):
            own = []
            for seed in range(DRAWS):
                classify(drawn := redraw(data, scratch / "draw", size, seed), language, work)
                own.append(f1(drawn))
            run(*bagging, drawn, "bagging", theirs, repeats=1)
            quality.append(
                [data.name, f"{DRAWS} other draws of {size}", f"{f1(drawn, theirs)} (last draw)", ", ".join(own)]
            )
    yield markdown(["Macro F1", "Positives", "Bagging", "taiyaku"], quality)
    yield markdown(["Speed", "Bagging", "`classify`", "Ratio", "With `index`", "Ratio"], speed)
