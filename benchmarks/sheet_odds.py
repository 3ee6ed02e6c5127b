"""How long the odds of a sheet's rolls and attacks take: python benchmarks/sheet_odds.py

Each figure is the slowest roll or attack of its kind, as the best of three runs with empty caches.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module

from rules.resolution.procedure import Weapon

from rules import RulesError
from rules.loading import library
from rules.resolution import checks, combat
from rules.sheets.declaration import Input, Value
from rules.sheets.ruleset import Ruleset
from rules.sheets.sheet import Sheet
from rules.shorthand import typed

#: For each game, a large weapon and a difficulty in the middle of its range.
GAMES = {
    "rise": ("damage 10d10, heavy", 10),
    "d6pool": ("attack dice 20, damage dice 20", 3),
    "breakrpg": ("damage 9, extra damage at 20", 12),
    "stormchaser": ("damage 4d12+2, master", 15),
    "kingdoms": ("damage d12, damage stat strength", 6),
}

Question = Callable[[], object]


def largest(entry: Input) -> Value:
    if entry.choices:
        return entry.choices[-1]
    return True if isinstance(entry.default, bool) else entry.max


def rolls(sheet: Sheet, versus: int, dice: int) -> Iterator[Question]:
    for key in sheet.ruleset.declared.rolls:
        for difficulty in (None, versus):
            try:
                check = checks.declare(sheet, key, dice=dice, versus=difficulty)
                checks.gamble(check)
            except RulesError:
                continue
            yield partial(checks.outlook, check)


def attacks(attacker: Sheet, targets: list[Sheet], weapons: list[Weapon], dice: int) -> Iterator[Question]:
    for target in targets:
        for weapon in weapons:
            try:
                attack = combat.declare(attacker, target, weapon, dice=dice)
            except RulesError:
                continue
            yield from (partial(combat.outlook, attack, guard) for guard in combat.guards(attack))


def timed(question: Question) -> tuple[float, bool]:
    """Milliseconds, and whether it was refused."""
    import_module("rules.dice.chances.odds")._quickly.cache_clear()
    import_module("rules.dice.planning")._plan.cache_clear()
    start, refused = time.process_time(), False
    try:
        question()
    except RulesError:
        refused = True
    return (time.process_time() - start) * 1000, refused


def slowest(questions: Iterator[Question]) -> str:
    results = [min(timed(question) for _ in range(3)) for question in questions]
    if not results:
        return "-"
    refused = sum(refused for _, refused in results)
    return f"{max(results)[0]:.1f} ms" + (f" ({refused} of {len(results)} refused)" if refused else "")


def report(ruleset: Ruleset, weapon: str, versus: int) -> None:
    ordinary = Sheet(ruleset, typed.read_stats(ruleset, ruleset.declared.example, creating=True).inputs)
    # 999 armor dice would put Resistance past the limit on any roll, leaving only a refusal to time.
    inputs = {key: largest(entry) for key, entry in ruleset.declared.inputs.items()}
    huge = Sheet(ruleset, inputs | {"armor_dice": 20})
    defaults = combat.default_attacks(ruleset)
    armed = [*defaults, Weapon("Large", typed.read_weapon(ruleset, weapon))]
    for case, sheet, targets, weapons, dice in (
        ("ordinary", ordinary, [ordinary], defaults, 0),
        ("largest", huge, [ordinary, huge], armed, 0),
        ("largest, +10 dice", huge, [ordinary, huge], armed, 10),
        ("largest, +900 dice", huge, [ordinary, huge], armed, 900),
    ):
        cells = slowest(rolls(sheet, versus, dice)), slowest(attacks(sheet, targets, weapons, dice))
        print(f"| {ruleset.name} | {case} | {' | '.join(cells)} |")


if __name__ == "__main__":
    print("| Game | Stats | Rolls | Attacks |\n|---|---|---|---|")
    for game, (weapon, versus) in GAMES.items():
        report(library.load(game), weapon, versus)
