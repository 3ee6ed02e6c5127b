from fractions import Fraction

import pytest

from rules import RulesError
from tests.scenes.exact import check_odds
from tests.scenes.rules import character, check, values

OUTCOMES = ("Critical", "Success", "Partial success", "Bad outcome")


def scoundrel(stats="", **state):
    return character("blades", stats, **state)


def test_an_attribute_counts_its_actions_that_have_a_dot():
    sheet = scoundrel("prowl 1, skirmish 2, hunt 4, study 1, survey 1, tinker 2")
    assert values(sheet, ("insight", "prowess", "resolve")) == {"insight": 4, "prowess": 2, "resolve": 0}


@pytest.mark.parametrize(
    ("dots", "dice", "faces", "outcome"),
    [
        (3, 0, [6, 1, 6], "Critical"),
        (3, 0, [6, 5, 5], "Success"),
        (1, 1, [1, 4], "Partial success"),
        (2, 0, [3, 3], "Bad outcome"),
        (0, 0, [6, 6], "Success"),
        (1, -3, [6, 3], "Bad outcome"),
    ],
)
def test_an_action_roll(dots, dice, faces, outcome):
    assert check(scoundrel(f"prowl {dots}"), "prowl", faces, dice=dice).label == outcome


def test_a_bonus_is_refused_with_what_works():
    with pytest.raises(RulesError, match="Use dice"):
        check(scoundrel(), "prowl", [], bonus=1)


@pytest.mark.parametrize(
    ("roll", "dice", "ways"),
    [
        ("prowl", 0, (0, 6, 12, 18)),
        ("skirmish", 0, (1, 10, 16, 9)),
        ("skirmish", 1, (16, 75, 98, 27)),
        ("hunt", 0, (0, 1, 8, 27)),
        ("prowess", 0, (1, 10, 16, 9)),
        ("fortune", 0, (0, 1, 2, 3)),
    ],
)
def test_odds(roll, dice, ways):
    expected = {label: Fraction(n, sum(ways)) for label, n in zip(OUTCOMES, ways, strict=True) if n}
    assert check_odds(scoundrel("prowl 1, skirmish 2"), roll, dice=dice) == expected


def test_odds_of_overindulging():
    stressed = scoundrel("hunt 1, prowl 1, skirmish 1, sway 1", lost={"stress": -4})
    assert check_odds(stressed, "vice") == {"Overindulged": Fraction(1, 3), "Relief": Fraction(2, 3)}
