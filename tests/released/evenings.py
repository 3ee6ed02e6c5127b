"""An evening that release 0.1.0 left in the middle of a fight, opened by today's code.

In each, Ann plays Mira and Bob plays Tor, against Ogre, and Lurker is hidden. The order is Mira, Ogre, Tor,
and it is Ogre's first turn. Mira has Bless for two rounds, has hit Ogre, and has taken 1 damage. `record.py`
has the commands.
"""

import asyncio
import json
import shutil
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from importlib import resources
from pathlib import Path

import discord
from simcord import ResponseMessage
from sqlalchemy import MetaData

from bot.storage.address import Address
from bot.storage.schema import maintaining, migrate
from tests.harness.table import Table, tableside
from tests.harness.text import TEXT_DISPLAY

FOLDER = Path(__file__).parent / "0.1.0"
TABLES = ("campaigns", "channels", "pieces", "rulebooks", "macros", "events")


def ids_of(table):
    return {each: getattr(table, each).id for each in ("guild", "channel", "gm", "ann", "bob")}


def fixture(file, table):
    """A fixture's text, with this table's people and channel in place of the recorded ones."""
    text = (FOLDER / file).read_text(encoding="utf-8")
    recorded = json.loads((FOLDER / "rise.database.json").read_text(encoding="utf-8"))["ids"]
    for name, id in recorded.items():
        text = text.replace(str(id), f"\0{name}\0")
    for name, id in ids_of(table).items():
        text = text.replace(f"\0{name}\0", str(id))
    return text


class OldCards:
    """The cards that the release posted, by the step that posted each."""

    def __init__(self, table, rows):
        self._table, self._rows = table, rows

    def __getitem__(self, step):
        table, shown = self._table, [{"type": TEXT_DISPLAY, "content": step}, *self._rows[step]]
        flags = discord.MessageFlags(components_v2=True).value
        message = table.env.backend.create_message(
            table.channel.id, table.bot.user.id, components=shown, flags=flags, broadcast=False
        )
        return ResponseMessage(table.env, message)


@asynccontextmanager
async def resumed(name, url, folder):
    """The table, and its old cards."""
    # simcord gives every table the same ids, so one that is never started tells what they will be.
    dump = json.loads(fixture(f"{name}.database.json", Table(url, tableside)))
    await migrate(url, scripts=await asyncio.to_thread(_released_migrations, folder))
    await _load(url, dump)
    await migrate(url)
    async with Table.open(url) as table:
        assert ids_of(table) == dump["ids"]
        yield table, OldCards(table, dump["cards"])


def _released_migrations(folder):
    later = shutil.ignore_patterns("__pycache__", "000[2-9]_*", "00[1-9][0-9]_*")
    return Path(shutil.copytree(str(resources.files("migrations")), folder / "released", ignore=later))


async def _load(url, dump):
    metadata = MetaData()
    async with maintaining(Address.parse(url)) as connection:
        await connection.run_sync(metadata.reflect)
        for name in TABLES:
            if rows := [_event(row) if name == "events" else row for row in dump[name]]:
                await connection.execute(metadata.tables[name].insert(), rows)
        await connection.commit()


def _event(row):
    """With the types that both databases take, and numbered by the database."""
    typed = {
        "at": datetime.fromisoformat(row["at"]).replace(tzinfo=UTC),
        "private": bool(row["private"]),
        "undone": bool(row["undone"]),
    }
    return {key: value for key, value in (row | typed).items() if key != "id"}
