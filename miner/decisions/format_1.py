"""Decisions as format 1 logged them: a whole record a row, of which the last for a pair stands."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from msgspec import Struct

from taiyaku.miner.decisions.model import Action, Change, Field, Logged, Origin, entry_id
from taiyaku.miner.workspace.registry import Pair

IGNORED = re.compile(r"[\s・‐-]+")
IGNORED_IN_ENGLISH = re.compile(r"\b(?:an?|the) (?=.)|(?<=[^\Ws]\w)(?<!s)s\b|[\s‐-]+")


class Record(Struct, frozen=True):
    table: str
    pair: Pair
    status: str = ""  # An edit left the old pair "replaced".
    usage: str = ""
    note: str = ""
    kind: str = ""
    reading: str = ""
    origins: tuple[Pair, ...] = ()  # The pairs that it was edited from.


def as_actions(subject: str, rows: Iterable[tuple[int, str, Record]]) -> Iterator[Logged]:
    """An action for each record that stands, with the number and the time of its row."""
    last = {_key(subject, record.pair): (number, time, record) for number, time, record in rows}
    replaced = {key for key, (*_, record) in last.items() if record.status == "replaced"}
    for number, time, record in sorted(last.values(), key=lambda row: row[0]):
        if record.status == "replaced" or not (record.status or record.usage or record.note or record.origins):
            continue
        earlier = []
        for pair in record.origins:
            if (key := _key(subject, pair)) in replaced:
                replaced.remove(key)
                earlier.append(entry_id(pair))
        entry = earlier[0] if earlier else entry_id(record.pair)
        fields: dict[Field, str] = {"status": record.status, "usage": record.usage, "note": record.note}
        fields["terms"] = entry_id(record.pair) if earlier else ""
        changes = [Change(entry, field, "", value) for field, value in fields.items() if value]
        changes += [Change(other, "merged_into", "", entry) for other in earlier[1:]]
        origin = Origin(record.table, record.kind, record.reading)
        if changes:
            yield Logged(number, time, Action(changes, dict.fromkeys([entry, *earlier], origin)))


def _key(subject: str, pair: Pair) -> Pair:
    if subject == "categories":
        return pair
    first, second = (unicodedata.normalize("NFKC", text).casefold() for text in pair)
    return IGNORED.sub("", first), (IGNORED_IN_ENGLISH if subject.endswith("en") else IGNORED).sub("", second)
