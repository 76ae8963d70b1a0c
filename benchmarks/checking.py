"""`taiyaku check` on the PostgreSQL manual's paragraphs, with departures planted from its gold terms."""

import csv
import json
import random
import re
import sys
from itertools import cycle, islice
from pathlib import Path

import score
import sets
from measure import BASELINES, markdown, run

from taiyaku import miner

PLANTED = 500
LARGE = 100_000  # Segments.
STAND_INS = ("代用品", "ダミー", "仮名称")


def paragraphs(data: Path) -> list[tuple[str, str]]:
    ja, en = ({record["id"]: record for record in sets.read(data / f"{side}.jsonl.gz")} for side in ("ja", "en"))
    found = []
    for ja_id, en_id in score.rows(data / "gold/documents.tsv", "ja", "en"):
        sides = ja[ja_id]["text"].split("\n"), en[en_id]["text"].split("\n")
        if len(sides[0]) == len(sides[1]):
            found += [pair for pair in zip(*sides, strict=True) if re.search("[ぁ-ん]", pair[0])]
    return found


def save(path: Path, pairs) -> Path:
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([("ja", "en"), *pairs])
    return path


def plant(pairs: list[tuple[str, str]], terms: list[tuple[str, str]]) -> dict[int, str]:
    """Puts another word for a term's translation. Returns, by segment, the Japanese term that went."""
    generator = random.Random(0)
    planted: dict[int, str] = {}
    for row in generator.sample(range(len(pairs)), len(pairs)):
        ja, en = pairs[row]
        used = [term for term, english in terms if term in ja and re.search(rf"\b{re.escape(english)}s?\b", en)]
        if used and len(planted) < PLANTED:
            planted[row + 1] = term = generator.choice(used)
            pairs[row] = ja.replace(term, generator.choice(STAND_INS)), en
    return planted


def findings(path: Path, termbase: Path) -> set[tuple[int, str]]:
    result = miner.check(path, termbase=termbase, direction="en-ja", out=path.with_suffix(".tsv"))
    missing = (row for row in result.rows() if row["finding"] == "missing")
    return {(int(row["segment"].rpartition(":")[2]), row["expected"]) for row in missing}


def tables(folder: Path, scratch: Path):
    data = folder / "postgresql-parallel"
    terms = sorted(score.rows(data / "gold/terms.tsv", "ja", "en"))
    termbase = save(scratch / "termbase.csv", terms)
    pairs = paragraphs(data)
    before = findings(save(scratch / "clean.csv", pairs), termbase)
    planted = plant(pairs, terms)
    after = findings(save(scratch / "planted.csv", pairs), termbase)
    found = {row for row, expected in after - before if row in planted}
    flagged = len({row for row, _ in before})
    header = ["Segments", "Planted", "Found", "Segments with a finding before planting"]
    yield markdown(
        header, [[f"{len(pairs):,}", len(planted), f"{len(found) / len(planted):.1%}", f"{flagged / len(pairs):.1%}"]]
    )

    large = list(islice(cycle(pairs), LARGE))
    script = "import sys; from taiyaku import miner; miner.check(sys.argv[1], termbase=sys.argv[2], out=sys.argv[3])"
    own = run(sys.executable, "-c", script, save(scratch / "large.csv", large), termbase, scratch / "o.tsv")
    files = [scratch / "ja.jsonl", scratch / "en.jsonl"]
    for file, texts in zip(files, zip(*large, strict=True), strict=True):
        file.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    floor = run(sys.executable, BASELINES / "tokenise.py", *files)
    cells = [f"{LARGE:,}", f"{floor.seconds:.1f} s", f"{own.seconds:.1f} s", f"{own.seconds / floor.seconds:.1f}"]
    yield markdown(["Segments", "Tokenising", "check", "Times the floor"], [cells])
