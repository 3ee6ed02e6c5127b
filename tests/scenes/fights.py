"""Campaigns that are ready for a fight, and ways to read what came of it."""

import re

#: d6pool's worked example. HP 13, MP 8, Potency 2, Resistance 3; melee attack 7 and damage 5.
#: Dodge 5, Endure 3, Parry 7, Deflect 8, Block 5, Barrier 6.
ADEPT = "str 34, vit 27, speed 45, luck 18, int 22, wis 41, casting stat wisdom"
#: Stormchaser's. Stamina 56, and against a slashing blow it evades at 6, blocks at 19 and braces at 20.
KNIGHT = "str 16, dex 11, con 14, strength trained, constitution expert, recovery die d10"
#: Rise's. HP 74, injury point 34, Armor 12, accuracy 5, power 8, +2 to vital rolls.
FIGHTER = "level 10, fighter, str 3, dex 2, con 2, wil 1, full plate"


async def begin(table, game, mira, *, tor=None, **npcs):
    """Ann plays Mira, Bob may play Tor, and each other keyword is an NPC."""
    await table.gm("campaign start", name="Saltmarsh", ruleset=game)
    made = [await table.ann("character create", name="Mira", stats=mira)]
    if tor:
        made.append(await table.bob("character create", name="Tor", stats=tor))
    for name, stats in npcs.items():
        made.append(await table.gm("character create", name=name, stats=stats, npc=True))
    assert all("Undo" in reply.buttons for reply in made), made


async def three_in_a_fight(table):
    """Rise, with Mira on 9, Tor on 6 and Ogre on 3. Each has 20 HP and Armor 0."""
    await begin(table, "rise", "hp 20", tor="hp 20", Ogre="hp 20")
    table.dice(9, 6, 3)
    return await table.gm("fight start")


def pool(successes, size):
    """The faces of a pool of d6."""
    return [5] * successes + [4] * (size - successes)


def title(reply):
    return reply.text.splitlines()[0]


def turn(reply):
    """Whose turn a reply begins, and in which round."""
    name, round = re.search(r"(\w+(?: \d)?)'s turn · round (\d+)", reply.text).groups()
    return name, int(round)


def row(text, name):
    """A character's entry on a board, from after its bar to the next one's, on one line."""
    entries = (" · ".join(each.splitlines()) for each in re.split(r"\n[▰▱]+ ", text))
    (found,) = (each for each in entries if each.removeprefix("▶ ").startswith(f"{name} ·"))
    return found


def refused(reply, why):
    return reply.private and not reply.buttons and why in reply.text


async def value(table, name, stat="hp"):
    """A number as the GM reads it: `4/10` for a track."""
    return title(await table.gm("stat", stat=stat, character=name)).split()[-1]


async def turns(table, count, **where):
    return [turn(await table.gm("fight next", **where)) for _ in range(count)]
