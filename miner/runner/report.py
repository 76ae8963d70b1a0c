"""report.html: every up-to-date result in one page that needs nothing else. The review page is the same frame."""

import zlib
from collections.abc import Sequence
from importlib.metadata import version
from itertools import compress, islice, takewhile
from pathlib import Path

import msgspec
from jinja2 import Environment, PackageLoader

from taiyaku.indexer.storage.files import atomic_write
from taiyaku.indexer.text.documents import LANGUAGE_NAMES
from taiyaku.miner.query.matching import FOLDING
from taiyaku.miner.workspace.folder import Workspace
from taiyaku.miner.workspace.freshness import current_stages
from taiyaku.miner.workspace.registry import TABLES

SHOWN = {name for name, table in TABLES.items() if table.is_shown}
MAX_ROWS = 100_000  # Of each table; a browser would choke on many more.
LONG_COLUMNS = {
    f"{side}_{name}" for side in ("ja", "en") for name in ("example", "seen_as", "id", "source", "definition")
}
BLOCK = 500  # Rows.
FIRST_ROWS = 2000
MAX_DETAILS = 2_000_000  # Bytes of a table's long columns, compressed.
COMPRESSION = 5
SLOT = "\0tables\0"


def write_report(workspace: Workspace) -> Path:
    """The page carries the result files compressed, and its script draws the rows in view."""
    path = workspace.results / "report.html"
    records = workspace.manifest.stages
    current = current_stages(workspace)
    notes = [note for stage in current for note in records[stage].notes]
    if stale := [stage for stage in records if stage not in current and set(records[stage].files).intersection(SHOWN)]:
        notes.append(f"Out of date, and not shown: {', '.join(stale)}. Run their commands again.")
    heads, tails = {}, {}
    for name in (name for stage in current for name in records[stage].files if name in SHOWN):
        with (workspace.results / name).open("rb") as stream:
            header = stream.readline()
            heads[name], tails[name] = _packed(header, list(islice(stream, MAX_ROWS)))
            if stream.readline():
                notes.append(f"This page has the first {MAX_ROWS:,} rows of {name}; the file beside it has them all.")
    before, between, after = render_page(workspace, "report", notes).rsplit(SLOT, 2)
    with atomic_write(path) as draft, draft.open("wb") as stream:
        stream.writelines([before.encode(), msgspec.json.encode(heads), between.encode()])  # Bytes become base64.
        stream.writelines([msgspec.json.encode(tails), after.encode()])
    return path


def _packed(header: bytes, lines: list[bytes]) -> tuple[dict[str, object], dict[str, object]]:
    """What the page opens with, and what it reads meanwhile. Only the first rows keep their long columns."""
    is_long = [column.decode() in LONG_COLUMNS for column in header[:-1].split(b"\t")]
    is_short = [not flag for flag in is_long]

    def pack(rows: list[bytes], wanted: list[bool]) -> bytes:
        cut = (b"\t".join(compress(line[:-1].split(b"\t"), wanted)) for line in [header, *rows])
        return zlib.compress(b"\n".join([*cut, b""]), COMPRESSION)

    details: list[bytes] = []
    starts = range(0, len(lines) if any(is_long) else 0, BLOCK)
    for start in takewhile(lambda _: sum(map(len, details)) < MAX_DETAILS, starts):
        details.append(pack(lines[start : start + BLOCK], is_long))
    first = {"size": len(lines), "block": BLOCK, "rows": pack(lines[:FIRST_ROWS], is_short), "details": details[:1]}
    return first, {"rows": pack(lines[FIRST_ROWS:], is_short), "details": details[1:]}


def templates() -> Environment:
    return Environment(
        loader=PackageLoader("taiyaku.miner.runner"), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )


def render_page(workspace: Workspace, purpose: str, notes: Sequence[str] = ()) -> str:
    manifest = workspace.manifest
    sources = [
        f"{Path(source.path).name}: {source.documents:,} {LANGUAGE_NAMES[source.language]} documents"
        for source in manifest.sources
    ]
    sources += [f"{Path(source.path).name}: {sum(source.lists.values()):,} keyword lists" for source in manifest.lists]
    page = templates().get_template("page.html")
    return page.render(
        folding=FOLDING, purpose=purpose, tables=SLOT, sources=sources, notes=notes, version=version("taiyaku")
    )
