"""A character's stored attacks."""

from functools import lru_cache

from bot.play.characters.defaults import left_at_default
from bot.play.model.pieces import WEAPONS, Character, Weapon, in_order
from bot.play.reports import sentences
from bot.play.reports.lines import Strong, Typed, line, say, small
from bot.play.reports.report import Report
from bot.play.table import names
from bot.play.table.table import Table
from bot.play.table.transaction import action
from rules.errors import RulesError
from rules.resolution import combat, procedure
from rules.sheets.ruleset import Ruleset
from rules.sheets.sheet import Sheet
from rules.shorthand.typed import read_weapon
from rules.text.spelling import show


@action
def add(table: Table, name: str, stats: str, whose: str | None) -> Report:
    rules, armed = table.rules, table.own_targets(whose)
    given = Weapon(name=names.clean(name), fields=read_weapon(rules, stats))
    known = names.id_of(armed[0].weapons, given.name)
    weapon, *_ = [store(table, character, given) for character in armed]

    lines = [line(Strong(in_use(table.sheet(armed[0]), weapon))), line(describe(rules, weapon))]
    lines += left_at_default(
        entry for key, entry in rules.declared.weapon.items() if key not in weapon.fields
    )
    if not weapon.fields and rules.declared.example_weapon:
        lines.append(
            small("To set them, add it again with ", Typed(f"stats:{rules.declared.example_weapon}"))
        )
    title = say(
        "{who}'s {weapon} is updated" if known else "{who}'s {weapon} is ready",
        who=sentences.whom(armed),
        weapon=weapon.name,
    )
    return Report(title, tuple(lines), "good", private=any(character.secret for character in armed))


def store(table: Table, character: Character, given: Weapon) -> Weapon:
    """Adding a weapon again changes only the fields that are given."""
    id = names.id_of(character.weapons, given.name)
    if not id and len(character.weapons) >= WEAPONS.most:
        raise RulesError(f"A character has room for {WEAPONS.most} weapons. Drop one with /weapon remove.")
    if not names.exact(character.weapons.values(), character.last_weapon):
        # Whoever has made do with a default attack means to use a real weapon from now on.
        character.last_weapon = ""
    weapon = Weapon(name=given.name, fields=(character.weapons[id].fields if id else {}) | given.fields)
    character.weapons[id or table.new_id()] = weapon
    return weapon


@action
def remove(table: Table, name: str, owner: str | None) -> Report:
    character = table.own(owner)
    missing = f"{character.name} has no weapon called"
    weapon = names.find(in_order(character.weapons), name, missing, "Store one with /weapon add.")
    character.weapons = {id: each for id, each in character.weapons.items() if each is not weapon}
    return Report(
        say("{who} puts away {weapon}", who=character, weapon=weapon.name), private=character.secret
    )


def arsenal(rules: Ruleset, character: Character) -> list[Weapon]:
    """Its own weapons, then the game's default attacks."""
    own = in_order(character.weapons)
    defaults = (Weapon(name=name, fields=dict(fields)) for name, fields in combat.default_attacks(rules))
    return own + [weapon for weapon in defaults if not names.exact(own, weapon.name)]


def choose(rules: Ruleset, character: Character, name: str | None) -> Weapon:
    """The one named, or else the last one used, or else the first."""
    weapons = arsenal(rules, character)
    if name is None:
        return names.exact(weapons, character.last_weapon) or weapons[0]
    default = rules.declared.attacks.get(name)
    if default and not names.exact(weapons, name):
        name = default.label
    return names.find(weapons, name, f"{character.name} has no weapon called")


def in_use(sheet: Sheet, weapon: Weapon) -> str:
    """What it comes to in this character's hands, so that a printed bonus isn't counted twice unseen."""
    return _summary(sheet, weapon.model_dump_json())


@lru_cache(maxsize=512)
def _summary(sheet: Sheet, stored: str) -> str:
    weapon = Weapon.model_validate_json(stored)
    return combat.summary(sheet, procedure.Weapon(weapon.name, weapon.fields))


def describe(rules: Ruleset, weapon: Weapon) -> str:
    """The fields that were given, in the game's order."""
    given = [
        (entry.label, weapon.fields[key])
        for key, entry in rules.declared.weapon.items()
        if key in weapon.fields
    ]
    return ", ".join(label if value is True else f"{label} {show(value)}" for label, value in given)
