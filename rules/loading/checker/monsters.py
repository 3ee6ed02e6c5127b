"""Reading a game's monsters as the bot would, and trying each one's sheet."""

from collections.abc import Iterable

from rules.resolution import combat
from rules.resolution.scene import Side
from rules.resolution.sense import require_usable
from rules.sheets.declaration import MonsterRule
from rules.sheets.ruleset import Ruleset, lexicon
from rules.sheets.sheet import Sheet
from rules.shorthand.abilities import read_ability, read_armament
from rules.shorthand.monsters import read_monster_stats
from rules.text.faults import Faults
from rules.text.spelling import fold


def proofread_monsters(ruleset: Ruleset, keys: Iterable[str], faults: Faults) -> None:
    """This is no part of building the rules: a house rule may well leave one of the game's unreadable."""
    labels: dict[str, str] = {}
    for key in keys:
        rule, place = ruleset.declared.monsters[key], f"monsters.{key}"
        if (twin := labels.setdefault(fold(rule.label), key)) != key:
            faults.add(place, f"monsters.{twin} has the same label. Rename one of them.")
        sheet = Sheet(ruleset, npc=True)
        with faults.at(f"{place}.stats"):
            changes = read_monster_stats(ruleset, rule.stats).changes
            pins = {stat: pin for stat, pin in changes.pins.items() if pin is not None}
            sheet = Sheet(ruleset, changes.inputs, pins, npc=True)
        for fault in sheet.faults():
            faults.add(f"{place}.stats", fault)
        _weapons(sheet, rule, place, faults)
        _abilities(ruleset, rule, place, faults)


def _weapons(sheet: Sheet, rule: MonsterRule, place: str, faults: Faults) -> None:
    _names(rule.weapons, f"{place}.weapons", faults)
    for name, line in rule.weapons.items():
        with faults.at(f"{place}.weapons.{name}"):
            combat.rule_of(sheet.ruleset)
            fields, types = read_armament(sheet.ruleset, line)
            combat.vet(combat.declare(Side(sheet), Side(sheet), combat.Armament(name, fields, tuple(types))))


def _abilities(ruleset: Ruleset, rule: MonsterRule, place: str, faults: Faults) -> None:
    _names(rule.abilities, f"{place}.abilities", faults)
    listed = lexicon("ability", ruleset.declared.abilities)
    for name, line in rule.abilities.items():
        with faults.at(f"{place}.abilities.{name}"):
            if line or not listed.get(name):
                require_usable(ruleset, read_ability(ruleset, line))


def _names(names: Iterable[str], place: str, faults: Faults) -> None:
    spellings = [fold(name) for name in names]
    if "" in spellings or len(set(spellings)) < len(spellings):
        faults.add(place, "Each needs a name of its own. Rename one.")
