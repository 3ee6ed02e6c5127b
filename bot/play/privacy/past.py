"""The names that characters have had, and whose the deleted ones were.

Events tell it in their changes, until an erase drops those. That erase leaves it in a piece, for the next.
"""

from collections.abc import Callable, Collection, Iterable

from pydantic import BaseModel, Field, RootModel

from bot.play.model.pieces import Character
from bot.play.model.upgrades import read_changes
from bot.play.table.table import Table
from bot.storage.events import Event

#: No command opens this piece, and no undo reaches it.
KEY = "past:"
#: Any event that tells of it has this in its changes.
MARK = '"name"'


class Life(BaseModel):
    names: list[str] = Field(default_factory=list)
    #: Its player when it was deleted.
    owner: int | None = None


Past = RootModel[dict[str, Life]]


def read(table: Table, events: Iterable[Event]) -> dict[str, Life]:
    """By each character's key. The events are the campaign's, oldest first."""
    lives = Past.model_validate_json(table.stored.pieces.get(KEY, "{}")).root
    for event in events:
        for key, path, before, after in read_changes(event.changes):
            if not key.startswith(Character.kind) or path not in ((), ("name",)):
                continue
            life = lives.setdefault(key, Life())
            if not path:
                life.owner = (after or before).get("owner")
            life.names += (before, after) if path else ((after or before)["name"],)
    for character in table.characters:
        life = lives.setdefault(character.key, Life())
        life.owner = character.owner
        life.names.append(character.name)
    return lives


def write(
    table: Table, lives: dict[str, Life], erased: Collection[str], redact: Callable[[str], str]
) -> str | None:
    """What a later erase could not learn from the characters themselves, as the piece's JSON."""
    present, kept = {each.key: each.name for each in table.characters}, {}
    for key, life in lives.items():
        names = sorted({redact(name) for name in life.names if name != present.get(key)})
        if names and key not in erased and (key in present or life.owner):
            kept[key] = Life(names=names, owner=None if key in present else life.owner)
    return Past(kept).model_dump_json(exclude_defaults=True) if kept else None
