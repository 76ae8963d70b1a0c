"""The call behind `export`: which entries leave, in which format."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from taiyaku.indexer.errors import InputError, WorkspaceError
from taiyaku.indexer.readers.dictionaries import table_pairs
from taiyaku.indexer.readers.tables import table_rows
from taiyaku.indexer.readers.tbx import Termbase
from taiyaku.indexer.storage.files import atomic_write
from taiyaku.miner.exporting.writers import excel, markup, plain
from taiyaku.miner.exporting.writers.selection import Selection
from taiyaku.miner.reviewing.filters import NEWNESS, STATUSES, Filters, categories_in
from taiyaku.miner.reviewing.store import ReviewStore
from taiyaku.miner.workspace.decisions import pair_key
from taiyaku.miner.workspace.folder import DEFAULT, Location
from taiyaku.miner.workspace.options import existing, given, one_of
from taiyaku.miner.workspace.registry import REVIEWABLE, Pair
from taiyaku.miner.workspace.tsv import Row, read_table

WRITERS: dict[str, Callable[[Selection, Path], None]] = {
    "tbx": markup.write_tbx,
    "tbx3": partial(markup.write_tbx, is_version_3=True),
    "xlsx": excel.write_excel,
    "csv": plain.write_csv,
    "omegat": plain.write_omegat,
    "deepl": plain.write_deepl,
    "tmx": markup.write_tmx,
}
EXTENSIONS = {
    ".tbx": "tbx",
    ".xlsx": "xlsx",
    ".csv": "csv",
    ".txt": "omegat",
    ".utf8": "omegat",
    ".tsv": "deepl",
    ".tmx": "tmx",
}
MERGERS = {"tbx": markup.merge_tbx, "xlsx": excel.merge_excel} | dict.fromkeys(
    ("csv", "omegat", "deepl"), plain.merge_delimited
)
DIRECTIONS = {
    "ja-en": "ja-en",
    "en-ja": "ja-en",
    "zh-en": "zh-en",
    "en-zh": "zh-en",
    "ja-zh": "ja-zh",
    "zh-ja": "ja-zh",
}


@dataclass(frozen=True)
class Export:
    path: Path
    format: str
    direction: str
    entries: int
    left_out: dict[str, int]  # By reason, of the entries that passed the filters.


def export(
    out: Location,
    *,
    workspace: Location = DEFAULT,
    format: str | None = None,
    direction: str | None = None,
    glossary: str | None = None,
    merge: Location | None = None,
    force: bool = False,
    search: str | None = None,
    kind: str | None = None,
    category: str | None = None,
    min_score: float | None = None,
    newness: str | None = None,
    status: str | None = None,
) -> Export:
    """Writes a glossary, or with TMX the sentence pairs. Rejected entries never leave."""
    path = Path(out)
    filters = Filters(search, kind, category, min_score, newness, status)
    given(min_score=min_score)
    one_of("newness", newness, NEWNESS)
    one_of("status", status, [name for name in STATUSES if name != "rejected"])
    format = _format(path, format, Path(merge) if existing(merge) and merge else None)
    if path.is_dir() or (path.exists() and not force):
        raise InputError(f"{path} exists. Choose another name{'' if path.is_dir() else ', or replace it with --force'}")
    store = ReviewStore(workspace)
    direction, names = _tables(store, direction, "terms" if format == "tmx" else glossary)
    store.refresh(names)
    source, target = direction.split("-")
    selection = Selection(
        (source, target), _sentences(store, filters) if format == "tmx" else _entries(store, names, filters)
    )

    left_out = {}
    for reason, narrowed in _narrowings(selection, format, Path(merge) if merge else None):
        if dropped := len(selection.rows) - len(narrowed.rows):
            left_out[reason] = dropped
        selection = narrowed
    if not selection.rows and merge is None:
        raise InputError("there is nothing to export: no entry passes the filters")
    with atomic_write(path) as draft:
        MERGERS[format](selection, Path(merge), draft) if merge else WRITERS[format](selection, draft)
    return Export(path, format, direction, len(selection.rows), left_out)


def _format(path: Path, format: str | None, merge: Path | None) -> str:
    one_of("format", format, WRITERS)
    if (format := format or EXTENSIONS.get(path.suffix.lower())) is None:
        raise InputError(f"{path}: end the name in one of {' '.join(EXTENSIONS)}, or give --format")
    if merge is None:
        return format
    if (format := format.removesuffix("3")) not in MERGERS or merge.suffix.lower() != path.suffix.lower():
        raise InputError(
            "--merge makes a copy of a TBX, Excel, CSV, OmegaT or DeepL file, so both names need the same extension"
        )
    return format


def _tables(store: ReviewStore, direction: str | None, glossary: str | None) -> tuple[str, list[str]]:
    """Without a direction, that of the first glossary there is. Mined terms and keywords make one glossary."""
    one_of("direction", direction, DIRECTIONS)
    one_of("glossary", glossary, ("terms", "keywords", "pivot"))
    names = [
        name for name in store.names() if name.startswith(glossary or "") and REVIEWABLE[name].subject in DIRECTIONS
    ]
    direction = direction or next((REVIEWABLE[name].subject for name in names), "ja-en")
    if not (names := [name for name in names if REVIEWABLE[name].subject == DIRECTIONS[direction]]):
        command = {"ja-en": "run" if glossary != "keywords" else "keywords", "zh-en": "keywords", "ja-zh": "pivot"}[
            DIRECTIONS[direction]
        ]
        raise WorkspaceError(
            f"{store.folder} has no {direction} {glossary or 'glossary'} yet; `taiyaku {command}` makes one"
        )
    return direction, names


def _entries(store: ReviewStore, names: list[str], filters: Filters) -> list[Row]:
    tables = [(store.table(name), store.rows(name)) for name in names]
    everything = [row for _, rows in tables for row in rows]
    for option, value in (("kind", filters.kind), ("category", filters.category)):
        cells = (row.get("categories" if option == "category" else option, "") for row in everything)
        if value and value not in (known := categories_in(cells)):
            raise InputError(
                f"no entry has the {option} {value!r}. There are: {', '.join(sorted(known)[:20]) or 'none'}"
            )
    found: dict[Pair, Row] = {}
    for table, rows in tables:
        for row in filters.apply(rows):
            # A pair that is no longer mined leaves only if someone vouched for it.
            if row.get("status") == "accepted" or (row.get("score") and row.get("status") != "rejected"):
                pair = table.pair(row)
                found.setdefault(table.key(pair) if len(tables) > 1 else pair, row | {"table": table.name})
    return list(found.values())


def _sentences(store: ReviewStore, filters: Filters) -> list[Row]:
    if filters != Filters(filters.search, min_score=filters.min_score):
        raise InputError("TMX holds sentence pairs, which only --search and --min-score can filter")
    return list(filters.apply(read_table(store.folder / "results/sentences.tsv")))


def _narrowings(selection: Selection, format: str, merge: Path | None) -> Iterator[tuple[str, Selection]]:
    """What a format or a termbase cannot take, one reason at a time."""

    def without(is_unwanted: Callable[[Row], bool]) -> Selection:
        return selection._replace(rows=[row for row in selection.rows if not is_unwanted(row)])

    # Where there is no field to mark it in, a forbidden term would pass for a good one.
    if format in ("omegat", "deepl") or (merge and format != "tbx"):
        yield "forbidden", (selection := without(lambda row: row.get("usage") == "forbidden"))
    if merge:
        subject = DIRECTIONS["-".join(selection.sides)]
        step = 1 if subject == "-".join(selection.sides) else -1
        pairs = list(_pairs_in(merge, format, selection.sides))
        listed = {pair_key(subject, *pair[::step]) for pair in pairs}
        sources = {source for source, _ in pairs}
        yield (
            "already in the termbase",
            (selection := without(lambda row: pair_key(subject, *selection.pair(row)[::step]) in listed)),
        )
        if format == "deepl":
            yield (
                "translated otherwise in the termbase",
                (selection := without(lambda row: selection.pair(row)[0] in sources)),
            )
    if format == "omegat":
        yield "starting with #", plain.for_omegat(selection)
    if format == "deepl":
        yield "a second translation of a term, or too long", plain.for_deepl(selection)


def _pairs_in(path: Path, format: str, sides: Pair) -> Iterator[Pair]:
    if format == "tbx":
        return Termbase(path).pairs(sides)
    tables = [iter(rows) for _, rows in excel.glossary_sheets(path, sides)] if format == "xlsx" else []
    return (pair for rows in tables or [table_rows(path)] for pair in table_pairs(path, rows, sides=sides))
