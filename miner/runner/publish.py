"""Result files as an engine indexes them."""

from collections.abc import Iterator
from pathlib import Path

from taiyaku.indexer.engines.protocol import ResultTable
from taiyaku.miner.workspace.columns import TYPES, typed
from taiyaku.miner.workspace.signatures import sign
from taiyaku.miner.workspace.tsv import header_of, stream_table

FIELDS = {
    "date": "ja_date en_date",
    "text": "title ja_title en_title ja_example en_example ja_definition en_definition",
}


def result_table(name: str, path: Path, digest: str) -> ResultTable:
    with path.open("rb") as stream:
        size = sum(1 for _ in stream) - 1
    columns = {column: TYPES.get(column, "list").replace("list", "keyword") for column in header_of(path)}
    columns |= {column: kind for kind, names in FIELDS.items() for column in names.split() if column in columns}
    if name not in ("pairs", "categories"):
        columns |= {column: "term" for column in ("ja", "en", "zh") if column in columns}

    def rows() -> Iterator[dict[str, object]]:
        return (dict(typed({column: cell for column, cell in row.items() if cell})) for row in stream_table(path))

    return ResultTable(sign(digest, columns), size, columns, rows)
