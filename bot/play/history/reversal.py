"""The arithmetic of undo: how each recorded change reverses, and what stands in its way."""

from collections.abc import Iterator
from typing import Any, Literal

from bot.play.model.changes import Change, put_back
from bot.play.model.pieces import Character, Fight, Rules
from bot.play.model.state import State
from bot.play.model.upgrades import read_changes
from bot.storage.events import Event

#: How a change reverses. A `difference` is subtracted, whatever came after. A `habit` is put back only if
#: it is still as the action left it. An `exact` one waits until later changes to the same thing are undone.
Reversal = Literal["difference", "habit", "exact"]


def reverse(state: State, changes: list[Change]) -> None:
    for change in reversed(changes):
        _put_back(state, change, _reversal(change, changes))


def lessened_healing(
    state: State, changes: list[Change], since: list[Event]
) -> Iterator[tuple[Event, list[Change]]]:
    """The later events that healed this damage, each with its changes as if there had been none to heal.

    Otherwise, undoing the healing next would bring the damage back.
    """
    healed = {
        (change.key, change.path): _gain(change) - _still_lost(state, change)
        for change in changes
        if change.path[:1] == ("lost",)
    }
    for event in reversed(since) if any(amount > 0 for amount in healed.values()) else ():
        recorded, lessened = read_changes(event.changes), []
        for change in recorded:
            place = change.key, change.path
            if healed.get(place, 0) > 0 and _gain(change) < 0:
                share = min(healed[place], -_gain(change))
                healed[place] -= share
                change = change._replace(before=change.before - share or None)
            lessened.append(change)
        if lessened != recorded:
            yield event, lessened


def _still_lost(state: State, change: Change) -> int:
    character = state.get(Character, change.key.partition(":")[2])
    return character.lost.get(change.path[1], 0) if character else 0


def _gain(change: Change) -> int:
    return int((change.after or 0) - (change.before or 0))


def _reversal(change: Change, among: list[Change]) -> Reversal:
    if change.is_habit:
        return "habit"
    wounded = any(other.key == change.key and other.path[:1] == ("wounds",) for other in among)
    return "difference" if change.gain is not None and not wounded else "exact"


def depends(later: Event, event: Event, changes: list[Change]) -> bool:
    since = read_changes(later.changes)
    # It used someone whom this action made, or deleted someone whom this action needs.
    if _characters(changes, made=True) & set(later.subjects.split()):
        return True
    if _characters(since, made=False) & set(event.subjects.split()):
        return True
    # It attacked in a turn that this action began.
    if any(
        other.path == ("attacks_made", turn)
        for turn in _turns_begun(changes)
        for other in since
        if other.after
    ):
        return True
    exact = [_widened(change) for change in changes if _reversal(change, changes) == "exact"]
    return any(_overlap(change, _widened(other)) for change in exact for other in since)


def _overlap(one: Change, other: Change) -> bool:
    return one.key == other.key and all(a == b for a, b in zip(one.path, other.path, strict=False))


def _turns_begun(changes: list[Change]) -> Iterator[str]:
    for change in changes:
        if (
            change.key.startswith(Fight.kind)
            and change.after
            and change.after["turn"] != (change.before or {}).get("turn")
        ):
            yield change.after["turn"]


def _characters(changes: list[Change], *, made: bool) -> set[str]:
    whole = [change for change in changes if change.key.startswith(Character.kind) and not change.path]
    return {change.key for change in whole if (change.before is None) == made}


def _widened(change: Change) -> Change:
    """House rules belong to the rulebook that they were set on, so a new rulebook touches them all."""
    swaps_rulebook = change.key.startswith(Rules.kind) and change.path[:1] != ("house",)
    return change._replace(path=()) if swaps_rulebook else change


def _put_back(state: State, change: Change, how: Reversal) -> None:
    if change.path[:1] not in (("lost",), ("attacks_made",)):
        state.restore(change.key, put_back(state.document(change.key), change))
        return
    root: dict[str, Any] = {change.key: state.document(change.key)}
    holder, name = root, change.key
    for step in change.path:
        inner = holder[name] = holder.get(name) or {}
        holder, name = inner, step
    now, value = holder.pop(name, None), change.before
    if how == "difference":
        value = max(0, (now or 0) - _gain(change)) or None
    elif how == "habit" and now != change.after:
        return
    if value is not None:
        holder[name] = value
    state.restore(change.key, root.get(change.key))


def swaps_rulebook(changes: list[Change]) -> bool:
    return any(_widened(change) is not change for change in changes)
