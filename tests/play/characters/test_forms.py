"""Making and editing a character with the form."""

import pytest

from tests.scenes.session import HEROES, as_opened, begin, fields, has, refused


async def send(person, form, *edits, **chosen):
    """Send a form, with each (old, new) replaced in its text, and these fields changed."""
    values = as_opened(form) | {label.replace("_", " "): value for label, value in chosen.items()}
    for old, new in edits:
        assert old in values["Stats"]
        values["Stats"] = values["Stats"].replace(old, new)
    return await person.submit(form, values)


@pytest.mark.parametrize("game", HEROES)
async def test_no_choice_has_to_be_typed(table, game):
    await begin(table, game)
    form = await table.bob("character create", name="Tor")
    assert all(line.partition(": ")[2].isdigit() for line in as_opened(form)["Stats"].splitlines())
    assert has(await send(table.bob, form), "Tor is ready")


@pytest.mark.parametrize("game", HEROES)
async def test_an_untouched_form_changes_nothing(table, game):
    await begin(table, game)
    reply = await send(table.ann, await table.ann("character edit"))
    assert has(reply, "unchanged")
    assert "Undo" not in reply.buttons


async def test_a_form_says_what_it_left_at_the_default(table):
    await begin(table)
    form = await table.bob("character create", name="Tor")
    await table.restart()
    made = await send(
        table.bob,
        form,
        ("Level: 1", "Level: 4"),
        ("Dexterity: 0", "Dexterity: -1"),
        Class=["fighter"],
        Body_armor=["full_plate"],
        Other_choices=["size: large", "shield: tower"],
    )
    # Armor is 2 − 1 + 1 + 5 + 3, and Brawn 2 + 3 + 1.
    assert has(made, "30/30", "Armor 10", "Brawn 6")
    defaults = made.text.partition("default")[2]
    assert "Strength, Constitution, Intelligence, Perception and Willpower 0" in defaults
    assert not any(label in defaults for label in ("Level", "Dexterity", "Class", "Size", "Shield"))


async def test_training_is_ticked_and_unticked(table):
    await begin(table, "stormchaser")
    form = await table.ann("character edit")
    assert as_opened(form)["Training"] == ["strength_training: trained"]
    ticks = {option["label"]: option["value"] for option in fields(form)["Training"]["options"]}
    edited = await send(
        table.ann, form, Training=[ticks["wisdom training: expert"], ticks["charisma training: trained"]]
    )
    assert has(edited, "Strength defence 17 → 13", "Wisdom defence 10 → 16", "Charisma defence 10 → 14")


async def test_two_ticks_for_one_input_are_refused(table):
    await begin(table, "stormchaser")
    form = await table.ann("character edit")
    reply = await send(table.ann, form, Training=["strength_training: trained", "strength_training: master"])
    assert refused(reply, "given twice")


async def test_a_mistake_hands_back_what_was_entered(table):
    await begin(table)
    form = await table.bob("character create", name="Tor")
    reply = await send(
        table.bob, form, ("Level: 1", "Level: 40"), ("Strength: 0", "Strength: 2"), Class=["monk"]
    )
    assert refused(reply, "1 to 21")
    mended = reply.text.split("```")[1].strip().replace("40", "4")
    assert has(await table.bob("character create", name="Tor", stats=mended), "Brawn 7")


async def test_an_effect_is_not_saved_as_an_input(table):
    await begin(table)
    await table.ann("effect add", name="Rage", stats="str +2")
    form = await table.ann("character edit")
    assert "Strength: 3" in as_opened(form)["Stats"]
    await send(table.ann, form, ("Willpower: 0", "Willpower: 1\ncurrent hp 15"))
    await table.ann("effect remove", name="Rage")
    assert has(await table.ann("sheet", part="all"), "Strength 3", "Willpower 1", "15/19")


async def test_the_form_makes_hidden_npcs(table):
    await begin(table)
    form = await table.gm("character create", name="Spy", hidden=True, count=2)
    assert (await send(table.gm, form, Name="Shade")).private
    assert await table.gm.complete("sheet", "character", "sh") == ["Shade 1", "Shade 2"]
    assert await table.ann.complete("sheet", "character") == ["Mira"]


async def test_rights_are_checked_when_the_form_is_sent(table):
    await begin(table)
    form = await table.ann("character edit")
    await table.gm("character give", user=table.bob, character="Mira")
    assert refused(await send(table.ann, form, ("Level: 3", "Level: 9")), "isn't yours")


async def test_a_homebrew_list_too_long_for_a_menu_is_typed(table):
    await begin(table, "kingdoms")
    clans = [f"{first}{second}n" for first in "bdfgkl" for second in "aeiou"]
    rules = f"""extends = "kingdoms"
        name = "Clans"
        [inputs.clan]
        label = "Clan (by birth)"
        choices = {clans}
        default = "ban"
        [inputs.sworn]
        default = true
    """
    await table.gm("rules import", file=("clans.toml", rules.encode()))
    form = await table.ann("character edit")
    assert "lun" in as_opened(form)["Stats"]
    edited = await send(table.ann, form, ("clan: ban", "clan: gin"), Basics=["sworn: no"])
    assert has(edited, "ban → gin", "yes → no")


async def test_a_form_left_open_overwrites_nothing(table):
    await table.gm("campaign start", name="Saltmarsh", ruleset="rise")
    await table.ann("character create", name="Mira", stats="level 1")
    form = await table.ann("character edit")
    await table.gm("character edit", character="Mira", stats="level 5")
    reply = await table.ann.submit(form, "Level: 1\nStrength: 2")
    assert reply.private
    assert "Level 5" in (await table.ann("stat", stat="level")).text


async def test_a_button_opens_the_form_for_its_player_or_a_gm(table):
    made = await begin(table)
    await table.restart()
    assert refused(await table.bob.press(made, "Edit"), "isn't yours")
    assert has(await send(table.ann, await table.ann.press(made, "Edit"), ("Level: 3", "Level: 4")), "3 → 4")
    assert has(await send(table.gm, await table.gm.press(made, "Edit"), ("Level: 4", "Level: 5")), "4 → 5")
