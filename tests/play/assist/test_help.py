"""/help, and the command reference."""

import re
import runpy

import pytest
from discord import app_commands

from rules.loading import library
from tests.harness.paths import ROOT

DOCS = ROOT / "docs"


def examples(reply):
    """Each command that a card suggests, as its name and options."""
    for typed in re.findall(r"`/([^`]+)`", reply.text):
        name, *rest = re.split(r" (\w+):", typed)
        values = [True if text == "True" else int(text) if text.isdigit() else text for text in rest[1::2]]
        yield name, dict(zip(rest[::2], values, strict=True))


async def follow(person, title, *, skip=()):
    """Run what /help suggests, none of which may be refused."""
    reply = await person("help")
    assert reply.private
    assert title in reply.text
    suggested = [(name, options) for name, options in examples(reply) if name not in skip]
    assert suggested
    for name, options in suggested:
        answer = await person(name, **options)
        assert answer.modal or answer.raw.startswith("## "), (name, options, answer)


@pytest.mark.parametrize("game", library.GAMES)
async def test_each_step_leads_to_the_next_and_its_examples_work(table, game):
    table.any_dice()
    assert "start a campaign" in (await table.gm("help")).text
    await table.gm("campaign start", name="Saltmarsh", ruleset=game)
    await follow(table.ann, "make a character")
    first = "make an opponent" if library.load(game).declared.attack else "call for a roll"
    await follow(table.gm, first, skip=["fight start"])
    await follow(table.ann, "You are playing Mira")
    await table.ann("character edit", auto_defend=True)
    await table.gm("fight start", target="Mira")
    await follow(table.ann, "Mira's turn", skip=["undo"])


async def test_without_a_campaign_it_offers_dice(table):
    table.any_dice()
    await follow(table.ann.dm, "Dice work here")
    await follow(table.gm, "start a campaign")


async def test_it_points_to_a_waiting_attack_and_to_a_fight_not_yet_joined(table):
    table.any_dice()
    await table.gm("campaign start", name="Saltmarsh", ruleset="d6pool")
    await table.ann("character create", name="Mira", stats="speed 20")
    await table.bob("character create", name="Tor", stats="speed 20")
    await table.gm("fight start", target="Mira")
    await follow(table.bob, "join the fight")
    await table.bob("attack", target="Mira")
    await follow(table.ann, "defend Mira")


async def test_the_reference_lists_every_command(table):
    reply = await table.ann.press(await table.ann("help"), "All commands")
    text = reply.text
    while "More ▶" in reply.buttons:
        text += (reply := await table.ann.press(reply, "More")).text
    synced = [c.qualified_name for c in table.bot.tree.walk_commands() if isinstance(c, app_commands.Command)]
    assert sorted(re.findall(r"`/([^`]+)`", text)) == sorted(synced)


async def test_one_command_or_a_group_is_explained(table):
    assert "/stat stat [character]" in (await table.ann("help", command="/Stat")).text
    assert "/weapon remove name [character]" in (await table.ann.dm("help", command="weapon")).text
    assert "Did you mean attack" in (await table.ann("help", command="atack")).text
    assert await table.ann.complete("help", "command", "fight s") == [
        "fight start",
        "fight side",
        "fight show",
    ]


def test_the_reference_in_the_docs_is_current():
    generator = runpy.run_path(str(DOCS / "generate_commands.py"))
    assert (DOCS / "commands.md").read_text(encoding="utf-8") == generator["page"]()
