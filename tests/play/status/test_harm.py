"""Damage, healing, spending and rest."""

import pytest

from tests.scenes.fights import ADEPT, begin, pool, refused, row, title, value


@pytest.fixture
async def camp(table):
    await begin(table, "rise", "hp 20", tor="hp 20", Ogre="hp 20")
    return table


async def test_one_roll_of_damage_reaches_several_targets(camp):
    camp.dice(3, 4)
    await camp.gm("damage", amount="2d6+1", target="party, Ogre")
    assert [await value(camp, name) for name in ("Mira", "Tor", "Ogre")] == ["12/20"] * 3


async def test_players_harm_their_own_and_heal_anyone(camp):
    for command, options in (("damage", {"amount": "3"}), ("rest", {})):
        assert refused(await camp.ann(command, target="party", **options), "Tor isn't yours")
    assert await value(camp, "Mira") == "20/20"
    await camp.bob("damage", amount="5")
    assert "17/20" in (await camp.ann("heal", amount="2", target="Tor")).text


async def test_healing_never_harms_damage_never_heals_and_the_maximum_holds(camp):
    await camp.ann("damage", amount="5")
    camp.dice(2, 2)
    for command in ("heal", "damage"):
        assert "15/20" in (await camp.ann(command, amount="1d4-5")).text
        assert refused(await camp.ann(command, amount="-3"), "can't be negative")
    assert title(await camp.ann("heal", amount="99")) == "Mira heals 5 HP"
    assert "19/20" in (await camp.ann("damage", amount="1")).text


async def test_exactly_0_hp_gives_no_wound_and_outside_a_fight_less_resets_at_once(camp):
    assert "wound" not in (await camp.ann("damage", amount="20")).text
    camp.dice(7)
    hurt = (await camp.ann("damage", amount="9")).text
    assert "0/20" in row(hurt, "Mira")
    assert all(fact in hurt for fact in ("-9", "-2 Fortitude"))


async def test_many_wounds_share_a_line(camp):
    camp.dice(9, 9, 9, 9)  # -30 is three halves of 20 below 0. Each roll loses 2 more: 9, 7, 5 and 3.
    hurt = (await camp.ann("damage", amount="50")).text
    assert "-2 Mental, -2 Fortitude, -1 all defenses, -5 ft speed" in hurt
    assert len(hurt.splitlines()) <= 5
    assert (await camp.ann("party")).text.count("Vital wound") == 1


async def test_a_wound_can_be_removed_like_an_effect(camp):
    camp.dice(2)
    await camp.ann("damage", amount="21")
    assert await value(camp, "Mira", "accuracy") == "-1"
    (wound,) = await camp.ann.complete("effect remove", "name")
    await camp.ann("effect remove", name=wound)
    assert await value(camp, "Mira", "accuracy") == "0"


async def test_no_rest_heals_death(camp):
    camp.dice(3, 3, 5, 1, 1)  # With 2 off for each earlier wound, the last is -7.
    assert "Dead" in row((await camp.ann("damage", amount="200")).text, "Mira")
    for _ in range(5):
        rested = await camp.ann("rest", kind="long")
    assert "Dead" in row(rested.text, "Mira")


async def test_an_npc_drops_without_wounds(camp):
    assert row((await camp.gm("damage", amount="99", target="Ogre")).text, "Ogre").startswith("Ogre · Down")
    await camp.gm("heal", amount="3", target="Ogre")
    assert await value(camp, "Ogre") == "3/20"


async def test_a_gm_with_no_character_rests_the_party(camp):
    await camp.gm("damage", amount="5", target="party, Ogre")
    await camp.gm("rest")
    assert [await value(camp, name) for name in ("Mira", "Tor", "Ogre")] == ["20/20", "20/20", "15/20"]


async def test_resistance_meets_damage_unless_it_is_direct(table):
    await begin(table, "d6pool", ADEPT)
    table.dice(*pool(2, 3))
    assert title(await table.ann("damage", amount="5")) == "Mira takes 3 damage"
    assert "5/13" in (await table.ann("damage", amount="5", direct=True)).text
    assert "6/8" in (await table.ann("damage", amount="2", track="mp")).text
