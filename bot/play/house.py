"""Reading and changing a campaign's rules."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import replace
from hashlib import sha256
from itertools import groupby

from bot.play import telling
from bot.play.report import File, Line, Report, Strong, Typed, heading, joined, line, reference, small
from bot.play.sitting import commit, look, present, take, view
from bot.play.suggestions import Typing
from bot.play.table import Table
from bot.play.visit import Visit
from bot.storage import campaigns
from rules import house, library
from rules.errors import RulesError
from rules.house import Rule
from rules.sheet import Sheet
from rules.spelling import counted, listed, squash
from rules.trial import failures

_SOURCES = {"page": "the book's", "book": "the book's", "ruling": "our ruling", "table": "this table's"}
_MOST_MOVES = 8
_GMS_RIGHT = "change the rules"


@view
def show(table: Table, name: str | None) -> Report:
    rules = table.rules
    found = house.search(rules, name) if name else house.catalogue(rules)
    found = found or [house.find(rules, name or "")]
    # What this table or we decided comes first: the rest is in the book.
    decided = [rule for rule in found if rule.source in ("table", "ruling")]
    sections = [
        ("This table's", [rule for rule in decided if rule.source == "table"]),
        ("Our rulings", [rule for rule in decided if rule.source == "ruling"]),
        *(
            (title, list(each))
            for title, each in groupby((r for r in found if r not in decided), lambda r: r.section)
        ),
    ]
    lines: list[Line] = []
    for title, each in [("", found)] if name else sections:
        lines += [heading(title)] * bool(each and title)
        lines += [told for rule in each for told in _tell(rule)]
    # Letters alone find the same rules, and fit in a button.
    source = reference("rules", squash(name or "")[:30])
    return Report(f"{rules.name}: the rules", tuple(lines), source=source)


def _tell(rule: Rule) -> Iterator[Line]:
    yield line(Strong(rule.label), " ", Typed(rule.text))
    yield small(_SOURCES[rule.source].capitalize(), f". {rule.note}" if rule.note else "")


async def change(visit: Visit, name: str, text: str) -> Report:
    def amend(table: Table) -> Report:
        rule = house.find(table.rules, name)
        table.chosen_rules.house[rule.path] = house.read_rule(table.rules, rule, text)
        now = house.find(table.rules, rule.path)
        return Report(
            f"House rule: {rule.label}", (line("Now ", Typed(now.text)), small("It was ", Typed(rule.text)))
        )

    return await _enact(visit, amend)


async def reset(visit: Visit, name: str | None) -> Report:
    def amend_all(table: Table) -> Report:
        if not (dropped := len(table.chosen_rules.house)):
            raise RulesError("This campaign has no house rules. /rules set makes one.")
        table.chosen_rules.house.clear()
        return Report(f"{counted(dropped, 'house rule')} reset")

    def amend_one(table: Table) -> Report:
        rule = house.find(table.rules, name or "")
        if table.chosen_rules.house.pop(rule.path, None) is None:
            raise RulesError(f"{rule.label} wasn't changed with /rules set, so there is nothing to reset.")
        return Report(
            f"{rule.label} is reset", (line("Now ", Typed(house.find(table.rules, rule.path).text)),)
        )

    return await _enact(visit, amend_all if name is None else amend_one)


async def adopt(visit: Visit, file: File) -> Report:
    """Play by an uploaded ruleset, in place of the present one and its house rules."""
    source = await asyncio.to_thread(library.decode, file.data)

    def amend(table: Table) -> Report:
        chosen, dropped = table.chosen_rules, len(table.chosen_rules.house)
        chosen.game, chosen.rulebook, chosen.house, table.rulebook = "", digest(source), {}, source
        lines = [line(table.rules.summary()), *_unused(table)]
        if dropped:
            lines.append(small(f"The file replaces {counted(dropped, 'house rule')}. Undo brings them back."))
        return Report(f"You are now playing {table.rules.name}", tuple(lines))

    return await _enact(visit, amend)


async def _enact(visit: Visit, amend: Callable[[Table], Report]) -> Report:
    """Trying new rules on a full campaign takes seconds, so it is done on a copy, holding up no one."""
    async with visit.database.reading() as connection:
        copy = present(await look(connection, visit))
    copy.require_gm(_GMS_RIGHT)
    await asyncio.to_thread(_rehearse, copy, amend)
    async with visit.database.writing() as connection:
        table = present(await take(connection, visit))
        table.require_gm(_GMS_RIGHT)
        before = _sheets(table)
        report = amend(table)
        if table.rulebook:
            await campaigns.keep_rulebook(connection, table.stored.id, digest(table.rulebook), table.rulebook)
        return await commit(connection, table, replace(report, lines=(*report.lines, *_moves(table, before))))


def _rehearse(table: Table, amend: Callable[[Table], Report]) -> None:
    """Raise if the new rules fail for someone in a way that the old ones didn't."""
    before = _sheets(table)
    amend(table)
    for character in table.characters:
        if faults := list(failures(table.sheet(character))):
            known = set(failures(before[character.id]))
            if fresh := [fault for fault in faults if fault not in known]:
                raise RulesError(f"That fails for {character.name}, so nothing changed. {fresh[0]}")


def digest(source: str) -> str:
    return sha256(source.encode()).hexdigest()


@view
def export(table: Table) -> Report:
    text = house.export(table.source, table.chosen_rules.house)
    said = line("House rules included. Change it, and bring it back with /rules import.")
    return Report(
        f"{table.rules.name}: the rules", (said,), files=(File("rules.toml", text.encode()),), private=True
    )


def _sheets(table: Table) -> dict[str, Sheet]:
    return {character.id: table.sheet(character) for character in table.characters}


def _moves(table: Table, before: dict[str, Sheet]) -> list[Line]:
    lines = []
    for character in table.characters:
        if moved := telling.differences(before[character.id], table.sheet(character)):
            more = [(f"{len(moved) - _MOST_MOVES} more",)] if len(moved) > _MOST_MOVES else []
            said = line(*joined([(Strong(character.name),), *moved[:_MOST_MOVES], *more]))
            lines.append(telling.about(character, said))
    if all(each.cover is not None for each in lines):
        lines.insert(0, small("No player's sheet changes."))
    return lines


def _unused(table: Table) -> list[Line]:
    inputs = table.rules.declared.inputs
    keys = {
        key: None for each in table.characters if not each.secret for key in each.inputs if key not in inputs
    }
    return [small(f"Kept on the characters, though these rules don't use it: {listed(keys, 'and')}.")] * bool(
        keys
    )


@view
def names(table: Table, typing: Typing) -> list[str]:
    return [rule.label for rule in house.search(table.rules, typing.text)]


@view
def changed_names(table: Table, typing: Typing) -> list[str]:
    return [
        rule.label for rule in house.search(table.rules, typing.text) if rule.path in table.chosen_rules.house
    ]


@view
def values(table: Table, typing: Typing) -> list[str]:
    """The rule as it stands, to start from, until something is typed."""
    return [] if typing.text else [house.find(table.rules, typing.options.get("name", "")).text]
