"""Saved encounters, and what players may know of them."""

import json

from tests.scenes.fights import refused, title, turn
from tests.scenes.skirmish import skirmish


def tracker(started):
    return started.public_text.partition("acting\n")[2]


def fighters(started):
    rows = tracker(started).splitlines()
    return {each.lstrip("▰▱▶ ").partition(" · ")[0] for each in rows if each.startswith("▰")}


async def test_a_gm_prepares_three_encounters_then_starts_each_with_one_short_command(table):
    await skirmish(table)
    await table.bob("character create", name="Tor", stats="hp 12")
    await table.gm("character create", name="Innkeeper", stats="hp 3", npc=True)
    await table.gm("bestiary import", file=b"name,hp,weapon\nWolf,2d6,Bite 1d6\nWitch,14,Staff 1d4\n")
    evening = {
        "Road": ("3 goblins", {"Goblin 1", "Goblin 2", "Goblin 3"}),
        "Bridge": ("ogre and 2 goblins", {"Ogre", "Goblin 1", "Goblin 2"}),
        "Hut": ("witch, 2 wolves", {"Witch", "Wolf 1", "Wolf 2"}),
    }
    for name, (monsters, _) in evening.items():
        assert title(await table.gm("encounter save", name=name, monsters=monsters)) == f"{name} is ready"
    await table.restart()

    table.any_dice()
    for name, (_, foes) in evening.items():
        started = await table.gm("encounter start", name=name.lower())
        assert fighters(started) == {"Mira", "Tor", *foes}
        assert tracker(started).count("unhurt") == len(foes)
        await table.gm("damage", amount="2", target="foes")
        await table.gm("fight end")
        assert await table.gm.complete("sheet", "character") == ["Mira", "Tor", "Innkeeper"]
    assert await table.gm.complete("encounter start", "name") == list(evening)


async def test_allies_a_shared_turn_and_a_chosen_party(table):
    await skirmish(table)
    await table.bob("character create", name="Tor", stats="hp 12")
    await table.gm("encounter save", name="Raid", monsters="2 ogre", allies="ogre", group="kind")
    table.dice(9, 5, 15)
    started = await table.gm("encounter start", name="Raid", party="Tor")
    assert title(started) == "The fight begins: Ogre 2 and 3's turn · round 1"
    assert fighters(started) == {"Tor", "Ogre", "Ogre 2", "Ogre 3"}
    assert tracker(started).count("ally") == 1
    assert refused(await table.gm("encounter start", name="Raid"), "a fight here already")


async def test_it_is_changed_by_saving_again_and_each_step_is_undone(table):
    await skirmish(table, turns='order = "joined"')
    await table.gm("encounter save", name="Raid", monsters="ogre")
    again = await table.gm("encounter save", name="raid", monsters="2 ogres")
    started = await table.gm.press(again, "Start the fight")
    assert (turn(started), fighters(started)) == (("Mira", 1), {"Mira", "Ogre 1", "Ogre 2"})
    question = await table.gm.press(again, "Undo")
    await table.gm.press(question, "Undo both")
    assert await table.gm.complete("sheet", "character") == ["Mira"]
    assert "Raid · Ogre" in (await table.gm("encounter show")).text
    await table.gm("encounter remove", name="Raid")
    assert refused(await table.gm("encounter start", name="Raid"), "no encounter called “Raid”")
    assert fighters(await table.gm("encounter start", name="2 ogres")) == {"Mira", "Ogre 1", "Ogre 2"}


async def test_a_monster_that_is_removed_says_which_encounters_wait_for_it(table):
    await skirmish(table)
    await table.gm("bestiary import", file=b"name,hp\nWolf,3\n")
    await table.gm("encounter save", name="Pack", monsters="5 wolves")
    assert "these can't start: Pack" in (await table.gm("bestiary remove", name="Wolf")).text
    assert refused(await table.gm("encounter start", name="Pack"), "no longer has Wolf")


async def test_a_player_learns_nothing_of_what_is_prepared(table):
    await skirmish(table, turns='order = "joined"')
    hurt = await table.ann("damage", amount="1")
    await table.gm("bestiary import", file=b"name,hp,shared\nBasilisk,30,no\nRat,2,yes\n")
    await table.gm("encounter save", name="Betrayal", monsters="basilisk")
    await table.gm("encounter save", name="Beginnings", monsters="1d1 rat")
    seen = []
    for command, options in (
        ("encounter start", {"name": "Beginnings"}),
        ("fight start", {"target": "1d1 rat"}),
    ):
        table.dice(1)
        started = await table.gm(command, **options)
        assert not started.shows_options
        seen += [started.public_text, (await table.gm("undo")).public_text]
    await table.gm("fight start")
    assert not (await table.gm("fight add", target="2 rat")).shows_options

    for known, unknown in (("Basilisk", "Wyvern"), ("Betrayal", "Wedding")):
        for command, option in (
            *(("bestiary show", "name"), ("bestiary remove", "name"), ("bestiary save", "name")),
            *(("encounter start", "name"), ("encounter show", "name"), ("encounter remove", "name")),
            *(("fight add", "target"), ("fight start", "target")),
        ):
            real, false = [(await table.ann(command, **{option: name})).text for name in (known, unknown)]
            assert real.replace(known, unknown) == false
            if command != "bestiary save":
                seen += await table.ann.complete(command, option, "B")
    seen += await table.ann.complete("encounter save", "monsters", "2 ba")
    for command in ("history", "bestiary show", "bestiary export", "encounter show", "campaign show", "help"):
        seen.append((await table.ann(command)).text)
    seen.append((await table.ann.press(hurt, "Undo")).text)
    seen += map(bytes.decode, (await table.ann("privacy export")).files.values())
    assert not [word for word in ("Basilisk", "Betrayal", "Beginnings", "1d1") if word in json.dumps(seen)]
    assert await table.gm.complete("fight add", "target", "party, 2 ba") == ["party, 2 Basilisk"]


async def test_a_name_that_could_be_two_encounters_starts_nothing(table):
    await skirmish(table)
    for name in ("Goblin camp", "Goblin cave"):
        await table.gm("encounter save", name=name, monsters="5 goblins")
    assert refused(await table.gm("encounter start", name="goblin"), "Goblin camp or Goblin cave")
    assert refused(await table.gm("encounter start", name="the goblin cav"), "no encounter called")
    assert refused(await table.gm("fight start", target="goblin cave"), "Begin it with /encounter start")


async def test_any_list_of_monsters_does_for_an_encounters_name(table):
    await skirmish(table)
    await table.gm("bestiary import", file=b"name,hp\nGrey wolf,3\n")
    table.any_dice()
    for typed, foes in {
        "wolf": {"Grey wolf"},
        "ogre and 2 wolves": {"Ogre", "Grey wolf 1", "Grey wolf 2"},
        "1 ogr": {"Ogre"},
    }.items():
        assert fighters(await table.gm("encounter start", name=typed)) == {"Mira", *foes}
        await table.gm("fight end")
    assert refused(await table.gm("encounter start", name="ogres"), "How many")
