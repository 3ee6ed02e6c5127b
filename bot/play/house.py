"""Reading and changing a campaign's rules."""

import asyncio
from collections.abc import Iterator
from hashlib import sha256
from itertools import groupby

from bot.play import telling
from bot.play.report import File, Line, Report, Strong, Typed, heading, joined, line, reference, small
from bot.play.sitting import action, commit, present, take, view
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


@action
def change(table: Table, name: str, text: str) -> Report:
    table.require_gm("change the rules")
    rule, before = house.find(table.rules, name), _sheets(table)
    table.chosen_rules.house[rule.path] = house.read_rule(table.rules, rule, text)
    now = house.find(table.rules, rule.path)
    lines = [line("Now ", Typed(now.text)), small("It was ", Typed(rule.text)), *_consequences(table, before)]
    return Report(f"House rule: {rule.label}", tuple(lines))


@action
def reset(table: Table, name: str | None) -> Report:
    table.require_gm("change the rules")
    chosen, before = table.chosen_rules, _sheets(table)
    if name is None:
        if not chosen.house:
            raise RulesError("This campaign has no house rules. /rules set makes one.")
        title, lines = f"{counted(len(chosen.house), 'house rule')} reset", []
        chosen.house.clear()
    else:
        rule = house.find(table.rules, name)
        if chosen.house.pop(rule.path, None) is None:
            raise RulesError(
                f"{rule.label} has not been changed with /rules set, so there is nothing to reset."
            )
        title, lines = (
            f"{rule.label} is reset",
            [line("Now ", Typed(house.find(table.rules, rule.path).text))],
        )
    return Report(title, (*lines, *_consequences(table, before)))


async def adopt(visit: Visit, file: File) -> Report:
    """Play by an uploaded ruleset, in place of the present one and its house rules."""
    source = await asyncio.to_thread(_checked, file.data)
    async with visit.database.writing() as connection:
        table = present(await take(connection, visit))
        table.require_gm("change the rules")
        chosen, before, dropped = table.chosen_rules, _sheets(table), len(table.chosen_rules.house)
        chosen.game, chosen.rulebook, chosen.house = "", digest(source), {}
        table.rulebook = source
        lines = [line(table.rules.summary()), *_consequences(table, before), *_unused(table)]
        if dropped:
            lines.append(small(f"The file replaces {counted(dropped, 'house rule')}. Undo brings them back."))
        await campaigns.keep_rulebook(connection, table.stored.id, chosen.rulebook, source)
        return await commit(
            connection, table, Report(f"You are now playing {table.rules.name}", tuple(lines))
        )


def digest(source: str) -> str:
    return sha256(source.encode()).hexdigest()


def _checked(data: bytes) -> str:
    source = library.decode(data)
    library.build(source, ())
    return source


@view
def export(table: Table) -> Report:
    text = house.export(table.source, table.chosen_rules.house)
    said = line("House rules included. Change it, and bring it back with /rules import.")
    return Report(
        f"{table.rules.name}: the rules", (said,), files=(File("rules.toml", text.encode()),), private=True
    )


def _sheets(table: Table) -> dict[str, Sheet]:
    return {character.id: table.sheet(character) for character in table.characters}


def _consequences(table: Table, before: dict[str, Sheet]) -> list[Line]:
    """Whose numbers moved. Raises if the new rules fail for someone whom the old ones didn't."""
    lines = []
    for character in table.characters:
        old, new = before[character.id], table.sheet(character)
        if faults := list(failures(new)):
            known = set(failures(old))
            if fresh := [fault for fault in faults if fault not in known]:
                raise RulesError(
                    f"That fails for {character.name}, so nothing changed. {' '.join(fresh[:3])}"
                )
        if moved := telling.differences(old, new):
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
