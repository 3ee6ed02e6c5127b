import pytest

from rules.resolution import phrases, shown
from tests.scenes.rules import (
    character,
    check,
    guards,
    result,
    states,
    strike,
    values,
    wounds,
)

SCOUT = "size small, light armor, standard shield, base speed very fast"


def hero(stats="", effect="", **state):
    return character("breakrpg", stats, effect, **state)


@pytest.mark.parametrize(
    ("stats", "effect", "speed", "rating", "unaware"),
    [
        ("", "", "average", 10, 10),
        ("armor medium", "", "average", 14, 14),
        (SCOUT, "", "very_fast", 18, 14),
        ("armor heavy, very fast", "", "average", 16, 16),
        ("armor medium, very fast", "", "fast", 16, 14),
        ("armor superheavy, large shield, size large", "", "slow", 19, 19),
        ("slow", "", "slow", 10, 10),
        ("", "speed +1", "fast", 12, 10),
        ("", "speed +9", "very_fast", 14, 10),
        ("", "speed -9", "slow", 10, 10),
        ("armor heavy", "speed +1", "average", 16, 16),
        ("fast", "DR +1", "fast", 13, 11),
        ("fast, DR 15", "", "fast", 15, 13),
    ],
)
def test_speed_and_defense_rating(stats, effect, speed, rating, unaware):
    sheet = hero(stats, effect)
    assert (sheet["speed"], sheet["defense_rating"], sheet["unaware_defense_rating"]) == (
        speed,
        rating,
        unaware,
    )
    assert sheet["movement"] == 15


def test_the_class_gives_attack_hearts_and_psy():
    keys = ("attack_bonus", "hearts", "psy")
    assert list(values(hero(), keys).values()) == [0, 2, 0]
    trained = hero("class attack 2, class hearts 3, class psy 4", "attack +1, hearts +1, psy -1")
    assert list(values(trained, keys).values()) == [3, 4, 3]


@pytest.mark.parametrize(
    ("weapon", "faces", "options", "expected"),
    [
        ("", [10], {}, ("Hit", 1)),
        ("", [9], {}, ("Miss", None)),
        ("", [19], {}, ("Hit", 1)),
        ("", [20], {}, ("Critical hit", 2)),
        ("", [1], {}, ("Miss", None)),
        ("bonus -1", [1], {}, ("Critical miss", None)),
        ("damage 2", [9], {"bonus": 1}, ("Hit", 2)),
        ("extra damage at 18", [15], {}, ("Hit", 1)),
        ("extra damage at 18", [16], {}, ("Hit, with extra damage", 2)),
        ("extra damage at 18", [20], {}, ("Critical hit, with extra damage", 3)),
        ("extra damage at 5", [9], {}, ("Miss", None)),
        ("", [3, 10], {"dice": 1}, ("Hit", 1)),
        ("", [3, 10], {"dice": -1}, ("Miss", None)),
    ],
)
def test_attack_bonus_2_against_rating_12(weapon, faces, options, expected):
    assert result(hero("class attack 2"), hero("light armor"), faces, weapon, **options) == expected


def test_an_unaware_target_loses_its_speed():
    assert guards(hero(), hero(SCOUT)) == {"defense_rating": 18}
    assert guards(hero(), hero(SCOUT), against="unaware") == {"unaware": 14}


def test_edge_is_named_and_does_not_stack():
    assert (
        phrases.words_of(shown.throws_of(strike(hero(), hero(), [1, 2], dice=2).contest)[0].label)
        == "Attack with Edge"
    )
    assert check(hero("class attack 2"), "attack", [15, 4], dice=-1).result == 6


@pytest.mark.parametrize(
    ("speed", "faces", "score"),
    [("slow", [7], 7), ("average", [7, 9], 9), ("fast", [7, 12, 9], 12), ("very fast", [1, 2, 3, 4], 4)],
)
def test_initiative(speed, faces, score):
    assert check(hero(speed), "initiative", faces).result == score


@pytest.mark.parametrize(
    ("before", "after", "state", "name"),
    [
        (2, 1, {}, None),
        (1, 0, {}, "Light injury"),
        (2, -3, {}, "Light injury"),
        (0, -1, {"wounds": ("light",)}, "Severe injury"),
        (0, -1, {"wounds": ("light", "severe")}, "Critical injury"),
        (0, -1, {"wounds": ("light", "severe", "critical")}, "Critical injury"),
        (0, 0, {}, None),
        (1, 0, {"npc": True}, None),
    ],
)
def test_injuries(before, after, state, name):
    found = wounds(hero(**state), before, after, [7] if name else [])
    assert [wound.name for wound in found] == ([name] if name else [])


def test_only_an_npc_is_down_with_no_hearts():
    assert states(hero(lost={"hearts": 2})) == ["Out of Hearts"]
    assert [state.down for state in hero(lost={"hearts": 2}, npc=True).states()] == [True]


def test_sleep_gives_psy_and_the_end_of_a_fight_gives_hearts():
    declared = hero().ruleset.declared
    assert {key: (rest.after_fight, rest.restores) for key, rest in declared.rests.items()} == {
        "sleep": (False, {"psy": "1", "missed_sleep": "all"}),
        "meditate": (False, {"psy": "all"}),
        "fight_end": (True, {"hearts": "all"}),
    }
    assert declared.tracks["psy"].spend
