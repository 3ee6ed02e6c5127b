"""Taking an action back."""

import pytest

from tests.scenes.fights import ADEPT, begin, pool, refused, three_in_a_fight, title, turn, turns, value


@pytest.fixture
async def camp(table):
    await begin(table, "rise", "hp 20", tor="hp 20", Ogre="hp 20")
    return table


async def test_it_is_for_the_author_or_a_gm_once_and_in_the_open(camp):
    hurt = await camp.ann("damage", amount="5")
    assert refused(await camp.bob.press(hurt, "Undo"), "Only a GM")
    assert refused(await camp.bob("undo", user=camp.ann), "Only a GM")
    await camp.ann("damage", amount="2")
    undone = await camp.gm.press(hurt, "Undo")
    assert all(fact in undone.public_text for fact in ("Mira takes 5 damage", "18/20", camp.gm.mention))
    assert "Undo" not in undone.buttons
    assert camp.read(hurt).startswith("(undone)")
    again = await camp.ann("damage", amount="1")
    await camp.ann("undo")
    assert refused(await camp.ann.press(again, "Undo"), "undone already")
    assert await value(camp, "Mira") == "18/20"


async def test_the_command_walks_back_through_ones_own_actions(camp):
    await camp.ann("character edit", stats="level 4")
    await camp.ann("effect add", name="Bless", stats="armor +2")
    await camp.bob("damage", amount="3")
    for armor in ("2", "0"):
        await camp.ann("undo")
        assert await value(camp, "Mira", "armor") == armor
    await camp.gm("undo", user=camp.ann)
    assert await camp.gm.complete("sheet", "character") == ["Tor", "Ogre"]
    assert refused(await camp.ann("undo"), "nothing left")
    assert await value(camp, "Tor") == "17/20"


async def test_dice_take_a_gm(camp):
    camp.dice(5, 4)
    hit = await camp.ann("attack", target="Ogre")
    assert refused(await camp.ann.press(hit, "Undo"), "rolled dice")
    assert refused(await camp.ann("undo"), "rolled dice")
    assert await value(camp, "Ogre") == "16/20"
    await camp.gm.press(hit, "Undo")
    assert await value(camp, "Ogre") == "20/20"


async def test_damage_and_healing_reverse_as_differences(camp):
    hurt = await camp.ann("damage", amount="8")
    healed = await camp.bob("heal", amount="3", target="Mira")
    await camp.gm("damage", amount="6", target="Mira")
    await camp.ann("character edit", stats="max hp 30")
    assert "16/30" in (await camp.bob.press(healed, "Undo")).text
    assert "24/30" in (await camp.ann.press(hurt, "Undo")).text


async def test_only_what_was_really_lost_or_gained_comes_back(camp):
    await camp.gm("damage", amount="15", target="Ogre")
    for command in ("damage", "heal"):
        await camp.gm(command, amount="99", target="Ogre")
        await camp.gm("undo")
        assert await value(camp, "Ogre") == "5/20"


async def test_a_wound_waits_for_the_rest_that_healed_it(camp):
    camp.dice(2)
    hurt = await camp.ann("damage", amount="21")
    await camp.ann("rest", kind="long")
    assert refused(await camp.gm.press(hurt, "Undo"), "Long rest: Mira")
    await camp.ann("undo")
    assert [await value(camp, "Mira", stat) for stat in ("hp", "accuracy")] == ["0/20", "-1"]
    await camp.gm.press(hurt, "Undo")
    assert [await value(camp, "Mira", stat) for stat in ("hp", "accuracy")] == ["20/20", "0"]


async def test_an_edit_waits_only_for_a_later_edit_of_the_same_stat(camp):
    first = await camp.ann("character edit", stats="str 2")
    await camp.ann("character edit", stats="dex 3")
    second = await camp.gm("character edit", stats="str 4", character="Mira")
    assert refused(await camp.ann.press(first, "Undo"), "came later")
    await camp.gm.press(second, "Undo")
    await camp.ann.press(first, "Undo")
    assert [await value(camp, "Mira", stat) for stat in ("str", "dex")] == ["0", "3"]


async def test_turns_are_undone_newest_first(table):
    await three_in_a_fight(table)
    tors = await table.ann("fight next")
    await table.bob("fight next")
    assert refused(await table.ann.press(tors, "Undo"), "Ogre's turn")
    resumed = await table.bob("undo")
    assert resumed.pinged == [table.bob.id]
    assert turn(await table.bob.press(resumed, "Next")) == ("Ogre", 1)
    assert await turns(table, 1) == [("Mira", 2)]


async def test_a_deletion_blocks_what_came_before_it_and_comes_back_whole(camp):
    await camp.ann("weapon add", name="Axe", stats="damage 1d12")
    await camp.ann("effect add", name="Bless", stats="armor +2")
    hurt = await camp.ann("damage", amount="5")
    sheet = (await camp.ann("sheet")).text
    await camp.ann.press(await camp.ann("character delete"), "Delete")
    assert refused(await camp.ann.press(hurt, "Undo"), "Mira is deleted")
    await camp.bob("character rename", name="mira")
    assert refused(await camp.ann("undo"), "two characters called")
    await camp.bob("undo")
    await camp.ann("undo")
    assert (await camp.ann("sheet")).text == sheet


async def test_a_hidden_namesake_yields_to_a_players_undo(camp):
    await camp.ann("character rename", name="Myra")
    await camp.gm("character create", name="Mira", stats="hp 9", hidden=True)
    assert title(await camp.ann("undo")).startswith("Undone")
    assert await value(camp, "Mira") == "20/20"


async def test_an_undone_reaction_waits_again(table):
    await begin(table, "d6pool", ADEPT, Orc="str 10")
    asked = await table.gm("attack", target="Mira", character="Orc")
    table.dice(*pool(0, 2), *pool(1, 7))
    await table.ann.press(asked, "Parry")
    again = await table.gm.press(asked, "Undo")
    assert await value(table, "Orc") == "5/5"
    assert again.pinged == [table.ann.id]
    await table.gm("undo")
    assert refused(await table.ann.press(again, "Dodge"), "called off")


async def test_a_former_gm_cannot_undo_a_gms_work(camp):
    edited = await camp.gm("character edit", stats="armor 9", character="Ogre")
    await camp.gm("campaign gm", user=camp.bob)
    await camp.bob("campaign gm", user=camp.gm, remove=True)
    assert refused(await camp.gm.press(edited, "Undo"), "Only a GM")


async def test_history_marks_what_was_undone_and_filters_by_character(camp):
    await camp.ann("damage", amount="5")
    await camp.bob("damage", amount="3")
    await camp.ann("undo")
    history = (await camp.bob("history", character="Mira")).text
    assert "(undone) Mira takes 5 damage" in history
    assert "Tor takes" not in history


async def test_damage_undone_after_it_was_healed_stays_undone(table):
    await table.gm("campaign start", name="Saltmarsh", ruleset="rise")
    await table.ann("character create", name="Mira", stats="hp 20")
    await table.ann("damage", amount="2")
    damage = await table.ann("damage", amount="5")
    healing = await table.ann("heal", amount="6")
    assert "20/20" in (await table.ann.press(damage, "Undo")).text
    assert "18/20" in (await table.ann.press(healing, "Undo")).text
