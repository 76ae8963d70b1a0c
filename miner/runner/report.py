"""report.html: every up-to-date result in one page that needs nothing else. The review page is the same frame."""

from collections.abc import Sequence
from importlib.metadata import version
from itertools import islice
from pathlib import Path

import msgspec
from jinja2 import Environment, PackageLoader

from taiyaku.indexer.storage.files import atomic_write
from taiyaku.indexer.text.documents import LANGUAGE_NAMES
from taiyaku.miner.workspace.folder import Workspace
from taiyaku.miner.workspace.freshness import current_stages
from taiyaku.miner.workspace.registry import TABLES

SHOWN = {name for name, table in TABLES.items() if table.is_shown}
MAX_ROWS = 100_000  # Of each table; a browser would choke on many more.
SLOT = "\0tables\0"


def write_report(workspace: Workspace) -> Path:
    """The page carries the result files as they are, and its script draws the rows in view."""
    path = workspace.results / "report.html"
    records = workspace.manifest.stages
    current = current_stages(workspace)
    notes = [note for stage in current for note in records[stage].notes]
    if stale := [stage for stage in records if stage not in current and set(records[stage].files).intersection(SHOWN)]:
        notes.append(f"Out of date, and not shown: {', '.join(stale)}. Run their commands again.")
    tables = {}
    for name in (name for stage in current for name in records[stage].files if name in SHOWN):
        with (workspace.results / name).open("rb") as stream:
            tables[name] = b"".join(islice(stream, MAX_ROWS + 1)).decode()
            if stream.readline():
                notes.append(f"This page has the first {MAX_ROWS:,} rows of {name}; the file beside it has them all.")
    before, _, after = render_page(workspace, "report", notes).rpartition(SLOT)
    with atomic_write(path) as draft, draft.open("wb") as stream:
        # With every < escaped, no text of the user's can end the script element.
        stream.writelines([before.encode(), msgspec.json.encode(tables).replace(b"<", rb"\u003c"), after.encode()])
    return path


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
    return page.render(purpose=purpose, tables=SLOT, sources=sources, notes=notes, version=version("taiyaku"))
