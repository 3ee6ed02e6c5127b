"""An attack in words, before it is rolled."""

import pytest

from rules.resolution import combat
from rules.resolution.odds import prospects
from tests.scenes.rules import character, declare, weapon_of


@pytest.mark.parametrize(
    ("game", "stats", "weapon", "said"),
    [
        ("rise", "level 10, str 3", "1d8+2, bonus 1", "+6 against Armor, 1d8+6 damage"),
        ("rise", "", "damage 4, vs reflex", "+0 against Reflex, 4 damage"),
        ("rise", "str 3", "no damage, brawling, vs brawn", "+2 against Brawn, no damage"),
        ("d6pool", "str 34, speed 45", "melee", "7d6 to hit, 5d6 damage"),
        ("d6pool", "", "ranged spell", ""),
        ("breakrpg", "class attack 2", "bonus 1, damage 2", "+3 against Defense Rating, 2 damage"),
        ("stormchaser", "str 16", "2d6+1, expert", "3d20kh1+3 against Dexterity defence, 2d6+4 damage"),
        ("kingdoms", "str 3", "d8, damage stat str", "4d12 against Armor Class, (margin+1)d8+3 damage"),
        (
            "kingdoms",
            "cha 2",
            "stat cha, social, not proficient",
            "2d12 against Astuteness, (margin)d6 damage",
        ),
    ],
)
def test_summary(game, stats, weapon, said):
    sheet = character(game, stats)
    assert prospects.summary(sheet, weapon_of(sheet, weapon)) == said


@pytest.mark.parametrize(
    ("game", "stats", "weapon", "options", "lines"),
    [
        ("rise", "level 4", "bonus 1", {"bonus": -2}, ["1d10! + Accuracy 2 + Weapon bonus 1 − bonus 2"]),
        (
            "stormchaser",
            "str 16",
            "",
            {"attacks_made": 2},
            ["2d20kl1 (first die 1 + trained 1 − repeated attack 2) + Strength modifier 3"],
        ),
        ("d6pool", "", "melee", {"dice": 1}, ["3d6>=5 (Melee attack 2 + extra dice 1)"]),
        ("d6pool", "", "ranged", {"distance": 99}, []),
    ],
)
def test_working(game, stats, weapon, options, lines):
    attack = declare(character(game, stats), character(game), weapon, **options)
    assert prospects.working(attack, combat.guards(attack)[0]) == lines
