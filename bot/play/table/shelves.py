"""Pieces that stay in the database until they are asked for, such as a bestiary's.

Code that reads one is written as for any piece. When it asks for one that isn't loaded, it is stopped, the
piece is fetched, and it is run again from the start, with any dice as they fell.
"""

from collections.abc import Callable, Collection, Mapping
from contextlib import nullcontext
from dataclasses import replace
from typing import NamedTuple, TypeVar

from pydantic_core import from_json

from bot.play.model.pieces import KINDS
from bot.play.model.state import NotLoaded
from bot.play.table.table import Table
from bot.storage import campaigns, shelves
from bot.storage.database import Connection
from bot.storage.shelves import Shelved
from bot.storage.stored import Stored

T = TypeVar("T")

#: After this many fetches a whole shelf is read, so that asking for pieces one by one stays cheap.
_MOST_FETCHES = 6
#: More than this many are read with the rest of their shelf.
_MOST_KEYS = 200


async def run(
    table: Table,
    work: Callable[[Table], T],
    connection: Connection | None = None,
    *,
    in_a_thread: bool = False,
) -> tuple[Table, T]:
    """Do the work, fetching what it asks for. The result comes with the table at which it was done."""
    fetches = 0
    while True:
        try:
            return table, await table.visit.in_a_thread(work, table) if in_a_thread else work(table)
        except NotLoaded as wanted:
            fetches += 1
            keys = wanted.keys if fetches <= _MOST_FETCHES else None
            async with nullcontext(connection) if connection else table.visit.reading() as reader:
                table = table.afresh(await fetch(reader, table.stored, wanted.kind, keys))
            table.die.rewind()


async def fetch(connection: Connection, stored: Stored, kind: str, keys: Collection[str] | None) -> Stored:
    """The campaign with a shelf's names, and with these of its pieces. With None, it has them all."""
    assert stored.unread is not None
    unread: Mapping[str, str] = {}
    if keys is None or len(keys) > _MOST_KEYS:
        read = await shelves.read(connection, stored.id, kind)
    else:
        known = stored.unread.get(kind)
        names = await shelves.names(connection, stored, kind) if known is None else known
        read = await shelves.read(connection, stored.id, kind, keys) if keys else {}
        unread = {key: name for key, name in names.items() if key not in keys}
    return replace(stored, pieces={**read, **stored.pieces}, unread={**stored.unread, kind: unread})


async def with_pieces(connection: Connection, stored: Stored, keys: Collection[str]) -> Stored:
    """The campaign with whichever of these pieces are on its shelves."""
    for kind in _shelved_kinds():
        if wanted := {key for key in keys if key.startswith(f"{kind}:")}:
            stored = await fetch(connection, stored, kind, wanted)
    return stored


async def whole(connection: Connection, table: Table) -> Table:
    """The table afresh, with every shelf read."""
    stored = table.stored
    for kind in _shelved_kinds():
        stored = await fetch(connection, stored, kind, None)
    return table.afresh(stored)


def _shelved_kinds() -> list[str]:
    return [name for name, kind in KINDS.items() if kind.shelved]


class Sorted(NamedTuple):
    """Changed pieces, by where each is kept."""

    loaded_always: dict[str, str | None]
    shelved: list[Shelved]

    async def save(self, connection: Connection, stored: Stored) -> None:
        await campaigns.save(connection, stored, self.loaded_always)
        await shelves.save(connection, stored.id, self.shelved, existing=stored.pieces)


def sort(changed: Mapping[str, str | None]) -> Sorted:
    """None removes a piece."""
    found = Sorted({}, [])
    for key, text in changed.items():
        kind = KINDS.get(key.partition(":")[0])
        if kind and kind.shelved:
            found.shelved.append(Shelved(kind.kind, key, from_json(text or "{}").get("name", ""), text))
        else:
            found.loaded_always[key] = text
    return found


async def save(connection: Connection, stored: Stored, changed: Mapping[str, str | None]) -> None:
    await sort(changed).save(connection, stored)
