"""Prints the tables of docs/benchmarks.md: quality and speed beside the baselines, in one run.

    uv run benchmarks/run.py FOLDER [TABLE...]

FOLDER holds the sets, a folder each. Without a TABLE, `mining`.
"""

import sys
import tempfile
from pathlib import Path

import checking
import classes
import commands
import debian
import keywords
import mining
import paper
import scale
from measure import TAIYAKU, run

TABLES = {
    "mining": mining.tables,
    "debian": debian.tables,
    "comparable": mining.comparable_tables,
    "check": checking.tables,
    "classes": classes.tables,
    "paper": paper.tables,
    "keywords": keywords.tables,
    "few-lists": keywords.small_tables,
    "many-lists": keywords.large_tables,
    "retrieval": scale.retrieval_tables,
    "growth": scale.growth_tables,
    "integration": scale.integration_tables,
    "year": scale.year_tables,
    "formats": commands.format_tables,
    "commands": commands.command_tables,
    "first-run": commands.first_run_tables,
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(TABLES):
        sys.exit(f"{__doc__}\nTables: {', '.join(TABLES)}")
    folder = Path(sys.argv[1]).resolve()
    examples = Path(__file__).parent.parent / "examples"
    with tempfile.TemporaryDirectory() as scratch:
        run(TAIYAKU, "run", examples / "ja.jsonl", examples / "en.jsonl", "-w", Path(scratch, "warm-up"), repeats=1)
        for arguments in (
            ["keywords", examples / "keywords.jsonl"],
            ["keywords", "--method", "paper"],
            ["categories", "--method", "paper"],
        ):
            run(TAIYAKU, *arguments, "-w", Path(scratch, "warm-up"), repeats=1)
        for name in sys.argv[2:] or ["mining"]:
            for table in TABLES[name](folder, Path(scratch)):
                print(table, flush=True)
