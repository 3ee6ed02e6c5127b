"""Seeded characters roll the same numbers, at the same odds, by the TOML and by the Python procedures."""

import os
from importlib import import_module
from random import Random

import pytest

import rules
from rules.loading import library, released
from rules.loading.game import DerivedSheet
from rules.resolution import checks, combat, harm
from rules.resolution.odds import prospects
from rules.resolution.playing import Tape, play
from rules.resolution.scene import Side
from tests.harness.paths import ROOT
from tests.oracles import checks as old_checks
from tests.oracles import combat as old_combat
from tests.oracles.procedure import Weapon
from tests.scenes.rules import declare, declare_check, wounds

SEEDS = range(int(os.environ.get("ORACLE_SEEDS", "60")))


def as_released(game):
    return rules.read((ROOT / "tests/released/0.1.0" / f"{game}-whole.toml").read_bytes())


@pytest.fixture(
    params=[(game, form) for game in released.PROCEDURES for form in ("built in", "released")], ids=str
)
def games(request):
    """The game under test, and the released file of it, whose sheets the oracle reads."""
    game, form = request.param
    oracle = as_released(game)
    oracle.procedure = import_module(f"tests.oracles.{game}").PROCEDURE
    yield library.load(game) if form == "built in" else oracle, oracle
    del oracle.procedure


def drawn(random, entries):
    """A value for about half of these inputs, near each one's default."""
    values = {}
    for key, entry in entries.items():
        if random.random() < 0.5:
            continue
        if entry.choices:
            values[key] = random.choice(entry.choices)
        elif entry.dice:
            values[key] = random.choice(["d4", "d8"] if entry.dice == "one" else ["1d6", "2d4+1", "none"])
        elif isinstance(entry.default, bool):
            values[key] = random.random() < 0.5
        else:
            reach = max(3, entry.default)
            values[key] = max(entry.min, min(entry.max, entry.default + random.randint(-1, reach)))
    return values


def sheets(random, games):
    inputs = drawn(random, games[1].declared.inputs)
    return [DerivedSheet(game, inputs, {}) for game in games]


def dice(seed):
    random = Random(seed)
    return lambda sides: random.randint(1, sides)


def possible(chances):
    return {label: chance for label, chance in chances.items() if chance}


def test_attacks(games):
    compared = 0
    for seed in SEEDS:
        random = Random(seed)
        (attacker, old_attacker), (target, old_target) = sheets(random, games), sheets(random, games)
        fields = drawn(random, games[1].declared.weapon)
        options = {"dice": random.choice([0, 0, 1, -1]), "bonus": random.choice([0, 0, 2, -1])}
        options["distance"] = random.choice([0, 0, 4, 9])
        weapon = combat.Armament("Test", fields)
        try:
            old = old_combat.declare(old_attacker, old_target, Weapon("Test", fields), **options)
            old_guards = old_combat.guards(old)
        except rules.RulesError:
            with pytest.raises(rules.RulesError):
                combat.vet(declare(attacker, target, weapon, **options))
            continue
        new = declare(attacker, target, weapon, **options)
        guards = combat.guards(new)
        assert [(each.key, each.value) for each in guards] == [(each.key, each.value) for each in old_guards]
        guard, old_guard = random.choice(list(zip(guards, old_guards, strict=True)))
        odds, old_odds = prospects.outlook(new, guard), old_combat.outlook(old, old_guard)
        assert possible(odds.chances) == possible(old_odds.chances), seed
        assert odds.mean == pytest.approx(old_odds.mean, abs=1e-9), seed
        assert prospects.chance_to_hold(new, guard) == old_combat.chance_to_hold(old, old_guard), seed
        assert prospects.summary(attacker, weapon) == old_combat.summary(old_attacker, Weapon("Test", fields))
        for fall in range(5):
            struck = combat.strike(new, guard, Tape(dice(f"{seed} {fall}")))
            old_struck = old_combat.strike(old, old_guard, dice(f"{seed} {fall}"))
            assert (struck.outcome.label, struck.damage) == (old_struck.outcome.label, old_struck.damage), (
                seed
            )
        compared += 1
    assert compared > len(SEEDS) / 4


def test_checks(games):
    compared = 0
    for seed in SEEDS:
        random = Random(seed)
        sheet, old_sheet = sheets(random, games)
        key = random.choice(list(games[1].declared.rolls))
        options = {"dice": random.choice([0, 0, 1, -1]), "bonus": random.choice([0, 0, 2, -1])}
        options["versus"] = random.choice([None, 2, 6, 11])
        try:
            old = old_checks.declare(old_sheet, key, **options)
            gamble = old_checks.gamble(old)
        except rules.RulesError:
            with pytest.raises(rules.RulesError):
                play(declare_check(sheet, key, **options), Tape(dice(seed)))
            continue
        odds, old_odds = checks.outlook(declare_check(sheet, key, **options)), old_checks.outlook(old)
        assert possible(odds.chances) == possible(old_odds.chances), seed
        assert odds.mean == pytest.approx(old_odds.mean, abs=1e-9), seed
        for fall in range(5):
            played = play(declare_check(sheet, key, **options), Tape(dice(f"{seed} {fall}")))
            assert played.label == gamble.play(dice(f"{seed} {fall}"))[0].label, seed
        compared += 1
    assert compared > len(SEEDS) / 4


def test_damage_from_elsewhere(games):
    for seed in SEEDS:
        sheet, old_sheet = sheets(Random(seed), games)
        amount = 1 + seed % 7
        soak = harm.soak(Side(sheet), amount)
        left = play(soak, Tape(dice(seed))).result if soak else amount
        assert left == games[1].procedure.soften(old_sheet, amount).play(dice(seed))[0], seed


@pytest.mark.parametrize("game", ["rise", "breakrpg"])
def test_wounds(game):
    pair, procedure = (
        (library.load(game), as_released(game)),
        import_module(f"tests.oracles.{game}").PROCEDURE,
    )
    taken = 0
    for seed in SEEDS:
        random = Random(seed)
        sheet, old_sheet = sheets(random, pair)
        before = random.randint(0, max(0, sheet.start(sheet.ruleset.health)))
        after, faces = before - random.randint(1, 30), []

        def die(sides, random=random, faces=faces):
            faces.append(random.randint(1, sides))
            return faces[-1]

        expected = [(each.key, each.name) for each in procedure.wounds(old_sheet, before, after, die)]
        assert [(each.key, each.name) for each in wounds(sheet, before, after, faces)] == expected, seed
        taken += len(expected)
    assert taken > len(SEEDS) / 4
