"""What the columns of result files hold. Any other holds text."""

from collections.abc import Callable

from taiyaku.miner.workspace.tsv import LIST_SEPARATOR, Row

Value = str | int | float | bool | list[str] | None

_NAMES = {
    "float": "score probability termhood likeness context han strength",
    "integer": "count ja_count zh_count pairs documents ja_documents en_documents ja_predicted en_predicted uses segment",
    "boolean": "in_dictionary core",
    "list": "variants categories shared_terms ja_examples en_examples",
}
TYPES = {column: kind for kind, names in _NAMES.items() for column in names.split()}
PARSERS: dict[str, Callable[[str], Value]] = {"float": float, "integer": int, "boolean": "yes".__eq__}


def typed(row: Row) -> dict[str, Value]:
    """An empty number or flag is None."""

    def parse(column: str, cell: str) -> Value:
        kind = TYPES.get(column)
        if kind == "list":
            return cell.split(LIST_SEPARATOR) if cell else []
        return cell if kind is None else PARSERS[kind](cell) if cell else None

    return {column: parse(column, cell) for column, cell in row.items()}
