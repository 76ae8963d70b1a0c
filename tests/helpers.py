import json
import subprocess
import sys
from pathlib import Path

import openpyxl

from taiyaku.indexer.text.analysis import SourceAnalysis
from taiyaku.indexer.text.documents import Document, Known
from taiyaku.miner.reviewing.store import ReviewStore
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
    return SourceAnalysis("test", language).analyse(Known(language, document) for document in documents)


def decided(workspace, name="terms.tsv"):
    """As a new process would read them."""
    store = ReviewStore(workspace)
    marks = {
        store.table(name).pair(row): (row["status"], row["usage"], row["note"])
        for row in store.rows(name)
        if "status" in row
    }
    return {pair: own for pair, own in marks.items() if any(own)}


def edited_workbook(path, changes, name="returned.xlsx"):
    """A copy of an exported workbook, with cells changed in the rows of some pairs."""
    book = openpyxl.load_workbook(path)
    header, *rows = book.active.rows
    for row in rows:
        cells = dict(zip((cell.value for cell in header), row, strict=True))
        for column, value in changes.get((cells["ja"].value, cells["en"].value), {}).items():
            cells[column].value = value
    book.save(path.with_name(name))
    return path.with_name(name)
