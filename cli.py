"""The command line. Each command parses its options, makes one call to the miner, and prints."""

import gc
import inspect
import logging
import os
import signal
import sys
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from taiyaku import miner
from taiyaku.miner.api.printing import (
    counts,
    print_cluster,
    print_counts,
    print_head,
    print_history,
    print_import,
    print_lists,
    print_source,
    print_stage,
    print_undo,
    say,
)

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
Dictionary = Annotated[
    list[Path] | None,
    typer.Option(
        "--dictionary",
        "--termbase",
        metavar="FILE",
        help="Your own glossary: TBX, a table or EDICT. May be repeated. Remembered.",
    ),
]
NoDictionary = Annotated[bool, typer.Option("--no-dictionary", help="Forget the glossaries given before.")]
Column = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FIELD=NAME", help="The column of id, title, text, date, categories or translation. May be repeated."
    ),
]
Encoding = Annotated[
    str | None, typer.Option(help="The encoding of text files, if it is not recognised (cp932, euc_jp).")
]
EncoderOption = Annotated[
    str | None,
    typer.Option(metavar="MODEL", help="A sentence encoder, from the hub or a folder: sentence-transformers/LaBSE."),
]
MinScore = Annotated[float | None, typer.Option(help="Moves the cut-off, from 0 to 1.")]
LanguageOption = Annotated[
    Literal["ja", "en"] | None, typer.Option("--language", "-l", help="The documents' language.")
]

Engine = Annotated[
    str | None, typer.Option(metavar="URL", help='An Elasticsearch or OpenSearch cluster, or "embedded". Remembered.')
]
Method = Annotated[Literal["default", "paper"], typer.Option(help="What measures best, or the published method.")]
Category = Annotated[list[str] | None, typer.Option(help="Only this category and those below it. May be repeated.")]
Prefix = Annotated[
    str | None, typer.Option(help="Starts the names of the indices. Another workspace's lends its documents.")
]
CaFile = Annotated[Path | None, typer.Option(help="The certificate of the server's CA. Remembered.")]
Shards = Annotated[int | None, typer.Option(help="Shards for each new index; by default as the server has it.")]
Replicas = Annotated[int | None, typer.Option(help="Replicas for each new index; by default as the server has it.")]


def shared_options(
    workspace: Workspace = DEFAULT_WORKSPACE,
    dictionary: Dictionary = None,
    no_dictionary: NoDictionary = False,
    jobs: Jobs = None,
    engine: Engine = None,
    prefix: Prefix = None,
    ca_file: CaFile = None,
    shards: Shards = None,
    replicas: Replicas = None,
    keep_decisions: Annotated[
        bool, typer.Option("--keep-decisions", help="The review decisions hold for these new sources too.")
    ] = False,
) -> None: ...


class Command(TyperCommand):
    """Refuses an option that is given twice but takes one value: the first would be dropped without a word."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, order = self.make_parser(ctx).parse_args(args=list(args))
        for option, count in Counter(order).items():
            if count > 1 and not option.multiple and not getattr(option, "is_flag", True):
                raise typer.BadParameter("it takes one value, and was given more", param_hint=option.opts[0])
        return super().parse_args(ctx, args)


def command(function: Callable[..., None]) -> None:
    """Registers a command whose `**options` stands for the shared options."""
    own = list(inspect.signature(function).parameters.values())[:-1]
    shared = inspect.signature(shared_options).parameters.values()

    @wraps(function)
    def call(dictionary: list[Path] | None, no_dictionary: bool, **arguments: Any) -> None:
        # None keeps the dictionaries that the workspace remembers.
        function(dictionary=dictionary or ([] if no_dictionary else None), **arguments)

    call.__dict__["__signature__"] = inspect.Signature([*own, *shared])
    call.__annotations__ = function.__annotations__ | shared_options.__annotations__
    app.command(cls=Command)(call)


def named_columns(written: list[str] | None) -> dict[str, str]:
    if not all("=" in text for text in written or ()):
        raise typer.BadParameter("write it as text=Body", param_hint="--column")
    return {field.strip().lower(): name for field, _, name in (text.partition("=") for text in written or ())}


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
    ja: Annotated[Path | None, typer.Argument(help="The Japanese source, or one that holds both languages.")] = None,
    en: Annotated[Path | None, typer.Argument(help="The English source.")] = None,
    method: Method = "default",
    days: Days = None,
    encoder: EncoderOption = None,
    encoding: Encoding = None,
    column: Column = None,
    **options: Any,
) -> None:
    """Go from documents to a glossary and a report.

    Without sources, it mines what the workspace already holds. Example: taiyaku run ja.jsonl en.jsonl
    """
    result = miner.run(
        ja, en, method=method, days=days, encoder=encoder, encoding=encoding, columns=named_columns(column), **options
    )
    for source in result.sources:
        print_source(source)
    if any(result.placement.counts.values()) or result.placement.notes:
        print_counts(result.placement)
    for stage in (result.pairs, result.categories, result.terms):
        if stage.counts:
            print_counts(stage)
    print_head(result.terms)
    print(f"\nResults are in {result.report.parent}. Open {result.report} in a browser.")
    print_cluster(miner.status(options["workspace"]))


@command
def index(
    source: Annotated[Path, typer.Argument(help="The documents to add.")],
    language: LanguageOption = None,
    encoding: Encoding = None,
    column: Column = None,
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
        print_source(miner.index(source, language, encoding=encoding, columns=named_columns(column), **options))


@command
def pairs(
    method: Method = "default",
    days: Days = None,
    min_score: MinScore = None,
    similarity: Annotated[Literal["bm25", "cosine"] | None, typer.Option(help="Paper method: by default bm25.")] = None,
    hierarchy: Annotated[
        Literal["none", "one", "both"] | None,
        typer.Option(help="Paper method: the categories that filter; by default both."),
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(help="Paper method: by default 40 for bm25, 0.4 for cosine.")
    ] = None,
    **options: Any,
) -> None:
    """Find related documents.

    Example: taiyaku pairs --days 3
    """
    paper: dict[str, Any] = {"similarity": similarity, "hierarchy": hierarchy, "threshold": threshold}
    print_stage(
        miner.pairs(method=method, days=days, min_score=min_score, **paper, **options),
        ("ja_title", "en_title", "score"),
    )


@command
def categories(
    method: Method = "default",
    min_score: MinScore = None,
    flat: Annotated[bool, typer.Option("--flat", help="Paper method: classify without using the trees.")] = False,
    direction: Annotated[
        Literal["both", "ja", "en"] | None,
        typer.Option(help="Paper method: whose documents are classified; by default both."),
    ] = None,
    **options: Any,
) -> None:
    """Match the categories of the two languages.

    Example: taiyaku categories --min-score 0.3
    """
    print_stage(miner.categories(method=method, min_score=min_score, flat=flat, direction=direction, **options))


@command
def terms(
    method: Method = "default",
    min_score: MinScore = None,
    category: Category = None,
    wanted: Annotated[
        Path | None, typer.Option("--for", help="Look up the terms in this file, in either language.")
    ] = None,
    aligned: Annotated[
        Path | None, typer.Option(help="Mine this TMX, XLIFF, PO, table or folder of them instead.")
    ] = None,
    pairs: Annotated[Path | None, typer.Option(help="Mine the document pairs whose ids this table lists.")] = None,
    steps: Annotated[int | None, typer.Option(help="Paper method: 1 stops at χ² over documents.")] = None,
    encoder: EncoderOption = None,
    encoding: Encoding = None,
    **options: Any,
) -> None:
    """Extract sentence pairs and the glossary.

    Example: taiyaku terms --category 経済/金融
    """
    files: dict[str, Any] = {"wanted": wanted, "aligned": aligned, "pairs": pairs, "encoding": encoding}
    print_stage(
        miner.terms(
            method=method,
            min_score=min_score,
            category=category or (),
            steps=steps,
            encoder=encoder,
            **files,
            **options,
        )
    )


@command
def classify(
    language: Annotated[Literal["ja", "en"], typer.Option("--language", "-l", help="The documents' language.")],
    apply: Annotated[
        Path | None, typer.Option(help="Label this source instead of the uncategorised documents.")
    ] = None,
    method: Method = "default",
    correction: Annotated[bool, typer.Option(help="Paper method: error correction.")] = True,
    boosting: Annotated[bool, typer.Option(help="Paper method: boosting.")] = True,
    min_score: MinScore = None,
    encoding: Encoding = None,
    column: Column = None,
    **options: Any,
) -> None:
    """Learn each category from its examples, and label other documents.

    Example: taiyaku classify --language ja --apply new.jsonl
    """
    paper: dict[str, Any] = {"correction": correction, "boosting": boosting}
    result = miner.classify(
        language,
        apply=apply,
        method=method,
        min_score=min_score,
        encoding=encoding,
        columns=named_columns(column),
        **paper,
        **options,
    )
    print_stage(result, ("category", "title", "score"))


@command
def keywords(
    lists: Annotated[list[Path] | None, typer.Argument(help="JSON Lines, a table, JATS XML or a folder of it.")] = None,
    method: Annotated[
        Literal["default", "paper", "hmm", "mono"],
        typer.Option(help="What measures best, the constrained HMM, a plain HMM, or pairing in order."),
    ] = "default",
    min_score: MinScore = None,
    encoding: Encoding = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take the lists out of the workspace instead.")] = False,
    **options: Any,
) -> None:
    """Align Japanese-English or Chinese-English keyword lists.

    Lists add up; naming a file again replaces its lists. Example: taiyaku keywords papers.xlsx
    """
    if remove:
        for path in lists or ():
            print(f"Removed {sum(miner.remove_lists(path, **options).lists.values()):,} lists.")
        return
    found = miner.keywords(*lists or (), method=method, min_score=min_score, encoding=encoding, **options)
    for source in found.sources:
        print_lists(source)
    for language, result in found.results.items():
        print_stage(result, (language, "en", "score", "count"))


@command
def pivot(
    method: Annotated[
        Literal["default", "paper", "raw", "top-k"],
        typer.Option(help="What measures best, the paper's SVM filter, the raw join, or the top-k filter."),
    ] = "default",
    top: Annotated[
        int | None, typer.Option(help="Join only each English keyword's commonest translations; for top-k, 1.")
    ] = None,
    labels: Annotated[Path | None, typer.Option(help="A table of ja, zh and label (yes or no) to train on.")] = None,
    min_score: MinScore = None,
    encoding: Encoding = None,
    **options: Any,
) -> None:
    """Join both keyword glossaries, through English, into a Japanese-Chinese one.

    Example: taiyaku pivot --labels checked.csv
    """
    result = miner.pivot(method=method, top=top, labels=labels, min_score=min_score, encoding=encoding, **options)
    print_stage(result, ("ja", "zh", "en", "score"))


@app.command(cls=Command)
def review(
    workspace: Workspace = DEFAULT_WORKSPACE,
    port: Annotated[int, typer.Option(help="The port; by default any free one.")] = 0,
    host: Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 inside a container.")] = "127.0.0.1",
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    name: Annotated[str | None, typer.Option(help="Who is deciding; by default your account's name.")] = None,
    workbook: Annotated[
        Path | None, typer.Option("--import", help="Take the decisions made in an exported Excel file instead.")
    ] = None,
    overrule: Annotated[bool, typer.Option("--overrule", help="In a conflict, take the workbook's value.")] = False,
    history: Annotated[bool, typer.Option("--history", help="List the latest actions instead.")] = False,
    undo: Annotated[
        int | None, typer.Option(metavar="ACTION", help="Take back an action or an import instead.")
    ] = None,
) -> None:
    """Accept, reject and edit entries in a local page.

    Example: taiyaku review --import checked.xlsx
    """
    if sum([workbook is not None, history, undo is not None]) > 1 or (overrule and workbook is None):
        raise typer.BadParameter("give one of --import, --history and --undo; --overrule goes with --import")
    if workbook is not None:
        print_import(miner.import_decisions(workbook, workspace=workspace, name=name, overrule=overrule))
    elif history:
        print_history(miner.history(workspace=workspace, limit=50))
    elif undo is not None:
        print_undo(miner.undo(undo, workspace=workspace, name=name))
    else:
        with miner.review(workspace=workspace, port=port, host=host, name=name) as page, suppress(KeyboardInterrupt):
            print(f"Review at {page.url}\nEach decision is saved at once. Stop with Ctrl-C.", flush=True)
            if browser:
                typer.launch(page.one_time_url())
            page.wait()


@app.command(cls=Command)
def export(
    out: Annotated[Path, typer.Argument(help="Ends in .tbx, .xlsx, .csv, .txt (OmegaT), .tsv (DeepL), .json or .tmx.")],
    workspace: Workspace = DEFAULT_WORKSPACE,
    format: Annotated[
        Literal["tbx", "tbx3", "xlsx", "csv", "omegat", "deepl", "json", "tmx"] | None,
        typer.Option(help="By default from the extension. tbx is TBX 2008."),
    ] = None,
    direction: Annotated[
        Literal["ja-en", "en-ja", "zh-en", "en-zh", "ja-zh", "zh-ja"] | None,
        typer.Option(help="Source and target; by default those of the first glossary there is."),
    ] = None,
    glossary: Annotated[
        Literal["terms", "keywords", "pivot"] | None,
        typer.Option(help="Only this one; by default all that have the two languages."),
    ] = None,
    merge: Annotated[
        Path | None, typer.Option(help="Write a copy of this termbase, plus the entries it lacks.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace OUT if it exists.")] = False,
    search: Annotated[str | None, typer.Option(help="Only entries with this text.")] = None,
    kind: Annotated[
        list[str] | None, typer.Option(help="Only this kind, such as noun or name. May be repeated.")
    ] = None,
    category: Category = None,
    min_score: Annotated[float | None, typer.Option(help="Only scores from this up.")] = None,
    min_probability: Annotated[float | None, typer.Option(help="Only entries this likely to be right.")] = None,
    min_count: Annotated[
        int | None, typer.Option(help="Only entries seen this often. For DeepL, by default 3.")
    ] = None,
    newness: Annotated[
        list[str] | None,
        typer.Option(
            help="new, known or conflict, against your glossary; unlisted is new to the general dictionary too."
        ),
    ] = None,
    status: Annotated[
        list[str] | None, typer.Option(help="accepted, undecided, preferred or forbidden. May be repeated.")
    ] = None,
    core: Annotated[bool, typer.Option("--core", help="Only the core, and what reviewers have added to it.")] = False,
    top: Annotated[int | None, typer.Option(help="Only this many of the best entries.")] = None,
) -> None:
    """Write a glossary, or the sentence pairs, for another tool.

    Rejected entries never leave. Example: taiyaku export terms.tbx --status accepted
    """
    filters: dict[str, Any] = {
        "search": search,
        "kind": kind,
        "category": category,
        "min_score": min_score,
        "newness": newness,
        "status": status,
        "min_count": min_count,
        "min_probability": min_probability,
        "core": core,
        "top": top,
    }
    done = miner.export(
        out,
        workspace=workspace,
        format=format,
        direction=direction,
        glossary=glossary,
        merge=merge,
        force=force,
        **filters,
    )
    what = "sentence pairs" if done.format == "tmx" else "new entries" if merge else "entries"
    say(f"Wrote {done.entries:,} {done.direction} {what} to {done.path} ({done.format}).")
    for reason, count in done.left_out.items():
        print(f"  left out {count:,}: {reason}")


@app.command(cls=Command)
def check(
    translation: Annotated[Path, typer.Argument(help="Aligned material, or one of two documents.")],
    other: Annotated[Path | None, typer.Argument(help="The document in the other language.")] = None,
    termbase: Annotated[Path | None, typer.Option(help="By default the workspace's accepted entries.")] = None,
    direction: Annotated[
        Literal["ja-en", "en-ja", "both"] | None, typer.Option(help="By default as the file says, or else both.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="By default check.tsv, among the results if there are any.")] = None,
    encoding: Encoding = None,
    workspace: Workspace = DEFAULT_WORKSPACE,
) -> None:
    """Find where a translation departs from the termbase.

    It exits with 1 if there are findings. Example: taiyaku check manual.xliff --termbase terms.tbx
    """
    result = miner.check(
        translation, other, termbase=termbase, direction=direction, out=out, encoding=encoding, workspace=workspace
    )
    print_stage(result, ("finding", "segment", "term", "expected", "found"))
    if result.counts["findings"]:
        raise typer.Exit(1)


@app.command(cls=Command)
def evaluate(
    result: Annotated[str, typer.Argument(help="A result file, or its name, such as terms or documents.")],
    gold: Annotated[Path, typer.Argument(help="A table of the right rows, with the result's column names.")],
    workspace: Workspace = DEFAULT_WORKSPACE,
    partial: Annotated[
        bool | None,
        typer.Option(
            "--partial/--complete",
            help="Judge only rows whose first column is in the gold. The default for glossaries.",
        ),
    ] = None,
    plot: Annotated[Path | None, typer.Option(help="The SVG file for the curve; by default beside the result.")] = None,
) -> None:
    """Score a result against your own gold file, and plot its curve.

    Example: taiyaku evaluate terms checked.tsv
    """
    found = miner.evaluate(result, gold, workspace=workspace, partial=partial, plot=plot)
    print(f"precision {found.precision:.3f}  recall {found.recall:.3f}  F1 {found.f1:.3f}")
    print(
        f"{found.right:,} right of {found.judged:,} judged, {found.unjudged:,} not judged; the gold has {found.gold:,}"
    )
    if found.best_score is not None:
        print(f"F1 would be {found.best_f1:.3f} with only scores of {found.best_score} and up")
    print(f"The curve is in {found.plot}")


@command
def search(
    text: Annotated[list[str], typer.Argument(help="The query, in Japanese or English.")],
    category: Category = None,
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
        if details := " · ".join(
            filter(None, [hit.date, *hit.categories, *(f"{name} (predicted)" for name in hit.predicted)])
        ):
            say(f"    {details}")
        say(f"    {hit.snippet}")
    if not hits:
        print("No document matches.", file=sys.stderr)


@app.command(cls=Command)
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


@app.command(cls=Command)
def status(workspace: Workspace = DEFAULT_WORKSPACE) -> None:
    """Show a workspace's sources and which results are up to date.

    Example: taiyaku status -w taiyaku-work
    """
    found = miner.status(workspace)
    say(f"Workspace {found.workspace}, format {found.format}")
    print_cluster(found)
    for source in found.sources:
        print_source(source)
    for lists in found.lists:
        print_lists(lists)
    for path in found.changed:
        say(f"{path} has changed, and will be read again")
    for dictionary in found.dictionaries:
        say(f"Dictionary {dictionary}")
    for stage, state in found.states.items():
        print(f"{stage}: {state}" + (f" ({counts(found.results[stage])})" if stage in found.results else ""))


def interrupt(*_: object) -> None:
    """Tidying up gets a few seconds. Whatever is being written is safe even if it is cut short."""
    deadline = threading.Timer(5, os._exit, [130])
    deadline.daemon = True
    deadline.start()
    raise KeyboardInterrupt


def main() -> None:
    signal.signal(signal.SIGINT, interrupt)
    # A console that cannot show Japanese must not end a finished run with an error.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    gc.set_threshold(500_000, 50, 100)
    miner_log = logging.getLogger("taiyaku")
    miner_log.addHandler(logging.StreamHandler())
    miner_log.setLevel(logging.INFO)
    try:
        app(prog_name="taiyaku")
    except miner.TaiyakuError as error:
        sys.exit(f"taiyaku: error: {error}")
    except OSError as error:
        sys.exit(f"taiyaku: error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
    finally:
        gc.freeze()  # Spares the interpreter a last walk through every object as it exits.
