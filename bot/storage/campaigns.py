"""Campaigns: their channels, their pieces and their uploaded rulebooks."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, insert, literal_column, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.models import Campaign, Channel, Event, Piece, Rulebook


class Stored(NamedTuple):
    id: int
    #: Each piece's JSON, by key.
    pieces: dict[str, str]


class Repeated(Exception):
    """This interaction has been acted on already."""


_HERE = select(Channel.campaign_id).where(Channel.id == bindparam("channel")).scalar_subquery()
_LOAD = select(Piece.campaign_id, Piece.key, Piece.state).where(Piece.campaign_id == _HERE)
_LOCK = select(Campaign.id).where(Campaign.id == _HERE).with_for_update()
# A row with no key stands for the interaction's own event, which saves a statement on every action.
_TAKE = _LOAD.union_all(
    select(Event.id, literal_column("''"), literal_column("''")).where(
        Event.interaction_id == bindparam("interaction")
    )
)
_ONE_PIECE = Piece.campaign_id == bindparam("campaign"), Piece.key == bindparam("piece")
_ADD = insert(Piece).values(campaign_id=bindparam("campaign"), key=bindparam("piece"), state=bindparam("new"))
_CHANGE = update(Piece).where(*_ONE_PIECE).values(state=bindparam("new"))
_REMOVE = delete(Piece).where(*_ONE_PIECE)


async def load(connection: AsyncConnection, channel_id: int) -> Stored | None:
    """The campaign that a channel belongs to."""
    rows = (await connection.execute(_LOAD, {"channel": channel_id})).all()
    return Stored(rows[0][0], {key: state for _, key, state in rows}) if rows else None


async def take(connection: AsyncConnection, channel_id: int, interaction_id: int) -> Stored | None:
    """Like `load`, but no one else can change the campaign until this transaction ends."""
    if connection.dialect.name != "sqlite":
        # In a statement of its own: one that waited for the lock would read the pieces from before the wait.
        await connection.execute(_LOCK, {"channel": channel_id})
    rows = (await connection.execute(_TAKE, {"channel": channel_id, "interaction": interaction_id})).all()
    pieces = {key: state for _, key, state in rows}
    if "" in pieces:
        raise Repeated
    return Stored(rows[0][0], pieces) if rows else None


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
    await connection.execute(insert(Campaign).values(id=campaign_id, guild_id=guild_id))


async def remove(connection: AsyncConnection, campaign_id: int) -> None:
    """Delete a campaign and all that belongs to it."""
    await connection.execute(delete(Campaign).where(Campaign.id == campaign_id))


async def link(connection: AsyncConnection, campaign_id: int, channel_id: int) -> bool:
    """Give a channel to a campaign. False if one has it already."""
    if connection.dialect.name != "sqlite":
        # A free channel has no row to lock.
        await connection.execute(select(func.pg_advisory_xact_lock(channel_id)))
    if await connection.scalar(select(Channel.id).where(Channel.id == channel_id)):
        return False
    await connection.execute(insert(Channel).values(id=channel_id, campaign_id=campaign_id))
    return True


async def unlink(connection: AsyncConnection, channel_id: int) -> None:
    await connection.execute(delete(Channel).where(Channel.id == channel_id))


async def channels(connection: AsyncConnection, campaign_id: int) -> list[int]:
    query = select(Channel.id).where(Channel.campaign_id == campaign_id).order_by(Channel.id)
    return list(await connection.scalars(query))


async def in_guild(connection: AsyncConnection, guild_id: int, key: str) -> dict[int, str]:
    """One piece from each of a server's campaigns, by one of that campaign's channels."""
    query = (
        select(func.min(Channel.id), Piece.state)
        .join_from(Campaign, Channel)
        .join(Piece, Piece.campaign_id == Campaign.id)
        .where(Campaign.guild_id == guild_id, Piece.key == key)
        .group_by(Campaign.id, Piece.state)
    )
    return dict((await connection.execute(query)).all())


async def rulebook(connection: AsyncConnection, campaign_id: int, digest: str) -> str | None:
    query = select(Rulebook.source).where(Rulebook.campaign_id == campaign_id, Rulebook.digest == digest)
    return await connection.scalar(query)


async def keep_rulebook(connection: AsyncConnection, campaign_id: int, digest: str, source: str) -> None:
    if await rulebook(connection, campaign_id, digest) is None:
        row = {"campaign_id": campaign_id, "digest": digest, "source": source}
        await connection.execute(insert(Rulebook), row)
