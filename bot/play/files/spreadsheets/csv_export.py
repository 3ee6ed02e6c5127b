"""Characters as a CSV file that imports again unchanged."""

from dataclasses import replace

from bot.play.files import formats
from bot.play.files.spreadsheets import grids
from bot.play.files.spreadsheets.headings import OWN
from bot.play.model.pieces import Character, Weapon, in_order
from bot.play.table.table import Table
from rules.errors import RulesError
from rules.sheets.declaration import Value
from rules.sheets.ruleset import Ruleset
from rules.sheets.sheet import Sheet
from rules.text.spelling import squash


def write(table: Table, characters: list[Character]) -> bytes:
    declared = table.rules.declared
    sheets = [table.sheet(each) for each in characters]
    pinned = [key for key in declared.stats if any(sheet.pinned(key) for sheet in sheets)]
    stats = [*declared.inputs, *(f"max {key}" if key in declared.tracks else key for key in pinned)]
    armed = [_weapon_cells(table.rules, in_order(each.weapons)) for each in characters]
    weapons = _weapon_headings(table.rules, armed)
    headings = [
        *OWN.values(),
        *(f"stat {key}" if squash(key) in OWN else key for key in stats),
        *(f"current {key}" for key in declared.tracks),
        *(f"weapon {slot} {key}" for slot, key in weapons),
    ]
    rows: list[list[Value]] = [
        [
            character.name,
            # A spreadsheet would round the bare number.
            f"<@{character.owner}>" if character.owner else "",
            *(getattr(character, switch) for switch in formats.SWITCHES),
            *map(sheet.base, declared.inputs),
            *(sheet.pins[key] if sheet.pinned(key) else "" for key in pinned),
            *(_current(sheet, key) for key in declared.tracks),
            *(cells.get(heading, "") for heading in weapons),
        ]
        for character, sheet, cells in zip(characters, sheets, armed, strict=True)
    ]
    return grids.write([headings, *([_cell(value) for value in row] for row in rows)])


def _weapon_cells(rules: Ruleset, weapons: list[Weapon]) -> dict[tuple[int, str], Value]:
    """By each weapon's number and field. What the rules no longer take is left out."""
    cells: dict[tuple[int, str], Value] = {}
    for slot, weapon in enumerate(weapons, 1):
        for key, entry in rules.declared.weapon.items():
            if entry.fits(weapon.fields.get(key)):
                cells[slot, key] = weapon.fields[key]
        cells[slot, "name"] = weapon.name
    return cells


def _weapon_headings(rules: Ruleset, armed: list[dict[tuple[int, str], Value]]) -> list[tuple[int, str]]:
    order = ["name", *rules.declared.weapon]
    used = {heading for cells in armed for heading in cells}
    return sorted(used, key=lambda heading: (heading[0], order.index(heading[1])))


def _cell(value: Value) -> str | int:
    return ("yes" if value else "no") if isinstance(value, bool) else value


def _current(sheet: Sheet, track: str) -> Value:
    """Empty where only an effect, which a row doesn't carry, lets it be so high."""
    bare = replace(sheet, modifiers=()) if sheet.modifiers else sheet
    try:
        return left if (left := sheet.current(track)) == bare.bounded(track, left) else ""
    except RulesError:
        return ""
