"""Scoring any result against the user's own gold file."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.languages.term_keys import term_key
from taiyaku.indexer.readers.headers import (
    HEAD_ROWS,
    named_columns,
)
from taiyaku.indexer.readers.tables import table_rows
from taiyaku.indexer.storage.files import atomic_write
from taiyaku.miner.runner.report import templates
from taiyaku.miner.workspace.folder import DEFAULT, Location
from taiyaku.miner.workspace.tsv import read_table

KEYS = ("category", "id", "ja", "zh", "en")
OTHER_COLUMNS = {"id": ("id",), "category": ("category", "カテゴリ")}
CURVE_POINTS = 400


@dataclass(frozen=True)
class Evaluation:
    precision: float
    recall: float
    f1: float
    right: int
    judged: int  # Rows of the result.
    unjudged: int
    gold: int
    best_f1: float  # With the cut-off moved to `best_score`.
    best_score: float | None
    plot: Path


def evaluate(
    result: Location,
    gold: Location,
    *,
    workspace: Location = DEFAULT,
    partial: bool | None = None,
    plot: Location | None = None,
) -> Evaluation:
    """`result` is a file, or a name such as "terms". With `partial`, a row counts only if the gold has its first column.

    No gold glossary lists every term, so for term pairs `partial` is the default.
    """
    named = Path(workspace, "results", f"{'documents' if result == 'pairs' else result}.tsv")
    path = Path(result) if Path(result).is_file() or not named.is_file() else named
    try:
        rows = read_table(path)
    except ValueError, FileNotFoundError:
        raise InputError(f"{result} is not a result file, nor the name of one in {named.parent}") from None
    if not rows:
        raise InputError(f"{path} has no rows to score")
    columns, answers = _read_gold(
        Path(gold), [name for name in KEYS if name in rows[0] and not (name == "id" and "count" in rows[0])]
    )
    is_glossary = "count" in rows[0] or "zh_count" in rows[0]

    def key_of(cells: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(term_key, cells, columns, strict=True)) if is_glossary else tuple(cells)

    expected = set(map(key_of, answers))
    found: dict[tuple[str, ...], str] = {}
    for row in rows:
        found.setdefault(key_of(row[name] for name in columns), row.get("score", ""))
    listed = {key[0] for key in expected}
    judged = [key for key in found if key[0] in listed or not (is_glossary if partial is None else partial)]
    right = [0, *accumulate(key in expected for key in judged)]
    f1 = [2 * count / (rank + len(expected)) for rank, count in enumerate(right)]
    best = f1.index(max(f1))
    score = found[judged[best - 1]] if best else ""

    target = Path(plot) if plot else path.with_name(f"{path.stem}-curve.svg")
    if plot and (target.exists() or target.suffix != ".svg"):
        raise InputError(f"{target}: name a new file that ends in .svg")
    ranks = sorted({*range(1, len(right), len(right) // CURVE_POINTS + 1), len(judged)} - {0})
    points = [(right[rank] / len(expected), right[rank] / rank) for rank in ranks]
    with atomic_write(target) as draft:
        draft.write_text(
            templates().get_template("curve.svg").render(name=path.name, points=points, f1=f1[-1]), encoding="utf-8"
        )
    sizes = right[-1], len(judged), len(found) - len(judged), len(expected)
    return Evaluation(
        right[-1] / max(len(judged), 1),
        right[-1] / len(expected),
        f1[-1],
        *sizes,
        f1[best],
        float(score) if score else None,
        target,
    )


def _read_gold(path: Path, available: list[str]) -> tuple[list[str], list[list[str]]]:
    """The columns that the gold shares with the result. Without a header, it has the result's own, in order."""
    rows = list(table_rows(path))
    columns = dict(zip(available, range(len(rows[0][1]) if rows else 0), strict=False))
    for place, (_, cells) in enumerate(rows[:HEAD_ROWS]):
        found = named_columns(cells, OTHER_COLUMNS)
        headed = {name: found[name] for name in available if name in found}
        if len(headed) > 1:
            rows = rows[place + 1 :]
            columns = headed
            break
    if len(columns) < 2 or not rows:
        raise InputError(f"{path}: the gold needs rows with the columns {', '.join(available)}")
    for line, cells in rows:
        if not all(column < len(cells) and cells[column] for column in columns.values()):
            raise InputError(f"{path}, line {line}: the row needs the columns {', '.join(columns)}")
    return list(columns), [[cells[column] for column in columns.values()] for _, cells in rows]
