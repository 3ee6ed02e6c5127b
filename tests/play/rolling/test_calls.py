"""/call, and the card that collects its results."""

import pytest

import rules
from bot.interactions.upkeep.undone import SAVING_PAUSE
from bot.play.rolling.calls import MOST_OPEN
from rules.loading.library import GAMES
from tests.harness.reply import body_of, buttons, label
from tests.scenes.fights import begin, refused, title, value
from tests.scenes.rolls import begin_homebrew


async def called(table, **options):
    """Rise, where Mira adds 3 to a d10 and Tor adds 1."""
    await begin(table, "rise", "str 3", tor="str 1")
    return await table.gm("call", roll="str", **options)


def labels(table, card):
    return [label(each) for each in buttons(body_of(table.env, card.messages[0]))]


def rolling(table, card):
    """Who has yet to roll."""
    return [each for each in labels(table, card) if each in ("Mira", "Tor")]


async def test_one_card_collects_the_results(table):
    card = await called(table, versus=8)
    assert (title(card), card.buttons) == ("Roll Strength", ["Mira", "Tor", "Undo"])
    assert "Against difficulty 8" in card.text
    assert sorted(card.pinged) == sorted([table.ann.id, table.bob.id])

    table.dice(6, 5)
    first = await table.bob.press(card, "Tor")
    assert [each.id for each in first.messages] == [card.messages[0].id]
    assert (title(first), rolling(table, card)) == ("Roll Strength · 1 of 2 so far", ["Mira"])
    await table.restart()
    last = await table.ann.press(card, "Mira")
    assert (title(last), rolling(table, card)) == ("Strength: 1 of 2 succeed", [])
    assert "Mira: Success\nStrength [5] + 3 = 8" in table.read(card)
    assert "Tor: Failure\nStrength [6] + 1 = 7" in table.read(card)


@pytest.mark.parametrize("game", GAMES)
async def test_a_call_rolls_as_a_check_does_in_every_game(table, game):
    declared = rules.load(game).declared
    await begin(table, game, declared.example)
    roll = (await table.ann.complete("check", "roll"))[0]
    table.any_dice(1)
    checked = await table.ann("check", roll=roll)
    card = await table.gm("call", roll=roll)
    table.any_dice(1)
    answered = await table.ann.press(card, "Mira")
    assert f"Mira: {title(checked).rpartition(': Mira')[0]}\n" in answered.text


async def test_only_a_player_or_the_gm_rolls_for_a_character_and_only_once(table):
    card = await called(table)
    assert refused(await table.ann("call", roll="str"), "Only a GM")
    assert refused(await table.admin.press(card, "Tor"), "isn't yours")
    assert refused(await table.ann.press(card, "Tor"), "isn't yours")
    table.dice(6)
    absent = await table.gm.press(card, "Tor")
    assert "Tor: 7" in absent.text
    assert f"Rolled by {table.gm.mention}" in absent.raw


async def test_a_secret_difficulty_reaches_no_player(table):
    card = await called(table, versus=777, secret=True)
    assert not card.shows_options
    assert "The difficulty is secret" in card.public_text
    table.dice(6)
    seen = [card, await table.ann.press(card, "Mira"), await table.ann.press(card, "GM view")]
    seen += [await table.ann("history"), await table.ann("privacy export")]
    assert "Mira: Failure\nStrength [6] + 3 = 9" in table.read(card)
    assert not any("777" in each.text for each in seen)
    assert b"difficulty 777" not in seen[-1].files["tableside.json"]
    assert "difficulty 777" in (await table.gm.press(card, "GM view")).text
    assert refused(await table.gm("call", roll="str", secret=True), "Give it as versus")


async def test_dice_that_are_read_against_a_secret_difficulty_dont_give_it_away(table):
    await begin(table, "kingdoms", "str 3")
    assert refused(await table.gm("call", roll="str", versus=12, secret=True), "from 1 to 11")
    card = await table.gm("call", roll="str", versus=7, secret=True)
    table.dice(8, 9, 2)
    answered = await table.ann.press(card, "Mira")
    assert "Mira: Success" in answered.text
    assert "[8, 9, 2] = ?" in answered.raw.replace("\\", "")
    assert "margin 1" in (await table.gm.press(card, "GM view")).text


async def test_a_call_leaves_the_hidden_out_and_a_secret_npcs_total_to_the_gm(table):
    await begin(table, "rise", "str 3", Ogre="str 7")
    await table.gm("character create", name="Lurker", stats="str 1", hidden=True)
    assert refused(await table.gm("call", roll="str", target="Mira, Lurker"), "hidden")
    card = await table.gm("call", roll="str", target="Ogre")
    table.dice(6)
    assert "Ogre: ?" in (await table.gm.press(card, "Ogre")).text
    assert "Ogre: 13" in (await table.gm.press(card, "GM view")).text


async def test_a_check_of_the_same_roll_answers_the_call(table):
    card = await called(table, versus=9, bonus=1)
    table.dice(1, 3, 3)
    await table.ann("check", roll="dex")
    assert rolling(table, card) == ["Mira", "Tor"]
    assert "answers the call" in title(await table.ann("check", roll="str", bonus=2))
    assert "Mira: Success\nStrength [3] + 6 = 9" in table.read(card)
    assert title(await table.ann("check", roll="str")) == "6: Mira's Strength"


async def test_an_undone_roll_leaves_the_card_and_can_be_made_again(table):
    card = await called(table, versus=8)
    table.dice(5, 6, 1)
    await table.ann.press(card, "Mira")
    await table.env.advance_time(SAVING_PAUSE.total_seconds())
    await table.bob.press(card, "Tor")
    assert refused(await table.ann("undo"), "Only a GM")
    await table.restart()
    await table.gm("undo", user=table.ann)
    assert rolling(table, card) == ["Mira"]
    assert "Mira:" not in table.read(card)
    assert "Tor: Failure" in table.read(card)

    assert "Undone: “Tor answers" in (await table.gm.press(card, "Undo last roll")).public_text
    assert rolling(table, card) == ["Mira", "Tor"]
    assert "Mira: Failure" in (await table.ann.press(card, "Mira")).text


async def test_undoing_a_call_takes_its_rolls_and_their_consequences_too(table):
    await begin_homebrew(table)
    card = await table.gm("call", roll="dare")
    table.dice(1)
    assert "Mira takes 1" in (await table.ann.press(card, "Mira")).text
    await table.gm.press(await table.gm("undo"), "Undo both")
    assert table.read(card).startswith("(undone) A call for Dare")
    assert (labels(table, card), await value(table, "Mira")) == ([], "10/10")


async def test_a_second_chance_replaces_its_roll_on_the_card(table):
    await begin_homebrew(table)
    card = await table.gm("call", roll="dare", versus=5, secret=True)
    table.dice(4, 6, 5)
    await table.ann.press(card, "Mira")
    await table.bob.press(card, "Tor")
    assert title(await table.gm.press(card, "GM view")) == "Dare: 1 of 2 succeed"
    assert refused(await table.bob.press(card, "Mira: Push"), "isn't yours")
    pushed = await table.ann.press(card, "Mira: Push")
    assert (len(pushed.messages), title(pushed)) == (1, "Dare: 2 of 2 succeed")
    assert "Mira: Push" not in pushed.buttons
    assert (await value(table, "Mira"), await value(table, "Mira", "luck")) == ("10/10", "1/2")

    await table.gm.press(card, "Undo last roll")
    assert "Mira: Miss" in table.read(card)
    assert (await value(table, "Mira"), await value(table, "Mira", "luck")) == ("9/10", "2/2")


async def test_a_call_goes_on_without_someone_who_is_deleted_or_erased(table):
    card = await called(table, versus=8)
    table.dice(5, 7)
    await table.ann.press(card, "Mira")
    await table.ann.press(await table.ann("privacy erase"), "Erase")
    last = await table.bob.press(card, "Tor")
    assert title(last) == "Strength: 1 of 1 succeed"
    assert "Mira" not in last.text


async def test_only_the_latest_calls_stay_open(table):
    first = await called(table)
    second, *_ = [await table.gm("call", roll="str") for _ in range(MOST_OPEN)]
    assert refused(await table.ann.press(first, "Mira"), "closed")
    table.dice(5)
    assert "Mira: 8" in (await table.ann.press(second, "Mira")).text
