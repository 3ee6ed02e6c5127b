"""Homebrew games, and a campaign that plays one."""

from tests.harness.paths import ROOT

TWO_LANTERNS = """\
name = "Two Lanterns"  # all that a game must have

[inputs]
grace = { default = 1, max = 5 }

[tests.gamble]
throws = { light = "(dice)d8", dark = "1d8" }
values = { best = "high(light) + bonus" }

[tests.gamble.outcomes]
triumph = { when = "count(light == 8) >= 2", text = "Take a second prize." }
success = { when = "best >= versus" }
cursed = { when = "dark == 1", fails = true, label = "Cursed failure" }
failure = { fails = true }

[rolls.grace]
test = "gamble"
dice = "grace"
versus = "6"
"""
ONE_ROLL = 'name = "One Roll"\nrolls.grace.formula = "2d6"\n'


def example(name):
    return (ROOT / "examples" / f"{name}.toml").read_text(encoding="utf-8")


async def adopt(table, source):
    await table.gm("campaign start", name="Saltmarsh", ruleset="rise")
    reply = await table.gm("rules import", file=("game.toml", source.encode()))
    assert "You are now playing" in reply.text, reply
