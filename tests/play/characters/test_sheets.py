"""/sheet, /stat and /party."""

import re

import pytest

from tests.scenes.session import HEROES, begin, has, refused, title


async def test_a_sheet_shows_inputs_and_what_follows_from_them(table):
    await begin(table)
    sheet = await table.bob("sheet", character="Mira", part="all")
    assert not sheet.private
    assert has(sheet, "19/19", "Injury point 12", "Armor 8", "Brawn 7", "Level 3", "breastplate", "Strike")


async def test_a_heading_is_not_repeated_under_itself(table):
    await begin(table, "stormchaser")
    assert has(
        await table.ann("sheet", part="all"), "Defences\nStrength 17 · Dexterity 10", "Strength trained"
    )


@pytest.mark.parametrize("game", HEROES)
async def test_every_button_on_a_sheet_rolls(table, game):
    await begin(table, game)
    sheet = await table.ann("sheet")
    await table.restart()
    table.any_dice()
    assert refused(await table.bob.press(sheet, "Check…"), "isn't yours")
    for button in (await table.ann.press(sheet, "Check…")).buttons:
        rolled = await table.ann.press(await table.ann.press(sheet, "Check…"), button)
        assert not rolled.private
        assert has(rolled, "Mira", button)


async def test_a_hidden_npcs_sheet_rolls_in_secret(table):
    await begin(table)
    await table.gm("character create", name="Spy", stats="per 4", hidden=True)
    table.dice(5)
    checks = await table.gm.press(await table.gm("sheet", character="Spy"), "Check…")
    rolled = await table.gm.press(checks, "Perception")
    assert rolled.private
    assert has(rolled, "9")
    assert not has(await table.ann("party"), "Spy")


@pytest.mark.parametrize("game", HEROES)
async def test_every_suggested_stat_is_explained_in_words(table, game):
    await begin(table, game)
    await table.ann("character edit", stats="casting stat wisdom" if game == "d6pool" else HEROES[game])
    for stat in {name for start in "aeo" for name in await table.ann.complete("stat", "stat", start)}:
        shown = await table.ann("stat", stat=stat)
        assert has(shown, "Mira", stat)
        assert not re.search(r"_|//|\*|==|\b(max|min)\(", shown.text)


async def test_a_stat_that_is_unknown_or_lacking_says_so(table):
    await begin(table, "d6pool")
    assert refused(await table.ann("stat", stat="dodeg"), "Did you mean Dodge")
    assert has(await table.ann("stat", stat="melee spell attack"), "casting stat")


async def test_an_npcs_numbers_are_the_gms_until_shared(table):
    await begin(table)
    await table.gm("character create", name="Ogre", stats="hp 83, armor 17", npc=True)
    for command, options in (("sheet", {}), ("stat", {"stat": "armor"})):
        denied = await table.ann(command, character="Ogre", **options)
        assert refused(denied, "unhurt")
        assert not has(denied, "17")
        shown = await table.gm(command, character="Ogre", **options)
        assert shown.private
        assert has(shown, "17")
    board = await table.ann("party")
    assert has(board, "Ogre", "unhurt")
    assert not has(board, "83")
    assert has(await table.gm.press(board, "GM view"), "83/83")
    await table.gm("character edit", character="Ogre", shared=True)
    assert has(await table.ann("party"), "83/83")


async def test_six_fit_a_phone(table):
    await begin(table)
    for name in ("Tor", "Una", "Vik", "Wyn", "Xan"):
        await table.bob("character create", name=name, stats="level 20, con 6, dex 5, full plate")
    board = await table.ann("party")
    assert has(board, "Mira", "19/19", "ARM 8", "Xan")
    assert board.buttons == []
    lines = board.text.splitlines()
    assert len(lines) <= 14
    assert max(map(len, lines)) <= 48


@pytest.mark.parametrize("stem", ["Guard", "🐉" * 61, "*_" * 30 + "x"])
@pytest.mark.parametrize("options", [{}, {"stat": "armor"}])
async def test_forty_are_paged_and_no_one_is_lost(table, stem, options):
    await begin(table)
    await table.gm("character copy", character="Mira", name=stem, count=40)
    pages = [await table.bob("party", **options)]
    while any(button.startswith("More") for button in pages[-1].buttons):
        pages.append(await table.bob.press(pages[-1], "More"))
    assert len(pages) > 1
    numbers = re.findall(rf"{re.escape(stem)} (\d+)", "\n".join(page.text for page in pages))
    assert numbers == [str(number) for number in range(1, 41)]
    await table.restart()
    assert (await table.ann.press(pages[-1], "◀")).text == pages[-2].text


@pytest.mark.parametrize(
    ("stat", "order"),
    [("str", ["Una", "Mira", "Tor"]), ("hp", ["Mira", "Tor", "Una"]), ("size", ["Tor", "Mira", "Una"])],
)
async def test_the_party_is_ranked(table, stat, order):
    await begin(table)
    await table.bob("character create", name="Tor", stats="str -1, huge")
    await table.bob("character create", name="Una", stats="str 10, tiny, hp 3/50")
    await table.gm("character create", name="Ogre", stats="str 5", npc=True)
    assert re.findall("Mira|Tor|Una|Ogre", (await table.ann("party", stat=stat)).text) == order


async def test_an_empty_party_says_how_to_begin(table):
    await table.gm("campaign start", name="Saltmarsh", ruleset="rise")
    board = await table.ann("party")
    assert title(board) == "Saltmarsh"
    assert has(board, "/character create")


async def test_the_board_gives_no_sign_of_a_lone_hidden_npc(table):
    await table.gm("campaign start", name="Saltmarsh", ruleset="rise")
    await table.ann("character create", name="Mira", stats="level 1")
    before = await table.ann("party")
    await table.gm("character create", name="Lurker", stats="level 1", hidden=True)
    after, gms = await table.ann("party"), await table.gm("party")
    assert (after.text, after.buttons, gms.public_text) == (before.text, [], before.text)
    assert "Lurker" in gms.text


async def test_the_front_has_what_a_fight_needs_and_the_rest_is_a_tap_away(table):
    await begin(table)
    await table.ann("weapon add", name="Maul", stats="damage 2d6, heavy")
    await table.ann("item add", name="Rope")
    await table.ann("counter add", name="Rage", value=2, max=3)
    await table.ann("damage", amount="9")
    front = await table.ann("sheet")
    assert has(front, "▰▰▰▰▰▱▱▱▱▱ HP 10/19", "●●○ Rage 2/3", "Armor 8", "+1 against Armor, 2d6+4 damage")
    assert len(front.text.splitlines()) <= 12
    stats = await table.bob.press(front, "Stats")
    assert has(stats, "Injury point 12")
    assert has(await table.bob.press(stats, "Gear"), "Rope")


async def test_a_weapon_on_the_sheet_lands_in_two_taps(table):
    await begin(table)
    await table.ann("weapon add", name="Maul", stats="damage 2d6, heavy")
    await table.gm("character create", name="Ogre", stats="hp 30, armor 5", npc=True)
    targets = await table.ann.press(await table.ann("sheet"), "Maul")
    table.dice(4, 1, 2)
    assert has(await table.ann.press(targets, "Ogre"), "Ogre takes 7 damage")
