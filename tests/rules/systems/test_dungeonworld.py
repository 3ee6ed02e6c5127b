from fractions import Fraction

import pytest

from rules.resolution.odds import prospects
from tests.scenes.exact import attack_odds, check_odds
from tests.scenes.rules import character, check, result, values, weapon_of

OUTCOMES = ("Success", "Partial success", "Miss")


def hero(stats="", **state):
    return character("dungeonworld", stats, **state)


def test_every_scores_modifier():
    expected = [-3, -3, -3, -2, -2, -1, -1, -1, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3]
    assert [hero(f"str {score}")["strength_modifier"] for score in range(1, 19)] == expected


def test_hp_adds_the_score_and_a_class_gives_its_base():
    expected = {"hp": 25, "constitution_modifier": 1, "next_level": 10, "damage": "d6"}
    assert values(hero("con 15, base hp 10, level 3"), expected) == expected
    assert values(hero("wizard, con 9"), ("hp", "damage")) == {"hp": 13, "damage": "d4"}


@pytest.mark.parametrize(
    ("move", "total"),
    [
        ("hack and slash", 10),
        ("volley", 9),
        ("defend", 8),
        ("spout lore", 6),
        ("discern realities", 5),
        ("parley", 4),
        ("last breath", 7),
    ],
)
def test_each_move_adds_its_own_modifier(move, total):
    assert check(hero("str 18, dex 16, con 13, int 8, wis 5, cha 3"), move, [3, 4]).result == total


@pytest.mark.parametrize(
    ("weapon", "faces", "expected"),
    [
        ("", [4, 4, 7], ("Success", 5)),
        ("", [2, 3, 1], ("Partial success", 0)),
        ("", [2, 2], ("Miss", None)),
        ("ranged", [4, 4, 7], ("Partial success", 5)),
        ("+1 damage, 1 piercing", [4, 4, 7], ("Success", 7)),
        ("3 piercing", [4, 4, 7], ("Success", 7)),
        ("ignores armor, 2d4", [4, 4, 1, 2], ("Success", 3)),
    ],
)
def test_an_attack(weapon, faces, expected):
    assert result(hero("fighter, str 16"), hero("armor 2"), faces, weapon) == expected


def test_a_monster_only_deals_its_damage():
    ogre = hero("damage d8+5", npc=True)
    assert result(ogre, hero("armor 2"), [3]) == ("Hit", 6)
    assert prospects.summary(ogre, weapon_of(ogre, "")) == "1d8+5 damage"
    assert attack_odds(ogre, hero("armor 2")) == ({"Hit": 1}, Fraction(15, 2))


@pytest.mark.parametrize(("roll", "ways"), [("strength", (10, 16, 10)), ("last_breath", (6, 15, 15))])
def test_odds(roll, ways):
    assert check_odds(hero("str 13"), roll) == {
        label: Fraction(n, 36) for label, n in zip(OUTCOMES, ways, strict=True)
    }


def test_odds_of_an_attack():
    # It lands 26 times in 36, and a d4 less 1 deals 1.5.
    assert attack_odds(hero("str 13, damage d4"), hero("armor 1"))[1] == Fraction(26, 36) * Fraction(3, 2)
