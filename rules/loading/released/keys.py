"""The keys that a file could have in the first release, which took any such file without playing it."""

from rules.loading.document import Document, entries
from rules.loading.released import PROCEDURES

_AT_THE_TOP = {
    *("format", "extends", "name", "procedure", "credit", "url", "gm"),
    *("example", "example_weapon", "board", "left_to_the_table"),
}
_IN_ANY_ENTRY = {"label", "short", "aliases", "source", "note"}
_INPUT = "group default min max choices dice named"
_STAT = "formula group shown sets_input choices min max below_min when otherwise"
_DEFENCE = "formula when track answers absorbs reward amount reach"
_BY_SECTION = {
    **dict.fromkeys(("settings", "inputs", "weapon"), _INPUT),
    **dict.fromkeys(("stats", "combat"), _STAT),
    **dict.fromkeys(("defences", "reactions"), _DEFENCE),
    "tables": "rows reads",
    "modifiers": "reaches",
    "rolls": "dice bonus formula ties damage button reminder when otherwise",
    "attacks": "weapon",
    "tracks": "stops_at_zero returns_to_zero spend",
    "states": "when wound down",
    "wounds": "at modifiers fatal",
    "rests": "restores heals_wounds after_fight",
}


def could_be_released(document: Document, game: str | None) -> bool:
    """`game` is the id of the one that the file extends, or else of its procedure."""
    if game not in PROCEDURES or not document.keys() <= _AT_THE_TOP | _BY_SECTION.keys():
        return False
    return all(
        entry.keys() <= _IN_ANY_ENTRY.union(keys.split())
        for section, keys in _BY_SECTION.items()
        for entry in entries(document, section).values()
    )
