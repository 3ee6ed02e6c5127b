"""Games that are nothing but a file, played through the bot."""

import re

import pytest

from tests.scenes.files import only_file
from tests.scenes.games import ONE_ROLL, TWO_LANTERNS, adopt, example
from tests.scenes.session import as_opened, has, refused, title


async def test_cold_harbour(table):
    await adopt(table, example("cold-harbour"))
    await table.ann("character create", name="Mira", stats="firearms 50, notice 60, trade: ship's doctor")
    await table.bob("character create", name="Tor", stats="size 8")
    assert has(await table.ann("weapon add", name="Colt", stats="1d8 firearms"), "1d100 against Dodge")
    table.dice(77, 30)
    assert title(await table.ann("check", roll="notice", dice=1)) == "Good success: Mira's Notice"
    table.dice(51, 3)
    assert has(await table.ann("check", roll="horror"), "Shaken", "Nerve 7/10")
    table.dice(25, 80, 5, 51)  # Half of Tor's health, so he rolls Will, and fails.
    assert has(await table.ann("attack", target="Tor"), "Hit", "Health 5/10", "Will: Failure", "Reeling")
    table.dice(4, 97)
    assert title(await table.bob("check", roll="notice")) == "Fumble: Tor's Notice"
    table.dice(2)
    assert has(await table.bob("rest"), "Health 7/10", "Reeling ends")


async def test_dust_and_brass(table):
    await adopt(table, example("dust-and-brass"))
    await table.ann("character create", name="Mira", stats="might d8, calling: sky pirate")
    await table.bob("character create", name="Tor", stats="might d4")
    table.dice(2, 3)
    missed = await table.ann("attack", target="Tor")
    assert has(missed, "Failure", "Against Guard 5")
    table.dice(8, 1, 2, 4, 1, 3)  # 9 to hit. Then 5 + 3 + 2 damage is 6 over Toughness 4.
    assert has(await table.ann.press(missed, "Spend brass"), "Flourish", "Wounds 2/4", "Brass 2/3")
    table.dice(3, 5)
    assert has(await table.bob("check", roll="might"), "Failure", "Total 3 (5 - Wounds 2)")
    table.dice(1, 1)
    assert "Spend brass" not in (await table.bob("check", roll="might")).buttons


async def test_rustwater(table):
    await adopt(table, example("rustwater"))
    await table.ann("character create", name="Mira", stats="muscle 4, heart 1")
    await table.bob("character create", name="Tor", stats="plating 2")
    table.dice(1, 2, 3, 4)
    missed = await table.ann("attack", target="Tor")
    assert has(missed, "Failure", "Sixes 0")
    assert "= 10" not in missed.text
    table.dice(6, 6, 6, 6, 2)  # The 1 stays. Three sixes deal 3, and the plating stops 1.
    pushed = await table.ann.press(missed, "Push")
    assert has(pushed, "Windfall", "Tor takes 2 damage", "Scrap 6", "Body 5/6", "Strain 1/4")
    assert "Push" not in pushed.buttons
    assert has(await table.ann("damage", amount="3", track="strain"), "Strain 4/4", "Frayed")
    assert has(await table.ann("check", roll="muscle", odds=True), "57.9% Failure")  # (5/6)³


async def test_two_lanterns_and_its_house_rules(table):
    await adopt(table, TWO_LANTERNS)
    await table.ann("character create", name="Mira", stats="grace 2")
    table.dice(8, 8, 1)
    assert has(await table.ann("check", roll="grace"), "Triumph", "Take a second prize", "Best 8")
    odds = await table.ann("check", roll="grace", odds=True)
    assert has(odds, "1.6% Triumph", "59.4% Success", "4.9% Cursed failure", "34.2% Failure")

    shown = await table.gm.choose(await table.gm("rules show"), "Ways of rolling")
    assert has(shown, "the highest die of light + the roll's bonus", "dark is 1")
    assert refused(await table.gm("rules set", name="best", value="hgh(light)"), "Did you mean high")
    await table.gm("rules set", name="best", value="low(light) + bonus")
    await table.gm("rules set", name="dark", value="1d4")
    await table.gm("rules set", name="cursed", value="dark <= 2")
    await table.gm("rules import", file=only_file(await table.gm("rules export")))
    assert has(await table.ann("check", roll="grace", odds=True), "12.5% Success", "43% Cursed failure")


@pytest.mark.parametrize("source", [TWO_LANTERNS, ONE_ROLL], ids=["Two Lanterns", "one roll"])
async def test_a_game_with_next_to_nothing_meets_every_command(table, source):
    await adopt(table, source)
    table.any_dice()
    ann, gm = table.ann, table.gm
    helps = [await ann("help"), await gm("help")]
    for person, options in ((ann, {"name": "Mira"}), (gm, {"name": "Goblin", "npc": True})):
        form = await person("character create", **options)
        assert has(await person.submit(form, as_opened(form)), "is ready")
    helps.append(await ann("help"))
    assert has(await ann.press(await ann("sheet"), "Grace"), "Mira's Grace")
    assert has(await ann("check", roll="grace", odds=True), "Nothing was rolled")
    assert has(await ann("party", live=True), "Mira", "Goblin")
    assert has(await gm("fight start"), "Mira's turn")
    helps.append(await ann("help"))
    assert has(await ann("effect add", name="Blessed", rounds=1), "Blessed on Mira")
    await ann("fight next")
    assert has(await gm("fight next"), "round 2", "Blessed ends")
    assert has(await gm("fight end"), "The fight is over")
    assert not any(re.search("stats:`|/heal|/attack|/weapon|level", each.text) for each in helps)

    for command, options, cause in (
        ("attack", {"target": "Goblin"}, "has no attacks"),
        ("weapon add", {"name": "Axe", "stats": "1d6"}, "has no attacks"),
        ("ability add", {"name": "Zap", "stats": "1d6 fire"}, "has no track"),
        ("effect add", {"name": "Burn", "stats": "1d6 fire each turn"}, "has no track"),
        ("damage", {"amount": "3"}, "has no track"),
        ("heal", {"amount": "3"}, "has no track"),
        ("spend", {"amount": "3"}, "Make something to count with /counter add"),
        ("rest", {}, "no such rest"),
        ("stat", {"stat": "hp"}, "no stat called"),
    ):
        assert refused(await ann(command, **options), cause), command

    for format in ("csv", "json"):
        file = only_file(await ann("character export", format=format))
        assert has(await ann("character import", file=file, replace=True), "Mira")
    elsewhere = table.new_channel()
    await gm("campaign import", file=only_file(await gm("campaign export")), channel=elsewhere)
    assert has(await ann("check", roll="grace", channel=elsewhere), "Mira's Grace")
