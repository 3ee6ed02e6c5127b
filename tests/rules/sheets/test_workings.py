"""Where a number comes from, in the game's words."""

import re

import pytest

from rules.loading import library
from rules.sheets.working import Part, parts
from tests.scenes.rules import character

FIGHTER = "level 10 fighter, str 3, dex 2, con 2, wil 1, full plate"


@pytest.mark.parametrize(
    ("game", "stats", "effect", "key", "line"),
    [
        (
            "rise",
            FIGHTER,
            "",
            "armor",
            "Armor 12 = half level 5 + Dexterity 1 (halved) + fighter 1 + full plate 5",
        ),
        ("rise", FIGHTER, "", "hp", "HP 74 = 10 + Durability 16 × 4 (for rank 4)"),
        ("rise", "level 4, small", "", "reflex", "Reflex 3 = half level 2 + Dexterity 0 + small size 1"),
        ("rise", "level 4, small", "", "brawn", "Brawn 1 = half level 2 + Strength 0 − small size 1"),
        ("rise", "armor 14", "armor +2", "armor", "Armor 16 = pinned 14 + Hex 2"),
        (
            "rise",
            "",
            "mental -3",
            "mental",
            "Mental 0 = half level 0 + Willpower 0 − Hex 3, held at 0 by its minimum",
        ),
        ("rise", "str 2", "", "strength", "Strength 2, as entered"),
        ("rise", "", "", "size", "Size medium, the default"),
        ("d6pool", "vit 1", "", "hp", "HP 1 = Vitality 1 ÷ 2, rounded down, at least 1"),
        ("d6pool", "", "", "potency", "Potency 0 (no casting stat)"),
        ("d6pool", "casting charm, charm 45", "", "mp", "MP 9 = Charm 45 ÷ 5"),
        (
            "breakrpg",
            "fast, heavy",
            "",
            "speed",
            "Speed average = Base speed fast, held at average by heavy armor",
        ),
        (
            "breakrpg",
            "fast, light",
            "",
            "defense_rating",
            "Defense Rating 14 = medium size 10 + light armor 2 + fast Speed 2",
        ),
        (
            "stormchaser",
            "wis 14, wis expert",
            "",
            "wisdom_defence",
            "Wisdom defence 18 = 16 (for a pool of 3) + Wisdom modifier 2",
        ),
        ("kingdoms", "con 3, stb 2", "", "hp", "HP 15 = (Constitution 3 + Stability 2) × (2 + Level 1)"),
    ],
)
def test_the_first_line(game, stats, effect, key, line):
    assert character(game, stats, effect).explain(key).splitlines()[0] == line


def test_steps_and_upstream_effects_follow():
    assert character("rise", "level 5", "str +2").explain("brawn").splitlines() == [
        "Brawn 4 = half level 2 + Strength 2",
        "half level 2 = Level 5 ÷ 2, rounded down",
        "Hex: Strength +2",
    ]


def test_a_cards_parts_name_each_effect():
    assert parts(character("rise", FIGHTER, "accuracy -1"), "accuracy") == (
        Part("Accuracy", 5),
        Part("Hex", -1),
    )
    assert parts(character("rise", FIGHTER, "per +2"), "accuracy") == (Part("Accuracy", 6, ("Hex",)),)


@pytest.mark.parametrize("game", library.GAMES)
def test_no_working_reads_as_code(game):
    ruleset = library.load(game)
    lines = ["", ruleset.declared.example]
    lines += [f"{key} {choice}" for key, entry in ruleset.declared.inputs.items() for choice in entry.choices]
    for sheet in (character(game, line) for line in lines):
        for key in filter(sheet.applies, ruleset.stats):
            assert not re.search(r"[_*/\[]|==|\w\(|\(\(|\b(if|else|max|min|True|False)\b", sheet.explain(key))
