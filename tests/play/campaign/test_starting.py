"""From /campaign start to a first roll: the menu of games, and ready-made characters."""

import pytest

from rules.loading import library
from tests.harness.reply import body_of
from tests.harness.text import components
from tests.scenes.skirmish import SKIRMISH


@pytest.fixture
async def welcome(table):
    return await table.gm("campaign start", name="Saltmarsh", ruleset="fifth")


async def test_with_no_game_it_offers_each_with_a_line(table):
    asked = await table.gm("campaign start", name="Salt: the marsh")
    assert asked.private
    (menu,) = (each for each in components(body_of(table.env, asked.messages[0])) if "options" in each)
    assert [each["value"] for each in menu["options"]] == list(library.GAMES)
    assert all(each["description"].endswith(".") for each in menu["options"])
    assert "no campaign" in (await table.gm("campaign show")).text

    await table.restart()
    begun = await table.gm.choose(asked, "Cairn")
    assert "Salt: the marsh begins\nYou are playing Cairn" in begun.public_text
    assert "has a campaign already" in (await table.gm("campaign start", name="Other")).text


async def test_a_menu_that_another_campaign_has_overtaken_changes_nothing(table):
    asked = await table.gm("campaign start", name="é" * 64)
    await table.ann("campaign start", name="First", ruleset="rise")
    assert "has a campaign already" in (await table.gm.choose(asked, "Cairn")).text
    assert "Rise" in (await table.gm("campaign show")).text


async def test_a_name_that_a_menu_cant_carry_needs_the_option(table):
    assert "give the ruleset option" in (await table.gm("campaign start", name="🎲" * 64)).text


async def test_a_claim_is_a_whole_character_and_one_undo(table, welcome):
    await table.restart()
    claimed = await table.ann.press(welcome, "Play Harl")
    assert f"Harl is ready\nPlayed by {table.ann.mention}" in claimed.public_text
    sheet = (await table.ann("sheet")).text
    # A d10 and Constitution 15; chain mail and a shield; Strength 16 and proficiency.
    for expected in ("HP 12/12", "Armor Class 18", "Longsword\n+5 against AC, 1d8+3", "Second wind"):
        assert expected in sheet
    await table.ann.press(claimed, "Undo")
    assert "no character here" in (await table.ann("sheet")).text
    assert "Harl is ready" in (await table.bob.press(welcome, "Play Harl")).text


async def test_a_second_player_gets_a_twin_and_a_second_tap_nothing(table, welcome):
    await table.ann.press(welcome, "Play Harl")
    assert "Harl 2 is ready" in (await table.bob.press(welcome, "Play Harl")).text
    for person, name in ((table.ann, "Harl"), (table.bob, "Harl 2")):
        again = await person.press(welcome, "Play Harl")
        assert again.private
        assert f"You play {name} already" in again.text


async def test_a_hidden_namesake_is_not_given_away(table, welcome):
    await table.gm("character create", name="Harl", stats="level 2", hidden=True)
    assert "Harl is ready" in (await table.ann.press(welcome, "Play Harl")).text


@pytest.mark.parametrize("command", ["help", "campaign show"])
async def test_someone_who_joins_later_finds_them(table, welcome, command):
    await table.ann.press(welcome, "Play Harl")
    offered = await table.bob.press(await table.bob(command), "Ready-made")
    assert offered.private
    assert f"Played by {table.ann.mention}" in offered.text
    assert (await table.bob.press(offered, "Make my own")).modal
    assert "Osric is ready" in (await table.bob.press(offered, "Play Osric")).public_text


async def test_a_game_of_ones_own_brings_its_own_over_several_pages(table, welcome):
    blocks = "".join(f'[characters.c{n}]\nlabel = "{n:064}"\nnote = "{"*" * 300}"\n' for n in range(50))
    adopted = await table.gm("rules import", file=f"{SKIRMISH}\n{blocks}".encode())
    assert "no longer has that character" in (await table.ann.press(welcome, "Play Harl")).text
    page = await table.ann.press(adopted, "Ready-made")
    while "More ▶" in page.buttons:
        page = await table.ann.press(page, "More")
    assert f"{49:064} is ready" in (await table.ann.press(page, f"Play {49:064}")).text


async def test_one_that_changed_rules_cant_read_is_refused_whole(table, welcome):
    await table.gm("rules import", file=b'extends = "fifth"\n[inputs.constitution]\nmax = 14')
    refused = await table.ann.press(welcome, "Play Harl")
    assert refused.private
    assert "these rules can't read Harl" in refused.text
    assert "0 characters" in (await table.gm("campaign show")).text


@pytest.mark.parametrize("game", library.GAMES)
async def test_each_games_characters_are_claimed_unhurt_and_roll_by_taps(table, game):
    table.any_dice()
    ann, declared = table.ann, library.load(game).declared
    welcome = await table.gm("campaign start", name="Saltmarsh", ruleset=game)
    for block in declared.characters.values():
        claimed = await ann.press(welcome, f"Play {block.label}")
        assert f"{block.label} is ready" in claimed.text
        assert not any(mark in claimed.text for mark in ("⚠", "Injured"))
    assert f"What does {block.label} roll?" in (await ann.press(claimed, "Check")).text
    if declared.attack:
        monster = next(iter(declared.monsters.values())).label
        assert block.label in (await table.gm("fight start", target=monster)).text
        aiming = await ann.press(await ann.press(claimed, "Sheet"), next(iter(block.weapons)))
        struck = await ann.press(aiming, monster)
        assert block.label in struck.public_text
        assert monster in struck.public_text
