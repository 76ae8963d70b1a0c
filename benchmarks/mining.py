"""`run` against the assembled pipeline, on every set with two collections."""

import os
import shutil
import sys
from pathlib import Path

import score
import sets
from measure import BASELINES, TAIYAKU, baseline, markdown, race, run
from sets import is_held_back

FIGURES = {"documents": ["f1"], "categories": ["f1"], "terms": ["right_at_80", "precision"]}


def held_back(kind: str, folder: Path, result: Path, scratch: Path) -> dict:
    """Scores the half of the gold that no weight was fitted on."""
    half = scratch / "half"
    shutil.rmtree(half, ignore_errors=True)
    shutil.copytree(folder / "gold", half / "gold", copy_function=shutil.copyfile)
    (half / "gold").chmod(0o755)
    for source, target in ((folder / f"gold/{kind}.tsv", half / f"gold/{kind}.tsv"), (result, half / "result.tsv")):
        rows = [row for row in score.rows(source, "ja", "en") if is_held_back(score.fold(row[0]))]
        target.write_text("".join(f"{ja}\t{en}\n" for ja, en in [("ja", "en"), *rows]), encoding="utf-8")
    return getattr(score, kind)(half, half / "result.tsv")


def tables(folder: Path, scratch: Path):
    pipeline = baseline("pipeline.py")
    quality = []
    speed = []
    for data in (folder / name for name in sets.TRANSLATED):
        theirs, ours = scratch / "baseline", scratch / "work"
        rival = run(*pipeline, data, theirs)
        both = rival.seconds + run(*baseline("comparable.py"), data, scratch / "comparable.tsv").seconds
        own = run(TAIYAKU, "run", data / "ja.jsonl.gz", data / "en.jsonl.gz", "-w", ours, fresh=ours)
        speed.append(
            [
                data.name,
                f"{rival.seconds:.1f} s",
                *race(both, own.seconds),
                f"{rival.gigabytes:.1f} GB",
                f"{own.gigabytes:.1f} GB",
            ]
        )
        for kind, names in FIGURES.items():
            if (data / f"gold/{kind}.tsv").exists():
                result = ours / f"results/{kind}.tsv"
                scores = [getattr(score, kind)(data, path) for path in (theirs / f"{kind}.tsv", result)]
                scores.append(None if kind == "categories" else held_back(kind, data, result, scratch))
                quality += [
                    [f"{kind} `{name}`", data.name, *(shown(figures[name]) if figures else "" for figures in scores)]
                    for name in names
                ]
    yield markdown(["Figure", "Set", "Baseline", "taiyaku", "Held-back half"], sorted(quality))
    yield markdown(
        ["`run`", "`pipeline.py`", "With `comparable.py`", "taiyaku", "Ratio", "Baseline's memory", "taiyaku's"], speed
    )


def shown(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"


def comparable_tables(folder: Path, scratch: Path):
    """With ENCODER set to a model, this Python needs the `encoder` extra and the baseline's dependencies."""
    encoder = os.environ.get("ENCODER")
    command = [sys.executable, BASELINES / "comparable.py"] if encoder else baseline("comparable.py")
    rows = []
    for name in sets.COMPARABLE:
        data, theirs, ours = sets.locate(folder, name, scratch), scratch / "baseline.tsv", scratch / "work"
        rival = run(*command, data, theirs, *[encoder] * bool(encoder))
        options = ["--encoder", encoder] if encoder else []
        own = run(TAIYAKU, "run", data / "ja.jsonl.gz", data / "en.jsonl.gz", "-w", ours, *options, fresh=ours)
        result = ours / "results/terms.tsv"
        scores = [score.terms(data, theirs), score.terms(data, result), held_back("terms", data, result, scratch)]
        cells = [f"{figures['recall']:.3f} ({figures['precision']:.2f})" for figures in scores]
        rows.append([name, *cells, *race(rival.seconds, own.seconds)])
    yield markdown(
        ["Recall (precision)", "Baseline", "taiyaku", "Held-back half", "Baseline", "taiyaku", "Ratio"], rows
    )
