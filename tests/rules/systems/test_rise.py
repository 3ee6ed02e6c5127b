import pytest

import rules
from rules import RulesError
from rules.resolution import combat
from rules.sheets.sheet import Sheet, StatModifier
from tests.scenes.rules import (
    character,
    check,
    declare,
    guards,
    result,
    states,
    strike,
    values,
    wounds,
)

FIGHTER = "level 10 fighter, str 3, dex 2, con 2, wil 1, full plate"
WIZARD = "level 10 wizard, dex 1, int 3, per 2, wil 2, mail shirt"
DEFENSES = ("armor", "brawn", "fortitude", "reflex", "mental")


def rise(stats="", effect="", **state):
    return character("rise", stats, effect, **state)


def test_the_package_api():
    sheet = rules.load("rise").derive({"level": 10, "constitution": 2})
    assert sheet["injury_point"] == 34
    assert sheet.explain("injury_point") == "Injury point 34 = 10 + 2 × (Level 10 + Constitution 2)"


@pytest.mark.parametrize(
    ("stats", "expected"),
    [
        (FIGHTER, {"hp": 74, "injury_point": 34, "durability": 16, "accuracy": 5, "brawling_accuracy": 6}),
        (FIGHTER, {"armor": 12, "brawn": 11, "fortitude": 10, "reflex": 10, "mental": 9}),
        (FIGHTER, {"mundane_power": 8, "magical_power": 6}),
        (FIGHTER + ", tower shield", {"armor": 15, "reflex": 13, "accuracy": 4, "brawling_accuracy": 5}),
        (WIZARD, {"hp": 42, "injury_point": 30, "accuracy": 6, "brawling_accuracy": 5}),
        (WIZARD, {"armor": 8, "brawn": 8, "fortitude": 8, "reflex": 9, "mental": 10}),
        (WIZARD, {"mundane_power": 5, "magical_power": 7}),
        ("per -2, str -4, wil -3", {"accuracy": -1, "brawling_accuracy": -2, "magical_power": -3}),
        ("dex 5, buckler", {"armor": 6, "reflex": 6}),
        ("dex 5, standard shield", {"armor": 4, "reflex": 7}),
        ("dex 5, scale, standard shield", {"armor": 8}),
        ("dex -1, scale", {"armor": 3}),
        ("level 10, huge", {"brawn": 7, "reflex": 3}),
        ("level 10, fine", {"brawn": 1, "reflex": 9}),
        ("barbarian", dict(zip(DEFENSES, (0, 3, 5, 3, 3), strict=True))),
        ("monk", dict(zip(DEFENSES, (1, 3, 3, 3, 3), strict=True))),
        ("sorcerer", dict(zip(DEFENSES, (0, 3, 4, 3, 3), strict=True))),
        ("votive", dict(zip(DEFENSES, (0, 3, 3, 3, 3), strict=True))),
        ("str -5, dex -5, con -5, wil -5", dict.fromkeys(DEFENSES, 0)),
    ],
)
def test_derived_stats(stats, expected):
    assert values(rise(stats), expected) == expected


@pytest.mark.parametrize(
    ("level", "rank", "hp", "injury_point"),
    [
        (1, 1, 12, 11),
        (3, 1, 14, 12),
        (4, 2, 18, 16),
        (7, 3, 28, 23),
        (10, 4, 42, 34),
        (13, 5, 70, 55),
        (16, 6, 106, 82),
        (21, 7, 170, 125),
    ],
)
def test_each_rank_with_constitution_2(level, rank, hp, injury_point):
    sheet = rise(f"level {level}, con 2")
    assert (sheet["rank"], sheet["hp"], sheet["injury_point"]) == (rank, hp, injury_point)


@pytest.mark.parametrize(
    ("armor", "defense", "durability", "vital_roll"),
    [
        ("buff leather", 6, 1, 0),
        ("mail shirt", 6, 2, 0),
        ("rawhide", 6, 0, 1),
        ("leather lamellar", 6, 2, 1),
        ("scale", 6, 3, 1),
        ("brigandine", 6, 4, 1),
        ("breastplate", 7, 5, 2),
        ("half plate", 7, 7, 2),
        ("full plate", 7, 8, 2),
    ],
)
def test_each_armor_with_dexterity_4(armor, defense, durability, vital_roll):
    sheet = rise(f"dex 4, {armor}")
    assert (sheet["armor"], sheet["durability"], sheet["vital_roll"]) == (defense, durability, vital_roll)


@pytest.mark.parametrize(
    ("effect", "expected"),
    [
        ("accuracy +2", {"accuracy": 7, "brawling_accuracy": 8}),
        ("brawling accuracy +2", {"accuracy": 5, "brawling_accuracy": 8}),
        ("power +1", {"mundane_power": 9, "magical_power": 7}),
        ("magical power +1", {"mundane_power": 8, "magical_power": 7}),
        ("defenses -10", dict(zip(DEFENSES, (2, 1, 0, 0, 0), strict=True))),
        ("con +1", {"fortitude": 11, "durability": 17, "hp": 78, "injury_point": 36}),
        ("IP -4", {"injury_point": 30}),
    ],
)
def test_modifiers(effect, expected):
    assert values(rise(FIGHTER, effect), expected) == expected


def test_a_defense_stops_at_zero_only_after_every_modifier():
    both = (StatModifier("Curse", "armor", -5), StatModifier("Ward", "armor", 2))
    assert Sheet(rules.load("rise"), {"dexterity": 1}, modifiers=both)["armor"] == 0


@pytest.mark.parametrize(("constitution", "dies"), [(-9, False), (-10, True)])
def test_hp_stops_at_one_and_the_sheet_says_who_dies(constitution, dies):
    sheet = rise(f"con {constitution}")
    assert sheet["hp"] == 1
    assert ["dies" in warning for warning in sheet.warnings()] == [True] * dies


@pytest.mark.parametrize(
    ("stats", "state", "expected"),
    [
        (FIGHTER, {"lost": {"hp": 39}}, []),
        (FIGHTER, {"lost": {"hp": 40}}, ["Injured"]),
        ("level 1", {}, ["Injured"]),
        (FIGHTER, {"lost": {"hp": 74}, "npc": True}, ["Down", "Injured"]),
        (FIGHTER, {"wounds": ("unconscious",)}, []),
        (FIGHTER, {"wounds": ("unconscious",), "lost": {"hp": 40}}, ["Unconscious", "Injured"]),
    ],
)
def test_states(stats, state, expected):
    assert states(rise(stats, **state)) == expected


def test_only_a_player_character_goes_below_zero():
    assert rise(lost={"hp": 13}).current("hp") == -3
    assert rise(lost={"hp": 13}, npc=True).current("hp") == 0


@pytest.mark.parametrize(
    ("weapon", "faces", "expected"),
    [
        ("", [3, 4], ("Hit", 8)),
        ("", [2, 5], ("Glancing blow", 4)),
        ("", [1, 1], ("Glancing blow", 2)),
        ("bonus -1", [1], ("Miss", None)),
        ("", [10, 2, 1], ("Hit", 5)),
        ("", [10, 3, 1], ("Critical hit", 10)),
        ("", [10, 10, 3, 2], ("Critical hit", 18)),
        ("2d6+1, heavy", [3, 1, 2], ("Hit", 12)),
        ("magical", [3, 1], ("Hit", 4)),
        ("brawling", [2, 1], ("Hit", 5)),
        ("damage none", [3], ("Hit", None)),
        ("damage none", [2], ("Miss", None)),
    ],
)
def test_the_fighter_attacks_armor_8(weapon, faces, expected):
    assert result(rise(FIGHTER), rise(WIZARD), faces, weapon) == expected


@pytest.mark.parametrize(("faces", "damage"), [([5, 1], 1), ([4, 1], 1), ([10, 5, 1], 2)])
def test_damage_is_at_least_one_before_it_is_multiplied(faces, damage):
    assert strike(rise("str -8"), rise("armor 5"), faces).damage == damage


def test_an_attack_names_its_defense():
    fighter = rise(FIGHTER)
    brawl = declare(fighter, fighter, combat.default_attacks(fighter.ruleset, fighter)[1])
    assert [(guard.key, guard.value) for guard in combat.guards(brawl)] == [("brawn", 11)]
    assert guards(fighter, fighter) == {"armor": 12}
    assert guards(fighter, fighter, "against reflex") == {"reflex": 10}
    assert guards(fighter, fighter, "against reflex", against="mental") == {"mental": 9}


def test_extra_dice_are_refused():
    with pytest.raises(RulesError, match="Use bonus"):
        declare(rise(), rise(), dice=1)
    with pytest.raises(RulesError, match="Use bonus"):
        check(rise(), "strength", [], dice=1)


@pytest.mark.parametrize(
    ("face", "versus", "label"), [(5, 8, "Success"), (4, 8, "Failure"), (10, None, "13")]
)
def test_a_check_does_not_explode(face, versus, label):
    assert check(rise(FIGHTER), "STR", [face], versus=versus).label == label


def test_initiative():
    assert check(rise(FIGHTER), "initiative", [7]).result == 9


@pytest.mark.parametrize(
    ("before", "after", "faces", "keys"),
    [
        (5, 0, [], []),
        (5, -1, [10], ["no_effect"]),
        (5, -4, [2], ["accuracy"]),
        (5, -5, [9, 9], ["mental", "fortitude"]),
        (-1, -4, [], []),
        (-4, -5, [6], ["brawn"]),
        (0, -500, [1, 1, 1, 1, 2], ["unconscious", "dying", "dying", "dying", "dead"]),
    ],
)
def test_vital_wounds_with_10_hp(before, after, faces, keys):
    assert [wound.key for wound in wounds(rise(), before, after, faces)] == keys


def test_a_vital_roll_counts_armor_and_earlier_wounds():
    (wound,) = wounds(rise("full plate", wounds=("speed", "speed")), 1, -1, [7])
    # 7, with 2 for the armor, less 2 for each wound held, is 5.
    assert wound.key == "defenses"


@pytest.mark.parametrize("state", [{"npc": True}, {"wounds": ("dead",)}])
def test_npcs_and_the_dead_take_no_wounds(state):
    assert wounds(rise(**state), 1, -20, []) == []


def test_one_hp_does_not_divide_by_zero():
    assert len(wounds(rise("con -9"), 1, -1, [10, 10])) == 2
