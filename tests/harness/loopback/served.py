"""The real client in the test's own process, talking to a stand-in over loopback.

It starts in a fraction of the time that `launch` takes, and its dice and pauses can be set. Use `launch`
for signals, the command line and the log's format.
"""

import asyncio
import io
import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any
from unittest.mock import patch

import discord
from discord.gateway import DiscordWebSocket
from discord.http import Route
from yarl import URL

from bot.storage.database import Database
from tests.harness.loopback.launcher import TOKEN
from tests.harness.loopback.standin import StandIn

#: Seconds between a board's edits.
BOARD_PAUSE = 0.02


class Served:
    def __init__(self, client: discord.Client, log: io.StringIO) -> None:
        self.client = client
        self._log = log
        self._playing = asyncio.create_task(client.start(TOKEN))

    @property
    def output(self) -> str:
        """All that it has logged so far."""
        return self._log.getvalue()

    async def ready(self) -> None:
        waiting = asyncio.create_task(self.client.wait_until_ready())
        await asyncio.wait((waiting, self._playing), timeout=60, return_when=asyncio.FIRST_COMPLETED)
        waiting.cancel()
        if self._playing.done():
            self._playing.result()
        assert self.client.is_ready(), f"The bot didn't log in:\n{self.output}"

    async def stop(self) -> None:
        """Finish what is in flight, and make the edits that are owed."""
        self._playing.cancel()
        await asyncio.gather(self._playing, return_exceptions=True)
        if not self.client.is_closed():
            await self.client.close()


@asynccontextmanager
async def serve(standin: StandIn, database_url: str, **options: Any) -> AsyncIterator[Served]:
    """Start the bot with options such as `die`, and wait until it has logged in."""
    from bot.client import Tableside  # Late, so that tests of the rules alone don't load the bot.

    database = Database(database_url)
    with _pointed_at(standin), _logged() as log:
        client = Tableside(database, **{"board_pause": BOARD_PAUSE, "shard_count": 1, **options})
        # discord.py waits this long for more servers. The stand-in sends them all at once.
        client._connection.guild_ready_timeout = 0.02
        await client.__aenter__()
        served = Served(client, log)
        try:
            await served.ready()
            yield served
        finally:
            await served.stop()
            await database.close()


@contextmanager
def _pointed_at(standin: StandIn) -> Iterator[None]:
    # With only the first of these, discord.py still dials the real gateway.
    with (
        patch.object(Route, "BASE", f"{standin.url}/api/v10"),
        patch.object(DiscordWebSocket, "DEFAULT_GATEWAY", URL(standin.url).with_scheme("ws")),
    ):
        yield


@contextmanager
def _logged() -> Iterator[io.StringIO]:
    log, level = io.StringIO(), logging.root.level
    handler = logging.StreamHandler(log)
    handler.setFormatter(logging.Formatter("%(levelname)s %(name)s: %(message)s"))
    logging.root.addHandler(handler)
    logging.root.setLevel(logging.INFO)
    try:
        yield log
    finally:
        logging.root.removeHandler(handler)
        logging.root.setLevel(level)
