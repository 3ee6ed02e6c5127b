"""Where a person is in one campaign: their characters, past and present, and the events about them."""

import asyncio
from dataclasses import dataclass, replace

from bot.play.model.pieces import Character
from bot.play.privacy import past
from bot.play.table.table import Table
from bot.play.table.visit import Visit
from bot.storage import campaigns, people
from bot.storage.database import Connection
from bot.storage.events import Event


@dataclass(frozen=True)
class Traces:
    characters: list[Character]
    #: The keys of those, and of the deleted characters that were last theirs.
    keys: set[str]
    #: Every name that those have had.
    names: set[str]
    #: Their own, and those that hold their id or concern their characters. Oldest first.
    events: list[Event]
    #: Of everyone's characters.
    lives: dict[str, past.Life]


async def call_on(connection: Connection, visit: Visit, campaign_id: int) -> Visit:
    """The same visit, made in one of a campaign's channels. If it has just ended, that is no channel."""
    home_id = next(iter(await campaigns.channels(connection, campaign_id)), 0)
    return replace(visit, home_id=home_id, channel_id=home_id)


async def find(connection: Connection, table: Table) -> Traces:
    user_id, campaign_id = table.visit.user_id, table.stored.id
    naming = await people.events_changing(connection, campaign_id, past.MARK)
    lives = await asyncio.to_thread(past.read, table, naming)
    keys = {key for key, life in lives.items() if life.owner == user_id}
    ids = [str(user_id), *(key.partition(":")[2] for key in keys)]
    return Traces(
        [each for each in table.characters if each.owner == user_id],
        keys,
        {name for key in keys for name in lives[key].names},
        await people.events_with(connection, campaign_id, ids, or_by=user_id),
        lives,
    )
