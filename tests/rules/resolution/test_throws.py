"""What a card is given to print: sums that are true, and marks that mean something."""

from functools import partial
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules import RulesError, load
from rules.loading import library
from rules.resolution import checks, combat
from rules.sheets.working import total
from tests.scenes.rules import Script, character, declare, guards, strike, wounds

TERMS = st.sampled_from(["1d8", "2d4", "3", "1", "1d6*2", "1d6/2", "2*2", "2d6kh1"])
SUMS = st.builds(
    lambda first, rest: first + "".join(sign + term for sign, term in rest),
    st.sampled_from(["1d8", "1d6*2"]),
    st.lists(st.tuples(st.sampled_from("+-"), TERMS), max_size=2),
)


def assert_true_sum(thrown, notation):
    kept = sum(face.value for face in thrown.faces if face.mark != "dropped")
    printed = int(thrown.result.partition(",")[0].replace("−", "-"))
    assert (kept if thrown.worth is None else thrown.worth) + total(thrown.modifiers) == printed
    if not any(sign in notation for sign in ("d6*", "/", "-1d", "-2d")):
        assert thrown.worth is None


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(["rise", "stormchaser"]), SUMS, st.integers(1, 20), st.integers(0, 999))
def test_damage_adds_up(game, damage, strength, seed):
    target = character(game, "armor 0" if game == "rise" else "dex defence -9, str defence -9")
    attack = declare(character(game, f"str {strength}"), target, f"damage {damage}")
    struck = combat.strike(attack, combat.best(combat.guards(attack)), partial(Random(seed).randint, 1))
    assert_true_sum(struck.damage_rolls[0], damage)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(SUMS, st.sampled_from(["{} + level", "({} if level else 1d4) - level"]), st.integers(0, 999))
def test_a_formula_roll_adds_up(dice, shape, seed):
    game = library.build(f'extends = "rise"\n[rolls.luck]\nformula = "{shape.format(dice)}"')
    gamble = checks.gamble(checks.declare(character(game, "level 3"), "luck"))
    assert_true_sum(gamble.play(partial(Random(seed).randint, 1))[1][0], dice)


@pytest.mark.parametrize(
    ("game", "stats", "target", "weapon", "faces", "results", "damage"),
    [
        ("rise", "str 4", "armor 2", "1d8+3", [5, 2], ["7"], 7),
        ("rise", "str 4", "armor 2", "1d8", [10, 10, 2, 5], ["7, ×3 = 21"], 21),
        ("rise", "str 4", "armor 6", "1d8", [5, 5], ["7, halved = 3"], 3),
        ("rise", "", "armor 6", "1d8", [5, 1], ["1, halved = 0, raised to the minimum of 1"], 1),
        ("rise", "str -4", "armor 2", "1d8", [10, 2, 1], ["−1, raised to the minimum of 1, ×2 = 2"], 2),
        ("stormchaser", "str 4", "", "untrained", [19, 1], ["−2, raised to the minimum of 1"], 1),
        ("kingdoms", "cha -5", "", "damage stat cha", [9, 9, 1, 1, 1], ["−2, raised to the minimum of 0"], 0),
        (
            "d6pool",
            "",
            "",
            "",
            [6, 6, 1, 1, 1, 1, 1, 1],
            ["0 successes, but a hit deals at least 1", "0 successes"],
            1,
        ),
        (
            "d6pool",
            "",
            "",
            "",
            [6, 6, 1, 1, 6, 1, 6, 6],
            ["1 success", "2 successes, but at least 1 damage gets through"],
            1,
        ),
        ("d6pool", "", "", "", [6, 6, 1, 1, 6, 6, 6, 1], ["2 successes", "1 success"], 1),
    ],
)
def test_a_result_leads_to_the_damage(game, stats, target, weapon, faces, results, damage):
    struck = strike(character(game, stats), character(game, target), faces, weapon)
    assert ([thrown.result for thrown in struck.damage_rolls], struck.damage) == (results, damage)


@pytest.mark.parametrize(
    ("faces", "marks"),
    [([15, 9, 10, 1, 1], ["counted", "dropped", "counted"]), ([3, 9, 5], ["dropped", "plain", "dropped"])],
)
def test_every_stormchaser_die_that_hits_is_counted(faces, marks):
    (thrown,) = strike(character("stormchaser"), character("stormchaser"), faces, "expert").contest
    assert ([face.mark for face in thrown.faces], thrown.telling) == (marks, ("marks",))


def test_the_dice_of_a_critical_success_are_counted():
    check = checks.declare(character("stormchaser", "str expert"), "strength_defence", versus=12)
    outcome, (thrown,) = checks.gamble(check).play(Script([12, 4, 18]))
    assert outcome.label == "Critical success"
    assert [face.mark for face in thrown.faces] == ["counted", "dropped", "counted"]


def test_a_natural_20_is_named_apart_from_its_amount():
    struck = strike(character("stormchaser"), character("stormchaser"), [20, 1], "2d6")
    assert struck.damage_rolls[0].modifiers == (("natural 20's maximum", 12),)


@pytest.mark.parametrize(
    ("stats", "effect", "block", "brace"),
    [
        ("str defence 14", "", 16, 17),
        ("str 14, str defence 18", "", 19, 20),
        ("str defence 13", "", 15, 16),
        ("str defence 14", "str defence +2", 18, 19),
        ("str defence 14, str dice 1", "", 18, 20),
        ("", "str defence +4", 18, 20),
        ("", "str defence +1d", 16, 17),
    ],
)
def test_a_pinned_defence_gains_what_its_pool_would(stats, effect, block, brace):
    met = guards(character("stormchaser"), character("stormchaser", stats, effect), "slashing")
    assert (met["block"], met["brace"]) == (block, brace)


def test_a_pinned_evasion_loses_what_its_pool_would():
    target = character("stormchaser", "dex defence 16")
    assert guards(character("stormchaser"), target, "slashing")["evade"] == 14


@pytest.mark.parametrize("versus", [0, 12, 15])
def test_a_threshold_off_the_die_is_refused(versus):
    with pytest.raises(RulesError, match="from 1 to 11"):
        checks.gamble(checks.declare(character("kingdoms"), "dexterity", versus=versus))


def test_an_injury_is_named_once():
    (wounded,) = wounds(character("breakrpg"), 1, 0, [7])
    assert (wounded.name, wounded.thrown.result) == ("Light injury", "7")
    assert "injury" not in wounded.thrown.label


@pytest.mark.parametrize(
    ("game", "groups"),
    [
        ("stormchaser", ["Defences"]),
        ("d6pool", ["Defence pools", "Attack pools", "Damage pools", "Ranges", "Movement", "Other stats"]),
    ],
)
def test_a_sheet_leads_with_its_defences(game, groups):
    declared = load(game).declared
    shown = [stat.group for key, stat in declared.stats.items() if stat.shown and key not in declared.tracks]
    assert list(dict.fromkeys(shown)) == groups
