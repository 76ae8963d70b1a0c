"""The call behind `export`: which entries leave, in which format."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from taiyaku.indexer.errors import InputError, WorkspaceError
from taiyaku.indexer.readers.pair_tables import table_pairs
from taiyaku.indexer.readers.tables import table_rows
from taiyaku.indexer.readers.termbases import Termbase
from taiyaku.indexer.storage.files import replacing
from taiyaku.miner.decisions.model import pair_key
from taiyaku.miner.exporting import machine
from taiyaku.miner.exporting.entries import usable_entries
from taiyaku.miner.exporting.filters import NEWNESS, STATUSES, Filters, categories_in
from taiyaku.miner.exporting.writers import excel, markup, plain
from taiyaku.miner.exporting.writers.selection import Selection
from taiyaku.miner.reviewing.store import ReviewStore
from taiyaku.miner.workspace.folder import DEFAULT, Location
from taiyaku.miner.workspace.options import existing, given, listed, one_of
from taiyaku.miner.workspace.registry import REVIEWABLE, Pair
from taiyaku.miner.workspace.tsv import Row, read_table

WRITERS: dict[str, Callable[[Selection, Path], None]] = {
    "tbx": markup.write_tbx,
    "tbx3": partial(markup.write_tbx, is_version_3=True),
    "xlsx": excel.write_excel,
    "csv": plain.write_csv,
    "omegat": plain.write_omegat,
    "deepl": plain.write_deepl,
    "json": plain.write_json,
    "tmx": markup.write_tmx,
}
EXTENSIONS = {
    ".tbx": "tbx",
    ".xlsx": "xlsx",
    ".csv": "csv",
    ".txt": "omegat",
    ".utf8": "omegat",
    ".tsv": "deepl",
    ".json": "json",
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
    kind: str | Sequence[str] | None = None,
    category: str | Sequence[str] | None = None,
    min_score: float | None = None,
    newness: str | Sequence[str] | None = None,
    status: str | Sequence[str] | None = None,
    min_count: int | None = None,
    min_probability: float | None = None,
    core: bool = False,
    top: int | None = None,
) -> Export:
    """Writes a glossary, or with TMX the sentence pairs. Rejected entries never leave."""
    path = Path(out)
    given(min_score=min_score, min_count=min_count, min_probability=min_probability)
    if top is not None and top < 1:
        raise InputError(f"--top must be at least 1, not {top}")
    filters = Filters(
        search,
        min_score,
        listed(kind),
        listed(category),
        listed(newness),
        listed(status),
        min_count,
        min_probability,
        core,
    )
    for name, values, allowed in (("newness", filters.newness, NEWNESS), ("status", filters.statuses, STATUSES)):
        for value in values:
            one_of(name, value, allowed)
    format = _format(path, format, Path(merge) if existing(merge) and merge else None)
    if path.is_dir() or (path.exists() and not force):
        raise InputError(f"{path} exists. Choose another name{'' if path.is_dir() else ', or replace it with --force'}")
    store = ReviewStore(workspace)
    direction, names = choose_tables(store, direction, "terms" if format == "tmx" else glossary)
    store.refresh(names)
    source, target = direction.split("-")
    termbase = Path(merge) if merge else None
    everything = _sentences(store, filters) if format == "tmx" else _entries(store, names, filters)
    selection = Selection((source, target), filters.apply(everything))
    left_out = {}
    for reason, narrow in _limits(selection, everything, format, termbase, min_count):
        rows = narrow(selection.rows)
        if len(rows) < len(selection.rows):
            left_out[reason] = len(selection.rows) - len(rows)
        selection = selection._replace(rows=rows)
    selection = selection._replace(rows=selection.rows[:top])
    if not selection.rows and termbase is None:
        reasons = "; ".join(f"{count:,} left out: {reason}" for reason, count in left_out.items())
        raise InputError(f"there is nothing to export: {reasons or 'no entry passes the filters'}")
    with replacing(path, like=termbase) as draft:
        if termbase:
            MERGERS[format](selection, termbase, draft)
        else:
            WRITERS[format](selection, draft)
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


def choose_tables(store: ReviewStore, direction: str | None, glossary: str | None) -> tuple[str, list[str]]:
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
    rows = usable_entries(store, names)
    for option, column, values in (("kind", "kind", filters.kinds), ("category", "categories", filters.categories)):
        known = categories_in(row.get(column, "") for row in rows) if values else set()
        if unknown := set(values) - known:
            raise InputError(
                f"no entry has the {option} {min(unknown)!r}. There are: {', '.join(sorted(known)[:20]) or 'none'}"
            )
    return rows


def _sentences(store: ReviewStore, filters: Filters) -> list[Row]:
    if filters != Filters(filters.search, filters.min_score):
        raise InputError("TMX holds sentence pairs, which only --search, --min-score and --top can filter")
    return read_table(store.folder / "results/sentences.tsv")


def _limits(
    selection: Selection, everything: list[Row], format: str, merge: Path | None, min_count: int | None
) -> Iterator[tuple[str, Callable[[Sequence[Row]], list[Row]]]]:
    """Each reason for which a format or a termbase cannot take an entry, with a call that leaves the rest."""

    def keeping(is_kept: Callable[[Row], bool]) -> Callable[[Sequence[Row]], list[Row]]:
        return lambda rows: list(filter(is_kept, rows))

    # Where there is no field to mark it in, a forbidden term would pass for a good one.
    if format in ("omegat", "deepl") or (merge and format != "tbx"):
        yield "forbidden", keeping(lambda row: row.get("usage") != "forbidden")
    if format == "omegat":
        yield "starting with #", keeping(lambda row: not plain.is_comment(selection, row))
    if format == "deepl":
        yield "too long", keeping(partial(plain.fits_deepl, selection))
        yield (
            "neither accepted nor well attested (see --min-count)",
            keeping(lambda row: machine.is_well_attested(row, min_count)),
        )
        yield "not the dominant translation", lambda rows: machine.dominant(rows, everything, selection.sides)
    if merge:
        direction = "-".join(selection.sides)
        pairs = set(_pairs_in(merge, format, selection.sides))
        keys = {pair_key(direction, *pair) for pair in pairs}

        def is_new(row: Row) -> bool:
            """A forbidden spelling is news even if the termbase has another."""
            pair = selection.pair(row)
            return pair not in pairs if row.get("usage") == "forbidden" else pair_key(direction, *pair) not in keys

        yield "already in the termbase", keeping(is_new)
        if format == "deepl":
            sources = {source for source, _ in pairs}
            yield "translated otherwise in the termbase", keeping(lambda row: selection.pair(row)[0] not in sources)


def _pairs_in(path: Path, format: str, sides: Pair) -> Iterator[Pair]:
    if format == "tbx":
        return Termbase(path).pairs(sides)
    tables = [iter(rows) for _, rows in excel.glossary_sheets(path, sides)] if format == "xlsx" else []
    return (pair for rows in tables or [table_rows(path)] for pair in table_pairs(path, rows, sides=sides))
