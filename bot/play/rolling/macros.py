"""Saved rolls. A person's follow them everywhere; a character's stay with it, and come first."""

from contextlib import suppress

from bot.play.model.pieces import MACROS, Character, Macro, in_order
from bot.play.reports.lines import Typed, line, small
from bot.play.reports.report import Report
from bot.play.table import names
from bot.play.table.stats import WORDS_AS_A_TERM
from bot.play.table.table import Table
from bot.play.table.transaction import action, commit, present, record, take
from bot.play.table.visit import Visit
from bot.storage import macros
from bot.storage.database import Connection
from bot.storage.macros import Saved
from rules import dice
from rules.dice.limits import MAX_LENGTH
from rules.errors import RulesError
from rules.text.spelling import fold, quoted, squash


class _NeedsSheet(Exception):
    """A roll names a stat, so the rest of it can only be judged when it is rolled."""


def _kept_by(character: Character) -> list[Saved]:
    return [Saved(each.name, each.dice) for each in in_order(character.macros)]


async def within_reach(connection: Connection, visit: Visit, character: Character | None) -> list[Saved]:
    own = _kept_by(character) if character else []
    personal = (await macros.of(connection, visit.user_id)).values()
    return own + [macro for macro in personal if not names.exact(own, macro.name)]


async def candidates(
    connection: Connection, visit: Visit, character: Character | None, text: str
) -> list[Saved]:
    """The macros that this text might name. Dice are always dice, and cost no query."""
    return [] if is_dice(text) else await within_reach(connection, visit, character)


async def save_own(visit: Visit, name: str, text: str) -> Report:
    macro = read(name, text)
    async with visit.database.writing() as connection:
        await take(connection, visit)
        saved = await macros.of(connection, visit.user_id)
        replaced = saved.get(fold(macro.name))
        _require_room(len(saved) - bool(replaced))
        await macros.save(connection, visit.user_id, fold(macro.name), macro)
        return await record(connection, visit, _saved(macro, replaced and replaced.dice, "you, everywhere"))


@action
def save_for(table: Table, name: str, text: str, whose: str) -> Report:
    character, macro = table.own(whose), read(name, text)
    id = names.id_of(character.macros, macro.name)
    replaced = character.macros[id].dice if id else None
    _require_room(len(character.macros) - bool(id))
    character.macros[id or table.new_id()] = Macro(name=macro.name, dice=macro.dice)
    return _saved(macro, replaced, character.name)


async def delete(visit: Visit, name: str, whose: str | None) -> Report:
    async with visit.database.writing() as connection:
        table = await take(connection, visit)
        character: Character | None
        if whose is not None:
            character = present(table).own(whose)
            reach, missing = _kept_by(character), f"{character.name} has no macro called"
        else:
            character = table.active if table else None
            reach, missing = await within_reach(connection, visit, character), "You have no macro called"
        macro = names.find(reach, name, missing, "Save one with /macro save.")
        report = Report(f"{macro.name} is deleted", (line("It was ", Typed(macro.dice)),), private=True)
        if table and character and (id := names.id_of(character.macros, macro.name)):
            del character.macros[id]
            return await commit(connection, table, report)
        if squash(name) != squash(macro.name) or not (squash(name) or names.exact([macro], name)):
            raise RulesError(f"Deleting {quoted(macro.name)} can't be undone, so give its whole name.")
        await macros.remove(connection, visit.user_id, fold(macro.name))
        return await record(connection, visit, report)


def is_dice(text: str) -> bool:
    with suppress(RulesError):
        return dice.has_dice(dice.parse(text).node)
    return False


def read(name: str, text: str) -> Saved:
    """A macro as it will be kept, whether it was typed or imported."""
    name = names.clean(name)
    if is_dice(name):
        raise RulesError(f"{quoted(name)} reads as dice. Give the macro a name in words, such as fireball.")
    text = names.tidy(text)
    if len(text) > MAX_LENGTH or not WORDS_AS_A_TERM.search(text):
        with suppress(_NeedsSheet):
            dice.plan(text, _no_sheet)
    return Saved(name, text)


def _no_sheet(stat: str) -> int:
    raise _NeedsSheet


def _require_room(others: int) -> None:
    if others >= MACROS.most:
        raise RulesError(f"There is room for {MACROS.most} macros. Drop one with /macro delete.")


def _saved(macro: Saved, replaced: str | None, whose: str) -> Report:
    lines = [line(Typed(f"/roll dice:{macro.name}"), f" now rolls {macro.dice} for {whose}.")]
    if replaced:
        lines.append(small(f"It was {replaced}."))
    return Report(f"{macro.name} is saved", tuple(lines), "good", private=True)
