from fractions import Fraction

import pytest

from tests.scenes.exact import attack_odds, check_odds
from tests.scenes.rules import character, check, result, states


def hero(stats="", **state):
    return character("cairn", stats, **state)


@pytest.mark.parametrize(
    ("face", "bonus", "outcome"),
    [(8, 0, "Success"), (9, 0, "Failure"), (10, 2, "Success"), (1, -20, "Success"), (20, 20, "Failure")],
)
def test_a_save_is_under_what_is_left_of_the_attribute(face, bonus, outcome):
    assert check(hero("str 12", lost={"strength": 4}), "str", [face], bonus=bonus).label == outcome


@pytest.mark.parametrize(
    ("weapon", "dice", "faces", "damage"),
    [
        ("d8", 0, [8], 6),
        ("d8", 0, [1], 0),
        ("d8+d8", 0, [3, 7], 5),
        ("d6+2", 0, [3], 3),
        ("d10", -1, [4], 2),
        ("d6+d6", 1, [12], 10),
    ],
)
def test_an_attack_always_hits(weapon, dice, faces, damage):
    assert result(hero(), hero("armor 2"), faces, weapon, dice=dice) == ("Hit", damage)


@pytest.mark.parametrize(
    ("track", "state"), [("strength", "Dead"), ("dexterity", "Paralyzed"), ("willpower", "Delirious")]
)
def test_an_attribute_at_0(track, state):
    assert states(hero(lost={track: 10})) == [state]


def test_odds():
    assert check_odds(hero("str 8"), "str")["Success"] == Fraction(2, 5)
    assert check_odds(hero("wil 0"), "wil")["Success"] == Fraction(1, 20)
    assert check_odds(hero(), "fate")["Good luck"] == Fraction(1, 2)
    ways = {"Hostile": 1, "Wary": 9, "Curious": 16, "Kind": 9, "Helpful": 1}
    assert check_odds(hero(), "reaction") == {label: Fraction(n, 36) for label, n in ways.items()}


def test_odds_of_two_weapons():
    # The higher of two d6 is 161/36, and at least 1.
    assert attack_odds(hero(), hero("armor 1"), "d6+d6") == ({"Hit": 1}, Fraction(125, 36))
