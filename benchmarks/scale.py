"""Synthetic newswire: retrieval against bm25s, growth with size, and a whole year."""

import os
import subprocess
import sys
import time
from pathlib import Path

import newswire
import numpy as np
import score
from measure import BASELINES, TAIYAKU, markdown, race, run
from scipy import sparse

from taiyaku import miner
from taiyaku.indexer.engines.protocol import Queries
from taiyaku.miner.runner.session import Session
from taiyaku.miner.stages.pairs.retrieval import HITS, QUERY_TERMS, day_windows

EXAMPLES = Path(__file__).parent.parent / "examples"
CLUSTER = os.environ.get("CLUSTER")  # Its URL, to measure growth on that engine too.


def recall(work: Path, planted) -> str:
    return f"{len(planted & set(score.rows(work / 'results/documents.tsv', 'ja', 'en'))) / len(planted):.3f}"


def retrieval_tables(folder: Path, scratch: Path):
    data = scratch / "news"
    work = scratch / "retrieval"
    rows = []
    newswire.generate(folder, data, {"ja": 10_000, "en": 100_000})
    for language in ("ja", "en"):
        miner.index(data / f"{language}.jsonl", language, workspace=work)
    with Session.start({"workspace": work}) as session:
        context = session.context
        queries = context.space.queries(context.unit_counts, QUERY_TERMS)
        sparse.save_npz(data / "documents.npz", context.en.term_counts, compressed=False)
        sparse.save_npz(data / "queries.npz", queries, compressed=False)
        np.save(data / "days.npy", context.en.days)
        context.search("en", Queries(context.en.terms, queries[:20]), HITS)
        for name, days in (("±3 days", 3), ("±14 days", 14), ("Undated", None)):
            windows = days and day_windows(context.ja.days, (-days, days))
            np.save(data / "windows.npy", np.empty((0, 2)) if days is None else windows)
            start = time.perf_counter()
            context.search("en", Queries(context.en.terms, queries, windows), HITS)
            own = time.perf_counter() - start
            printed = subprocess.check_output(["uv", "run", "--quiet", BASELINES / "retrieval.py", data, str(HITS)])
            rows.append([name, *race(float(printed), own)])
    yield markdown(["10,000 queries, 100,000 documents", "bm25s", "taiyaku", "Ratio"], rows)


def growth_tables(folder: Path, scratch: Path):
    data = scratch / "news"
    work = scratch / "work"
    rows = []
    for days in (365, None):
        for factor in (1, 10, 100):
            sizes = {"ja": 150 * factor, "en": 1000 * factor}
            planted = newswire.generate(folder, data, sizes, days)
            rows.append([f"{sizes['ja']:,} × {sizes['en']:,}", "yes" if days else "no"])
            for engine in filter(None, ("embedded", CLUSTER)):
                cost = run(
                    TAIYAKU, "run", data / "ja.jsonl", data / "en.jsonl", "-w", work, "--engine", engine, fresh=work
                )
                rows[-1].append(f"{cost.seconds:.1f} s, {cost.gigabytes:.1f} GB, {recall(work, planted)}")
            if CLUSTER:
                miner.drop(workspace=work)
    yield markdown(["Articles", "Dated", "Embedded: time, memory, recall", *["Cluster"] * bool(CLUSTER)], rows)


def integration_tables(folder: Path, scratch: Path):
    data = scratch / "news"
    work = scratch / "integration"
    rows = []
    newswire.generate(folder, data, {"ja": 100_000, "en": 100_000})
    for language in ("ja", "en"):
        miner.index(data / f"{language}.jsonl", language, workspace=work)
    for name, options in {
        "Default, with `pairs`": [],
        "Paper, top-down": ["--method", "paper"],
        "Paper, flat": ["--method", "paper", "--flat"],
    }.items():
        cost = run(TAIYAKU, "categories", "-w", work, *options, repeats=1)
        rows.append([name, f"{cost.seconds:.0f} s", f"{cost.gigabytes:.1f} GB"])
    yield markdown(["`categories`, 109 × 4,739, 100,000 documents a side", "Time", "Memory"], rows)


def year_tables(folder: Path, scratch: Path):
    data, work = scratch / "news", scratch / "work"
    planted = newswire.generate(folder, data)
    sources = [data / "ja.jsonl", data / "en.jsonl"]
    floor = run(sys.executable, BASELINES / "tokenise.py", *sources, repeats=1).seconds
    whole = run(TAIYAKU, "run", *sources, "-w", work, fresh=work, repeats=1)
    rows = [
        ["Reading and tokenising alone", f"{floor:.0f} s", ""],
        [
            "`run`",
            f"{whole.seconds:.0f} s",
            f"{whole.seconds / floor:.1f} times as long, {whole.gigabytes:.1f} GB, recall {recall(work, planted)}",
        ],
    ]

    def index(files, into: Path) -> float:
        return sum(run(TAIYAKU, "index", path, "-l", path.stem, "-w", into, repeats=1).seconds for path in files)

    first = index(sources, scratch / "indexed")
    newswire.generate(folder, scratch / "day", {side: size // 365 for side, size in newswire.SIZES.items()}, 1, 10**6)
    later = index([scratch / "day/ja.jsonl", scratch / "day/en.jsonl"], work)
    rows += [
        ["The first `index`, both sides", f"{first:.0f} s", ""],
        ["`index` of one more day", f"{later:.1f} s", f"1/{first / later:.0f} of the first"],
    ]
    again = run(TAIYAKU, "run", "-w", work, repeats=1).seconds
    rows.append(["`run` after that day", f"{again:.0f} s", f"{again / whole.seconds:.2f} of the first"])
    example = scratch / "example"
    run(TAIYAKU, "run", *(EXAMPLES / path.name for path in sources), "-w", example, repeats=1)
    small = run(TAIYAKU, "search", "central bank", "-w", example, repeats=3).seconds
    rows.append(["`search` on the example", f"{small:.2f} s", ""])
    for command in (
        ["--help"],
        ["status"],
        ["search", "temple garden"],
        ["search", "寺の庭園"],
        ["search", "temple", "--category", "C1"],
    ):
        seconds = run(TAIYAKU, *command, *["-w", work] * (command != ["--help"]), repeats=3).seconds
        rows.append([f"`{' '.join(command)}`", f"{seconds:.2f} s", ""])
    planted = newswire.generate(folder, data, days=None)
    undated = run(TAIYAKU, "run", *sources, "-w", work, fresh=work, repeats=1)
    outcome = (
        f"{undated.seconds / floor:.1f} times the floor, {undated.gigabytes:.1f} GB, recall {recall(work, planted)}"
    )
    rows.append(["`run` without dates", f"{undated.seconds:.0f} s", outcome])
    yield markdown(["806,791 × 119,822 articles", "Time", ""], rows)
