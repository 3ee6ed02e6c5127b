"""Everyone, side by side."""

from collections.abc import Iterator
from dataclasses import replace

from bot.play import effects, telling
from bot.play.pieces import Character
from bot.play.report import Line, Live, Report, Strong, heading, line, reference, small
from bot.play.sitting import view
from bot.play.table import Table
from rules.sheet import Sheet


@view
def party(table: Table, stat: str | None = None, *, live: bool = False) -> Report:
    key = table.rules.stat_names.find(stat) if stat else ""
    report = board(table, key, live=live)
    here = Live(table.visit.home_id, table.visit.channel_id, "party", key)
    return replace(report, live=here) if live else report


@view
def party_again(table: Table, key: str, live: str) -> Report:
    return board(table, key, live=live == "live")


def board(table: Table, key: str, *, live: bool) -> Report:
    rules, everyone = table.rules, table.characters
    title = table.campaign.name
    if not everyone:
        lines = []
    elif key in rules.stats:
        title, lines = f"{title}, by {rules.label(key)}", list(_ranking(table, key))
    else:
        lines = [each for character in everyone if not character.npc for each in _entry(table, character)]
        if npcs := [character for character in everyone if character.npc]:
            lines.append(heading("NPCs").secret(when=all(npc.hidden for npc in npcs)))
            lines += [each for npc in npcs for each in _entry(table, npc)]
    if all(character.hidden for character in everyone):
        lines.insert(0, line("No one is here yet. Make a character with /character create."))
    if live:
        lines.append(small("Live: this message follows every change."))
    return Report(title, tuple(lines), source=reference("party", key, "live" if live else ""))


def _entry(table: Table, character: Character) -> Iterator[Line]:
    rules, sheet = table.rules, table.sheet(character)
    yield telling.health(character, sheet)
    defences = " · ".join(f"{rules.short(key)} {telling.value(sheet, key)}" for key in rules.declared.board)
    if defences:
        yield telling.about(character, small(defences))
    yield from telling.naming(character, effects.summary(table, character))


def _ranking(table: Table, key: str) -> Iterator[Line]:
    """A secret NPC's place in the order would give its number away, so those come last, for the GM."""
    sheets = [(character, table.sheet(character)) for character in table.characters]
    for character, sheet in sorted(sheets, key=lambda pair: (pair[0].secret, -_score(pair[1], key))):
        amount = telling.value(sheet, key) if sheet.applies(key) else "none"
        yield telling.about(character, line(Strong(amount), f" · {character.name}"))


def _score(sheet: Sheet, key: str) -> float:
    value = sheet.get(key)
    if value is None:
        return float("-inf")
    if key in sheet.ruleset.declared.tracks:
        return sheet.current(key)
    if not isinstance(value, str):
        return value
    # Dice, which a homebrew input may hold, have no order.
    choices = sheet.ruleset.stats[key].choices
    return choices.index(value) if choices else 0
