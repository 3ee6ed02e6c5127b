"""The four orders that a ruleset's [turns] may name, and delaying a turn in them."""

import pytest

from tests.scenes.fights import refused, row, title, turn, turns, value
from tests.scenes.skirmish import skirmish


async def whole_party(table, order, first="players"):
    """They were made, and so join, as Mira, Ogre, Tor and Wolf."""
    await skirmish(table, turns=f'order = "{order}"\nfirst = "{first}"')
    await table.gm("character create", name="Ogre", stats="hp 9", npc=True)
    await table.bob("character create", name="Tor", stats="hp 9")
    await table.gm("character create", name="Wolf", stats="hp 9", npc=True)


async def rolled(table):
    """Mira, Ogre, Tor, Wolf."""
    await whole_party(table, "rolled")
    table.dice(20, 15, 10, 5)
    return await table.gm("fight start")


async def test_rolled_goes_from_the_highest_and_ties_by_joining(table):
    await whole_party(table, "rolled")
    table.dice(4, 9, 9, 17)
    assert turn(await table.gm("fight start")) == ("Wolf", 1)
    assert await turns(table, 4) == [("Ogre", 1), ("Tor", 1), ("Mira", 1), ("Wolf", 2)]


async def test_joined_rolls_nothing_and_a_newcomer_goes_last(table):
    await whole_party(table, "joined")
    started = await table.gm("fight start", target="Tor, Ogre, Mira")
    assert (turn(started), "init" in started.text) == (("Tor", 1), False)
    await table.gm("fight add", target="Wolf")
    assert await turns(table, 4) == [("Ogre", 1), ("Mira", 1), ("Wolf", 1), ("Tor", 2)]


@pytest.mark.parametrize(
    ("first", "names"),
    [("players", ["Mira", "Tor", "Ogre", "Wolf", "Mira"]), ("npcs", ["Ogre", "Wolf", "Mira", "Tor", "Ogre"])],
)
async def test_sides_take_turns(table, first, names):
    await whole_party(table, "sides", first)
    taken = [turn(await table.gm("fight start")), *await turns(table, 4)]
    assert taken == list(zip(names, (1, 1, 1, 1, 2), strict=True))


async def test_a_side_chooses_its_own_order_and_an_ally_goes_with_the_party(table):
    await whole_party(table, "sides")
    started = await table.gm("fight start")
    tors = await table.ann.press(started.messages[0], "Next")
    with pytest.raises(AssertionError, match="No menu offers"):
        await table.bob.choose(tors, "Mira")
    wolfs = await table.bob.choose(tors, "Wolf")
    ogres = await table.gm.press(wolfs, "Next")
    assert (turn(wolfs), turn(ogres)) == (("Wolf", 1), ("Ogre", 1))
    await table.gm("fight side", side="party", target="Wolf")
    assert turn(await table.gm.choose(ogres, "Tor")) == ("Tor", 2)
    assert await turns(table, 4) == [("Mira", 2), ("Wolf", 2), ("Ogre", 2), ("Mira", 3)]


async def test_picked_lets_whoever_acts_choose_among_those_still_to_act(table):
    await whole_party(table, "picked")
    table.dice(20, 15, 10)
    first = (await table.gm("fight start", target="Mira, Ogre, Tor")).messages[0]
    assert refused(await table.bob.choose(first, "Tor"), "Mira's turn")
    tors = await table.ann.choose(first, "Tor")
    assert refused(await table.gm.choose(first, "Ogre"), "That turn is over")
    # With no fixed order, no place has gone by.
    table.dice(19)
    assert "next acts" not in (await table.gm("fight add", target="Wolf")).text
    assert await turns(table, 1) == [("Wolf", 1)]
    ogres = await table.gm("fight next")
    assert (turn(tors), turn(ogres)) == (("Tor", 1), ("Ogre", 1))
    assert turn(await table.gm.choose(ogres, "Ogre")) == ("Ogre", 2)


@pytest.mark.parametrize("order", ["rolled", "joined", "sides", "picked"])
async def test_in_every_order_the_fallen_are_passed_over_and_a_round_ticks_once(table, order):
    await whole_party(table, order)
    if order in ("rolled", "picked"):
        table.dice(20, 15, 10, 5)
    await table.gm("fight start")
    await table.gm("effect add", name="Poison", stats="1 each turn", rounds=2, target="Tor")
    await table.gm("damage", amount="9", target="Ogre")
    taken = await turns(table, 8)
    assert taken == [(name, round) for round in (1, 2, 3) for name in ("Mira", "Tor", "Wolf")][1:]
    assert await value(table, "Tor") == "7/9"


async def test_a_delayed_turn_comes_last_and_stays_there(table):
    await rolled(table)
    assert refused(await table.bob("fight delay"), "can delay when its own comes")
    delayed = await table.ann("fight delay")
    assert (turn(delayed), "Mira waits until after Wolf." in delayed.text) == (("Ogre", 1), True)
    assert "delaying" in row((await table.ann("fight show")).text, "Mira")
    assert await turns(table, 2) == [("Tor", 1), ("Wolf", 1)]
    resumed = await table.gm("fight next")
    assert (turn(resumed), resumed.pinged) == (("Mira", 1), [table.ann.id])
    assert refused(await table.ann("fight delay"), "No one else is still to act")
    assert await turns(table, 4) == [("Ogre", 2), ("Tor", 2), ("Wolf", 2), ("Mira", 2)]


async def test_whoever_delays_can_step_in_with_a_tap(table):
    await rolled(table)
    ogres = await table.ann("fight delay")
    assert refused(await table.bob.press(ogres, "Step in"), "isn't yours")
    assert title(await table.ann.press(ogres, "Step in: Mira")) == "Mira will go after Ogre"
    assert await turns(table, 4) == [("Mira", 1), ("Tor", 1), ("Wolf", 1), ("Ogre", 2)]
    assert refused(await table.ann.press(ogres, "Step in"), "no longer delaying")


async def test_a_delayed_turn_begins_once_and_ends_once(table):
    await rolled(table)
    await table.gm("effect add", name="Poison", stats="1 each turn", target="Tor")
    await table.gm("effect add", name="Haste", stats="until end of next turn", target="Tor")
    await turns(table, 2)
    assert refused(await table.bob("fight delay", after="Mira"), "no turn to come")
    assert "ends" not in (await table.bob("fight delay", after="Wolf")).text
    assert await turns(table, 1) == [("Tor", 1)]
    assert await value(table, "Tor") == "8/9"
    assert "Haste ends" in (await table.gm("fight next")).text


async def test_no_one_delays_after_attacking_and_undo_gives_the_turn_back(table):
    await rolled(table)
    assert "Mira's turn · round 1" in (await table.ann.press(await table.ann("fight delay"), "Undo")).text
    table.dice(1)
    await table.ann("attack", target="Ogre")
    assert refused(await table.ann("fight delay"), "has attacked")


async def test_where_sides_take_turns_a_delay_lasts_for_the_round(table):
    await whole_party(table, "sides")
    await table.gm("fight start")
    await table.ann("fight delay", after="Ogre")
    assert await turns(table, 5) == [("Ogre", 1), ("Mira", 1), ("Wolf", 1), ("Mira", 2), ("Tor", 2)]
