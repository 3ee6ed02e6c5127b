"""A server's data goes some time after the bot is removed from it."""

from collections.abc import Callable
from datetime import datetime, timedelta

from bot.storage import departures
from bot.storage.database import Database

GRACE = timedelta(days=30)


async def mark(database: Database, guild_id: int, left_at: datetime | None) -> None:
    """Start a server's countdown, or with None stop it."""
    async with database.writing() as connection:
        await departures.mark(connection, guild_id, left_at)


async def sweep(database: Database, is_member: Callable[[int], bool | None], now: datetime) -> int:
    """Catch up on removals and returns that were missed, then delete the overdue campaigns and count them.

    `is_member` gives None for a server that this process can't speak for, which is left as it is.
    """
    async with database.reading() as connection:
        guilds = await departures.guilds(connection)
    removed = 0
    for guild_id, marked in guilds.items():
        member = is_member(guild_id)
        if member and marked:
            await mark(database, guild_id, None)
        elif member is False and not marked:
            await mark(database, guild_id, now)
        elif member is False:
            async with database.writing() as connection:
                removed += await departures.remove_if_gone_since(connection, guild_id, now - GRACE)
    return removed
