"""What release 0.1.0 stored, exported and posted opens and plays on.

These go through commands and buttons alone, so they hold whatever becomes of the stored shapes.
"""

from contextlib import AsyncExitStack
from typing import NamedTuple

import pytest

from tests.released.evenings import FOLDER, fixture, resumed
from tests.scenes.fights import ADEPT, pool, refused, title, turn, turns, value
from tests.scenes.privacy import erase, everything
from tests.scenes.session import has


class Numbers(NamedTuple):
    """Worked by hand, from the stats in `record.py`."""

    health: str
    mira: int
    ogre: int
    blessed: str
    unblessed: int
    #: The dice of a hit by Mira on Ogre, and its damage.
    dice: tuple[int, ...]
    damage: int
    house_rule: str


SCENES = {
    # 7 + 1 meets Armor 8. A heavy weapon adds all of Power: 5 + 4.
    "rise": Numbers("hp", 19, 30, "armor", 8, (7, 5), 9, "Glancing blows"),
    # Eight dice with 3 successes beat two with 1. Five damage dice have 4, and Resistance takes off 1.
    "d6pool": Numbers(
        "hp", 13, 30, "dodge", 5, (*pool(3, 8), *pool(1, 2), *pool(4, 5), *pool(1, 2)), 3, "Least damage"
    ),
    # The house rule makes Stamina 60. Two of three dice reach 10 with +3, so 2d6 is rolled twice: 14 + 3.
    "stormchaser": Numbers("stamina", 60, 30, "strength defence", 17, (15, 7, 6, 2, 3, 4, 5), 17, "Stamina"),
    # Four dice at DT 7 − 1: 12 (twice), 7 and 9 less 6 is a margin of 3. With proficiency, 4d8 + 3.
    "kingdoms": Numbers("hp", 15, 30, "ac", 5, (12, 7, 9, 6, 1, 2, 3, 8), 17, "Default threshold"),
    # 16 + 1 + 1 reaches 18, for a second Heart.
    "breakrpg": Numbers("hearts", 3, 5, "defence rating", 13, (16,), 2, "Critical damage"),
    # An uploaded game. Grit 6 + 2 × 2, and Guard 9 + 1 + 1. 12 + 2 + 1 beats Ogre's Guard of 10.
    "lantern-watch": Numbers("grit", 10, 30, "guard", 11, (12,), 3, "Nerve"),
}


@pytest.fixture
async def resume(empty_url, tmp_path):
    async with AsyncExitStack() as stack:
        yield lambda name: stack.enter_async_context(resumed(name, empty_url, tmp_path))


async def check_the_sheets(table, numbers):
    assert await value(table, "Mira", numbers.health) == f"{numbers.mira - 1}/{numbers.mira}"
    assert await value(table, "Ogre", numbers.health) == f"{numbers.ogre - numbers.damage}/{numbers.ogre}"
    assert await value(table, "Mira", numbers.blessed) == str(numbers.unblessed + 2)
    assert has(await table.ann("campaign show"), "1 house rule", "2 characters", "1 NPC")
    table.dice(4)
    assert title(await table.ann("roll", dice="smite")).startswith("6")


async def check_a_second_hit(table, numbers):
    table.dice(*numbers.dice)
    assert has(await table.ann("attack", target="Ogre"), "Heirloom", f"{numbers.damage} damage")


@pytest.mark.parametrize("name", SCENES)
async def test_a_fight_goes_on(resume, name):
    (table, cards), numbers = await resume(name), SCENES[name]
    await check_the_sheets(table, numbers)
    table.dice(2, 10)
    assert title(await table.ann("roll", dice="lucky")).startswith("3")
    assert title(await table.bob.press(cards["roll"], "Roll again")) == "13 · Mira owes me"
    assert has(await table.ann.press(cards["Mira is made"], "Sheet"), "Heirloom", "Bless", "2 rounds left")
    assert has(
        await table.gm.press(cards["hit"], "GM view"), f"{numbers.ogre - numbers.damage}/{numbers.ogre}"
    )
    assert has(await table.bob("history", character="Mira", user=table.ann), "(undone) Mira takes 1 damage")
    assert "History" in title(await table.ann.press(cards["history"], "Older"))

    assert turn(await table.gm.press(cards["turn"], "Next")) == ("Tor", 1)
    assert await turns(table, 1) == [("Mira", 2)]
    await check_a_second_hit(table, numbers)
    await table.gm("undo", user=table.ann)
    assert await turns(table, 2) == [("Ogre", 2), ("Tor", 2)]
    assert has(await table.gm("fight next"), "Mira's turn · round 3", "Bless ends")
    assert await value(table, "Mira", numbers.blessed) == str(numbers.unblessed)
    assert has(await table.bob.press(cards["question"], "Delete"), "Tor is deleted")


@pytest.mark.parametrize("name", SCENES)
async def test_its_actions_can_be_undone(resume, name):
    (table, cards), numbers = await resume(name), SCENES[name]
    gm, ann, bob = table.gm, table.ann, table.bob
    # Who did each of the scene's last actions, newest first.
    last = {
        "rise": [bob],
        "breakrpg": [bob],
        "stormchaser": [gm, gm],
        "d6pool": [gm, bob, gm, bob, gm, ann, ann, gm],
    }
    for person in (*last.get(name, ()), ann):
        assert title(await gm("undo", user=person)).startswith("Undone")
    assert await value(table, "Tor", numbers.health) == f"{numbers.mira}/{numbers.mira}"
    assert has(await gm("fight show"), "Mira is acting")
    for step, person in (("scratch", ann), ("hit", gm), ("blessing", ann)):
        assert has(await person.press(cards[step], "Undo"), "Undone by")
    assert await value(table, "Mira", numbers.health) == f"{numbers.mira}/{numbers.mira}"
    assert await value(table, "Ogre", numbers.health) == f"{numbers.ogre}/{numbers.ogre}"
    assert await value(table, "Mira", numbers.blessed) == str(numbers.unblessed)

    # The order, the fight, a macro, a weapon, the four characters and the house rule.
    for person in (gm, gm, gm, gm, ann, ann, gm, gm, bob, ann):
        assert title(await gm("undo", user=person)).startswith("Undone")
    assert has(await gm.press(cards["house rule"], "Undo"), f"Undone: “House rule: {numbers.house_rule}”")
    assert has(await gm("campaign show"), "0 characters")


@pytest.mark.parametrize("name", SCENES)
async def test_its_exports_import(table, name):
    numbers = SCENES[name]
    await table.gm("campaign import", file=fixture(f"{name}.campaign.json", table).encode())
    await check_the_sheets(table, numbers)
    await table.ann.press(await table.ann("character delete"), "Delete")
    imported = await table.ann("character import", file=fixture(f"{name}.character.json", table).encode())
    assert "⚠" not in imported.text
    await check_the_sheets(table, numbers)
    await check_a_second_hit(table, numbers)


async def test_an_old_action_waits_for_later_ones_that_concern_the_same_character(resume):
    table, cards = await resume("kingdoms")
    asked = await table.gm.press(cards["hit"], "Undo")
    assert has(asked, "Mira takes 1 damage", "Ogre's turn")
    await table.gm.press(asked, "Undo all 3")
    assert [await value(table, name) for name in ("Mira", "Ogre")] == ["15/15", "30/30"]


async def test_an_old_action_is_undone_from_under_a_new_one(resume):
    table, cards = await resume("breakrpg")
    await table.ann("damage", amount="1")
    await table.gm.press(cards["wound"], "Undo")
    assert [await value(table, name, "hearts") for name in ("Mira", "Tor")] == ["1/3", "3/3"]


async def test_erasing_finds_a_character_in_old_cards_and_leaves_what_others_typed(resume):
    table, _ = await resume("d6pool")
    await erase(table.ann)
    stored = (await everything(table)).replace("Mira owes me", "")
    assert "Mira" not in stored
    assert str(table.ann.id) not in stored
    assert "someone → Ogre → Tor" in stored
    assert "Mira owes me" in await everything(table)


async def test_a_vital_wound_still_counts_and_heals(resume):
    table, _ = await resume("rise")
    assert [await value(table, "Tor", stat) for stat in ("hp", "armor")] == ["-2/19", "7"]
    await table.gm("fight end")
    await table.bob("rest", kind="long")
    assert [await value(table, "Tor", stat) for stat in ("hp", "armor")] == ["19/19", "8"]


async def test_an_injury_counts_towards_the_next(resume):
    table, _ = await resume("breakrpg")
    assert has(await table.bob("sheet"), "Light injury")
    await table.bob("heal", amount="1")
    table.dice(10)
    assert has(await table.bob("damage", amount="1"), "Severe injury")


async def test_a_waiting_attack_is_answered_in_stormchaser(resume):
    table, cards = await resume("stormchaser")
    table.dice(19, 7)
    assert has(await table.ann.press(cards["waiting"], "Evade"), "Mira takes 7 damage")
    assert await value(table, "Mira", "stamina") == "52/60"


async def ogre_misses(table, target, dice, dodge):
    table.dice(*pool(0, dice), *pool(0, dodge))
    assert "Miss" in title(await table.gm("attack", target=target, character="Ogre", against="dodge"))


async def test_a_waiting_attack_and_unused_rewards_go_on_in_d6_pool(resume):
    table, cards = await resume("d6pool")
    # Ogre's 5 dice beat Tor's Dodge. Its 2 damage dice succeed, and his 3 of Resistance don't.
    table.dice(*pool(2, 5), *pool(0, 5), *pool(2, 2), *pool(0, 3))
    assert has(await table.bob.press(cards["waiting"], "Dodge"), "Tor takes 2 damage")
    assert refused(await table.gm.press(cards["waiting"], "Cancel"), "already")

    # The Deflect sends 3, of which Ogre's Resistance stops 1.
    assert (await table.ann.choose(cards["deflected"], "Ogre")).private
    table.dice(*pool(1, 2))
    await table.bob.choose(cards["deflected"], "Ogre")
    assert await value(table, "Ogre") == "25/30"
    assert refused(await table.bob.choose(cards["deflected"], "Ogre"), "already")

    # Mira's Endure has cost Ogre 3 dice against her, and Tor's does once he uses it.
    await ogre_misses(table, "Mira", 2, 7)
    await ogre_misses(table, "Tor", 5, 5)
    assert not (await table.bob.press(cards["endured"], "Tor won")).private
    assert await turns(table, 3) == [("Tor", 1), ("Mira", 2), ("Ogre", 2)]
    await ogre_misses(table, "Mira", 2, 7)
    await ogre_misses(table, "Tor", 2, 5)
    await turns(table, 1)
    await ogre_misses(table, "Mira", 5, 7)
    await ogre_misses(table, "Tor", 5, 5)


async def test_an_exported_hindrance_and_wound_come_back(table):
    await table.gm("campaign import", file=fixture("d6pool.campaign.json", table).encode())
    await ogre_misses(table, "Tor", 5, 5)
    await ogre_misses(table, "Mira", 2, 7)
    inn = await table.new_server()
    await inn.gm("campaign import", file=fixture("rise.campaign.json", table).encode())
    assert await value(inn, "Tor", "armor") == "7"


async def adopt(table, file, mira):
    await table.gm("campaign start", name="Saltmarsh", ruleset="rise")
    assert has(await table.gm("rules import", file=(FOLDER / file).read_bytes()), "now playing")
    await table.ann("character create", name="Mira", stats=mira)


async def test_a_ruleset_that_extends_a_game(table):
    await adopt(table, "breakrpg-classes.toml", "level 4 lancer")
    assert await value(table, "Mira", "hearts") == "4/4"
    await table.gm("character create", name="Ogre", stats="level 1 lancer", npc=True)
    # 8 and the lancer's 2 meet a Defense Rating of 10.
    table.dice(8)
    assert has(await table.ann("attack", target="Ogre"), "Ogre takes 1 damage")


async def test_exported_house_rules(table):
    await adopt(table, "d6pool-house.toml", ADEPT)
    await table.gm("character create", name="Orc", stats="str 10", npc=True)
    # No damage die succeeds, so the hit deals the house rule's least.
    table.dice(*pool(1, 7), *pool(0, 2), *pool(0, 5), *pool(0, 2))
    assert has(await table.ann("attack", target="Orc"), "Orc takes 1 damage")


async def test_a_whole_ruleset_with_each_kind_of_reward(table):
    await adopt(table, "d6pool-whole.toml", f"{ADEPT}, deflect damage 4, current mp 1")
    await table.gm("character create", name="Orc", stats="hp 30", npc=True)

    async def held(reaction, size, weapon="melee", then=()):
        asked = await table.gm("attack", target="Mira", character="Orc", weapon=weapon)
        table.dice(*pool(1, 2), *pool(1, size), *then)
        return await table.ann.press(asked, reaction)

    assert has(await held("Dodge", 5), "1 unit")
    assert has(await held("Block", 5), "4 units")
    await held("Barrier", 6, "ranged")
    assert await value(table, "Mira", "mp") == "3/8"
    await held("Parry", 7)
    assert await value(table, "Orc") == "29/30"
    deflected = await held("Deflect", 8, "ranged", then=pool(3, 4))
    table.dice(*pool(0, 2))
    await table.ann.choose(deflected, "Orc")
    assert await value(table, "Orc") == "26/30"
    await table.ann.press(await held("Endure", 3), "Mira won")
    table.dice(*pool(0, 5))
    assert "Miss" in title(await table.gm("attack", target="Mira", character="Orc", against="dodge"))
