"""What to offer a GM from the bestiary and the saved encounters. A player is offered none of it."""

import re
from collections.abc import Iterable

from bot.play.assist import suggestions
from bot.play.assist.suggestions import Typing
from bot.play.bestiary import lineups
from bot.play.bestiary.entries import Bestiary
from bot.play.model.pieces import Encounter
from bot.play.table import names
from bot.play.table.table import Table
from bot.play.table.transaction import view
from bot.play.table.visit import Visit
from rules.text.spelling import fold

_MOST_OFFERED = 25
_JOINED = re.compile(r"(?P<start>.*(?:;| and| with| &| \+) )(?P<last>.*)", re.IGNORECASE)


def _matching(among: Iterable[str], typed: str) -> list[str]:
    """Among thousands, those that plainly start with the text are found without any looser search."""
    among, spelling = list(among), fold(typed)
    starts = sorted((name for name in among if fold(name).startswith(spelling)), key=fold)
    return starts[:_MOST_OFFERED] if len(starts) >= _MOST_OFFERED else names.matching(among, typed)


@view
def monsters(table: Table, typing: Typing) -> list[str]:
    return _matching((each.name for each in Bestiary(table).listings), typing.text) if table.is_gm else []


@view
def own_monsters(table: Table, typing: Typing) -> list[str]:
    return _matching((each.name for each in Bestiary(table).own), typing.text) if table.is_gm else []


@view
def encounters(table: Table, typing: Typing) -> list[str]:
    return _matching(table.state.names(Encounter).values(), typing.text) if table.is_gm else []


@view
def lineup(table: Table, typing: Typing) -> list[str]:
    """Complete the last monster of a list, after its count."""
    if not table.is_gm:
        return []
    every = [each.name for each in Bestiary(table).listings]
    *given, last = typing.text.split(",")
    start = "".join(f"{each.strip()}, " for each in given)
    completed = _completed(every, start, last)
    # A name may have an `and` of its own, so that is tried first.
    if not completed and (joined := _JOINED.fullmatch(last.lstrip())):
        return _completed(every, start + joined["start"], joined["last"])
    return completed


def _completed(every: list[str], start: str, last: str) -> list[str]:
    name, count = ("", last.strip()) if last.strip().isdecimal() else lineups.split_count(last)
    return [start + (f"{count} " if count else "") + each for each in _matching(every, name)]


async def fighters(visit: Visit, typing: Typing) -> list[str]:
    """Characters, then for a GM monsters."""
    return [*await suggestions.own_targets(visit, typing), *await lineup(visit, typing)]
