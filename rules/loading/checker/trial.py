"""Trying all of a game's formulas on one character, before the game is changed under them."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from rules.errors import RulesError
from rules.resolution import checks, combat
from rules.resolution.procedure import Weapon
from rules.sheets.sheet import Sheet, Spoiled


def failures(sheet: Sheet) -> Iterator[str]:
    """Why each stat, roll, rest or default attack fails for this character."""
    faults = list(sheet.faults())
    yield from faults
    if faults:
        return
    for label, attempt in _attempts(sheet):
        try:
            attempt()
        except RulesError as error:
            yield (
                error.message
                if isinstance(error, Spoiled)
                else f"{label} can't be worked out. {error.message}"
            )


def _attempts(sheet: Sheet) -> Iterator[tuple[str, Callable[[], object]]]:
    declared = sheet.ruleset.declared
    for key, roll in declared.rolls.items():
        yield roll.label, partial(_roll, sheet, key)
    for key, track in declared.tracks.items():
        yield track.label, partial(sheet.current, key)
    for state in declared.states.values():
        yield state.label, partial(sheet.holds, state.when)
    for rest in declared.rests.values():
        for formula in {rest.heals_wounds, *rest.restores.values()} - {"all"}:
            yield rest.label, partial(sheet.compute, formula)
    for weapon in combat.default_attacks(sheet.ruleset):
        yield weapon.name, partial(_attack, sheet, weapon)


def _roll(sheet: Sheet, key: str) -> None:
    roll = sheet.ruleset.declared.rolls[key]
    if sheet.holds(roll.when):
        checks.gamble(checks.declare(sheet, key)).play(partial(Random(0).randint, 1))
        sheet.compute(roll.ties)


def _attack(sheet: Sheet, weapon: Weapon) -> None:
    """The character attacks itself, so both sides' formulas are tried."""
    attack = combat.declare(sheet, sheet, weapon)
    procedure = sheet.ruleset.procedure
    for guard in combat.guards(attack):
        attack.target.compute(guard.rule.amount)
        procedure.contest(attack, guard)
    for key in sheet.ruleset.declared.combat:
        if attack.attacker.applies(key):
            attack.attacker[key]
