"""/odds, and the odds option of /check and /attack, against arithmetic done by hand."""

import io

import pytest
from PIL import Image

from tests.scenes.session import begin, has, refused


@pytest.mark.parametrize(
    ("game", "options", "facts"),
    [
        # 5 to 10 on the d10.
        ("rise", {"roll": "str", "versus": 8}, ["60% Success", "40% Failure"]),
        ("rise", {"roll": "str", "bonus": 1}, ["10% 14 or more", "Mean 9.5", "bonus +1"]),
        # 1 − (2/3)^5 = 211/243, and with two dice 5/9.
        ("d6pool", {"roll": "dodge", "versus": 1}, ["86.8% Success"]),
        ("d6pool", {"roll": "dodge", "versus": 1, "dice": -3}, ["55.6% Success"]),
        # One die at DC 11: a 20, 11 to 19, 7 to 10, and 1 to 6.
        (
            "stormchaser",
            {"roll": "dex", "versus": 11},
            ["5% Critical success", "45% Success", "20% Failure", "30% Critical failure"],
        ),
        # Two dice: both above 6 is 36 of 144, and a 12 with one of 2 to 6 is 10 more.
        ("kingdoms", {"roll": "dex"}, ["31.9% Success", "DT 6"]),
        # The better of two must be 11 or more.
        ("breakrpg", {"roll": "attack", "versus": 12, "dice": 1}, ["75% Success"]),
    ],
)
async def test_the_odds_of_a_check(table, game, options, facts):
    await begin(table, game)
    before = await table.ann("history")
    assert has(await table.ann("check", odds=True, **options), *facts)
    assert (await table.ann("history")).text == before.text


@pytest.mark.parametrize(
    ("game", "foe", "options", "facts"),
    [
        # +1 against 8: 1–4 miss, 5–6 glance, 7–9 hit; a 10 hits with 1–6 after it, and is critical with 7–10.
        # 1d6 + 2 means 5.5, and 2.5 halved. Criticals begin at dice of 17, 27 and on: 4%, 0.4% and on.
        # 0.2 × 2.5 + 5.5 × (0.4 + 0.0444) = 2.94.
        ("rise", "armor 8", {}, ["4% Critical hit", "36% Hit", "20% Glancing blow", "40% Miss", "2.94"]),
        # One die succeeds (1/3) while two don't (4/9): 4/27. Five damage dice succeed 0 to 5 times in
        # 32, 80, 80, 40, 10 and 1 of 243 ways. Less no Resistance, and at least 1, they deal 437/243.
        ("d6pool", "resistance 0", {"dice": -6}, ["14.8% Hit", "85.2% Miss", "0.27"]),
        # Each of two dice needs a 7: 1 − 0.3². Each adds 0.65 × 3.5 + 0.05 × 6, and a hit adds 3.
        ("stormchaser", "str 10", {}, ["91% Hit", "9% Miss", "7.88"]),
        # One die at DT 6: 7 to 11 deal 2d6, and a 12 deals 3d6. (5 × 7 + 10.5) / 12.
        ("kingdoms", "armor 5", {"dice": -3}, ["50% Hit", "50% Miss", "3.79"]),
        # +1 against 10: 9 to 18 hit for 1 Heart, 19 and 20 for 2.
        ("breakrpg", "level 1", {}, ["10% Critical hit", "50% Hit", "40% Miss", "0.7"]),
    ],
)
async def test_the_odds_of_an_attack(table, game, foe, options, facts):
    await begin(table, game)
    await table.gm("character create", name="Ogre", stats=foe, npc=True)
    before = [(await table.gm(command)).text for command in ("history", "party")]

    assert refused(await table.ann("attack", target="Ogre", odds=True, **options), "Ogre's numbers")
    for_the_gm = await table.gm("attack", target="Ogre", character="Mira", odds=True, **options)
    assert for_the_gm.private
    assert has(for_the_gm, *facts)
    assert [(await table.gm(command)).text for command in ("history", "party")] == before

    await table.gm("character edit", character="Ogre", shared=True)
    shared = await table.ann("attack", target="Ogre", odds=True, **options)
    assert not shared.private
    assert has(shared, *facts)


async def test_every_reaction_of_four_targets_is_on_the_card(table):
    await begin(table, "d6pool")
    for name in ("Tor", "Una", "Vik", "Wyn"):
        await table.bob("character create", name=name, stats="str 10, vit 20, speed 40, luck 80")
    shown = await table.ann("attack", target="party", odds=True)
    assert shown.text.count("% Hit") == 4 * 4


async def test_the_odds_for_a_party_of_six(table):
    await begin(table)
    for strength in range(-2, 3):
        await table.bob("character create", name=f"Twin {strength + 3}", stats=f"str {strength}")
    shown = await table.gm("check", roll="str", character="party", versus=8, odds=True)
    assert has(shown, "Mira · 60% Success", "Twin 1 · 10% Success", "Twin 5 · 50% Success")
    shown = await table.gm("check", roll="str", character="party", odds=True)
    assert has(shown, "Mira · Mean 8.5", "Twin 5 · Mean 7.5")


async def test_a_player_gets_no_odds_from_an_npcs_sheet(table):
    await begin(table)
    await table.gm("character create", name="Ogre", stats="str 7", npc=True)
    assert refused(await table.ann("check", roll="str", character="Ogre", odds=True), "Ogre's numbers")
    assert refused(await table.ann("odds", dice="1d10+str", character="Ogre"), "isn't yours")
    for_the_gm = await table.gm("odds", dice="1d10+str", character="Ogre")
    assert for_the_gm.private
    assert has(for_the_gm, "12.5")


@pytest.mark.parametrize(
    ("options", "facts"),
    [
        ({"dice": "2d6", "versus": 7}, ["58.3%", "Mean 7", "2 to 12"]),  # 21 of 36
        ({"dice": "1d10!+5 vs 17"}, ["9%", "6 and up"]),
        ({"dice": "4d6kh3"}, ["12.24", "3 to 18"]),  # 15869 / 1296
        ({"dice": "4dF"}, ["Mean 0", "-4 to 4"]),
        ({"dice": "10d6", "versus": 60}, ["<0.1%"]),
        ({"dice": "10d6", "versus": 11}, [">99.9%"]),
    ],
)
async def test_free_odds_in_a_direct_message(table, options, facts):
    assert has(await table.ann.dm("odds", **options), *facts)


async def test_the_chart_is_a_picture_with_alt_text(table):
    shown = await table.ann("odds", dice="2d6", versus=7)
    assert Image.open(io.BytesIO(shown.files["odds.png"])).format == "PNG"
    message = shown.messages[0]
    (attachment,) = table.env.backend.get_message(message.channel_id, message.id).attachments
    assert "7" in attachment["description"]


async def test_slow_odds_are_answered_or_refused(table):
    shown = await table.ann("odds", dice="1000d6")
    # A busy machine may run out of the time that one question is allowed.
    assert has(shown, "Mean 3500", "1000 to 6000") or refused(shown, "too long")
    assert refused(await table.ann("odds", dice="1000d1000kh500"), "fewer")


async def test_odds_take_stats_and_macros(table):
    await begin(table)
    await table.ann("macro save", name="Shove", dice="1d10+str")
    assert has(await table.ann("odds", dice="shove", versus=8), "60%", "Shove", "4 to 13")
