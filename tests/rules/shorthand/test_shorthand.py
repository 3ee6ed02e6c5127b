"""Typing that has one clear meaning is read, and typing that has two is asked about."""

from dataclasses import replace

import pytest

from rules import RulesError, load
from rules.loading import library
from rules.shorthand.typed import Changes, read_modifiers, read_stats, read_weapon
from rules.text.spelling import did_you_mean
from tests.harness.paths import ROOT
from tests.scenes.rules import character, result


def refusal(read, *arguments, **options):
    with pytest.raises(RulesError) as raised:
        read(*arguments, **options)
    return raised.value.message


@pytest.mark.parametrize(
    ("game", "text", "creating", "said"),
    [
        ("rise", "level +1", False, "new value"),
        ("rise", "armor +1", False, "/effect add with “armor +1”"),
        ("rise", "+1 armor", False, "/effect add"),
        ("rise", "current hp +3", False, "/heal"),
        ("rise", "hp +3", False, "/heal"),
        ("rise", "max hp +3", False, "new value"),
        ("stormchaser", "str +3", False, "new value"),
        ("stormchaser", "str +3", True, "“strength 16” gives +3"),
        ("breakrpg", "hearts 3", False, "“current hearts 3”, “max hearts 3”"),
        ("rise", "bra 3", True, "Brawn or Brawling accuracy"),
        ("rise", "wi 3", True, "no stat called “wi”"),
        ("rise", "power 3", True, "Did you mean Mundane power or Magical power?"),
        ("d6pool", "range 3", True, "Did you mean Effective range, Maximum range, Thrown"),
        ("stormchaser", "dex 16, trained", True, "Put the name before it"),
    ],
)
def test_stats_that_are_asked_about(game, text, creating, said):
    assert said in refusal(read_stats, load(game), text, creating=creating)


def test_a_plus_is_a_sign_where_nothing_else_could_be_meant():
    assert read_stats(load("rise"), "dex = +2", creating=False) == Changes({"dexterity": 2})
    assert read_stats(load("rise"), "accuracy +6", creating=True) == Changes(pins={"accuracy": 6})


@pytest.mark.parametrize(
    ("game", "text", "inputs", "pins"),
    [
        ("rise", "will 3 wiz", {"willpower": 3, "class": "wizard"}, {}),
        ("rise", "class ran", {"class": "ranger"}, {}),
        ("rise", "ac 14", {}, {"armor": 14}),
        ("stormchaser", "stren 16 hp 30", {"strength": 16}, {"stamina": 30}),
        (
            "stormchaser",
            "dex 16 trained wis 12 expert",
            {"dexterity": 16, "dexterity_training": "trained", "wisdom": 12, "wisdom_training": "expert"},
            {},
        ),
        ("kingdoms", "light armor str 2", {"armor": 1, "strength": 2}, {}),
        ("kingdoms", "armor medium str 2", {"armor": 3, "strength": 2}, {}),
        ("kingdoms", "heavy armour", {"armor": 5}, {}),
        ("kingdoms", "no armor", {"armor": 0}, {}),
        (
            "breakrpg",
            "attack +1, hearts 3, psy 2",
            {"class_attack": 1, "class_hearts": 3, "class_psy": 2},
            {},
        ),
        ("breakrpg", "max hearts 3", {}, {"hearts": 3}),
        ("breakrpg", "hearts 5, class hearts 3", {"class_hearts": 3}, {"hearts": 5}),
    ],
)
def test_stats(game, text, inputs, pins):
    assert read_stats(load(game), text, creating=True) == Changes(inputs, pins)


def test_class_numbers_are_pins_for_an_npc_and_where_the_rules_derive_them():
    classes = library.read((ROOT / "examples/breakrpg-classes.toml").read_bytes())
    assert read_stats(classes, "hearts 3", creating=True) == Changes(pins={"hearts": 3})
    assert read_stats(load("breakrpg"), "hearts 3", creating=True, npc=True) == Changes(pins={"hearts": 3})


def test_hearts_typed_at_creation_follow_the_class_later():
    sheet = character("breakrpg", "hearts 3")
    assert (sheet["hearts"], replace(sheet, inputs={"class_hearts": 4})["hearts"]) == (3, 4)


@pytest.mark.parametrize("game", [each for each in library.GAMES if each not in ("blades", "fate")])
@pytest.mark.parametrize("name", ["hp", "health"])
def test_health_by_its_common_names(game, name):
    assert load(game).track_names.find(name) == load(game).health
    assert character(game, f"{name} 5")[load(game).health] == 5


@pytest.mark.parametrize(
    ("game", "text", "fields"),
    [
        ("rise", "1d8 magic vs ref", {"damage": "1d8", "magical": True, "against": "reflex"}),
        ("rise", "mag, vs fortit", {"magical": True, "against": "fortitude"}),
        ("rise", "1d8, +1", {"damage": "1d8", "bonus": 1}),
        ("rise", "+1 heavy", {"bonus": 1, "heavy": True}),
        ("rise", "heavy +1", {"bonus": 1, "heavy": True}),
        ("breakrpg", "-1", {"bonus": -1}),
        (
            "stormchaser",
            "+1 1d8+dex slash",
            {"bonus": 1, "damage": "1d8", "stat": "dexterity", "damage_type": "slashing"},
        ),
        ("kingdoms", "d8 damage stat dex", {"damage": "d8", "damage_stat": "dexterity"}),
        ("kingdoms", "d8 str", {"damage": "d8", "stat": "strength"}),
        ("kingdoms", "1d8+str", {"damage": "1d8", "damage_stat": "strength"}),
    ],
)
def test_weapons(game, text, fields):
    assert read_weapon(load(game), text) == fields


@pytest.mark.parametrize(
    ("game", "text", "said"),
    [
        ("rise", "1d8 slashing", "has Damage, Weapon bonus, Against, Heavy, Magical, Brawling"),
        ("d6pool", "+1", "what “+1” is for"),
        ("stormchaser", "1d8 dex", "Stat or Against"),
    ],
)
def test_weapons_that_are_asked_about(game, text, said):
    assert said in refusal(read_weapon, load(game), text)


@pytest.mark.parametrize(
    ("game", "text", "modifiers"),
    [
        ("rise", "damage +2, attack +1, will +1", {"damage_bonus": 2, "to_hit": 1, "willpower": 1}),
        ("stormchaser", "attack +1d, damage +2", {"attack_pool": 1, "damage_bonus": 2}),
        ("stormchaser", "attack +1", {"to_hit": 1}),
        ("d6pool", "attack +1d, damage +2", {"attack_pool": 1, "damage_pool": 2}),
        ("kingdoms", "attack +1d, damage +1d", {"attack_pool": 1, "extra_damage_dice": 1}),
    ],
)
def test_effects(game, text, modifiers):
    assert read_modifiers(load(game), text) == modifiers


def test_an_effect_adds_hearts_of_damage():
    assert result(character("breakrpg", effect="damage +2"), character("breakrpg"), [12]) == ("Hit", 3)


def test_for_is_not_fortitude():
    assert "“for”" in refusal(read_modifiers, load("rise"), "armor +2 for 3")


def test_a_game_by_its_start():
    assert [library.game_id(text) for text in ("d6", "Storm", "break")] == [
        "d6pool",
        "stormchaser",
        "breakrpg",
    ]
    assert "no game called" in refusal(library.game_id, "d20")


def test_an_unknown_roll_lists_the_rolls_and_guesses_nothing():
    said = refusal(load("rise").roll_names.find, "juggling")
    assert "Did you mean" not in said
    assert [
        words for words in ("on the sheet", "Initiative", "/roll", "/macro save") if words not in said
    ] == []


@pytest.mark.parametrize(("text", "meant"), [("dxe", "dex"), ("strenght", "strength")])
def test_a_slip_is_still_recognised(text, meant):
    assert did_you_mean(text, ["dex", "strength"]) == f" Did you mean {meant}?"


def test_a_sheet_answers_to_any_name():
    sheet = load("rise").derive({"level": 10, "constitution": 2})
    assert (sheet["Injury point"], sheet.get("IP"), sheet.get("nope")) == (34, 34, None)
    assert sheet.explain("Injury point").startswith("Injury point 34 = ")
    assert "no stat called" in refusal(sheet.explain, "nope")


def test_a_sheet_holds_the_stats_that_apply():
    sheet = character("d6pool")
    assert ["HP" in sheet, "nope" in sheet, "melee_spell_attack" in sheet] == [True, False, False]
    assert {"dodge", "luck", "melee_spell_attack"} & set(sheet) == {"dodge", "luck"}


def test_a_track_is_readable_when_its_floor_fails():
    game = library.build('extends = "rise"\n[tracks.hp]\nstops_at_zero = "1 / strength"')
    assert character(game, "hp 10", lost={"hp": 3}).current("hp") == 7
