"""Named modifiers: where they reach, and when they end."""

import pytest

from tests.scenes.fights import FIGHTER, begin, refused, three_in_a_fight, title, turn, turns, value


async def ending(table, name="Bless"):
    """Pass turns until an effect ends, and give the turn on whose card it does."""
    for _ in range(12):
        reply = await table.gm("fight next")
        if f"{name} ends" in reply.text:
            assert name not in (await table.gm("party")).text
            return turn(reply)
    return None


async def test_an_effect_flows_into_what_derives_from_it_and_shows_by_name(table):
    await begin(table, "rise", FIGHTER, tor=FIGHTER)
    added = await table.bob("effect add", name="Giant", stats="con +2, accuracy +1, armor +3", target="Mira")
    assert "Fortitude 10 → 12" in added.text
    assert await value(table, "Mira") == "82/82"  # Rank 4 gives 4 HP for each point of durability.
    assert "Giant 3" in (await table.ann("stat", stat="armor")).text
    assert "Giant" in (await table.ann("sheet")).text
    table.dice(1, 1)
    assert "Giant 1" in (await table.ann("attack", target="Tor")).text
    assert "Giant 3" in (await table.bob("attack", target="Mira")).text
    await table.ann("effect remove", name="giant")
    assert await value(table, "Mira") == "74/74"


async def test_effects_stack_unless_they_share_a_name_and_apply_to_a_pin(table):
    await begin(table, "rise", "armor 14")
    for name, amount in (("Bless", "+2"), ("Cover", "+3"), ("bless", "+1")):
        await table.ann("effect add", name=name, stats=f"armor {amount}")
    assert await value(table, "Mira", "armor") == "18"


async def test_an_effect_is_ended_by_its_author_its_bearer_or_a_gm(table):
    await begin(table, "rise", "hp 20", tor="hp 20", Ogre="hp 20")
    await table.gm("effect add", name="Rage", target="Ogre")
    await table.ann("effect add", name="Hex", target="Ogre, Tor")
    assert refused(await table.ann("effect remove", name="Rage", target="Ogre"), "isn't yours")
    assert refused(await table.ann("effect add", name="Rage", target="Ogre"), "isn't yours")
    assert title(await table.ann("effect remove", name="Hex", target="Ogre")) == "Hex ends on Ogre"
    assert title(await table.bob("effect remove", name="Hex")) == "Hex ends on Tor"


@pytest.fixture
async def blessed(table):
    """In Tor's first turn, Mira is blessed for 2 rounds."""
    await three_in_a_fight(table)
    await turns(table, 1)
    await table.bob("effect add", name="Bless", stats="armor +2", rounds=2, target="Mira")
    return table


async def test_it_ends_when_the_order_has_come_round_that_many_times(blessed):
    assert await turns(blessed, 5) == [("Ogre", 1), ("Mira", 2), ("Tor", 2), ("Ogre", 2), ("Mira", 3)]
    assert await value(blessed, "Mira", "armor") == "2"
    assert await ending(blessed) == ("Tor", 3)
    assert await value(blessed, "Mira", "armor") == "0"


@pytest.mark.parametrize(
    ("command", "options", "last"),
    [
        ("fight add", {"target": "Wolf", "initiative": 20}, ("Tor", 3)),
        ("fight add", {"target": "Wolf", "initiative": 6}, ("Tor", 3)),
        ("fight remove", {"target": "Tor"}, ("Ogre", 3)),
        ("fight remove", {"target": "Tor, Ogre"}, ("Mira", 4)),
        ("fight initiative", {"target": "Tor", "value": 20}, ("Ogre", 3)),
        ("fight initiative", {"target": "Tor", "value": 0}, ("Ogre", 3)),
        ("fight initiative", {"target": "Ogre", "value": 7}, ("Tor", 3)),
    ],
)
async def test_a_change_of_order_neither_hastens_nor_repeats_it(blessed, command, options, last):
    await blessed.gm("character create", name="Wolf", stats="hp 5", npc=True)
    await blessed.gm(command, **options)
    assert await ending(blessed) == last


async def test_rounds_wait_between_fights(blessed):
    await turns(blessed, 3)
    await blessed.gm("fight end")
    assert "1 round left" in (await blessed.ann("sheet")).text
    blessed.dice(1, 2, 3)
    await blessed.gm("fight start")
    assert await ending(blessed) == ("Ogre", 2)


async def test_undoing_the_turn_brings_it_back(blessed):
    await ending(blessed)
    await blessed.gm("undo")
    assert await value(blessed, "Mira", "armor") == "2"
    assert await ending(blessed) == ("Tor", 3)


async def test_one_cast_while_the_order_is_being_set_lasts_from_its_top(table):
    await three_in_a_fight(table)
    await table.ann("effect add", name="Bless", rounds=1)
    await table.ann("fight initiative", value=20)
    assert await ending(table) == ("Mira", 2)


async def test_a_later_fight_would_have_started_its_clock_so_its_removal_is_not_undone_alone(table):
    await begin(table, "kingdoms", "str 1", Ogre="str 1")
    await table.ann("effect add", name="Bless", rounds=1)
    await table.ann("effect remove", name="Bless")
    await table.gm("fight start")
    assert "“The fight begins" in (await table.ann("undo")).text
    assert "Bless" not in (await table.ann("sheet")).text
