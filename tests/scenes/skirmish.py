"""A game so small that its fights can be worked out by hand: d20 + skill against guard, and fixed damage."""

SKIRMISH = """
name = "Skirmish"

[inputs]
hp = { label = "HP", default = 9, min = 1, max = 999 }
guard = { default = 11, max = 30 }
skill = { default = 0, max = 30 }

[tracks]
hp = {}

[tests.d20]
throws = { die = "1d20 + bonus" }
result = "die"
outcomes = { hit = { when = "die >= versus" }, miss = { fails = true } }

[rolls]
initiative = { formula = "1d20" }
dodge = { bonus = "skill" }

[weapon]
damage = { default = "1", dice = "any" }

[defences]
guard = { formula = "guard" }

[attack]
test = "d20"
bonus = "skill"
damage = "weapon_damage"

[states.fallen]
when = "current_hp <= 0"
down = true

[monsters.goblin]
stats = "hp 2d4, guard 13"
weapons = { Knife = "damage 2" }
abilities = { Spit = "vs guard, 1d4, 1 use per fight" }

[monsters.ogre]
stats = "hp 20, guard 8, skill 3"
weapons = { Club = "damage 5" }
"""


def source(turns=""):
    return f"{SKIRMISH}\n[turns]\n{turns}"


async def skirmish(table, mira="hp 9", turns=""):
    """A campaign of it, in which Ann plays Mira."""
    await table.gm("campaign start", name="Saltmarsh", ruleset="rise")
    imported = await table.gm("rules import", file=("skirmish.toml", source(turns).encode()))
    made = await table.ann("character create", name="Mira", stats=mira)
    assert "Undo" in imported.buttons, imported
    assert "Undo" in made.buttons, made
