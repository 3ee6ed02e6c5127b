"""Stats, weapons and modifiers as people type them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules import RulesError, load
from rules.loading import library
from rules.shorthand.typed import Changes, read_modifiers, read_stats, read_weapon


@pytest.mark.parametrize(
    ("game", "text", "inputs"),
    [
        (
            "rise",
            "level 3, str 2, Dex: -1, class=fighter",
            {"level": 3, "strength": 2, "dexterity": -1, "class": "fighter"},
        ),
        ("rise", "LEVEL 3 STR +2 dex −1", {"level": 3, "strength": 2, "dexterity": -1}),
        ("rise", "str2dex3", {"strength": 2, "dexterity": 3}),
        ("rise", "str = 2;\ncon:3.0", {"strength": 2, "constitution": 3}),
        ("rise", "2 str, -1 dex", {"strength": 2, "dexterity": -1}),
        ("rise", "body_armor=full_plate", {"body_armor": "full_plate"}),
        ("rise", "Body armour Full Plate level 2", {"body_armor": "full_plate", "level": 2}),
        ("rise", "armor half-plate", {"body_armor": "half_plate"}),
        ("rise", "level 3 monk tower shield", {"level": 3, "class": "monk", "shield": "tower"}),
        ("rise", "no shield", {"shield": "none"}),
        ("rise", "str 2, str 2", {"strength": 2}),
        ("rise", "level: , str: 2", {"strength": 2}),
        ("rise", "", {}),
        ("d6pool", "might shield no vit 20", {"might": True, "shield": False, "vitality": 20}),
        ("d6pool", "casting stat WIS", {"casting_stat": "wisdom"}),
        ("d6pool", "casting wisdom wisdom 40", {"casting_stat": "wisdom", "wisdom": 40}),
        ("breakrpg", "speed very fast", {"base_speed": "very_fast"}),
        ("breakrpg", "medium armor large shield", {"armor": "medium", "shield": "large"}),
        ("breakrpg", "size medium armor medium", {"size": "medium", "armor": "medium"}),
        ("stormchaser", "str 16 dex expert", {"strength": 16, "dexterity_training": "expert"}),
        ("stormchaser", "Wisdom defense: trained", {"wisdom_training": "trained"}),
        ("stormchaser", "recovery die 1d8", {"recovery_die": "d8"}),
        ("kingdoms", "KND 2 stb 3 Prof 2", {"knowledge": 2, "stability": 3, "proficiency": 2}),
    ],
)
def test_inputs(game, text, inputs):
    assert read_stats(load(game), text, creating=True) == Changes(inputs)


@pytest.mark.parametrize(
    ("game", "text", "creating", "pins", "current"),
    [
        ("rise", "armor 14, IP 20", True, {"armor": 14, "injury_point": 20}, {}),
        ("rise", "armor auto", False, {"armor": None}, {}),
        ("rise", "hp 96", True, {"hp": 96}, {}),
        ("rise", "max hp 20", False, {"hp": 20}, {}),
        ("rise", "current hp = -2", False, {}, {"hp": -2}),
        ("rise", "hit points 7 / 20", False, {"hp": 20}, {"hp": 7}),
        ("rise", "hp auto", False, {"hp": None}, {}),
        (
            "stormchaser",
            "dex defense 15 STR defence 9",
            True,
            {"dexterity_defence": 15, "strength_defence": 9},
            {},
        ),
    ],
)
def test_pins_and_current_values(game, text, creating, pins, current):
    assert read_stats(load(game), text, creating=creating) == Changes({}, pins, current)


@pytest.mark.parametrize(
    ("game", "text", "said"),
    [
        ("rise", "strenght 2", ["Did you mean Strength?"]),
        ("rise", "level 22", ["from 1 to 21"]),
        ("rise", "str 2.5", ["whole number from −10 to 20"]),
        ("rise", "class figther", ["Did you mean fighter?"]),
        ("rise", "hp 7", ["current hp 7", "max hp 7", "hp 7/7"]),
        ("rise", "str 2, strength 3", ["given twice"]),
        ("rise", "str - 2", ["minus sign"]),
        ("rise", "str dex 2", ["Strength has no value"]),
        ("rise", "12", ["what “12” is for"]),
        ("rise", "level 0, wisdon 3, size vast", ["from 1 to 21", "wisdon", "gargantuan"]),
        ("rise", "str 1 " * 1000, ["4,000 characters"]),
        ("breakrpg", "medium", ["Size or Armor"]),
    ],
)
def test_faults_say_what_to_do(game, text, said):
    with pytest.raises(RulesError) as raised:
        read_stats(load(game), text, creating=False)
    assert [words for words in said if words not in raised.value.message] == []


@pytest.mark.parametrize(
    ("game", "text", "fields"),
    [
        ("rise", "2d6 + 1 heavy vs reflex", {"damage": "2d6+1", "heavy": True, "against": "reflex"}),
        ("rise", "Damage: 1D8, bonus: +1", {"damage": "1d8", "bonus": 1}),
        ("rise", "1d8 damage, +1 accuracy", {"damage": "1d8", "bonus": 1}),
        ("rise", "no damage", {"damage": "none"}),
        ("d6pool", "ranged spell, range 2", {"kind": "ranged_spell", "range_bonus": 2}),
        (
            "stormchaser",
            "1d8 slashing finesse",
            {"damage": "1d8", "damage_type": "slashing", "stat": "finesse"},
        ),
        (
            "kingdoms",
            "stat DEX damage stat STR d8",
            {"stat": "dexterity", "damage_stat": "strength", "damage": "d8"},
        ),
        ("kingdoms", "not proficient", {"proficient": False}),
    ],
)
def test_weapons(game, text, fields):
    assert read_weapon(load(game), text) == fields


@pytest.mark.parametrize(
    ("game", "text", "said"),
    [
        ("kingdoms", "damage 2d6", "one die"),
        ("rise", "damage 1d6!", "explodes"),
        ("breakrpg", "damage 1d6", "whole"),
    ],
)
def test_weapon_faults(game, text, said):
    with pytest.raises(RulesError, match=said):
        read_weapon(load(game), text)


@pytest.mark.parametrize(
    ("game", "text", "modifiers"),
    [
        ("rise", "armor +2, -1 accuracy", {"armor": 2, "accuracy": -1}),
        ("rise", "all defences -1", {"defenses": -1}),
        ("stormchaser", "dexterity defence +1d", {"dexterity_defence_dice": 1}),
        ("stormchaser", "+1d dex defence", {"dexterity_defence_dice": 1}),
        ("stormchaser", "dexterity defence +1", {"dexterity_defence": 1}),
        ("d6pool", "dodge -2d", {"dodge": -2}),
    ],
)
def test_modifiers(game, text, modifiers):
    assert read_modifiers(load(game), text) == modifiers


@pytest.mark.parametrize(
    ("game", "text", "said"),
    [
        ("d6pool", "might +1", "yes or no"),
        ("rise", "armor +1d4", "whole number"),
        ("stormchaser", "dexterity +1d", "Dexterity defence"),
    ],
)
def test_modifier_faults(game, text, said):
    with pytest.raises(RulesError, match=said):
        read_modifiers(load(game), text)


WORDS = (
    "str hp max current armor shield no auto none damage speed fast expert d6 2d6 1 -2 + - / 3.5 1d , : = é ٣"
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(library.GAMES), st.lists(st.sampled_from(WORDS.split())).map(" ".join) | st.text())
def test_any_text_is_read_or_refused(game, text):
    for read in (read_weapon, read_modifiers, lambda ruleset, text: read_stats(ruleset, text, creating=True)):
        try:
            read(load(game), text)
        except RulesError as error:
            said = error.message
        else:
            said = "read"
        assert said
