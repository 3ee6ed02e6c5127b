"""Slips that a hurried table makes, none of which may do harm."""

import pytest

from tests.scenes.fights import ADEPT, begin, refused, three_in_a_fight, title, turn, turns, value


@pytest.mark.parametrize(
    ("target", "hurt"),
    [
        ("Orc *", ["Orc 1", "Orc 2", "Orc 3"]),
        ("orc*", ["Orchid", "Orc 1", "Orc 2", "Orc 3"]),
        ("orcs", ["Orc 1", "Orc 2", "Orc 3"]),
        ("Orc 2, 3", ["Orc 2", "Orc 3"]),
        ("or 1 and Mira", ["Mira", "Orc 1"]),
        ("Salt and Pepper, Orc 1", ["Salt and Pepper", "Orc 1"]),
        ("Orc 9", ["Orc 9"]),
    ],
)
async def test_a_group_takes_in_no_one_by_accident(table, target, hurt):
    await begin(table, "rise", "hp 20", Orchid="hp 20", **{"Salt and Pepper": "hp 20"})
    await table.gm("character create", name="Orc", stats="hp 20", npc=True, count=3)
    await table.gm("character create", name="Orc 9", stats="hp 20", hidden=True)
    await table.gm("damage", amount="1", target=target)
    everyone = ["Mira", "Orchid", "Salt and Pepper", "Orc 1", "Orc 2", "Orc 3", "Orc 9"]
    assert [name for name in everyone if await value(table, name) == "19/20"] == hurt


async def test_a_group_is_armed_and_edited_together(table):
    await begin(table, "rise", "hp 20")
    await table.gm("character create", name="Orc", stats="level 1", npc=True, count=2)
    assert (await table.gm("weapon add", name="Axe", stats="1d8", character="Orc *")).private
    assert (await table.gm("character edit", stats="armor 7", character="Orc *")).private
    sheet = (await table.gm("sheet", character="Orc 2")).text
    assert "Axe" in sheet
    assert "Armor 7" in sheet
    assert refused(await table.ann("character edit", stats="armor 1", character="me, Orc 1"), "isn't yours")


async def test_a_gm_never_acts_as_a_player_by_default(table):
    await three_in_a_fight(table)
    assert refused(await table.gm("attack", target="Tor"), "Say which character")
    await turns(table, 2)
    table.dice(5, 3)
    assert "Ogre attacks Tor" in (await table.gm("attack", target="Tor")).text


async def test_a_turn_waits_for_its_attacks_to_be_undone(table):
    await three_in_a_fight(table)
    await table.ann("fight next")
    table.dice(5, 3)
    await table.bob("attack", target="Ogre")
    assert refused(await table.ann("undo"), "Ogre takes 3 damage")


async def test_leaving_and_joining_gives_no_second_turn(table):
    await three_in_a_fight(table)
    await table.ann("fight next")
    await table.ann("fight remove")
    await table.ann("fight add", initiative=-5)
    assert await turns(table, 4) == [("Ogre", 1), ("Tor", 2), ("Ogre", 2), ("Mira", 2)]


async def test_a_former_player_undoes_no_edit_but_may_undo_the_gift(table):
    await begin(table, "rise", "level 1")
    edit = await table.ann("character edit", stats="level 5")
    await table.ann("character give", user=table.bob)
    assert refused(await table.ann.press(edit, "Undo"), "Only a GM")
    await table.ann("undo")
    await table.ann.press(edit, "Undo")
    assert await value(table, "Mira", "level") == "1"


async def test_a_formula_that_fails_for_one_holds_up_no_one(table):
    await begin(table, "rise", "str 1, hp 20")
    await table.gm("rules set", name="initiative", value="1d20 + 10 // strength")
    await table.gm("rules set", name="rests.short.restores.hp", value="6 // strength")
    await table.bob("character create", name="Tor", stats="str 0, hp 20")
    await table.gm("damage", amount="10", target="party")
    assert "can't be worked out for Tor" in (await table.gm("rest")).public_text
    assert (await value(table, "Mira"), await value(table, "Tor")) == ("16/20", "10/20")
    table.dice(4)
    started = await table.gm("fight start")
    assert turn(started) == ("Mira", 1)
    assert "Initiative can't be worked out for Tor" in started.public_text


async def test_the_rest_after_a_fight_cannot_be_taken_during_it(table):
    await begin(table, "breakrpg", "level 1")
    await table.ann("damage", amount="1")
    assert refused(await table.ann("rest", kind="fight_end"), "no such rest")


async def test_waiting_attacks_are_limited_and_found_from_any_channel(table):
    await begin(table, "d6pool", ADEPT, Ogre=ADEPT)
    thread = await table.thread()
    replies = [await table.gm("attack", target="Mira", character="Ogre", channel=thread) for _ in range(11)]
    assert refused(replies[-1], "10 attacks wait")
    assert title(await table.ann("fight show")) == "Mira, how do you defend?"


async def test_a_replaced_board_stops_claiming_to_be_live(table):
    await begin(table, "rise", "hp 20")
    first, second = await table.ann("party", live=True), await table.ann("party", live=True)
    await table.ann("damage", amount="3")
    assert "20/20" not in table.read(first)
    assert "17/20" in table.read(second)


async def test_one_command_rolls_only_so_many_dice(table):
    await begin(table, "d6pool", ADEPT)
    await table.gm("character copy", character="Mira", count=11)
    table.any_dice()
    assert refused(await table.gm("check", roll="dodge", dice=900, character="party"), "10,000 dice")
    assert refused(await table.ann("character copy", character="Mira", count=2), "Only a GM")


async def test_an_amount_reads_a_stat_of_several_words(table):
    await begin(table, "stormchaser", "str 16, con 20")
    table.dice(2)
    assert title(await table.ann("damage", amount="1d4+str mod")) == "Mira takes 5 damage"
