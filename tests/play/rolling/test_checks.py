"""/check in each game."""

import pytest

from tests.scenes.session import begin, has, refused, title


@pytest.mark.parametrize(
    ("game", "options", "dice", "outcome", "facts"),
    [
        ("rise", {"roll": "str"}, (10,), "13", ["Strength 3"]),
        ("rise", {"roll": "Dexterity", "bonus": 2, "versus": 9}, (5,), "Success", ["9", "bonus 2"]),
        ("rise", {"roll": "dex", "bonus": -1, "versus": 9}, (7,), "Failure", ["8"]),
        ("rise", {"roll": "accuracy"}, (10, 4), "15", ["Accuracy 1"]),
        ("d6pool", {"roll": "dodge"}, (6, 5, 4, 2, 1), "2", ["2 successes"]),
        ("d6pool", {"roll": "DDG", "dice": 2}, (6, 5, 4, 2, 1, 1, 5), "3", ["7d6", "extra dice 2"]),
        ("d6pool", {"roll": "dodge", "bonus": 2}, (6, 5, 4, 2, 1), "4", ["5d6", "bonus 2"]),
        ("d6pool", {"roll": "dodge", "versus": 3}, (6, 5, 4, 2, 1), "Failure", ["3 successes"]),
        ("d6pool", {"roll": "dodge", "dice": -9}, (), "0", ["0 successes"]),
        ("stormchaser", {"roll": "strength defense"}, (4, 11), "14", ["Strength modifier 3"]),
        ("stormchaser", {"roll": "str", "versus": 15}, (12, 13), "Critical success", ["DC 15"]),
        ("stormchaser", {"roll": "str", "versus": 15}, (12, 11), "Success", ["15"]),
        ("stormchaser", {"roll": "str", "versus": 15}, (8, 2), "Failure", ["11"]),
        ("stormchaser", {"roll": "str", "versus": 15}, (7, 2), "Critical failure", ["10"]),
        ("stormchaser", {"roll": "str", "versus": 25}, (20, 2), "Success", ["23"]),
        ("stormchaser", {"roll": "dex", "dice": -1}, (18, 3), "3", ["2d20kl1"]),
        ("stormchaser", {"roll": "dex", "bonus": -1}, (18,), "17", ["1d20"]),
        ("kingdoms", {"roll": "str"}, (12, 6, 7), "Success", ["margin 2", "DT 6"]),
        ("kingdoms", {"roll": "str"}, (1, 8, 7), "Failure", ["margin 0"]),
        ("kingdoms", {"roll": "str", "bonus": 1}, (1, 8, 7), "Success", ["margin 1", "bonus 1"]),
        ("kingdoms", {"roll": "str", "dice": -2, "versus": 9}, (9,), "Failure", ["DT 9"]),
        ("kingdoms", {"roll": "strength proficient"}, (7, 7, 7, 2), "Success", ["margin 2"]),
        ("breakrpg", {"roll": "attack", "versus": 12}, (11,), "Success", ["Attack Bonus 1"]),
        ("breakrpg", {"roll": "attack", "dice": 1}, (4, 15), "16", ["Edge"]),
        ("breakrpg", {"roll": "attack", "dice": -1, "bonus": 2}, (4, 15), "7", ["Snag", "bonus 2"]),
    ],
)
async def test_a_check(table, game, options, dice, outcome, facts):
    await begin(table, game)
    table.dice(*dice)
    rolled = await table.ann("check", **options)
    assert not rolled.private
    assert title(rolled).startswith(outcome)
    assert has(rolled, "Mira", *facts, *map(str, dice))


@pytest.mark.parametrize(
    ("game", "options", "advice"),
    [
        ("rise", {"roll": "str", "dice": 2}, "Use bonus"),
        ("rise", {"roll": "strenght"}, "Did you mean Strength"),
        ("d6pool", {"roll": "melee"}, "Melee attack"),
        ("d6pool", {"roll": "melee spell attack"}, "casting"),
        ("d6pool", {"roll": "dodge", "dice": 999}, "1,000"),
        ("kingdoms", {"roll": "proficiency"}, "never rolled alone"),
    ],
)
async def test_a_mistake_rolls_nothing(table, game, options, advice):
    await begin(table, game)
    assert refused(await table.ann("check", **options), advice)


async def test_the_largest_pool_keeps_its_total(table):
    await begin(table, "d6pool")
    table.dice(*[5] * 777, *[1] * 223)
    assert has(await table.ann("check", roll="dodge", dice=995), "777 successes")


async def test_a_secret_check_is_for_its_roller_and_the_gm(table):
    await begin(table)
    table.dice(4)
    rolled = await table.ann("check", roll="willpower", secret=True)
    assert rolled.private
    assert has(await table.gm("history"), title(rolled))
    assert not has(await table.bob("history"), title(rolled))


async def test_only_the_gm_rolls_for_an_absent_player(table):
    await begin(table)
    assert refused(await table.bob("check", roll="str", character="Mira"), "isn't yours")
    assert refused(await table.bob("check", roll="str"), "/character create")
    table.dice(4)
    assert has(await table.gm("check", roll="str", character="Mira"), "Mira", "7")


async def test_the_party_rolls_on_one_card(table):
    await begin(table)
    await table.bob("character create", name="Tor", stats="str -1")
    await table.gm("character create", name="Rat", stats="str 1", npc=True)
    assert refused(await table.ann("check", roll="str", character="party"), "Tor isn't yours")
    table.dice(5, 8)
    rolled = await table.gm("check", roll="str", versus=8, character="party")
    assert has(rolled, "1 of 2", "Mira: Success", "Tor: Failure")
    assert not has(rolled, "Rat")


async def test_one_who_lacks_the_roll_does_not_stop_the_party(table):
    await begin(table, "d6pool")
    await table.bob("character create", name="Tor", stats="casting stat wisdom")
    table.dice(5, 6)
    rolled = await table.gm("check", roll="melee spell attack", character="party")
    assert has(rolled, "Tor", "2 successes", "Mira can't roll")


async def test_an_npcs_total_goes_to_the_gm(table):
    await begin(table)
    await table.gm("character create", name="Ogre", stats="str 17", npc=True)
    table.dice(6)
    rolled = await table.gm("check", roll="str", character="Ogre")
    assert has(rolled, "23")
    assert "6" in rolled.public_text
    assert "23" not in rolled.public_text
    assert "17" not in rolled.public_text


async def test_a_group_of_npcs_shows_only_its_dice(table):
    await begin(table)
    await table.gm("character create", name="Ogre", stats="str 17", npc=True, count=2)
    table.dice(6, 8)
    rolled = await table.gm("check", roll="str", character="Ogre *")
    assert has(rolled, "Ogre 1", "6", "Ogre 2", "8")
    assert not any(has(rolled, number) for number in ("17", "23", "25"))
    assert has(await table.gm.press(rolled, "GM view"), "23", "25")


async def test_a_cards_arithmetic_is_true_and_a_weapon_says_what_it_comes_to(table):
    await table.gm("campaign start", name="Saltmarsh", ruleset="rise")
    await table.ann("character create", name="Mira", stats="level 6, str 4, hp 50")  # Accuracy 3, power 7.
    assert (
        "+5 against Armor, 1d8+6 damage"
        in (await table.ann("weapon add", name="Axe", stats="1d8+3, +2")).text
    )
    await table.ann("weapon add", name="Maul", stats="damage 1d6*2")
    assert "Accuracy 3" in (await table.ann("attack", target="Mira", odds=True)).text
    table.dice(2, 3)
    assert "[3] → 6 + 3 = 9" in (await table.ann("attack", target="Mira", weapon="Maul")).text
