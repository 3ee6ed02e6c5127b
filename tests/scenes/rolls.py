"""A small game whose one roll has consequences and a second chance."""

#: Dare is a d6 that hits on `versus`, by default 4. A miss costs 1 HP, and 1 Luck rolls it again.
_GAME = """
format = 1
name = "Dares"

[inputs.nerve]
default = 0

[tracks.hp]
max = "10"

[tracks.luck]
max = "2"

[tracks.renown]
start = "0"
earned = true

[tests.dare]
throws = {{ die = "1d6 + bonus" }}
versus = "4"
{more}

[tests.dare.outcomes]
hit = {{ when = "die >= versus" }}
miss = {{ fails = true, then = [{{ harm = "1" }}] }}

[tests.dare.second_chances.push]
when = "miss"
cost = {{ luck = "1" }}
reroll = ["die"]

[rolls.dare]
bonus = "nerve"
"""


async def begin_homebrew(table, more=""):
    """Ann plays Mira, and Bob plays Tor. `more` is added to the test."""
    await table.gm("campaign start", name="Saltmarsh", ruleset="rise")
    imported = await table.gm("rules import", file=("dares.toml", _GAME.format(more=more).encode()))
    assert "Undo" in imported.buttons, imported
    await table.ann("character create", name="Mira", stats="nerve 0")
    await table.bob("character create", name="Tor", stats="nerve 0")
