"""The command line. Each command parses its options, makes one call to the miner, and prints."""

import re
import sys
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from taiyaku import miner

if TYPE_CHECKING:
    from taiyaku.miner import SourceRecord, StageResult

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


def show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"taiyaku {version('taiyaku')}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", callback=show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None: ...


@app.command()
def run(
    ja: Annotated[Path | None, typer.Argument(help="The Japanese source.")] = None,
    en: Annotated[Path | None, typer.Argument(help="The English source.")] = None,
    workspace: Workspace = DEFAULT_WORKSPACE,
    days: Days = None,
    dictionary: Dictionary = None,
    encoding: Encoding = None,
    jobs: Jobs = None,
) -> None:
    """Go from two sources to a glossary and a report.

    Without sources, it mines what the workspace already holds. Example: taiyaku run ja.jsonl en.jsonl
    """
    result = miner.run(
        ja, en, workspace=workspace, days=days, dictionary=dictionary or (), encoding=encoding, jobs=jobs
    )
    for source in result.sources:
        print_source(source)
    for stage in (result.pairs, result.categories, result.terms):
        print_counts(stage)
    print_head(result.terms)
    print(f"\nResults are in {result.report.parent}. Open {result.report} in a browser.")


@app.command()
def index(
    source: Annotated[Path, typer.Argument(help="The documents to add.")],
    language: LanguageOption = None,
    workspace: Workspace = DEFAULT_WORKSPACE,
    encoding: Encoding = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take the source out of the workspace instead.")] = False,
    jobs: Jobs = None,
) -> None:
    """Add a source, or replace the documents of one added before.

    Example: taiyaku index march.jsonl --language ja
    """
    if remove:
        print(f"Removed {miner.remove(source, workspace=workspace).documents:,} documents.")
    elif language is None:
        raise typer.BadParameter("say which language the source is in: ja or en", param_hint="--language")
    else:
        print_source(miner.index(source, language, workspace=workspace, encoding=encoding, jobs=jobs))


@app.command()
def pairs(
    workspace: Workspace = DEFAULT_WORKSPACE,
    days: Days = None,
    min_score: MinScore = None,
    dictionary: Dictionary = None,
    jobs: Jobs = None,
) -> None:
    """Find related documents.

    Example: taiyaku pairs --days 3
    """
    result = miner.pairs(workspace=workspace, days=days, min_score=min_score, dictionary=dictionary or None, jobs=jobs)
    print_stage(result, ("ja_title", "en_title", "score"))


@app.command()
def categories(
    workspace: Workspace = DEFAULT_WORKSPACE,
    min_score: MinScore = None,
    dictionary: Dictionary = None,
    jobs: Jobs = None,
) -> None:
    """Match the categories of the two languages.

    Example: taiyaku categories --min-score 0.3
    """
    print_stage(miner.categories(workspace=workspace, min_score=min_score, dictionary=dictionary or None, jobs=jobs))


@app.command()
def terms(
    workspace: Workspace = DEFAULT_WORKSPACE,
    min_score: MinScore = None,
    dictionary: Dictionary = None,
    jobs: Jobs = None,
) -> None:
    """Extract sentence pairs and the glossary.

    Example: taiyaku terms --min-score 0.7
    """
    print_stage(miner.terms(workspace=workspace, min_score=min_score, dictionary=dictionary or None, jobs=jobs))


@app.command()
def search(
    text: Annotated[list[str], typer.Argument(help="The query, in Japanese or English.")],
    workspace: Workspace = DEFAULT_WORKSPACE,
    category: Annotated[
        list[str] | None, typer.Option(help="Only this category and those below it. May be repeated.")
    ] = None,
    since: Annotated[str | None, typer.Option("--from", help="Only documents of this date or later.")] = None,
    until: Annotated[str | None, typer.Option("--to", help="Only documents of this date or earlier.")] = None,
    limit: Annotated[int, typer.Option(help="Documents to show in each language.")] = 10,
) -> None:
    """Find documents in both languages from a query in either.

    Example: taiyaku search "interest rate" --from 2024-03-01
    """
    hits = miner.search(
        " ".join(text), workspace=workspace, category=category or (), since=since, until=until, limit=limit
    )
    for hit in hits:
        say(f"{hit.language}  {hit.id}  {hit.title}")
        if details := " · ".join(filter(None, [hit.date, *hit.categories])):
            say(f"    {details}")
        say(f"    {hit.snippet}")
    if not hits:
        print("No document matches.", file=sys.stderr)


@app.command()
def status(workspace: Workspace = DEFAULT_WORKSPACE) -> None:
    """Show a workspace's sources and which results are up to date.

    Example: taiyaku status -w taiyaku-work
    """
    found = miner.status(workspace)
    say(f"Workspace {found.workspace}, format {found.format}")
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
