from fractions import Fraction

import pytest

from rules.resolution import combat, phrases, shown
from rules.resolution.odds import prospects
from tests.scenes.exact import check_odds
from tests.scenes.rules import character, check, declare, guards, result

MINUS, BLANK, PLUS = 1, 2, 3
#: How many of the 81 falls of four Fate dice give −4, −3 and on to +4.
WAYS = dict(zip(range(-4, 5), (1, 4, 10, 16, 19, 16, 10, 4, 1), strict=True))


def hero(stats="", **state):
    return character("fate", stats, **state)


def test_stress_boxes_and_mild_slots():
    sheets = [hero(f"physique {rating}") for rating in range(-1, 6)]
    assert [each["physical_stress"] for each in sheets] == [3, 3, 4, 4, 6, 6, 6]
    assert [each["mild_slots"] for each in sheets] == [1, 1, 1, 1, 1, 1, 2]
    assert (hero("will 3")["mental_stress"], hero("will 3")["physical_stress"]) == (6, 3)


def test_skills_go_by_the_ladder_too():
    sheet = hero("Great Fight, athletics +3, lore fair, drive -1")
    assert [sheet[key] for key in ("fight", "athletics", "lore", "drive")] == [4, 3, 2, -1]


@pytest.mark.parametrize(
    ("versus", "outcome"),
    [
        (4, "Failure"),
        (3, "Tie"),
        (2, "Success"),
        (1, "Success"),
        (0, "Success with style"),
        (None, "Success with style"),
    ],
)
def test_an_action(versus, outcome):
    assert check(hero("lore 2"), "lore", [PLUS, PLUS, MINUS, BLANK], versus=versus).label == outcome


@pytest.mark.parametrize(
    ("bonus", "words"), [(-6, "−6, Horrifying"), (0, "0, Mediocre"), (4, "4, Great"), (11, "11, Legendary")]
)
def test_the_total_is_named_on_the_ladder(bonus, words):
    (thrown,) = shown.throws_of(check(hero(), "lore", [BLANK] * 4, bonus=bonus))
    assert phrases.words_of(thrown.result) == words


def test_each_attack_has_its_defences():
    target = hero("athletics 1, fight 2, will 3")
    assert guards(hero(), target, "fight") == {"athletics": 1, "fight": 2}
    assert guards(hero(), target, "shoot") == {"athletics": 1}
    assert guards(hero(), target, "provoke") == {"will": 3}


@pytest.mark.parametrize(
    ("defence", "expected"),
    [(0, ("Success with style", 4)), (2, ("Success", 2)), (4, ("Tie", None)), (5, ("Failure", None))],
)
def test_a_hit_is_the_difference(defence, expected):
    faces = [PLUS, BLANK, BLANK, BLANK] * 2
    assert result(hero("shoot 3"), hero(f"athletics {defence}"), faces, "shoot, +1") == expected


def test_odds():
    ways = {"Failure": 31, "Tie": 19, "Success": 26, "Success with style": 5}
    assert check_odds(hero("lore 2"), "lore", versus=2) == {
        label: Fraction(n, 81) for label, n in ways.items()
    }


def test_odds_of_an_attack():
    hits = [
        (2 + own - other, Fraction(a * b, 81 * 81)) for own, a in WAYS.items() for other, b in WAYS.items()
    ]
    attack = declare(hero("shoot 3"), hero("athletics 1"), "shoot")
    outlook = prospects.outlook(attack, combat.guards(attack)[0])
    assert outlook.chances == {
        "Success with style": sum(chance for shifts, chance in hits if shifts >= 3),
        "Success": sum(chance for shifts, chance in hits if shifts in (1, 2)),
        "Tie": sum(chance for shifts, chance in hits if shifts == 0),
        "Failure": sum(chance for shifts, chance in hits if shifts < 0),
    }
    assert outlook.mean == sum(shifts * chance for shifts, chance in hits if shifts > 0)
