"""Result files as an engine indexes them."""

from collections.abc import Callable, Iterator
from pathlib import Path

from taiyaku.indexer.engines.protocol import ResultTable
from taiyaku.miner.workspace.signatures import sign
from taiyaku.miner.workspace.tsv import LIST_SEPARATOR, stream_table

TYPES = {
    "float": "score probability likeness context han",
    "integer": "count ja_count zh_count pairs ja_documents en_documents ja_predicted en_predicted",
    "boolean": "in_dictionary",
    "date": "ja_date en_date",
    "text": "title ja_title en_title ja_example en_example",
}
LISTS = ("variants", "categories", "shared_terms", "ja_examples", "en_examples")
PARSERS: dict[str, Callable[[str], object]] = {"float": float, "integer": int, "boolean": "yes".__eq__}


def result_table(name: str, path: Path, digest: str) -> ResultTable:
    with path.open(encoding="utf-8", newline="\n") as stream:
        header = stream.readline().removesuffix("\n").split("\t")
        size = sum(1 for _ in stream)
    columns = dict.fromkeys(header, "keyword")
    columns |= {column: kind for kind, names in TYPES.items() for column in names.split() if column in columns}
    if name not in ("pairs", "categories"):
        columns |= {column: "term" for column in ("ja", "en", "zh") if column in columns}

    def parse(column: str, cell: str) -> object:
        return cell.split(LIST_SEPARATOR) if column in LISTS else PARSERS.get(columns[column], str)(cell)

    def rows() -> Iterator[dict[str, object]]:
        return ({column: parse(column, cell) for column, cell in row.items() if cell} for row in stream_table(path))

    return ResultTable(sign(digest, columns), size, columns, rows)
