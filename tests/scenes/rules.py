"""Characters, attacks and checks in a line each, with scripted dice."""

from collections import Counter
from fractions import Fraction

from rules.loading import library
from rules.resolution import checks, combat
from rules.resolution.procedure import Weapon
from rules.sheets.sheet import Modifier, Sheet
from rules.shorthand import typed


class Script:
    """Gives these faces in order. As a context, it insists that all were used."""

    def __init__(self, faces):
        self.left = list(faces)

    def __call__(self, sides):
        if not self.left:
            raise Unscripted(sides)
        assert 1 <= self.left[0] <= sides, f"a d{sides} has no {self.left[0]}"
        return self.left.pop(0)

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        assert kind or not self.left, f"never rolled: {self.left}"


class Unscripted(Exception):
    """One more die is wanted, with this many sides."""


def character(game, stats="", effect="", **state):
    """`game` is an id or a ruleset. An effect is called Hex."""
    ruleset = library.load(game) if isinstance(game, str) else game
    changes = typed.read_stats(ruleset, stats, creating=True)
    modifiers = tuple(Modifier("Hex", *pair) for pair in typed.read_modifiers(ruleset, effect).items())
    return Sheet(ruleset, changes.inputs, changes.pins, modifiers, **state)


def values(sheet, keys):
    return {key: sheet[key] for key in keys}


def states(sheet):
    return [state.label for state in sheet.states()]


def declare(attacker, target, weapon="", **options):
    return combat.declare(
        attacker, target, Weapon("Test", typed.read_weapon(attacker.ruleset, weapon)), **options
    )


def strike(attacker, target, faces, weapon="", **options):
    attack = declare(attacker, target, weapon, **options)
    with Script(faces) as die:
        return combat.strike(attack, combat.best(combat.guards(attack)), die)


def result(attacker, target, faces, weapon="", **options):
    struck = strike(attacker, target, faces, weapon, **options)
    return struck.outcome.label, struck.damage


def guards(attacker, target, weapon="", **options):
    return {guard.key: guard.value for guard in combat.guards(declare(attacker, target, weapon, **options))}


def check(sheet, roll, faces, **options):
    declared = checks.declare(sheet, sheet.ruleset.roll_names.find(roll), **options)
    with Script(faces) as die:
        return checks.gamble(declared).play(die)[0]


def wounds(sheet, before, after, faces):
    with Script(faces) as die:
        return list(sheet.ruleset.procedure.wounds(sheet, before, after, die))


def every_fall(play, most_dice=12):
    """The chance of each result of `play(die)` over every way its dice can fall, up to a number of dice."""
    chances, scripts = Counter(), [((), 1)]
    while scripts:
        faces, ways = scripts.pop()
        try:
            chances[play(Script(faces))] += Fraction(1, ways)
        except Unscripted as wanted:
            if len(faces) < most_dice:
                sides = wanted.args[0]
                scripts += [((*faces, face), ways * sides) for face in range(1, sides + 1)]
    return chances
