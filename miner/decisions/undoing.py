"""Taking an action back, without taking back anyone else's."""

from msgspec.structs import replace

from taiyaku.miner.decisions.model import Change, Field, Ledger

VERDICTS: tuple[Field, ...] = ("status", "usage")


def undoing(ledger: Ledger, number: int) -> tuple[list[Change], list[str]]:
    """The changes that take an action back, and a conflict for each entry that must stay as others have left it."""
    by_entry: dict[str, list[Change]] = {}
    for change in ledger.actions[number].action.changes:
        by_entry.setdefault(change.entry, []).append(change)
    in_use = {made.pair for made in ledger.standing() if not made.merged_into and made.id not in by_entry}
    changes = []
    conflicts = []
    for entry, own in by_entry.items():
        decision = ledger.decisions[entry]
        before = {change.field: change.before for change in reversed(own)}
        restored = replace(decision, **before)
        if field := _overtaken(ledger, number, own):
            credit = ledger.actions[ledger.setters[entry, field]].credit()
            conflicts.append(f"{' = '.join(decision.pair)}: its {field} has since been changed by {credit}")
        elif not restored.merged_into and restored.pair in in_use:
            conflicts.append(f"{' = '.join(decision.pair)}: another entry is now {' = '.join(restored.pair)}")
        else:
            if not restored.is_blank and not restored.beside:  # Later marks still need to know what was listed.
                before.pop("beside", None)
            changes += [Change(entry, name, getattr(decision, name), value) for name, value in before.items()]
    return changes, conflicts


def _overtaken(ledger: Ledger, number: int, own: list[Change]) -> Field | None:
    """A field that has been changed since, or a later verdict that was about the edited terms."""
    decision = ledger.decisions[own[0].entry]
    last: dict[Field, Change] = {change.field: change for change in own if change.field != "beside"}
    for field, change in last.items():
        if getattr(decision, field) not in (change.before, change.after):
            return field
    for field in VERDICTS if "terms" in last else ():
        setter = ledger.setters.get((decision.id, field), 0)
        if (
            field not in last
            and getattr(decision, field)
            and setter > number
            and not ledger.actions[setter].action.undoes
        ):
            return field
    return None
