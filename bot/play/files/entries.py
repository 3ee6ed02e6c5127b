"""A character as its entry in a JSON file, and back."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple, TypeVar

from bot.play.characters import roster
from bot.play.files.formats import (
    SWITCHES,
    CharacterEntry,
    CharacterFile,
    EffectEntry,
    MacroEntry,
    WeaponEntry,
    WoundEntry,
)
from bot.play.model.pieces import Character, Effect, Macro, Weapon, Wound, in_order
from bot.play.rolling import macros
from bot.play.status import effects
from bot.play.table import names
from bot.play.table.table import Table
from rules.errors import RulesError
from rules.sheets.declaration import Input, Stat, Value
from rules.sheets.ruleset import Ruleset, lexicon
from rules.sheets.values import read_value
from rules.text.faults import Faults
from rules.text.spelling import Lexicon, quoted

V = TypeVar("V")


class Standing(NamedTuple):
    """What a file says of a character's place at the table. None leaves that as it is."""

    owner: int | None = None
    npc: bool | None = None
    hidden: bool | None = None
    shared: bool | None = None


def describe(table: Table, character: Character) -> CharacterEntry:
    fight = table.fight_of(character) if character.effects else None
    lasting = [(each, effects.rounds_left(each, fight)) for each in in_order(character.effects)]
    # Unchecked, since what is stored must be free to leave.
    return CharacterEntry.model_construct(
        **character.model_dump(include={"name", "owner", "inputs", "pins", "lost", "last_weapon", *SWITCHES}),
        weapons=[WeaponEntry.model_construct(**dict(each)) for each in in_order(character.weapons)],
        macros=[MacroEntry.model_construct(**dict(each)) for each in in_order(character.macros)],
        effects=[
            EffectEntry.model_construct(name=each.name, modifiers=each.modifiers, rounds=left, by=each.by)
            for each, left in lasting
            if left is None or left > 0
        ],
        wounds=[WoundEntry.model_construct(**dict(each)) for each in in_order(character.wounds)],
    )


def as_file(table: Table, character: Character) -> CharacterFile:
    game = table.chosen_rules.game
    return CharacterFile.model_construct(
        **dict(describe(table, character)), ruleset=game, ruleset_name="" if game else table.rules.name
    )


def assign(table: Table, character: Character, wanted: Standing) -> None:
    """Settle whose a character is, and what players may know of it."""
    npc = wanted.npc
    if npc is None:
        npc = bool(wanted.hidden or wanted.shared or (character.npc and not wanted.owner))
    if npc and wanted.owner:
        raise RulesError("An NPC has no owner. Take one of the two out.")
    if not npc and (wanted.hidden or wanted.shared):
        raise RulesError("Only an NPC can be hidden or shared. Set npc too, or take that out.")
    owner = None if npc else wanted.owner or character.owner or table.visit.user_id
    if owner != table.visit.user_id:
        table.require_gm("import an NPC" if npc else "import a character for another owner")
    if wanted.hidden:
        roster.require_hideable(table, character)
    character.owner, character.npc = owner, npc
    character.hidden = npc and (character.hidden if wanted.hidden is None else wanted.hidden)
    character.shared = npc and (character.shared if wanted.shared is None else wanted.shared)


def fill(table: Table, character: Character, entry: CharacterEntry, faults: Faults) -> None:
    """Give a character all that the entry holds, but for its name and whose it is."""
    who, declared = quoted(entry.name), table.rules.declared
    character.pins = _settled(table.rules, declared.stats, entry.pins)
    character.lost = {track: amount for track, amount in entry.lost.items() if amount}
    character.last_weapon, character.auto_defend = entry.last_weapon, entry.auto_defend
    character.weapons, character.macros, character.effects = {}, {}, {}
    with faults.at(f"{who}, inputs"):
        character.inputs = _settled(table.rules, declared.inputs, entry.inputs)
    for weapon in entry.weapons:
        with faults.at(f"{who}, weapon {quoted(weapon.name)}"):
            fields = _settled(table.rules, declared.weapon, weapon.fields)
            name = _free(weapon.name, character.weapons.values())
            character.weapons[table.new_id()] = Weapon(name=name, fields=fields)
    for macro in entry.macros:
        with faults.at(f"{who}, macro {quoted(macro.name)}"):
            name = _free(macro.name, character.macros.values())
            character.macros[table.new_id()] = Macro(name=name, dice=macros.read(name, macro.dice).dice)
    fight = table.fight_of(character) if entry.effects else None
    for each in entry.effects:
        with faults.at(f"{who}, effect {quoted(each.name)}"):
            name = _free(each.name, character.effects.values())
            effect = Effect(name=name, modifiers=each.modifiers, rounds=each.rounds, by=each.by)
            effects.start_counting(effect, fight)
            character.effects[table.new_id()] = effect
    character.wounds = {table.new_id(): Wound(key=w.key, name=names.tidy(w.name)) for w in entry.wounds}


def _free(text: str, others: Iterable[names.Named]) -> str:
    if names.exact(others, name := names.clean(text)):
        raise RulesError("There are two with that name. Rename one.")
    return name


def _settled(
    rules: Ruleset, entries: Mapping[str, Input | Stat], given: Mapping[str, Value]
) -> dict[str, Value]:
    """Text read as the game would read it. What it can't may be left over from earlier rules, and is kept."""
    values = dict(given)
    for key, value in given.items():
        if not (isinstance(value, str) and (entry := entries.get(key))):
            continue
        was_a_choice = value.isidentifier() and not macros.is_dice(value)
        if isinstance(entry, Input) and entry.dice and not was_a_choice:
            # Dice get rolled, so these must be sound.
            values[key] = read_value(rules, entry.model_copy(update={"dice": "any"}), value)
        else:
            with suppress(RulesError):
                values[key] = read_value(rules, entry, value)
    return values


def as_typed(rules: Ruleset, entry: CharacterEntry, faults: Faults) -> Faults:
    """Put an entry's names and values in the game's keys. It gives those that can't be typed now."""
    declared, who, strays = rules.declared, quoted(entry.name), Faults()

    def read(where: str, entries: Mapping[str, Input | Stat], given: Mapping[str, Value]) -> dict[str, Value]:
        values = _keyed(lexicon("stat", entries), given, f"{who}, {where}", faults)
        for key, value in values.items():
            if key in entries:
                with strays.at(f"{who}, {where} › {key}"):
                    values[key] = read_value(rules, entries[key], str(value))
        return values

    entry.inputs = read("inputs", declared.inputs, entry.inputs)
    entry.pins = read("pins", declared.stats, entry.pins)
    entry.lost = _keyed(rules.track_names, entry.lost, f"{who}, lost", faults)
    for weapon in entry.weapons:
        weapon.fields = read(f"weapon {quoted(weapon.name)}", declared.weapon, weapon.fields)
    for effect in entry.effects:
        where = f"{who}, effect {quoted(effect.name)}"
        effect.modifiers = _keyed(rules.modifier_names, effect.modifiers, where, faults)
    return strays


def _keyed(known: Lexicon[str], given: Mapping[str, V], where: str, faults: Faults) -> dict[str, V]:
    values: dict[str, V] = {}
    for name, value in given.items():
        key = known.get(name) or name
        # Earlier rules may have had a key that is now short for another.
        if key in given:
            key = name
        if key in values:
            faults.add(where, f"{quoted(name)} is given twice. Keep one.")
        values[key] = value
    return values
