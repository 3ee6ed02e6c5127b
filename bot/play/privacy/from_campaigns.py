"""Erasing a person from one campaign, in short transactions, while its table plays on.

It may be cut off between any two of them, and the order makes that safe:

- The history goes oldest first. Whatever can still be undone has every later action whole, as undo needs.
- What dropped changes told of characters moves to the `past` piece in the same transaction.
- The pieces go last, together with the newest events. Until then, a second erase finds what the first did.
"""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from bot.play.privacy import search, steps, traces, turns
from bot.play.privacy.steps import ErasingStep, ToErase
from bot.play.reports.report import Live
from bot.play.table import shelves
from bot.play.table.table import Table
from bot.play.table.transaction import look, take
from bot.play.table.visit import Visit
from bot.storage import campaigns, departures, people
from bot.storage.database import Connection
from bot.storage.people import IdRange


class _Moved(Exception):
    """The campaign has ended, or is no longer in the channel by which it was reached."""


async def erase(visit: Visit, campaign_id: int) -> Sequence[Live]:
    """The boards that are out of date as a result."""
    # One at a time: SQLite gives the ids of its newest events out again, and another erase may delete those.
    async with visit.database.turn(("erasing from", campaign_id)):
        while table := await search.call_on(visit, campaign_id):
            try:
                return await _erase(table)
            except _Moved:
                continue
    await departures.clear(visit.database, campaign_id)
    return ()


async def _erase(table: Table) -> Sequence[Live]:
    visit, campaign_id = table.visit, table.stored.id
    aim = await turns.in_a_thread(visit, ToErase.at, table, await traces.find(table))
    after = 0
    while True:
        async with turns.reading(visit) as connection:
            stretches = await people.next_stretches(connection, campaign_id, after)
        for stretch in stretches:
            step = await _take_a_step(visit, campaign_id, aim, stretch)
            if isinstance(step, ToErase):
                aim, after = step, 0
                break
            if stretch.through is None:
                return step.outdates
            after = stretch.through


async def _take_a_step(
    visit: Visit, campaign_id: int, aim: ToErase, stretch: IdRange
) -> ErasingStep | ToErase:
    """Its own table waits while it is worked out. Others wait only while it is saved."""

    async def gather(connection: Connection, table: Table | None) -> Callable[[], ErasingStep | ToErase]:
        if table is None or table.stored.id != campaign_id:
            raise _Moved
        batch = await people.read(connection, campaign_id, stretch)
        if stretch.through is None:
            return partial(steps.last, aim, await shelves.whole(connection, table), batch)
        return partial(steps.through_history, aim, table, batch)

    async with visit.turn("writing"):
        async with turns.reading(visit) as connection:
            work = await gather(connection, await look(connection, visit))
        step = await turns.in_a_thread(visit, work)
        if isinstance(step, ToErase) or not step.changes_anything:
            return step
        async with visit.database.writing() as connection:
            here = visit.channel_id, visit.home_id
            if not await campaigns.take_unchanged(connection, *here, visit.id, step.table.stored):
                # Someone has acted without waiting in this line, as another process does.
                step = await asyncio.to_thread(await gather(connection, await take(connection, visit)))
            if isinstance(step, ErasingStep):
                await step.save(connection)
    return step
