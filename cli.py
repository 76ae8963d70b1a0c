"""The command line. Each command parses its options, makes one call to the miner, and prints."""

import inspect
import re
import sys
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from taiyaku import miner

if TYPE_CHECKING:
    from taiyaku.miner import SourceRecord, StageResult, Status

app = typer.Typer(
    help="Mine a bilingual glossary, with evidence, from unaligned Japanese and English documents.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

DEFAULT_WORKSPACE = Path("taiyaku-work")
Workspace = Annotated[Path, typer.Option("--workspace", "-w", help="The folder for analysed text and results.")]
Jobs = Annotated[int | None, typer.Option(help="Cores to use; by default all. It never changes a result.")]
Days = Annotated[
    int | None, typer.Option(help="Pair only documents this many days apart. By default the lag is learnt.")
]
Dictionary = Annotated[list[Path] | None, typer.Option(help="Your own Japanese-English dictionary. May be repeated.")]
Encoding = Annotated[
    str | None, typer.Option(help="The encoding of text files, if it is not recognised (cp932, euc_jp).")
]
MinScore = Annotated[float | None, typer.Option(help="Moves the cut-off, from 0 to 1.")]
LanguageOption = Annotated[
    Literal["ja", "en"] | None, typer.Option("--language", "-l", help="The documents' language.")
]

Engine = Annotated[
    str | None, typer.Option(metavar="URL", help='An Elasticsearch or OpenSearch cluster, or "embedded". Remembered.')
]
Prefix = Annotated[
    str | None, typer.Option(help="Starts the names of the indices. Another workspace's lends its documents.")
]
CaFile = Annotated[Path | None, typer.Option(help="The certificate of the server's CA. Remembered.")]
Shards = Annotated[int | None, typer.Option(help="Shards for each new index; by default 1.")]
Replicas = Annotated[
    int | None, typer.Option(help="Replicas for each new index; by default 1 if there is a second node.")
]


def shared_options(
    workspace: Workspace = DEFAULT_WORKSPACE,
    dictionary: Dictionary = None,
    jobs: Jobs = None,
    engine: Engine = None,
    prefix: Prefix = None,
    ca_file: CaFile = None,
    shards: Shards = None,
    replicas: Replicas = None,
) -> None: ...


def command(function: Callable[..., None]) -> None:
    """Registers a command whose `**options` stands for the shared options."""
    own = list(inspect.signature(function).parameters.values())[:-1]
    shared = inspect.signature(shared_options).parameters.values()
    function.__dict__["__signature__"] = inspect.Signature([*own, *shared])
    function.__annotations__ |= shared_options.__annotations__
    app.command()(function)


def show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"taiyaku {version('taiyaku')}")
        raise typer.Exit


@app.callback()
def main_options(
    version: Annotated[
        bool, typer.Option("--version", callback=show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None: ...


@command
def run(
    ja: Annotated[Path | None, typer.Argument(help="The Japanese source.")] = None,
    en: Annotated[Path | None, typer.Argument(help="The English source.")] = None,
    days: Days = None,
    encoding: Encoding = None,
    **options: Any,
) -> None:
    """Go from two sources to a glossary and a report.

    Without sources, it mines what the workspace already holds. Example: taiyaku run ja.jsonl en.jsonl
    """
    result = miner.run(ja, en, days=days, encoding=encoding, **options)
    for source in result.sources:
        print_source(source)
    for stage in (result.pairs, result.categories, result.terms):
        print_counts(stage)
    print_head(result.terms)
    print(f"\nResults are in {result.report.parent}. Open {result.report} in a browser.")
    print_cluster(miner.status(options["workspace"]))


@command
def index(
    source: Annotated[Path, typer.Argument(help="The documents to add.")],
    language: LanguageOption = None,
    encoding: Encoding = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take the source out of the workspace instead.")] = False,
    **options: Any,
) -> None:
    """Add a source, or replace the documents of one added before.

    Example: taiyaku index march.jsonl --language ja
    """
    if remove:
        print(f"Removed {miner.remove(source, **options).documents:,} documents.")
    elif language is None:
        raise typer.BadParameter("say which language the source is in: ja or en", param_hint="--language")
    else:
        print_source(miner.index(source, language, encoding=encoding, **options))


@command
def pairs(days: Days = None, min_score: MinScore = None, **options: Any) -> None:
    """Find related documents.

    Example: taiyaku pairs --days 3
    """
    print_stage(miner.pairs(days=days, min_score=min_score, **options), ("ja_title", "en_title", "score"))


@command
def categories(min_score: MinScore = None, **options: Any) -> None:
    """Match the categories of the two languages.

    Example: taiyaku categories --min-score 0.3
    """
    print_stage(miner.categories(min_score=min_score, **options))


@command
def terms(min_score: MinScore = None, **options: Any) -> None:
    """Extract sentence pairs and the glossary.

    Example: taiyaku terms --min-score 0.7
    """
    print_stage(miner.terms(min_score=min_score, **options))


@command
def search(
    text: Annotated[list[str], typer.Argument(help="The query, in Japanese or English.")],
    category: Annotated[
        list[str] | None, typer.Option(help="Only this category and those below it. May be repeated.")
    ] = None,
    since: Annotated[str | None, typer.Option("--from", help="Only documents of this date or later.")] = None,
    until: Annotated[str | None, typer.Option("--to", help="Only documents of this date or earlier.")] = None,
    limit: Annotated[int, typer.Option(help="Documents to show in each language.")] = 10,
    **options: Any,
) -> None:
    """Find documents in both languages from a query in either.

    Example: taiyaku search "interest rate" --from 2024-03-01
    """
    hits = miner.search(" ".join(text), category=category or (), since=since, until=until, limit=limit, **options)
    for hit in hits:
        say(f"{hit.language}  {hit.id}  {hit.title}")
        if details := " · ".join(filter(None, [hit.date, *hit.categories])):
            say(f"    {details}")
        say(f"    {hit.snippet}")
    if not hits:
        print("No document matches.", file=sys.stderr)


@app.command()
def kibana(
    url: Annotated[str, typer.Argument(help="Kibana's address, with /s/SPACE for a space.")],
    workspace: Workspace = DEFAULT_WORKSPACE,
    prefix: Annotated[str | None, typer.Option(help="The indices' prefix, instead of a workspace.")] = None,
    ca_file: CaFile = None,
) -> None:
    """Load data views, saved searches and a dashboard into Kibana.

    Example: taiyaku kibana http://127.0.0.1:5601
    """
    print(f"The dashboard is at {miner.kibana(url, workspace=workspace, prefix=prefix, ca_file=ca_file)}")


@command
def drop(**options: Any) -> None:
    """Delete the workspace's indices from its cluster.

    The workspace keeps its documents and results, on the embedded engine. Example: taiyaku drop -w taiyaku-work
    """
    print(f"Deleted: {', '.join(miner.drop(**options)) or 'nothing'}")


@app.command()
def status(workspace: Workspace = DEFAULT_WORKSPACE) -> None:
    """Show a workspace's sources and which results are up to date.

    Example: taiyaku status -w taiyaku-work
    """
    found = miner.status(workspace)
    say(f"Workspace {found.workspace}, format {found.format}")
    print_cluster(found)
    for source in found.sources:
        print_source(source)
        if source.path in found.changed:
            print("  has changed, and will be read again")
    for dictionary in found.dictionaries:
        say(f"Dictionary {dictionary}")
    for stage, state in found.states.items():
        print(f"{stage}: {state}" + (f" ({counts(found.results[stage])})" if stage in found.results else ""))


def say(text: str) -> None:
    """Prints users' text without the control characters that a terminal would obey."""
    print(re.sub("[\x00-\x1f\x7f-\x9f]", " ", text))


def counts(result: "StageResult") -> str:
    return ", ".join(f"{count:,} {name}" for name, count in result.counts.items())


def print_source(source: "SourceRecord") -> None:
    details = f"{source.documents:,} documents, {source.dated:,} dated, {source.categories:,} categories"
    say(
        f"{source.language}: {Path(source.path).name}: {details}"
        + f", {len(source.skipped):,} skipped" * bool(source.skipped)
    )
    for reason in source.skipped[:10]:
        say(f"  skipped {reason}")
    if len(source.skipped) > 10:
        print(f"  and {len(source.skipped) - 10:,} more, listed in workspace.json")


def print_cluster(status: "Status") -> None:
    if cluster := status.cluster:
        borrowed = f", documents from {cluster.borrowed}" if cluster.borrowed else ""
        print(f"Cluster {', '.join(cluster.urls)}, prefix {cluster.prefix}{borrowed}")


def print_counts(result: "StageResult") -> None:
    print(f"{result.stage}: {counts(result)}" + " (up to date, skipped)" * result.skipped)
    for note in result.notes:
        say(f"  {note}")


def print_stage(result: "StageResult", columns: Sequence[str] = ("ja", "en", "score")) -> None:
    print_counts(result)
    print_head(result, columns)
    print(f"\nResults: {', '.join(map(str, result.files))}")


def print_head(result: "StageResult", columns: Sequence[str] = ("ja", "en", "score")) -> None:
    def width(text: str) -> int:
        return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)

    rows = [[row[column][:44] for column in columns] for row in result.rows(10)]
    widths = [max(map(width, cells)) for cells in zip(*rows, strict=True)]
    if rows:
        print()
    for row in rows:
        say("".join(f"  {cell}{' ' * (room - width(cell))}" for cell, room in zip(row, widths, strict=True)).rstrip())


def main() -> None:
    # A console that cannot show Japanese must not end a finished run with an error.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="taiyaku")
    except miner.TaiyakuError as error:
        sys.exit(f"taiyaku: error: {error}")
    except OSError as error:
        sys.exit(f"taiyaku: error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
