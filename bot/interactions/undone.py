"""Noting where each action's cards were posted, and marking them when it is undone."""

import logging
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import discord
from cachetools import TTLCache

from bot.cards.card import card
from bot.interactions.failures import UNDELIVERED
from bot.play.history import cards
from bot.play.history.cards import Posted
from bot.play.reports.report import Fading, Report
from bot.storage.database import Database, Unavailable

log = logging.getLogger(__name__)

#: Cards are saved in batches, after a reply that comes this long after the batch began, and on closing. That
#: costs an action next to nothing, and a crash loses only one batch.
SAVING_PAUSE = timedelta(seconds=5)
#: An interaction's webhook can edit its messages for this long, private ones too, with no permission.
_WEBHOOK_LIFE = 15 * 60
_MOST_RECENT = 4000


class _Editable(NamedTuple):
    posted: Posted
    webhook: discord.Webhook | None = None
    is_private: bool = False


class PostedCards:
    def __init__(self, client: discord.Client, database: Database) -> None:
        self._client = client
        self._database = database
        self._recent: TTLCache[int, list[_Editable]] = TTLCache(_MOST_RECENT, _WEBHOOK_LIFE)
        self._unsaved: list[tuple[int, Posted]] = []
        self._batch_began: datetime | None = None

    async def after_reply(
        self, interaction: discord.Interaction[Any], posted: list[tuple[Report, int | None]]
    ) -> None:
        """`posted` is the reply's cards, each with its message's id."""
        reply, replied_in = posted[0]
        for report, message_id in posted:
            if message_id and (action := cards.action_behind(report, reply)):
                place = Posted(interaction.channel_id or 0, message_id, is_own=bool(report.stands_on))
                self._note(
                    action, _Editable(place, interaction.followup, report.private), interaction.created_at
                )
        # By message, since a prompt that was answered is the later action's card.
        marked: dict[int | None, tuple[_Editable, Report]] = {}
        for fading in reply.fades:
            for each in self._cards_of(fading):
                marked[each.posted.message_id] = (
                    each,
                    fading.report if each.posted.is_own else cards.WITHDRAWN,
                )
        marked.pop(replied_in, None)
        for each, report in marked.values():
            await self._mark(each, report)
        if self._batch_began and interaction.created_at - self._batch_began >= SAVING_PAUSE:
            await self.save()

    def _note(self, action: int, editable: _Editable, now: datetime) -> None:
        self._recent[action] = [*self._recent.get(action, ()), editable]
        if not editable.is_private:
            self._unsaved.append((action, editable.posted))
            self._batch_began = self._batch_began or now

    def _cards_of(self, fading: Fading) -> list[_Editable]:
        """One may come twice, and then the later knows more."""
        unsaved = [posted for action, posted in self._unsaved if action == fading.action]
        return [*map(_Editable, cards.saved(fading) + unsaved), *self._recent.pop(fading.action, ())]

    async def save(self) -> None:
        batch, self._unsaved, self._batch_began = self._unsaved, [], None
        try:
            if batch:
                await cards.save(self._database, batch)
        except Unavailable as error:
            log.warning("Where the latest cards were posted wasn't saved: %s", error)

    async def _mark(self, editable: _Editable, report: Report) -> None:
        """A card that is gone or out of reach stays as it is: its buttons refuse, and a notice is posted."""
        posted = editable.posted
        if editable.webhook:
            with suppress(*UNDELIVERED):
                await editable.webhook.edit_message(posted.message_id, **card(report).to_edit())
                return
        if not editable.is_private:
            channel = self._client.get_partial_messageable(posted.channel_id)
            with suppress(*UNDELIVERED):
                await channel.get_partial_message(posted.message_id).edit(**card(report).to_edit())
