"""Result files as decisions leave them. The miner's own rows are kept apart, so any decision can be taken back."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from taiyaku.miner.decisions.model import Ledger, is_refused
from taiyaku.miner.decisions.reviewed_table import ReviewedTable
from taiyaku.miner.workspace.tsv import Row, header_of, read_table, write_rows

OWN_TERMS = {"terms.ja.tsv": ("ja", "en"), "terms.en.tsv": ("en", "ja")}  # They name translations from the glossary.


def kept_rows(table: ReviewedTable, ledger: Ledger) -> list[Row]:
    """The mined rows, edited, and without those that were rejected or forbidden."""
    overlay = table.overlay(ledger)
    kept = []
    for row in table.mined:
        decided = overlay.get(table.places[table.entry(row)], row)
        if decided and not is_refused(decided.get("status"), decided.get("usage")):
            kept.append(
                decided | {"term": row["term"]} if "term" in row else decided
            )  # A lookup may list a pair twice.
    return kept


def write_reviewed(table: str, ledger: Ledger, mined: Mapping[str, Path], targets: Mapping[str, Path]) -> int:
    """The first file is a glossary of the kind `table`. Returns how many of its rows were left out."""
    if not ledger.standing():
        for name, path in mined.items():
            shutil.copyfile(path, targets[name])
        return 0
    main, *others = mined
    glossary = ReviewedTable(table, read_table(mined[main]))
    kept = kept_rows(glossary, ledger)
    write_rows(targets[main], header_of(mined[main]), kept)
    for name in others:
        rows = _retranslated(read_table(mined[name]), list(glossary.mined), kept, *OWN_TERMS[name])
        write_rows(targets[name], header_of(mined[name]), rows)
    return len(glossary.mined) - len(kept)


def _retranslated(terms: list[Row], mined: list[Row], kept: list[Row], own: str, other: str) -> list[Row]:
    def pairs(rows: list[Row]) -> list[tuple[str, str]]:
        return [(row[own].casefold(), row[other]) for row in rows]

    gone = set(pairs(mined)) - set(pairs(kept))
    best = dict(reversed(pairs(kept)))
    for row in terms:
        if (row["term"].casefold(), row["translation"]) in gone:
            row["translation"] = best.get(row["term"].casefold(), "")
    return terms
