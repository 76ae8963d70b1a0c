import json
import subprocess
import sys
from pathlib import Path

from taiyaku.indexer.text.analysis import SourceAnalysis
from taiyaku.indexer.text.documents import Document
from taiyaku.miner.workspace.tsv import read_table

ROOT = Path(__file__).parent.parent
JA, EN = ROOT / "examples/ja.jsonl", ROOT / "examples/en.jsonl"
TRUE_PAIRS = {(row["ja"], row["en"]) for row in read_table(ROOT / "tests/example_pairs.tsv")}
KEYWORDS, TRUE_KEYWORDS = ROOT / "examples/keywords.jsonl", read_table(ROOT / "tests/example_keywords.tsv")
COMMAND = [sys.executable, "-P", "-c", "from taiyaku.cli import main; main()"]


def taiyaku(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def write_jsonl(path, documents, encoding="utf-8"):
    path.write_text(
        "".join(json.dumps(document, ensure_ascii=False) + "\n" for document in documents), encoding=encoding
    )
    return path


def table(workspace, name):
    return read_table(Path(workspace) / "results" / name)


def pairs_in(workspace, name, columns=("ja", "en")):
    return {tuple(row[column] for column in columns) for row in table(workspace, name)}


def snapshot(folder, pattern="*"):
    return {
        path.relative_to(folder): path.read_bytes()
        for path in folder.rglob(pattern)
        if path.is_file() and path.name != ".lock"
    }


def corpus_of(language, *texts, dates=None, categories=None):
    documents = (
        Document(str(n), "", text, "", dates[n] if dates else "", categories[n] if categories else (), f"line {n}")
        for n, text in enumerate(texts)
    )
    return SourceAnalysis("test", language).analyse(documents)
