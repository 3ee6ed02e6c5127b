"""Make the fixtures in 0.1.0/, by playing on that release. What it has written is never edited.

From a checkout of the release, commit 1153500: PYTHONPATH=. python THIS_FILE
"""

import asyncio
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.storage.schema import migrate
from tests.harness.reply import body_of
from tests.harness.table import Table
from tests.harness.text import components

FOLDER = Path(__file__).parent / "0.1.0"
WHOLE_RULESET = Path("rules/systems/d6pool/sheet.toml").read_bytes()
TABLES = ("campaigns", "channels", "pieces", "rulebooks", "macros", "events")
ACTION_ROW = 1
A_MONTH = 30 * 24 * 3600

#: The game, the party's stats, Ogre's, a weapon, a stat to bless, a house rule, and the dice of a hit.
SCENES = {
    "rise": (
        "rise",
        "level 3 fighter, str 3, dex 2, con 2, breastplate",
        "hp 30, armor 8",
        "damage 1d8, heavy",
        "armor",
        ("settings.glancing_blows", "yes"),
        (7, 5),
    ),
    "d6pool": (
        "d6pool",
        "str 34, vit 27, speed 45, luck 18, int 22, wis 41, casting stat wisdom, deflect damage 4",
        "hp 30, melee attack 5",
        "attack dice 1",
        "dodge",
        ("settings.least_damage", "1"),
        (*(6, 5, 5, 4, 3, 2, 1, 1), *(5, 1), *(6, 6, 5, 5, 2), *(6, 3)),
    ),
    "stormchaser": (
        "stormchaser",
        "str 16, dex 11, con 14, strength trained, constitution expert, recovery die d10",
        "stamina 30",
        "damage 2d6, expert",
        "strength defence",
        ("stats.stamina", "60"),
        (*(15, 7, 6), *(2, 3, 4, 5)),
    ),
    "kingdoms": (
        "kingdoms",
        "str 3, dex 2, con 3, stb 2, armor 1",
        "hp 30, armor 5",
        "damage d8, damage stat strength",
        "ac",
        ("settings.default_threshold", "8"),
        (*(12, 7, 9, 6), *(1, 2, 3, 8)),
    ),
    "breakrpg": (
        "breakrpg",
        "size small, armor light, class attack 1, class hearts 3",
        "class hearts 5",
        "bonus 1, extra damage at 18",
        "defence rating",
        ("settings.critical_damage", "3"),
        (16,),
    ),
    "lantern-watch": (
        "breakrpg",
        "brawn 2, wits 1, heart 3, coat leather",
        "grit 30",
        "bonus 1, damage 3",
        "guard",
        ("stats.nerve", "10 + heart"),
        (12,),
    ),
}


class Recording:
    def __init__(self, table):
        self.table = table
        self.cards = {}

    def keep(self, name, reply):
        """Note the buttons and menus of a reply's first message."""
        body = body_of(self.table.env, reply.messages[0])
        self.cards[name] = [each for each in components(body) if each["type"] == ACTION_ROW]
        assert self.cards[name], reply
        return reply

    async def play(self, name):
        table, keep = self.table, self.keep
        gm, ann, bob = table.gm, table.ann, table.bob
        game, hero, foe, weapon, blessed, (rule, value), hit = SCENES[name]
        await gm("campaign start", name="Saltmarsh", ruleset=game)
        if name != game:
            await gm("rules import", file=(FOLDER / f"{name}.toml").read_bytes())
        keep("house rule", await gm("rules set", name=rule, value=value))
        keep("Mira is made", await ann("character create", name="Mira", stats=hero))
        await bob("character create", name="Tor", stats=hero)
        await gm("character create", name="Ogre", stats=foe, npc=True)
        await gm("character create", name="Lurker", stats=foe, npc=True, hidden=True)
        await ann("weapon add", name="Heirloom", stats=weapon)
        await ann("macro save", name="lucky", dice="1d4+1")
        await ann("macro save", name="smite", dice="1d6+2", character="Mira")
        keep("sheet", await ann("sheet"))
        keep("roll", await bob("roll", dice="1d20+3", label="Mira owes me"))
        await gm("fight start")
        for who, score in (("Mira", 90), ("Ogre", 80), ("Tor", 70)):
            await gm("fight initiative", target=who, value=score)
        keep("blessing", await ann("effect add", name="Bless", stats=f"{blessed} +2", rounds=2))
        table.dice(*hit)
        keep("hit", await ann("attack", target="Ogre"))
        keep("scratch", await ann("damage", amount="1", direct=True))
        await ann("damage", amount="1", direct=True)
        await ann("undo")
        keep("turn", await ann("fight next"))
        await getattr(self, name, self.nothing)()
        keep("history", await ann("history"))
        keep("question", await bob("character delete"))

    async def nothing(self):
        pass

    async def rise(self):
        self.table.dice(3)  # With his bonus of 2, that is −1 to all defenses.
        self.keep("wound", await self.table.bob("damage", amount="21"))

    async def breakrpg(self):
        self.keep("wound", await self.table.bob("damage", amount="3"))

    async def stormchaser(self):
        gm = self.table.gm
        await gm("weapon add", name="Sword", stats="damage 1d8, slashing, untrained", character="Ogre")
        self.keep("waiting", await gm("attack", target="Mira", character="Ogre"))

    async def d6pool(self):
        table = self.table

        async def held(player, target, weapon, reaction, *dice):
            asked = await table.gm("attack", target=target, character="Ogre", weapon=weapon)
            table.dice(*dice)
            return await player.press(asked, reaction)

        endured = (*[1] * 5, *[5] * 3)
        await table.ann.press(await held(table.ann, "Mira", "melee", "Endure", *endured), "Mira won")
        self.keep("endured", await held(table.bob, "Tor", "melee", "Endure", *endured))
        deflected = (*[1] * 2, *[5] * 8, *(5, 5, 5, 1))
        self.keep("deflected", await held(table.bob, "Tor", "ranged", "Deflect", *deflected))
        self.keep("waiting", await table.gm("attack", target="Tor", character="Ogre", weapon="melee"))


def rows_of(file):
    with closing(sqlite3.connect(file)) as connection:
        connection.row_factory = sqlite3.Row
        return {name: [dict(row) for row in connection.execute(f"SELECT * FROM {name}")] for name in TABLES}


def write_by_lines(file, sections):
    """JSON with a line for each row or card."""

    def section(entries):
        if isinstance(entries, list):
            return "[\n" + ",\n".join(json.dumps(each) for each in entries) + "\n]"
        return "{\n" + ",\n".join(f'"{key}": {json.dumps(each)}' for key, each in entries.items()) + "\n}"

    parts = (f'"{name}": {section(entries)}' for name, entries in sections.items())
    file.write_text("{\n" + ",\n".join(parts) + "\n}\n")


async def record(name, file):
    await migrate(f"sqlite:///{file}")
    async with Table.open(f"sqlite:///{file}") as table:
        # So that its ids are older than any that a test makes.
        table.env.backend.clock.advance(-A_MONTH)
        table.any_dice()
        recording = Recording(table)
        await recording.play(name)
        exports = {f"{name}.campaign.json": await table.gm("campaign export")}
        exports[f"{name}.character.json"] = await table.ann("character export")
        if name == "d6pool":
            exports["d6pool-house.toml"] = await table.gm("rules export")
            inn = await table.new_server()
            await inn.gm("campaign start", name="Inn", ruleset=name)
            await inn.gm("rules import", file=WHOLE_RULESET)
            exports["d6pool-whole.toml"] = await inn.gm("rules export")
            await inn.gm.press(await inn.gm("campaign end"), "End")
        ids = {each: getattr(table, each).id for each in ("guild", "channel", "gm", "ann", "bob")}
    for export, reply in exports.items():
        (FOLDER / export).write_bytes(*reply.files.values())
    write_by_lines(FOLDER / f"{name}.database.json", {"ids": ids, "cards": recording.cards} | rows_of(file))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for scene in SCENES:
            asyncio.run(record(scene, Path(scratch) / f"{scene}.db"))
