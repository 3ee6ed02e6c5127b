"""The name under which a house rule is stored, and the place in a ruleset that it stands for.

`stats.armor`, `reactions.parry.amount`, `rests.sleep.restores.psy`, `tables.score:7..`.
Campaigns keep these for good, so none may change its meaning.
"""

from typing import TypeAlias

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
    if len(place) < 3:
        return ".".join(place)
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
