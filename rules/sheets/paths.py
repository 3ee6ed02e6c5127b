"""The name under which a house rule is stored, and the place in a ruleset that it stands for.

`stats.armor`, `reactions.parry.amount`, `rests.sleep.restores.psy`, `tables.score:7..`.
Campaigns keep these for good, so none may change its meaning.
"""

import json
from collections.abc import Iterable
from typing import TypeAlias

from rules.errors import RulesError
from rules.loading.document import Document, entries
from rules.sheets.declaration import Value

Place: TypeAlias = tuple[str, ...]

#: The field that a path means when it stops at an entry.
MAIN_FIELD = {
    **dict.fromkeys(("stats", "combat", "rolls", "defences", "reactions"), "formula"),
    "settings": "default",
    "attacks": "weapon",
    "states": "when",
    "wounds": "at",
    "tracks": "stops_at_zero",
}
#: Fields that hold several values and change as one. They are stored as JSON.
WHOLE_FIELDS = {"attacks": "weapon", "wounds": "modifiers"}


def path_of(place: Place) -> str:
    section, key, field, *rest = place
    if section == "tables":
        return ":".join((f"tables.{key}", *rest))
    return ".".join(place[:2] if MAIN_FIELD.get(section) == field else place)


def place_of(path: str) -> Place:
    entry, *row = path.split(":")
    place = tuple(entry.split("."))
    if row:
        return (*place, "rows", *row)
    return (*place, MAIN_FIELD[place[0]]) if len(place) == 2 and place[0] in MAIN_FIELD else place


def is_whole(place: Place) -> bool:
    return len(place) == 3 and WHOLE_FIELDS.get(place[0]) == place[2]


def overlay(document: Document, house: Iterable[tuple[str, Value]]) -> Document:
    """House rules as a document to lay over another. One whose entry has left the game is passed over."""
    changes: Document = {}
    for path, value in house:
        place = place_of(path)
        if len(place) < 3 or place[1] not in entries(document, place[0]):
            continue
        try:
            branch = changes
            for step in place[:-1]:
                branch = branch.setdefault(step, {})
            branch[place[-1]] = json.loads(str(value)) if is_whole(place) else value
        except (AttributeError, TypeError, ValueError, RecursionError):
            raise RulesError(f"The house rule {path} can't be read. Reset it, then set it again.") from None
    return changes
