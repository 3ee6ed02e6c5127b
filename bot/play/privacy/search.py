"""Which campaigns hold anything of a person. It is a search of all that is stored, a little at a time."""

from dataclasses import replace
from typing import NamedTuple

from bot.play.privacy import turns
from bot.play.table.table import Table
from bot.play.table.transaction import look
from bot.play.table.visit import Visit
from bot.storage import campaigns, people
from bot.storage.people import IdRange


class Whereabouts(NamedTuple):
    #: Oldest first.
    campaigns: list[int]
    #: The stretches of the history with a roll outside any campaign, by them or with their id.
    outside: list[IdRange]


async def in_pieces(visit: Visit) -> list[int]:
    """The campaigns that have the visitor's id in a piece, oldest first."""
    found: set[int] = set()
    after = 0
    while True:
        async with turns.reading(visit) as connection:
            some = await people.next_campaigns(connection, after)
            if not some:
                return sorted(found)
            found |= await people.pieces_mentioning(connection, visit.user_id, some)
        after = some[-1]


async def everywhere(visit: Visit) -> Whereabouts:
    found, outside = set(await in_pieces(visit)), []
    async with turns.reading(visit) as connection:
        stretches = await people.whole_history(connection)
    for stretch in stretches:
        async with turns.reading(visit) as connection:
            places = await people.events_mentioning(connection, visit.user_id, stretch)
        found |= {place for place in places if place is not None}
        if None in places:
            outside.append(stretch)
    return Whereabouts(sorted(found), outside)


async def call_on(visit: Visit, campaign_id: int) -> Table | None:
    """A campaign's table, with the same visit made in one of its channels. None if it has ended."""
    async with turns.reading(visit) as connection:
        while channels := await campaigns.channels(connection, campaign_id):
            table = await look(connection, replace(visit, home_id=channels[0], channel_id=channels[0]))
            # That channel may just have been unlinked.
            if table and table.stored.id == campaign_id:
                return table
    return None
