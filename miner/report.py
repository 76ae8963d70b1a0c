"""report.html: every up-to-date result in one page that needs nothing else."""

from importlib.metadata import version
from pathlib import Path

import msgspec
from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from taiyaku.indexer.files import aside
from taiyaku.miner.stages import current_stages
from taiyaku.miner.workspace import Workspace

SHOWN = ("terms.tsv", "documents.tsv", "categories.tsv", "category-trees.tsv", "predicted.tsv")


def write_report(workspace: Workspace) -> Path:
    path = workspace.results / "report.html"
    with aside(path) as draft:
        draft.write_bytes(render(workspace).encode())
    return path


def templates() -> Environment:
    return Environment(loader=PackageLoader("taiyaku.miner"), autoescape=True, trim_blocks=True, lstrip_blocks=True)


def render(workspace: Workspace) -> str:
    """The page carries the result files as they are, and its script draws the rows in view."""
    stages = [workspace.manifest.stages[stage] for stage in current_stages(workspace)]
    files = [name for stage in stages for name in stage.files if name in SHOWN]
    tables = {name: (workspace.results / name).read_text(encoding="utf-8") for name in files}
    return (
        templates()
        .get_template("page.html")
        .render(
            # With every < escaped, no text of the user's can end the script element.
            tables=Markup(msgspec.json.encode(tables).replace(b"<", rb"\u003c").decode()),
            sources=[(Path(source.path).name, source) for source in workspace.manifest.sources],
            notes=[note for stage in stages for note in stage.notes],
            version=version("taiyaku"),
        )
    )
