"""Reading and changing a campaign's rules."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from bot.play.assist.suggestions import Typing
from bot.play.files import rulebooks
from bot.play.house_rules import catalogue
from bot.play.reports import sentences
from bot.play.reports.lines import Typed, line, small
from bot.play.reports.report import File, Report
from bot.play.status import outdated
from bot.play.table.table import Table
from bot.play.table.transaction import commit, look, present, take, view
from bot.play.table.visit import Visit
from bot.storage import campaigns
from rules.errors import RulesError
from rules.loading import house, library
from rules.loading.checker.trial import failures
from rules.text.spelling import counted

_GMS_RIGHT = "change the rules"


@view
def show(table: Table, name: str | None) -> Report:
    return catalogue.report(table.rules, name)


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
        dropped, table.chosen_rules.house = len(table.chosen_rules.house), {}
        notes = rulebooks.lay(table, source)
        lines = [line(table.rules.summary()), *notes]
        if unused := outdated.note(table.rules, (each for each in table.characters if not each.secret)):
            lines.append(small(unused))
        if dropped:
            lines.append(small(f"The file replaces {counted(dropped, 'house rule')}. Undo brings them back."))
        return Report(f"You are now playing {table.rules.name}", tuple(lines))

    return await _enact(visit, amend)


async def _enact(visit: Visit, amend: Callable[[Table], Report]) -> Report:
    """Trying new rules on a full campaign takes seconds, so it is done on a copy, holding up no one."""
    async with visit.database.reading() as connection:
        copy = present(await look(connection, visit))
    copy.require_gm(_GMS_RIGHT)
    report = await asyncio.to_thread(_rehearse, copy, amend)
    async with visit.database.writing() as connection:
        table = present(await take(connection, visit))
        if table.stored == copy.stored:
            table = copy
        else:
            # Someone has played on meanwhile, and the report must be of the sheets as they are.
            table.require_gm(_GMS_RIGHT)
            report = await asyncio.to_thread(_rehearse, table, amend)
        if table.rulebook:
            digest = table.chosen_rules.rulebook
            await campaigns.keep_rulebook(connection, table.stored.id, digest, table.rulebook)
        return await commit(connection, table, report)


def _rehearse(table: Table, amend: Callable[[Table], Report]) -> Report:
    """Amend, and say whose numbers move. Raise if the rules fail for someone in a new way."""
    sheets = [(character, table.sheet(character)) for character in table.characters]
    report, moves = amend(table), []
    for character, before in sheets:
        after = table.sheet(character)
        if faults := list(failures(after)):
            known = set(failures(before))
            if fresh := [fault for fault in faults if fault not in known]:
                raise RulesError(f"That fails for {character.name}, so nothing changed. {fresh[0]}")
        moves += sentences.moves(character, before, after)
    if all(each.cover is not None for each in moves):
        moves.insert(0, small("No player's sheet changes.").seen())
    # The rules are everyone's, whatever sheets they were tried on.
    report = report.settled()
    return replace(report, lines=(*report.lines, *moves))


@view
def export(table: Table) -> Report:
    text = house.export(table.source, table.chosen_rules.house)
    said = line("House rules included. Change it, and bring it back with /rules import.")
    return Report(
        f"{table.rules.name}: the rules", (said,), files=(File("rules.toml", text.encode()),), private=True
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
