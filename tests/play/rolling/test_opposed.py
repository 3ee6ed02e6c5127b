"""Opposed checks, as options of /check."""

import pytest

from tests.scenes.fights import begin, pool, refused, title, value
from tests.scenes.rolls import begin_homebrew


@pytest.mark.parametrize(
    ("dice", "verdict"),
    [((5, 6), "Mira beats Tor"), ((3, 6), "Tor beats Mira"), ((4, 6), "Neither Mira nor Tor wins")],
)
async def test_the_higher_total_wins(table, dice, verdict):
    await begin(table, "rise", "str 3", tor="str 0, dex 1")
    table.dice(*dice)
    rolled = await table.ann("check", roll="str", opponent="Tor", opponent_roll="dex")
    assert title(rolled) == verdict
    assert f"Mira: {dice[0] + 3}\nStrength" in rolled.public_text
    assert "Tor: 7\nDexterity" in rolled.public_text


async def test_the_opponent_makes_the_same_roll_by_default_and_again_repeats_both(table):
    await begin(table, "d6pool", "speed 45, luck 18", tor="speed 20, luck 10")
    table.dice(*pool(1, 6), *pool(2, 3))
    rolled = await table.ann("check", roll="dodge", dice=1, opponent="Tor")
    assert title(rolled) == "Tor beats Mira"
    assert "Tor: 2 successes" in rolled.text
    table.dice(*pool(3, 6), *pool(2, 3))
    assert title(await table.ann.press(rolled, "Roll again")) == "Mira beats Tor"
    assert refused(await table.bob.press(rolled, "Roll again"), "isn't yours")


async def test_the_odds_are_exact(table):
    await begin(table, "rise", "str 3", tor="str 1")
    odds = await table.ann("check", roll="str", opponent="Tor", odds=True)
    # Of 100 pairs of d10s, Tor's is 2 higher in 8, and 3 or more higher in 7 + 6 + … + 1 = 28.
    assert odds.public_text.splitlines()[1:4] == ["64% Mira wins", "28% Tor wins", "8% Neither wins"]


async def test_a_secret_opponent_keeps_its_numbers(table):
    await begin(table, "rise", "str 3", Ogre="str 7")
    table.dice(9, 6)
    rolled = await table.ann("check", roll="str", opponent="Ogre")
    assert title(rolled) == "Ogre beats Mira"
    assert "Ogre: ?" in rolled.text
    assert not {"13", "7"} & set(rolled.text.split())
    assert "Ogre: 13" in (await table.gm.press(rolled, "GM view")).text
    asked = {"roll": "str", "opponent": "Ogre", "character": "Mira", "odds": True}
    assert refused(await table.ann("check", **asked), "give away Ogre's numbers")
    odds = await table.gm("check", **asked)
    # Mira's d10 must be 5 or more higher: 5 + 4 + … + 1 = 15 pairs.
    assert odds.private
    assert "15% Mira wins" in odds.text


async def test_a_hidden_opponent_is_revealed_only_by_an_open_roll(table):
    await begin(table, "rise", "str 3")
    await table.gm("character create", name="Lurker", stats="str 1", hidden=True)
    assert refused(await table.ann("check", roll="str", opponent="Lurker"), "No one here is called")
    table.dice(1, 9, 1, 9)
    asked = {"roll": "str", "character": "Mira", "opponent": "Lurker"}
    assert (await table.gm("check", **asked, secret=True)).private
    assert "Lurker" not in (await table.ann("party")).text
    assert "Lurker beats Mira" in (await table.gm("check", **asked)).public_text


async def test_it_takes_one_character_on_each_side(table):
    await begin(table, "rise", "str 3", tor="str 1", Ogre="str 1")
    for options, advice in (
        ({"opponent": "Tor, Ogre"}, "one on each side"),
        ({"opponent": "Ogre", "character": "party"}, "one on each side"),
        ({"opponent": "me"}, "both sides"),
        ({"opponent_roll": "dex"}, "as opponent"),
    ):
        assert refused(await table.ann("check", roll="str", **options), advice)


async def test_where_rolls_fail_by_themselves_two_failures_win_nothing(table):
    await begin_homebrew(table)
    table.dice(2, 1)
    rolled = await table.ann("check", roll="dare", opponent="Tor")
    assert title(rolled) == "Neither Mira nor Tor wins"
    # The miss costs the one who chose to roll, and not the opponent.
    assert (await value(table, "Mira"), await value(table, "Tor")) == ("9/10", "10/10")
    # Each hits on 4 to 6. Mira wins 9 of 36 pairs on Tor's miss, and 3 with the higher hit.
    assert "33.3% Mira wins" in (await table.ann("check", roll="dare", opponent="Tor", odds=True)).text


async def test_a_game_may_settle_it_by_the_result_alone(table):
    await begin_homebrew(table, 'contest = "result"\ntie = "Roll again."')
    table.dice(2, 1, 3, 3)
    assert title(await table.ann("check", roll="dare", opponent="Tor")) == "Mira beats Tor"
    assert "\nRoll again." in (await table.ann("check", roll="dare", opponent="Tor")).text
    assert await value(table, "Mira") == "10/10"
    # 15 of 36 pairs.
    assert "41.7% Mira wins" in (await table.ann("check", roll="dare", opponent="Tor", odds=True)).text


async def test_a_second_chance_leaves_the_opponents_dice_as_they_fell(table):
    await begin_homebrew(table)
    table.dice(2, 5, 6)
    rolled = await table.ann("check", roll="dare", opponent="Tor")
    assert title(rolled) == "Tor beats Mira"
    assert title(await table.ann.press(rolled, "Push")) == "Mira beats Tor"
    assert (await value(table, "Mira"), await value(table, "Mira", "luck")) == ("10/10", "1/2")


async def test_what_comes_of_a_roll_is_told_under_its_roller(table):
    await begin_homebrew(table)
    table.dice(2, 5)
    text = (await table.ann("check", roll="dare", opponent="Tor")).text
    assert text.index("Mira: ") < text.index("9/10") < text.index("Tor: ")
