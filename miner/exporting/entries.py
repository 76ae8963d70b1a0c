"""A workspace's glossaries of one pair of languages, as the one list of entries that may leave it."""

from collections.abc import Sequence

from taiyaku.miner.decisions.model import pair_key
from taiyaku.miner.exporting.filters import is_reviewed
from taiyaku.miner.reviewing.store import ReviewStore
from taiyaku.miner.workspace.registry import Pair
from taiyaku.miner.workspace.tsv import LIST_SEPARATOR, Row


def usable_entries(store: ReviewStore, names: Sequence[str]) -> list[Row]:
    """Each names its table under "table". A later table adds only what the earlier ones lack, or a reviewer marked."""
    found: dict[Pair, Row] = {}
    listed: set[Pair] = set()
    concepts: dict[Pair, str] = {}
    for name in names:
        table = store.table(name)
        rows = store.rows(name)
        listed.update(map(table.pair, rows))
        own: dict[Pair, str] = {}
        for row in rows:
            # A pair that is no longer mined leaves only if someone vouched for it.
            if not (is_reviewed(row) or (row.get("score") and row.get("status") != "rejected")):
                continue
            pair = table.pair(row)
            entry = row | {"table": name}
            if len(names) > 1:
                key = pair_key(table.subject, *pair)
                if key in concepts and not is_reviewed(row):
                    continue
                entry["concept"] = own[key] = concepts.get(key) or row.get("concept", "")
            found.setdefault(pair, entry)
        concepts |= own
    for (_, second), row in found.items():
        if row.get("variants"):  # One that has a row of its own is decided there.
            variants = (term for term in row["variants"].split(LIST_SEPARATOR) if (term, second) not in listed)
            row["variants"] = "" if row.get("usage") == "forbidden" else LIST_SEPARATOR.join(variants)
    return list(found.values())
