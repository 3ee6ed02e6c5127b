"""Which servers the bot has left, and since when."""

from datetime import datetime

from sqlalchemy import delete, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.models import CampaignRow, EventRow


async def guilds(connection: AsyncConnection) -> dict[int, bool]:
    """Each server that has a campaign, and whether the bot is marked as gone from it."""
    query = select(CampaignRow.guild_id, func.count(CampaignRow.left_at)).group_by(CampaignRow.guild_id)
    return {guild_id: bool(marked) for guild_id, marked in await connection.execute(query)}


async def gone_since(connection: AsyncConnection, cutoff: datetime) -> set[int]:
    return set(await connection.scalars(select(CampaignRow.guild_id).where(CampaignRow.left_at <= cutoff)))


async def mark(connection: AsyncConnection, guild_id: int, left_at: datetime | None) -> None:
    await connection.execute(
        update(CampaignRow).where(CampaignRow.guild_id == guild_id).values(left_at=left_at)
    )


async def remove_if_gone_since(connection: AsyncConnection, guild_id: int, cutoff: datetime) -> int:
    """Delete a server's campaigns, unless the bot left it or anyone played there after `cutoff`."""
    here = CampaignRow.guild_id == guild_id
    overdue = select(CampaignRow.id).where(here, CampaignRow.left_at <= cutoff).order_by(CampaignRow.id)
    ids = list(await connection.scalars(overdue.with_for_update()))
    played = select(EventRow.id).join(CampaignRow).where(here, EventRow.at > cutoff).limit(1)
    if not ids or await connection.scalar(played):
        return 0
    await connection.execute(delete(CampaignRow).where(CampaignRow.id.in_(ids)))
    return len(ids)
