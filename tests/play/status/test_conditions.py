"""What an effect can hold, and each way in which it ends. Hearth's order is Mira, Tor, then the goblins."""

import pytest

from tests.scenes.hearth import gather
from tests.scenes.session import has, refused


async def give(table, stats, target="Tor", name="Charm"):
    reply = await table.ann("effect add", name=name, stats=stats, target=target)
    assert "Undo" in reply.buttons, reply


async def turns_until_it_ends(table):
    for turns in range(1, 12):
        if has(await table.gm("fight next"), "Charm ends"):
            return turns
    return None


async def test_a_condition_brings_its_modifiers_and_its_dice(table):
    await gather(table)
    await table.gm("effect add", name="dazed", target="Tor")
    assert has(await table.bob("stat", stat="armor"), "Armor 8")
    table.dice(19, 7)
    assert has(await table.bob("attack", target="Goblin 1"), "= 11", "escapes")


async def test_dice_in_an_effect_are_rolled_with_each_attack_and_counted_in_its_odds(table):
    await gather(table)
    await give(table, "accuracy +1d4")
    table.dice(3, 5, 2)
    assert has(await table.bob("attack", target="Goblin 1"), "= 12", "takes 2 damage")
    # With +4 and 1 to 4 more, 6, 5, 4 or 3 faces miss Armor 12.
    assert has(await table.bob("attack", target="Goblin 1", odds=True), "22.5% Failure")


async def test_advantage_reaches_only_the_rolls_that_it_names(table):
    await gather(table)
    await give(table, "advantage on saves")
    table.dice(3, 15, 3)
    assert has(await table.bob("check", roll="wits"), "= 15")
    assert has(await table.bob("check", roll="might"), "= 7")


async def test_harm_and_healing_come_as_its_turn_starts(table):
    await gather(table)
    await table.gm("fight start")
    await give(table, "1d6 fire each turn")
    await give(table, "heal 2 each turn", name="Balm")
    table.dice(5)
    assert has(await table.gm("fight next"), "Tor takes 5 damage", "Tor · HP 17/20")


async def test_temporary_hp_is_lost_first_and_does_not_add_up(table):
    await gather(table)
    await give(table, "temp hp 5")
    assert has(
        await table.ann("effect add", name="Less", stats="temp hp 3", target="Tor"), "keeps the larger"
    )
    assert has(await table.gm("damage", amount="7", target="Tor"), "Tor · HP 18/20")
    assert not has(await table.bob("sheet"), "Charm")


@pytest.mark.parametrize(
    ("stats", "amount", "left"),
    [
        ("resist fire", "9 fire", 16),
        ("resist fire", "9 cold", 11),
        ("resist fire", "9", 11),
        ("resist all", "9", 16),
        ("immune to fire and cold", "9 cold", 20),
        ("weak to fire", "9 fire", 2),
    ],
)
async def test_types_of_damage(table, stats, amount, left):
    await gather(table)
    await give(table, stats)
    assert has(await table.gm("damage", amount=amount, target="Tor"), f"HP {left}/20")


async def test_a_weapons_type_meets_a_resistance_in_the_odds_too(table):
    await gather(table)
    await table.bob("weapon add", name="Torch", stats="1d4 + might, fire")
    await give(table, "immune to fire", target="Goblin 1")
    assert has(await table.bob("attack", target="Goblin 1", odds=True), "Expected damage 0")
    table.dice(15, 3, 15, 3)
    assert has(await table.bob("attack", target="Goblin *"), "Goblin 1 · HP 12/12", "Goblin 2 · HP 5/12")


async def test_immunity_keeps_a_condition_off(table):
    await gather(table)
    await give(table, "immune to dazed")
    assert has(await table.gm("effect add", name="Dazed", target="Tor"), "Tor is immune to Dazed")
    assert has(await table.bob("stat", stat="armor"), "Armor 10")


@pytest.mark.parametrize(
    ("ending", "turns"),
    [
        ("2 rounds", 8),
        ("until the start of its next turn", 1),
        ("until end of target's next turn", 2),
        ("until the start of my next turn", 4),
        ("until the end of caster's next turn", 5),
        ("until the fight ends", None),
    ],
)
async def test_an_effect_given_on_miras_turn_ends_on_time(table, ending, turns):
    await gather(table)
    await table.gm("fight start")
    await give(table, f"armor +1 {ending}")
    assert await turns_until_it_ends(table) == turns


async def test_a_save_ends_it(table):
    await gather(table)
    await table.gm("fight start")
    await give(table, "armor -1, save ends wits 12")
    table.dice(11, 12)
    assert await turns_until_it_ends(table) == 6


async def test_it_ends_with_its_next_use_and_not_with_another_roll(table):
    await gather(table)
    await give(table, "+1d4 on next attack")
    table.dice(5)
    assert not has(await table.bob("check", roll="might"), "Charm")
    table.dice(2, 5)
    assert has(await table.bob("attack", target="Goblin 1"), "= 11", "Charm ends on Tor")


async def test_it_ends_with_the_fight_or_with_a_rest(table):
    await gather(table)
    await table.gm("fight start")
    await give(table, "armor +1, until the fight ends")
    await give(table, "armor +2, until a long rest", name="Ward")
    assert has(await table.gm("fight end"), "Charm ends on Tor")
    table.dice(1)
    assert not has(await table.bob("rest", kind="short"), "Ward")
    assert has(await table.bob("rest", kind="long"), "Ward ends on Tor")


async def test_no_part_is_dropped_in_silence(table):
    await gather(table)
    reply = await table.ann(
        "effect add", name="Charm", stats="armor +1, resist fier, until tea", target="Tor"
    )
    assert refused(reply, "fier", "tea")
    assert has(await table.bob("stat", stat="armor"), "Armor 10")
