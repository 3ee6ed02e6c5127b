from fractions import Fraction

import pytest

from tests.scenes.exact import attack_odds, check_odds
from tests.scenes.rules import character, check, result

OUTCOMES = ("Strong hit", "Weak hit", "Miss")


def hero(stats="", momentum=2, **state):
    return character("ironsworn", stats, lost={"momentum": 2 - momentum}, **state)


def foe(rank, ticks=0):
    return character("ironsworn", rank, npc=True, lost={"progress_ticks": -ticks})


@pytest.mark.parametrize(
    ("momentum", "bonus", "faces", "outcome"),
    [
        (2, 0, [4, 5, 1], "Strong hit"),
        (2, 0, [4, 6, 1], "Weak hit"),
        (2, 0, [4, 6, 6], "Miss"),
        (2, 5, [6, 10, 9], "Weak hit"),
        (-4, 0, [4, 2, 1], "Weak hit"),
        (-3, 0, [4, 2, 1], "Strong hit"),
    ],
)
def test_an_action_roll(momentum, bonus, faces, outcome):
    assert check(hero("edge 2", momentum), "edge", faces, bonus=bonus).label == outcome


@pytest.mark.parametrize(
    ("marked", "most", "reset"),
    [((), 10, 2), (("wounded",), 9, 1), (("shaken", "cursed"), 8, 0), (("maimed", "shaken", "cursed"), 7, 0)],
)
def test_debilities_lower_momentum(marked, most, reset):
    sheet = hero(conditions=marked)
    assert (sheet.maximum("momentum"), sheet["momentum_reset"], sheet.current("momentum")) == (most, reset, 2)


@pytest.mark.parametrize(
    ("rank", "ticks", "harm"),
    [("troublesome", 12, 1), ("dangerous", 8, 2), ("formidable", 4, 3), ("extreme", 2, 4), ("epic", 1, 5)],
)
def test_a_rank_sets_progress_and_harm(rank, ticks, harm):
    assert result(hero(), foe(rank), [3, 1, 9]) == ("Weak hit", 2 * ticks)
    assert result(hero(), foe(rank), [3, 1, 1], "harm 1") == ("Strong hit", 2 * ticks)
    assert result(foe(rank), hero(), []) == ("Hit", harm)


def test_odds_of_an_action():
    expected = {label: Fraction(n, 600) for label, n in zip(OUTCOMES, (139, 262, 199), strict=True)}
    assert check_odds(hero("edge 2"), "edge") == expected
    # A 6 now scores 2, and beats both dice in 1 fall of 100 where it did in 49.
    assert check_odds(hero("edge 2", momentum=-6), "edge")["Strong hit"] == Fraction(139 - 48, 600)
    assert attack_odds(hero("iron 2"), foe("epic")) == (expected, Fraction(3 * 139 + 2 * 262, 600))


def test_odds_of_a_progress_roll_count_only_full_boxes():
    expected = {label: Fraction(n, 100) for label, n in zip(OUTCOMES, (36, 48, 16), strict=True)}
    assert check_odds(foe("epic", ticks=31), "progress") == expected
    assert check_odds(hero(momentum=10), "progress", bonus=7) == expected


@pytest.mark.parametrize(
    ("odds", "percent"),
    [("almost_certain", 90), ("likely", 75), ("oracle", 50), ("unlikely", 25), ("small_chance", 10)],
)
def test_odds_of_the_oracle(odds, percent):
    assert check_odds(hero(), odds)["Yes"] == Fraction(percent, 100)
