"""What the command line prints."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from taiyaku.miner.api.status import Status
    from taiyaku.miner.exporting.excel_import import Imported
    from taiyaku.miner.reviewing.history import PastAction, Undone
    from taiyaku.miner.workspace.manifest import ListsRecord, SourceRecord
    from taiyaku.miner.workspace.outcomes import StageResult

MAX_LINES = 30


def say(text: str) -> None:
    """Prints users' text without the control characters that a terminal would obey."""
    print(re.sub("[\x00-\x1f\x7f-\x9f]", " ", text))


def counts(result: StageResult) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in result.counts.items())


def print_source(source: SourceRecord) -> None:
    details = f"{source.documents:,} documents, {source.dated:,} dated, {source.categories:,} categories"
    say(f"{source.language}: {Path(source.path).name}: {details}" + skipped_count(source.skipped))
    if source.mixed:
        language = "English" if source.language == "ja" else "Japanese"
        print(f"  {language} text in {source.mixed:,} of them is used as {language}, or set aside where it is a copy")
    print_skipped(source.skipped)


def print_lists(source: ListsRecord) -> None:
    details = ", ".join(f"{count:,} {language}-en lists" for language, count in source.lists.items())
    say(f"{Path(source.path).name}: {details}" + skipped_count(source.skipped))
    print_skipped(source.skipped)


def skipped_count(reasons: Sequence[str]) -> str:
    return f", {len(reasons):,} skipped" if reasons else ""


def print_skipped(reasons: Sequence[str]) -> None:
    for reason in reasons[:10]:
        say(f"  skipped {reason}")
    if len(reasons) > 10:
        print(f"  and {len(reasons) - 10:,} more, listed in workspace.json")


def print_cluster(status: Status) -> None:
    if cluster := status.cluster:
        borrowed = f", documents from {cluster.borrowed}" if cluster.borrowed else ""
        print(f"Cluster {', '.join(cluster.urls)}, prefix {cluster.prefix}{borrowed}")


def print_counts(result: StageResult) -> None:
    print(f"{result.stage}: {counts(result)}" + (" (up to date, skipped)" if result.skipped else ""))
    for note in result.notes:
        say(f"  {note}")


def print_stage(result: StageResult, columns: Sequence[str] = ("ja", "en", "score")) -> None:
    print_counts(result)
    print_head(result, columns)
    print(f"\nResults: {', '.join(map(str, result.files))}")


def print_head(result: StageResult, columns: Sequence[str] = ("ja", "en", "score")) -> None:
    def width(text: str) -> int:
        return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)

    head = result.rows(10)
    if head and "translation" in head[0]:  # One language's own terms.
        columns = ("term", "count", "termhood")
    rows = [[str(row[column])[:44] for column in columns] for row in head]
    widths = [max(map(width, cells)) for cells in zip(*rows, strict=True)]
    if rows:
        print()
    for row in rows:
        say("".join(f"  {cell}{' ' * (room - width(cell))}" for cell, room in zip(row, widths, strict=True)).rstrip())


def print_some(lines: Sequence[str], limit: int = MAX_LINES) -> None:
    for line in lines[:limit]:
        say(f"  {line}")
    if len(lines) > limit:
        print(f"  and {len(lines) - limit:,} more")


def print_import(imported: Imported) -> None:
    print(f"Took the decisions in {imported.changed:,} changed rows of {imported.rows:,}.")
    print_some(imported.changes)
    for number in imported.actions:
        print(f"`taiyaku review --undo {number}` takes them back.")
    if imported.conflicts:
        print("These rows were not taken, since their entries have changed. --overrule takes them all the same.")
        print_some(imported.conflicts, len(imported.conflicts))
        raise SystemExit(1)


def print_history(actions: Sequence[PastAction]) -> None:
    for action in actions:
        details = [
            action.author,
            action.workbook,
            f"undoing {action.undoes}" * bool(action.undoes),
            "undone" * action.is_undone,
        ]
        say(f"{action.number}  {action.time[:16]} UTC  {', '.join(filter(None, details))}")
        print_some(action.changes, 5)
    if not actions:
        print("Nothing has been decided yet.")


def print_undo(undone: Undone) -> None:
    print(f"Took back the changes to {len(undone.changes):,} entries.")
    print_some(undone.changes)
    if undone.conflicts:
        print("These stay as they are:")
        print_some(undone.conflicts, len(undone.conflicts))
        raise SystemExit(1)
