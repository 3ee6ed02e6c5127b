"""Keeping live messages up to date, in the background and at a pace that Discord allows."""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress

import discord

from bot.cards.card import card
from bot.interactions.failures import UNDELIVERED
from bot.play.campaign import boards
from bot.play.reports.report import Live, Report
from bot.play.table.visit import CountingDie, Visit
from bot.storage.database import Database, Unavailable
from rules.dice import fair_die

log = logging.getLogger(__name__)

#: After this many failures in a row, a board waits for the next change.
_TRIES = 5


class Boards:
    """A board is edited at once, then at most once in each pause, however many changes there are."""

    def __init__(self, client: discord.Client, database: Database, pause: float) -> None:
        self._client = client
        self._database = database
        self._pause = pause
        self._stale: set[Live] = set()
        self._editors: dict[Live, asyncio.Task[None]] = {}
        self._closing = asyncio.Event()

    async def follow(self, live: Live, message_id: int) -> None:
        replaced = await boards.follow(self._visit(live), live, message_id)
        # Something may have changed between the message's posting and now.
        self.refresh([live._replace(stat="")])
        if replaced:
            with suppress(*UNDELIVERED):
                await self._show(live, replaced, boards.REPLACED)

    def refresh(self, outdated: Iterable[Live]) -> None:
        for live in outdated:
            self._stale.add(live)
            if live not in self._editors:
                self._editors[live] = asyncio.create_task(self._keep_up(live))

    async def close(self) -> None:
        """Make the edits that are still owed, without the pauses."""
        self._closing.set()
        if self._editors:
            await asyncio.wait(self._editors.values(), timeout=5)

    async def _keep_up(self, live: Live) -> None:
        failures = 0
        try:
            while live in self._stale:
                self._stale.remove(live)
                try:
                    await self._edit(live)
                    failures = 0
                except (*UNDELIVERED, Unavailable) as error:
                    log.warning("The %s board in channel %d is behind: %s", live.kind, live.channel_id, error)
                    failures += 1
                    # A refusal would only come again, and Discord bans a bot that collects too many.
                    if failures < _TRIES and not 400 <= getattr(error, "status", 0) < 500:
                        self._stale.add(live)
                except Exception:
                    log.exception("The %s board in channel %d failed", live.kind, live.channel_id)
                await self._rest()
        finally:
            del self._editors[live]

    async def _rest(self) -> None:
        if self._pause:
            closing = asyncio.create_task(self._closing.wait())
            await asyncio.wait([closing], timeout=self._pause)
            closing.cancel()

    async def _edit(self, live: Live) -> None:
        if not (found := await boards.current(self._visit(live), live)):
            return
        message_id, report = found
        try:
            await self._show(live, message_id, report)
            # Only a report with a source can change again.
            finished = not report.source
        except discord.NotFound:
            finished = True
        if finished:
            await boards.forget(self._visit(live), live, message_id)

    async def _show(self, live: Live, message_id: int, report: Report) -> None:
        message = self._client.get_partial_messageable(live.channel_id).get_partial_message(message_id)
        await message.edit(**card(report).to_edit())

    def _visit(self, live: Live) -> Visit:
        """The bot's own visit: it is no one, so it is shown what any player may see."""
        return Visit(
            self._database,
            CountingDie(fair_die),
            id=0,
            at=discord.utils.utcnow(),
            user_id=0,
            guild_id=None,
            channel_id=live.channel_id,
            home_id=live.home_id,
        )
