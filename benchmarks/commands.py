"""Every other command, small and large, from the shell and from Python."""

import json
import shutil
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import sets
from measure import TAIYAKU, markdown, run

from taiyaku import miner

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests"))
import saving  # noqa: E402

ARTICLES = 1000
REVIEWED = 100_000


def timed(work) -> str:
    start = time.perf_counter()
    work()
    return f"{time.perf_counter() - start:.2f} s"


def both_ways(base: Path | None, scratch: Path, arguments: list, call) -> list[str]:
    """Each starts from its own copy of the workspace `base`. Python is timed once its libraries are loaded."""
    work = scratch / "timed"
    times = []
    for attempt in (
        lambda: run(TAIYAKU, *arguments, "-w", work, repeats=1),
        lambda: call(workspace=work),
        lambda: call(workspace=work),
    ):
        shutil.rmtree(work, ignore_errors=True)
        if base:
            shutil.copytree(base, work)
        times.append(timed(attempt))
    return [times[0], times[2]]


def format_tables(folder: Path, scratch: Path):
    large = sets.read(folder / "kyoto/ja.jsonl.gz")[:ARTICLES]
    rows = {}
    for records in (large[:40], large):
        records = [record | {"date": "2024-03-05"} for record in records]
        shutil.rmtree(place := scratch / "formats", ignore_errors=True)
        sources = {
            suffix: saving.as_folder(place / suffix[1:], records, [suffix])
            for suffix in (".txt", ".md", ".html", ".docx", ".pdf")
        }
        sources |= {
            suffix: saving.as_table(place / f"a{suffix}", saving.rows_of(records)) for suffix in (".csv", ".xlsx")
        }
        sources[".parquet"] = saving.as_parquet(place / "a.parquet", records)
        sources[".jsonl"] = place / "a.jsonl"
        sources[".jsonl"].write_text("".join(json.dumps(record) + "\n" for record in records))
        for suffix, path in sources.items():
            times = both_ways(None, scratch, ["index", path, "-l", "ja"], partial(miner.index, path, "ja"))
            rows.setdefault(suffix, [f"`{suffix}`"]).extend(times)
    yield markdown(["`index`", "40 articles, shell", "Python", f"{ARTICLES:,}, shell", "Python"], list(rows.values()))


def command_tables(folder: Path, scratch: Path):
    largest = folder / "kyoto"
    lists = folder / "wikipedia-infobox"
    inputs = [
        ([ROOT / "examples/ja.jsonl", ROOT / "examples/en.jsonl"], [ROOT / "examples/keywords.jsonl"]),
        ([largest / "ja.jsonl.gz", largest / "en.jsonl.gz"], [lists / "ja-en.jsonl.gz", lists / "zh-en.jsonl.gz"]),
    ]
    rows = {}
    for sources, keywords in inputs:
        mined, aligned = (Path(tempfile.mkdtemp(dir=scratch)) for _ in range(2))
        miner.run(*sources, workspace=mined)
        miner.keywords(*keywords, workspace=aligned)
        cases = {
            "search": (mined, ["search", "temple bank"], partial(miner.search, "temple bank")),
            "keywords": (None, ["keywords", *keywords], partial(miner.keywords, *keywords)),
            "keywords --method paper": (
                None,
                ["keywords", *keywords, "--method", "paper"],
                partial(miner.keywords, *keywords, method="paper"),
            ),
            "pivot": (aligned, ["pivot"], miner.pivot),
        }
        for name in ("categories", "pairs", "terms"):
            cases[f"{name} --method paper"] = (
                mined,
                [name, "--method", "paper"],
                partial(getattr(miner, name), method="paper"),
            )
        for suffix in (".tbx", ".xlsx", ".csv", ".txt", ".tsv", ".tmx"):
            out = scratch / f"out{suffix}"
            cases[f"export {suffix}"] = mined, ["export", out, "--force"], partial(miner.export, out, force=True)
        for name, (base, arguments, call) in cases.items():
            rows.setdefault(name, [f"`{name}`"]).extend(both_ways(base, scratch, arguments, call))
    yield markdown(
        ["Command", "The example, shell", "Python", f"{largest.name} or {lists.name}, shell", "Python"],
        list(rows.values()),
    )
    yield review_table(mined)


def review_table(work: Path) -> str:
    from playwright.sync_api import sync_playwright

    with miner.review(workspace=work) as review, sync_playwright() as playwright:
        header, *lines = (work / "results/terms.tsv").read_text(encoding="utf-8").splitlines(keepends=True)
        more = (f"続{lines[number % len(lines)]}" for number in range(REVIEWED - len(lines)))
        (work / "results/terms.tsv").write_text("".join([header, *lines, *more]), encoding="utf-8")
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()

        def press(keys: str):
            return lambda: (page.keyboard.type(keys), page.evaluate("review.queue"))

        def search(text: str):
            return lambda: (page.get_by_label("Search").fill(text), page.evaluate("page.loading"))

        actions = {
            "Opening": lambda: (page.goto(review.url), page.evaluate("review.queue")),
            "The first decision": press("a"),
            "50 more": press("ar" * 25),
            "The first search": search("temple"),
            "The next": search("神社"),
        }
        return markdown(
            [f"Review, {REVIEWED:,} entries", "Time"], [[name, timed(action)] for name, action in actions.items()]
        )


def first_run_tables(folder: Path, scratch: Path):
    empty = {"TAIYAKU_CACHE": str(scratch / "empty/cache"), "NUMBA_CACHE_DIR": str(scratch / "empty/kernels")}
    command = [TAIYAKU, "run", ROOT / "examples/ja.jsonl", ROOT / "examples/en.jsonl"]
    work = scratch / "work"
    costs = [run(*command, "-w", work, fresh=work, repeats=1, **empty) for _ in range(2)]
    rows = [
        [name, f"{cost.seconds:.1f} s"] for name, cost in zip(("With empty caches", "Afterwards"), costs, strict=True)
    ]
    yield markdown(["`run` on the example", "Time"], rows)
