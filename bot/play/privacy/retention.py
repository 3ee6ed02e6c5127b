"""A server's data goes some time after it removes the app."""

from datetime import datetime, timedelta
from typing import Protocol

from bot.storage import departures
from bot.storage.database import Database

GRACE = timedelta(days=30)


class Servers(Protocol):
    """What Discord says of a server. None means that it isn't known just now."""

    def has_bot(self, guild_id: int) -> bool | None: ...

    async def has_commands(self, guild_id: int) -> bool | None:
        """A server can add the commands without the bot. This costs a request."""


async def mark(database: Database, guild_id: int, left_at: datetime | None) -> None:
    """Start a server's countdown, or with None stop it."""
    async with database.writing() as connection:
        await departures.mark(connection, guild_id, left_at)


async def sweep(database: Database, servers: Servers, now: datetime) -> int:
    """Catch up on removals and returns that were missed, then delete the overdue campaigns and count them."""
    async with database.reading() as connection:
        half_deleted = await departures.ended(connection)
    for campaign_id in half_deleted:
        await departures.clear(database, campaign_id)
    async with database.reading() as connection:
        guilds = await departures.guilds(connection)
        overdue = await departures.gone_since(connection, now - GRACE)
    removed = 0
    for guild_id, marked in guilds.items():
        installed = servers.has_bot(guild_id)
        # Discord bans a bot that is refused too often, so ask only before a countdown starts or ends.
        if installed is False and (not marked or guild_id in overdue):
            installed = await servers.has_commands(guild_id)
        if installed is None:
            continue
        if installed and marked:
            await mark(database, guild_id, None)
        elif not installed and not marked:
            await mark(database, guild_id, now)
        elif not installed and guild_id in overdue:
            async with database.writing() as connection:
                ended = await departures.end_if_gone_since(connection, guild_id, now - GRACE)
            for campaign_id in ended:
                await departures.clear(database, campaign_id)
            removed += len(ended)
    return removed
