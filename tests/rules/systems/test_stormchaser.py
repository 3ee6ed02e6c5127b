import pytest

from rules.resolution import combat
from tests.scenes.rules import (
    character,
    check,
    declare,
    guards,
    result,
    states,
    strike,
)

KNIGHT = "str 16, dex 11, con 14, int 11, wis 11, cha 15, str trained, con expert, wis expert, d10"
ATTRIBUTES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")


def hero(stats="", effect="", **state):
    return character("stormchaser", stats, effect, **state)


def test_the_knight():
    knight = hero(KNIGHT)
    assert [knight[f"{attribute}_defence"] for attribute in ATTRIBUTES] == [17, 10, 18, 10, 16, 12]
    assert knight["stamina"] == 56


@pytest.mark.parametrize(("score", "modifier"), [(1, -5), (9, -1), (10, 0), (11, 0), (30, 10)])
def test_modifiers(score, modifier):
    assert hero(f"wis {score}")["wisdom_modifier"] == modifier


@pytest.mark.parametrize(
    ("pool", "score"),
    list(zip(range(-6, 9), (0, 0, 1, 2, 3, 4, 6, 10, 14, 16, 17, 18, 19, 20, 20), strict=True)),
)
def test_the_score_for_each_pool(pool, score):
    assert hero("int 14", f"intelligence defence {pool - 1:+}d")["intelligence_defence"] == score + 2


@pytest.mark.parametrize(
    ("training", "score"), [("untrained", 10), ("trained", 14), ("expert", 16), ("master", 17)]
)
def test_training_counts_once(training, score):
    assert hero(f"charisma training {training}")["charisma_defence"] == score


@pytest.mark.parametrize(("die", "stamina"), [(4, 12), (6, 24), (8, 36), (10, 48), (12, 60), (20, 72)])
def test_stamina(die, stamina):
    assert hero(f"con 12, recovery die d{die}")["stamina"] == stamina


@pytest.mark.parametrize(
    ("stats", "weapon", "against", "expected"),
    [
        (KNIGHT, "slashing", None, {"evade": 6, "block": 19, "brace": 20}),
        (KNIGHT, "bludgeoning", None, {"evade": 14, "block": 13, "brace": 17}),
        (KNIGHT, "piercing", None, {"evade": 10, "block": 17, "brace": 19}),
        (KNIGHT, "ranged, slashing", None, {"dexterity": 10}),
        (KNIGHT, "slashing", "strength", {"strength": 19}),
        (KNIGHT, "ranged, slashing", "strength", {"strength": 17}),
        (KNIGHT, "slashing, against wisdom", None, {"wisdom": 16}),
        (KNIGHT, "slashing", "evade", {"evade": 6}),
        ("dex defence 15", "bludgeoning", None, {"evade": 17, "block": 6, "brace": 10}),
    ],
)
def test_what_meets_an_attack(stats, weapon, against, expected):
    assert guards(hero(), hero(stats), weapon, against=against) == expected


def test_a_brace_is_never_automatic():
    choices = combat.guards(declare(hero(), hero(KNIGHT), "slashing"))
    assert combat.best(choices).key == "block"
    assert [guard.key for guard in choices if guard.rule.absorbs] == ["brace"]


@pytest.mark.parametrize(
    ("weapon", "faces", "options", "expected"),
    [
        ("2d6", [7, 6, 1, 2], {}, ("Hit", 6)),
        ("2d6", [6, 6], {}, ("Miss", None)),
        ("2d6", [7, 19, 1, 2, 3, 4], {}, ("Hit", 13)),
        ("2d6", [20, 6], {}, ("Hit", 15)),
        ("2d6", [20, 7, 1, 2], {}, ("Hit", 18)),
        ("2d6", [20, 20], {}, ("Hit", 27)),
        ("1d6+2", [7, 7, 1, 1], {}, ("Hit", 7)),
        ("1d6+1d4+2", [20, 7, 1, 1], {}, ("Hit", 17)),
        ("1d6-9", [7, 1, 1], {}, ("Hit", 1)),
        ("damage none", [7, 1], {}, ("Hit", None)),
        ("bonus 2", [5, 1, 1], {}, ("Hit", 4)),
        ("", [20, 20], {"bonus": -14}, ("Miss", None)),
        ("ranged", [9, 1], {}, ("Miss", None)),
        ("finesse", [10, 1, 2], {}, ("Hit", 2)),
        ("stat cha", [8, 1, 2], {}, ("Hit", 4)),
        ("untrained", [19, 6], {"dice": -1}, ("Miss", None)),
        ("untrained", [19, 7, 1], {"dice": -1}, ("Hit", 4)),
        ("untrained", [20, 20], {"dice": -1}, ("Hit", 9)),
    ],
)
def test_the_knight_attacks_defence_10(weapon, faces, options, expected):
    assert result(hero(KNIGHT), hero(), faces, weapon, **options) == expected


@pytest.mark.parametrize(
    ("made", "dice", "notation"),
    [(0, 2, "2d20kh1"), (1, 1, "1d20"), (2, 2, "2d20kl1"), (3, 3, "3d20kl1"), (5, 5, "5d20kl1")],
)
def test_repeated_attacks(made, dice, notation):
    assert strike(hero(), hero(), [1] * dice, attacks_made=made).contest.throws[0].ready.notation == notation


@pytest.mark.parametrize(
    ("faces", "versus", "dice", "label"),
    [
        ([12, 2], 15, 0, "Success"),
        ([12, 13], 15, 0, "Critical success"),
        ([11, 2], 15, 0, "Failure"),
        ([8, 2], 15, 0, "Failure"),
        ([7, 2], 15, 0, "Critical failure"),
        ([20, 2], 15, 0, "Critical success"),
        ([20, 19], 15, 0, "Critical success"),
        ([20, 2], 24, 0, "Success"),
        ([20, 2], 28, 0, "Failure"),
        ([1], 4, -1, "Failure"),
        ([1, 1], 4, 0, "Success"),
        ([1, 1], 15, 0, "Critical failure"),
        ([12, 13], 15, -2, "Success"),
        ([20, 19, 11], 15, -3, "Failure"),
        ([1, 2, 3, 4, 5, 6, 7, 8, 9], None, 7, "12"),
    ],
)
def test_the_knights_strength_check(faces, versus, dice, label):
    assert check(hero(KNIGHT), "strength", faces, versus=versus, dice=dice).label == label


def test_a_braced_check_has_one_more_die():
    assert check(hero(KNIGHT), "brace", [1, 2, 9]).result == 12


def test_initiative():
    assert check(hero("wis 14, perception expert"), "initiative", [4, 11, 9]).result == 13


def test_knocked_out_at_zero():
    assert states(hero(lost={"stamina": 9})) == []
    assert states(hero(lost={"stamina": 10})) == ["Knocked out and dying"]
