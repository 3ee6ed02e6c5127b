"""A small d20 game that uses every mechanism once, and a party to play it."""

HEARTH = """
name = "Hearth"

[inputs]
might = { default = 0, min = -5, max = 9 }
wits = { default = 0, min = -5, max = 9 }
hp = { label = "HP", default = 20 }
mp = { label = "MP", default = 4 }
armor = { default = 10 }
luck = { default = 1 }

[stats]
reflex = "10 + wits"
spell_dc = "10 + wits"

[combat]
accuracy = "might"

[tests.d20]
throws = { roll = "(2d20kh1 if dice > 1 else 2d20kl1 if dice < 1 else 1d20) + bonus" }

[tests.d20.outcomes]
critical = { when = "high(roll) == 20", critical = true }
hit = { when = "roll >= versus", label = "Success" }
failure = { fails = true }

[tests.d20.second_chances.luck]
label = "Spend luck"
when = "not succeeded"
cost = { luck = 1 }
reroll = ["roll"]

[rolls]
might = { bonus = "might" }
wits = { bonus = "wits", tags = ["saves"] }

[weapon.damage]
dice = "any"
default = "1d6"

[attack]
test = "d20"
bonus = "accuracy"
damage = "repeat(weapon_damage, 2 if critical else 1)"

[defences]
armor = { formula = "armor" }
reflex = { formula = "reflex" }

[tracks]
hp = {}
mp = { spend = true }
luck = { spend = true }

[states.down]
when = "current_hp <= 0"
down = true

[conditions]
dazed = { modifiers = { armor = -2 }, dice = { attacks = -1 } }
prone = { dice = { attacked = 1 }, terms = "until the start of its next turn" }

[rests]
short = { label = "Short rest", restores = { hp = "1d6" } }
long = { label = "Long rest", restores = { hp = "all", mp = "all", luck = "all" }, includes = ["short"] }

[use]
resource = "mp"
difficulty = "spell_dc"

[abilities]
shove = { line = "contest might, resisted by might, prone", everyone = true }
spark = { line = "vs reflex, 1d4 lightning" }
"""


async def adopt(table, source):
    await table.gm("campaign start", name="Saltmarsh", ruleset="rise")
    reply = await table.gm("rules import", file=("game.toml", source.encode()))
    assert "Undo" in reply.buttons, reply


async def gather(table, **abilities):
    """Ann's Mira, with these abilities, Bob's Tor, and two goblins whose sheets are open."""
    await adopt(table, HEARTH)
    await table.ann("character create", name="Mira", stats="might 1, wits 3")
    await table.bob("character create", name="Tor", stats="might 4")
    await table.gm("character create", name="Goblin", stats="hp 12, armor 12, wits 1", npc=True, count=2)
    await table.gm("character edit", character="Goblin *", shared=True)
    for name, line in abilities.items():
        reply = await table.ann("ability add", name=name, stats=line)
        assert "Undo" in reply.buttons, reply
