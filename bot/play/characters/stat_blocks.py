"""What a game's file gives one of its monsters or ready-made characters to fight with."""

from bot.play.characters import abilities
from bot.play.model.pieces import Character, Monster, Weapon
from bot.play.table import names
from bot.play.table.table import Table
from rules.sheets.declaration import StatBlock
from rules.shorthand.abilities import read_armament


def arm(table: Table, holder: Character | Monster, block: StatBlock) -> None:
    for name, line in block.weapons.items():
        fields, types = read_armament(table.rules, line)
        holder.weapons[table.new_id()] = Weapon(name=names.clean(name), fields=fields, types=types)
    for name, line in block.abilities.items():
        holder.abilities[table.new_id()] = abilities.checked(table.rules, name, line)
