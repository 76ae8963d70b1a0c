"""What may drive a machine: a translation engine obeys every entry, so one stray sighting must not become a rule."""

from collections import Counter
from collections.abc import Sequence

from taiyaku.indexer.languages.term_keys import term_key
from taiyaku.miner.decisions.model import is_endorsed
from taiyaku.miner.exporting.filters import count_of, probability_of
from taiyaku.miner.workspace.registry import Pair
from taiyaku.miner.workspace.tsv import Row

MIN_COUNT = 3
MIN_PROBABILITY = 0.7
DOMINANT_SHARE = 0.6


def is_vouched_for(row: Row) -> bool:
    return is_endorsed(row.get("status"), row.get("usage"))


def is_well_attested(row: Row, min_count: int | None) -> bool:
    return is_vouched_for(row) or (probability_of(row) >= MIN_PROBABILITY and count_of(row) >= (min_count or MIN_COUNT))


def dominant(rows: Sequence[Row], everything: Sequence[Row], sides: Pair) -> list[Row]:
    """For each source term: the preferred translation, or an accepted one, or one that most of its uses have.

    Its rivals are in `everything`, whatever the filters have left of them.
    """
    source, target = sides

    def keys(row: Row) -> Pair:
        return term_key(row[source], source), term_key(row[target], target)

    wanted = {keys(row)[0] for row in rows}
    rivals = [row for row in everything if row.get("usage") != "forbidden" and term_key(row[source], source) in wanted]
    uses = Counter[str]()
    translated = Counter[Pair]()
    for row in rivals:
        uses[keys(row)[0]] += count_of(row)
        translated[keys(row)] += count_of(row)

    def merit(row: Row) -> tuple[bool, bool, int, int]:
        return row.get("usage") == "preferred", is_vouched_for(row), translated[keys(row)], count_of(row)

    ranked = sorted(rivals, key=merit, reverse=True)
    best = {keys(row)[0]: row for row in reversed(ranked)}
    chosen: dict[str, Row] = {}
    for row in sorted(rows, key=merit, reverse=True):
        term, translation = keys(row)
        leader = best[term]
        if is_vouched_for(row) or (
            row[target] == leader[target]
            and (is_vouched_for(leader) or translated[term, translation] >= DOMINANT_SHARE * uses[term])
        ):
            chosen.setdefault(row[source], row)
    return [row for row in rows if chosen.get(row[source]) is row]
