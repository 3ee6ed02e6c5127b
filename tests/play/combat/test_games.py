"""Each game, from /campaign start to a hit and through a restart. .ci/wheel plays these too."""

from typing import NamedTuple

import pytest

from tests.scenes.session import HEROES, PLAIN, begin, has, title


class Evening(NamedTuple):
    health: str
    stat: str
    working: tuple[str, ...]
    foe: str
    weapon: str
    dice: tuple[int, ...]
    damage: int
    foe_left: str


EVENINGS = {
    # 7 + 1 meets Armor 8. A heavy weapon adds all of Power: 5 + 4.
    "rise": Evening(
        "19/19",
        "armor",
        ("Armor 8", "half level 1", "Dexterity 1", "fighter 1", "breastplate 5"),
        "hp 30, armor 8",
        "damage 1d8, heavy",
        (7, 5),
        9,
        "21/30",
    ),
    # Eight dice with 3 successes beat two with 1. Five damage dice have 4, and two of Resistance take off 1.
    "d6pool": Evening(
        "13/13",
        "dodge",
        ("Dodge 5", "Speed 45", "Luck 18"),
        "hp 30",
        "attack dice 1",
        (*(6, 5, 5, 4, 3, 2, 1, 1), *(5, 1), *(6, 6, 5, 5, 2), *(6, 3)),
        3,
        "27/30",
    ),
    # Two of an expert's three dice reach the defence of 10 with +3, so 2d6 is rolled twice: 14 + 3.
    "stormchaser": Evening(
        "56/56",
        "strength defence",
        ("Strength defence 17", "14", "Strength modifier 3"),
        "stamina 30",
        "damage 2d6, expert",
        (*(15, 7, 6), *(2, 3, 4, 5)),
        17,
        "13/30",
    ),
    # Four dice at DT 7 − 1: 12 (twice), 7 and 9 less 6 is a margin of 3. With proficiency, 4d8 + 3.
    "kingdoms": Evening(
        "15/15",
        "ac",
        ("Armor Class 5", "Stability 2", "Dexterity 2", "Armor 1"),
        "hp 30, armor 5",
        "damage d8, damage stat strength",
        (*(12, 7, 9, 6), *(1, 2, 3, 8)),
        17,
        "13/30",
    ),
    # 16 + 1 + 1 is 8 above the rating of 10, so no critical, and it reaches 18 for a second Heart.
    "breakrpg": Evening(
        "3/3",
        "defence rating",
        ("Defense Rating 13", "small size 11", "light armor 2"),
        "class hearts 5",
        "bonus 1, extra damage at 18",
        (16,),
        2,
        "3/5",
    ),
}


@pytest.mark.parametrize("game", HEROES)
async def test_an_evening_and_a_restart(table, game):
    evening = EVENINGS[game]
    made = await begin(table, game)
    assert has(made, "Mira", evening.health)
    assert has(await table.ann("stat", stat=evening.stat), *evening.working)
    await table.ann("weapon add", name="Heirloom", stats=evening.weapon)
    await table.gm("character create", name="Ogre", stats=evening.foe, npc=True)

    table.dice(*evening.dice)
    hit = await table.ann("attack", target="Ogre")
    assert not hit.private
    assert has(hit, "Hit", "Heirloom", f"{evening.damage} damage")

    await table.restart()
    assert has(await table.ann("campaign show"), "Saltmarsh", "1 character", "1 NPC")
    assert has(await table.ann.press(made, "Sheet"), "Mira", evening.health, "Heirloom")
    assert has(await table.bob("party"), "Mira", evening.health, "Ogre")
    assert has(await table.gm("sheet", character="Ogre"), evening.foe_left)
    assert title(hit) in (await table.bob("history")).text
    await table.gm.press(hit, "Undo")
    assert not has(await table.gm("sheet", character="Ogre"), evening.foe_left)


@pytest.mark.parametrize(
    ("game", "dice", "damage"),
    [
        ("rise", (7, 4), 6),  # 1d6 and half of Power 4
        ("d6pool", (*(5, 1, 1, 1, 1, 1, 1), *(1, 1), *(5, 5, 1, 1, 1), *(1, 1)), 2),
        ("stormchaser", (*(15, 2), 4), 7),  # One die hits: 1d6 + 3
        ("kingdoms", (*(5, 5, 5, 1), *(2, 3)), 5),  # DT 1: a margin of 3 − 2, and a die for proficiency
        ("breakrpg", (9,), 1),
    ],
)
async def test_a_new_character_attacks_at_once(table, game, dice, damage):
    await begin(table, game)
    await table.gm("character create", name="Rat", stats=PLAIN[game], npc=True)
    table.dice(*dice)
    assert has(await table.ann("attack", target="Rat"), "Hit", f"{damage} damage")


async def test_a_negative_stat_is_added(table):
    await begin(table)
    await table.ann("character edit", stats="level 1, str −1")
    await table.gm("character create", name="Rat", stats="armor 5", npc=True)
    await table.ann("weapon add", name="Maul", stats="damage 1d10, heavy")
    table.dice(5, 6)
    assert has(await table.ann("attack", target="Rat"), "5 damage")
    table.dice(6)
    assert has(await table.ann("roll", dice="1d10+str"), "= 5")
    table.dice(6)
    assert has(await table.ann("roll", dice="1d10-str"), "= 7")
