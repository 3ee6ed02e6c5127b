"""Finding a campaign's tables by name, without loading any but those that are wanted."""

from collections.abc import Collection
from typing import NamedTuple

from bot.play.model.pieces import RandomTable, SecretTable
from bot.play.table import names
from bot.play.table.table import Table
from rules.errors import OpenError
from rules.text.spelling import fold

_KINDS = (RandomTable, SecretTable)


class Spine(NamedTuple):
    """What is known of a table before it is loaded."""

    id: str
    name: str
    secret: bool


def _spines(table: Table) -> list[Spine]:
    return [Spine(id, name, kind.secret) for kind in _KINDS for id, name in table.state.names(kind).items()]


def in_sight(table: Table) -> list[Spine]:
    """To a player, a secret table isn't there."""
    return [each for each in _spines(table) if not each.secret or table.is_gm]


def ids_by_name(table: Table) -> dict[str, str]:
    """Secret tables included. The names are folded."""
    return {fold(each.name): each.id for each in _spines(table)}


def some(table: Table, ids: Collection[str]) -> list[RandomTable]:
    return [each for kind in _KINDS for each in table.state.some(kind, sorted(ids))]


def find(table: Table, name: str) -> RandomTable:
    found = names.find(
        in_sight(table), name, "No table is called", f"A {table.gm_title} can /table save one."
    )
    return some(table, [found.id])[0]


def pressed(table: Table, id: str) -> RandomTable:
    """The one that a button refers to."""
    found = some(table, [id])
    if not found:
        raise OpenError("That table has been removed. /table list shows the others.")
    if found[0].secret:
        table.require_gm("use that table")
    return found[0]
