"""`run` against the assembled pipeline, on every set with two collections."""

import shutil
from pathlib import Path

import score
import sets
from measure import TAIYAKU, baseline, markdown, race, run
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
        own = run(TAIYAKU, "run", data / "ja.jsonl.gz", data / "en.jsonl.gz", "-w", ours, fresh=ours)
        speed.append(
            [data.name, *race(rival.seconds, own.seconds), f"{rival.gigabytes:.1f} GB", f"{own.gigabytes:.1f} GB"]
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
    yield markdown(["`run`", "Baseline", "taiyaku", "Ratio", "Baseline's memory", "taiyaku's"], speed)


def shown(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
