"""Finding a campaign's tables by name, while loading as few as will do."""

from collections.abc import Iterator

from bot.play.model.pieces import RandomTable
from bot.play.table import names
from bot.play.table.table import Table
from rules.text.spelling import fold

#: As many as Discord will suggest.
_BATCH = 25


def ids_by_name(table: Table) -> dict[str, str]:
    """Secret tables included. The names are folded."""
    return {fold(name): id for id, name in table.state.names(RandomTable).items()}


def named(table: Table, name: str) -> RandomTable | None:
    id = ids_by_name(table).get(fold(name))
    return table.state.get(RandomTable, id) if id else None


def in_sight(table: Table) -> list[RandomTable]:
    return [each for each in table.state.all(RandomTable) if table.is_gm or not each.secret]


def find(table: Table, name: str) -> RandomTable:
    """To a player, a secret table isn't there."""
    found = named(table, name)
    if found and (table.is_gm or not found.secret):
        return found
    return names.find(in_sight(table), name, "No table is called", f"A {table.gm_title} can /table save one.")


def matching(table: Table, typed: str) -> Iterator[str]:
    """The names in the visitor's sight. For a player, the tables are loaded as the names are taken."""
    ids = {name: id for id, name in table.state.names(RandomTable).items()}
    found = names.matching(ids, typed)
    if table.is_gm:
        yield from found
        return
    for start in range(0, len(found), _BATCH):
        batch = table.state.some(RandomTable, (ids[name] for name in found[start : start + _BATCH]))
        yield from (each.name for each in batch if not each.secret)
