"""Campaigns: their channels, their pieces and their uploaded rulebooks."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import ScalarSelect, bindparam, delete, func, insert, literal_column, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.models import CampaignRow, ChannelRow, EventRow, PieceRow, RulebookRow


class Stored(NamedTuple):
    id: int
    #: Each piece's JSON, by key.
    pieces: dict[str, str]
    #: For each shelf that has been looked at, the names of the pieces that are still unread, by key.
    #: None if `pieces` is known to be all that there is.
    unread: Mapping[str, Mapping[str, str]] | None = None


class Repeated(Exception):
    """This interaction has been acted on already."""


def _campaign_in(parameter: str) -> ScalarSelect[int]:
    return select(ChannelRow.campaign_id).where(ChannelRow.id == bindparam(parameter)).scalar_subquery()


_HERE = func.coalesce(_campaign_in("channel"), _campaign_in("home"))
_LOAD = select(PieceRow.campaign_id, PieceRow.key, PieceRow.state).where(PieceRow.campaign_id == _HERE)
_LOCK = select(CampaignRow.id).where(CampaignRow.id == _HERE).with_for_update()
# A row with no key stands for the interaction's own event, which saves a statement on every action.
_TAKE = _LOAD.union_all(
    select(EventRow.id, literal_column("''"), literal_column("''")).where(
        EventRow.interaction_id == bindparam("interaction")
    )
)
_ONE_PIECE = PieceRow.campaign_id == bindparam("campaign"), PieceRow.key == bindparam("piece")
_ADD = insert(PieceRow).values(
    campaign_id=bindparam("campaign"), key=bindparam("piece"), state=bindparam("new")
)
_CHANGE = update(PieceRow).where(*_ONE_PIECE).values(state=bindparam("new"))
_REMOVE = delete(PieceRow).where(*_ONE_PIECE)


async def load(connection: AsyncConnection, channel_id: int, home_id: int) -> Stored | None:
    """The campaign that a channel or thread belongs to, or else the one that its home does."""
    rows = (await connection.execute(_LOAD, {"channel": channel_id, "home": home_id})).all()
    return Stored(rows[0][0], {key: state for _, key, state in rows}, {}) if rows else None


async def take(
    connection: AsyncConnection, channel_id: int, home_id: int, interaction_id: int
) -> Stored | None:
    """Like `load`, but no one else can change the campaign until this transaction ends."""
    here = {"channel": channel_id, "home": home_id}
    if connection.dialect.name != "sqlite":
        # In a statement of its own: one that waited for the lock would read the pieces from before the wait.
        await connection.execute(_LOCK, here)
    rows = (await connection.execute(_TAKE, here | {"interaction": interaction_id})).all()
    pieces = {key: state for _, key, state in rows}
    if "" in pieces:
        raise Repeated
    return Stored(rows[0][0], pieces, {}) if rows else None


async def save(connection: AsyncConnection, stored: Stored, changed: Mapping[str, str | None]) -> None:
    """Write the pieces that differ from `stored`. None removes one."""
    rows = [{"campaign": stored.id, "piece": key, "new": state} for key, state in changed.items()]
    for statement, batch in (
        (_REMOVE, [row for row in rows if row["new"] is None]),
        (_CHANGE, [row for row in rows if row["new"] is not None and row["piece"] in stored.pieces]),
        (_ADD, [row for row in rows if row["new"] is not None and row["piece"] not in stored.pieces]),
    ):
        if batch:
            await connection.execute(statement, batch)


async def create(connection: AsyncConnection, campaign_id: int, guild_id: int) -> None:
    await connection.execute(insert(CampaignRow).values(id=campaign_id, guild_id=guild_id))


async def remove(connection: AsyncConnection, campaign_id: int) -> None:
    """Delete a campaign and all that belongs to it."""
    await connection.execute(delete(CampaignRow).where(CampaignRow.id == campaign_id))


async def link(connection: AsyncConnection, campaign_id: int, channel_id: int) -> bool:
    """Give a channel to a campaign. False if one has it already."""
    if connection.dialect.name != "sqlite":
        # A free channel has no row to lock.
        await connection.execute(select(func.pg_advisory_xact_lock(channel_id)))
    if await is_linked(connection, channel_id):
        return False
    await connection.execute(insert(ChannelRow).values(id=channel_id, campaign_id=campaign_id))
    return True


async def is_linked(connection: AsyncConnection, channel_id: int) -> bool:
    return await connection.scalar(select(ChannelRow.id).where(ChannelRow.id == channel_id)) is not None


async def unlink(connection: AsyncConnection, channel_id: int) -> None:
    await connection.execute(delete(ChannelRow).where(ChannelRow.id == channel_id))


async def channels(connection: AsyncConnection, campaign_id: int) -> list[int]:
    query = select(ChannelRow.id).where(ChannelRow.campaign_id == campaign_id).order_by(ChannelRow.id)
    return list(await connection.scalars(query))


async def in_guild(connection: AsyncConnection, guild_id: int, key: str) -> dict[int, str]:
    """One piece from each of a server's campaigns, by one of that campaign's channels."""
    query = (
        select(func.min(ChannelRow.id), PieceRow.state)
        .join_from(CampaignRow, ChannelRow)
        .join(PieceRow, PieceRow.campaign_id == CampaignRow.id)
        .where(CampaignRow.guild_id == guild_id, PieceRow.key == key)
        .group_by(CampaignRow.id, PieceRow.state)
    )
    return dict((await connection.execute(query)).all())


async def rulebook(connection: AsyncConnection, campaign_id: int, digest: str) -> str | None:
    query = select(RulebookRow.source).where(
        RulebookRow.campaign_id == campaign_id, RulebookRow.digest == digest
    )
    return await connection.scalar(query)


async def keep_rulebook(connection: AsyncConnection, campaign_id: int, digest: str, source: str) -> None:
    if await rulebook(connection, campaign_id, digest) is None:
        row = {"campaign_id": campaign_id, "digest": digest, "source": source}
        await connection.execute(insert(RulebookRow), row)
