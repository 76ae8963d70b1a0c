"""Every stage and its tables, each described once."""

from collections.abc import Callable
from typing import Any, NamedTuple

from taiyaku.indexer.text.documents import LANGUAGES, Language

Settings = dict[str, Any]
Pair = tuple[str, str]


class TableSpec(NamedTuple):
    name: str
    is_shown: bool = False  # In the report.
    published_as: str = ""  # Its name on a cluster.
    subject: str = ""  # Of the decisions on it, if it can be reviewed. Tables of one subject share them.
    sides: Pair = ("ja", "en")  # The columns that a decision is about.


class StageSpec(NamedTuple):
    name: str  # Workspaces store it.
    module: str  # Under miner.stages, with a function `build`. It is imported only when it has to run.
    tables: tuple[TableSpec, ...] = ()  # Those that are shown, published or reviewed.
    needs: Callable[[Settings], tuple[str, ...]] = lambda settings: ()  # The stages whose results it reads.
    helped_by: tuple[str, ...] = ()  # The same, for stages that the workspace may have no input for.
    languages: Callable[[Settings], tuple[Language, ...]] = lambda settings: LANGUAGES  # Of the documents it reads.
    list_languages: tuple[str, ...] = ()  # Of the keyword lists it reads.
    learns: tuple[str, ...] = ()  # From decisions; see `Guidance`.
    marked_as: str = ""  # The table whose decisions apply to its main result afterwards.
    file_settings: tuple[str, ...] = ()  # Settings that name a file, whose content is part of the signature.
    one_language_suffices: bool = False  # It then needs no other stage, and does what it can.
    searches: bool = False  # Whether the engine can change its result.
    arguments: tuple[str, ...] = ()  # For a module that builds more than one stage.


def _keywords(language: str) -> StageSpec:
    subject = f"{language}-en"
    return StageSpec(
        f"keywords-{language}",
        "keywords.stage",
        (TableSpec(f"keywords.{subject}.tsv", True, f"keywords-{language}", subject, (language, "en")),),
        languages=lambda settings: (),
        list_languages=(language,),
        learns=(f"endorsed {subject}",),
        marked_as=f"keywords.{subject}.tsv",
        arguments=(language,),
    )


def _terms(name: str, module: str, *tables: TableSpec, **details: Any) -> StageSpec:
    def needs(settings: Settings) -> tuple[str, ...]:
        if "aligned" in settings:
            return ()
        return ("placement",) if "pairs" in settings else ("placement", "pairs", "categories")

    return StageSpec(
        name,
        module,
        tables,
        needs=needs,
        helped_by=("keywords-ja",),
        languages=lambda settings: () if "aligned" in settings else LANGUAGES,
        learns=("news", "lessons"),
        marked_as="terms.tsv",
        file_settings=("aligned", "pairs", "wanted"),
        **details,
    )


_IN_RUNNING_ORDER = (
    _keywords("ja"),
    _keywords("zh"),
    StageSpec(
        "pivot",
        "keywords.pivot_stage",
        (TableSpec("pivot.tsv", True, "pivot", "ja-zh", ("ja", "zh")),),
        needs=lambda settings: ("keywords-ja", "keywords-zh"),
        languages=lambda settings: (),
        list_languages=("ja", "zh"),
        learns=("verdicts ja-zh",),
        marked_as="pivot.tsv",
        file_settings=("labels",),
    ),
    StageSpec("placement", "classify.uncategorised_stage", (TableSpec("predicted.tsv", True, "predicted"),)),
    StageSpec(
        "pairs",
        "pairs.stage",
        (TableSpec("documents.tsv", True, "pairs"),),
        helped_by=("keywords-ja",),
        learns=("news",),
        searches=True,
    ),
    StageSpec(
        "categories",
        "categories.stage",
        (TableSpec("categories.tsv", True, "categories", "categories"), TableSpec("category-trees.tsv", True)),
        needs=lambda settings: () if settings.get("method") == "paper" else ("placement", "pairs"),
        helped_by=("keywords-ja",),
        learns=("news", "verdicts categories"),
    ),
    _terms(
        "terms",
        "terms.stage",
        TableSpec("terms.tsv", True, "terms", "ja-en"),
        arguments=("terms",),
        one_language_suffices=True,
    ),
    _terms("field", "terms.stage", arguments=("field-terms",)),
    _terms("lookup", "terms.lookup_stage"),
    StageSpec(
        "classify",
        "classify.stage",
        (TableSpec("classes.tsv", published_as="classes"),),
        languages=lambda settings: (settings["language"],),
        file_settings=("apply",),
    ),
)

STAGES = {stage.name: stage for stage in _IN_RUNNING_ORDER}
TABLES = {table.name: table for stage in _IN_RUNNING_ORDER for table in stage.tables}
STAGE_OF = {table.name: stage.name for stage in _IN_RUNNING_ORDER for table in stage.tables}
# The mined glossary comes first, since it is what review and export open on.
REVIEWABLE = {name: table for name, table in ({"terms.tsv": TABLES["terms.tsv"]} | TABLES).items() if table.subject}
