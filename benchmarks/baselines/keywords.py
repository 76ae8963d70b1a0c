# /// script
# requires-python = ">=3.14"
# dependencies = ["eflomal", "numpy", "rjieba", "scipy", "sudachidict-core", "sudachipy>=0.7"]
# ///
"""Baselines for `taiyaku keywords` and `taiyaku pivot`.

uv run keywords.py mono LISTS OUT.tsv        first with first, second with second
uv run keywords.py eflomal LISTS OUT.tsv     eflomal on words; keywords paired one to one by its links
uv run keywords.py pivot JA.tsv ZH.tsv OUT.tsv [TOP]   join through English, TOP translations a term
"""

import gzip
import json
import re
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import eflomal
import numpy as np
import rjieba
from scipy.optimize import linear_sum_assignment
from sudachipy import Dictionary, SplitMode

Record = dict[str, Any]
Link = tuple[str, str, str]


def splitter(language: str) -> Callable[[str], list[str]]:
    tokenizer = Dictionary().tokenizer(SplitMode.A)
    split: Callable[[str], list[str]] = {
        "en": lambda text: re.findall(r"\w+", text),
        "ja": lambda text: [m.surface() for m in tokenizer.tokenize(text)],
        "zh": rjieba.cut,
    }[language]
    return cache(lambda text: " ".join(split(text.lower())).split() or ["_"])


def mono(records: list[Record], language: str) -> Iterator[Link]:
    for record in records:
        for term, english in zip(record["keywords"][language], record["keywords"]["en"]):
            yield record["id"], term, english


def by_eflomal(records: list[Record], language: str) -> Iterator[Link]:
    split = {side: splitter(side) for side in (language, "en")}
    with tempfile.TemporaryDirectory() as folder:
        forward, reverse = Path(folder, "forward"), Path(folder, "reverse")
        eflomal.Aligner().align(
            *([" ".join(w for k in r["keywords"][side] for w in split[side](k)) for r in records] for side in split),
            links_filename_fwd=str(forward),
            links_filename_rev=str(reverse),
        )
        lines = zip(forward.read_text().splitlines(), reverse.read_text().splitlines())
    for record, (a, b) in zip(records, lines):
        terms, english = record["keywords"][language], record["keywords"]["en"]
        rows, columns = ([n for n, k in enumerate(record["keywords"][side]) for _ in split[side](k)] for side in split)
        votes = np.zeros((len(terms), len(english)))
        for link in f"{a} {b}".split():
            i, j = map(int, link.split("-"))
            votes[rows[i], columns[j]] += 1
        share = votes / np.add.outer(np.bincount(rows), np.bincount(columns))
        for i, j in zip(*linear_sum_assignment(share, maximize=True)):
            if share[i, j] >= 0.5:
                yield record["id"], terms[i], english[j]


def pivot(ja_file: str, zh_file: str, out: str, top: str = "1") -> None:
    ja: dict[str, Counter[str]] = defaultdict(Counter)
    zh: dict[str, Counter[str]] = defaultdict(Counter)
    for table, name in ((ja, ja_file), (zh, zh_file)):
        for line in Path(name).read_text(encoding="utf-8").splitlines()[1:]:
            _, term, english = line.split("\t")
            table[english.lower()][term] += 1
    joined = (product(ja[en].most_common(int(top)), zh[en].most_common(int(top))) for en in ja if en in zh)
    rows = sorted({f"{a}\t{b}\n" for pairs in joined for (a, _), (b, _) in pairs})
    Path(out).write_text("ja\tzh\n" + "".join(rows), encoding="utf-8")


def main(method: str, lists: str, out: str) -> None:
    with gzip.open(lists, "rt", encoding="utf-8") as stream:
        records = [json.loads(line) for line in stream]
    language = "zh" if "zh" in records[0]["keywords"] else "ja"
    links = {"mono": mono, "eflomal": by_eflomal}[method](records, language)
    Path(out).write_text(f"id\t{language}\ten\n" + "".join("\t".join(link) + "\n" for link in links), encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    pivot(*sys.argv[2:]) if sys.argv[1] == "pivot" else main(*sys.argv[1:])
