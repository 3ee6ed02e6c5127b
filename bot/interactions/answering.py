"""Answering an interaction: in time, with the right privacy, whatever goes wrong."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import ParamSpec, TypeAlias

import discord

from bot.cards.card import Card, card, refusal
from bot.cards.form import modal
from bot.interactions.failures import UNDELIVERED
from bot.interactions.host import Host
from bot.play.characters.forms import Form
from bot.play.reports.report import Live, Report
from bot.play.table.transaction import Played
from bot.play.table.visit import CountingDie, Visit
from bot.storage.campaigns import Repeated
from bot.storage.database import Unavailable
from rules.errors import RulesError

P = ParamSpec("P")

Interaction: TypeAlias = discord.Interaction[Host]

#: Seconds until a slow command is acknowledged. Discord allows 3.
PATIENCE = 2.0
_MALFORMED = 50035

log = logging.getLogger(__name__)


def visit_of(interaction: Interaction) -> Visit:
    channel, channel_id = interaction.channel, interaction.channel_id or 0
    has_bot = interaction.client.get_guild(interaction.guild_id or 0) is not None
    return Visit(
        database=interaction.client.database,
        die=CountingDie(interaction.client.die),
        id=interaction.id,
        at=interaction.created_at,
        user_id=interaction.user.id,
        guild_id=interaction.guild_id,
        channel_id=channel_id,
        home_id=channel.parent_id if isinstance(channel, discord.Thread) else channel_id,
        manages_server=interaction.permissions.manage_guild or interaction.permissions.administrator,
        installed_here=has_bot or (interaction.guild_id is not None and interaction.is_guild_integration()),
        in_forum=isinstance(channel, discord.Thread) and isinstance(channel.parent, discord.ForumChannel),
    )


async def answer(
    interaction: Interaction, play: Played[P, Report | Form], *args: P.args, **kwargs: P.kwargs
) -> None:
    """Run an action or a view, and post its result."""
    await Answer(interaction).give(lambda visit: play(visit, *args, **kwargs))


def apology(interaction: Interaction, error: BaseException) -> RulesError:
    """What to tell someone about an error, which is logged unless it was their own mistake."""
    if isinstance(error, RulesError):
        return error
    if isinstance(error, Unavailable):
        log.warning("Interaction %x: %s", interaction.id, error)
        if error.maybe_saved:
            return RulesError(
                "The database went away while saving that. Check /history before you try again."
            )
        return RulesError("The database is busy or out of reach, and nothing changed. Try again in a moment.")
    log.error("Interaction %x failed", interaction.id, exc_info=error)
    return RulesError(
        f"Something went wrong on our side. /history shows whether it counted. Reference: {interaction.id:x}"
    )


def _is_lost_reply(error: Exception) -> bool:
    """A message that Discord finds malformed is our own fault, and an apology can still get through."""
    return isinstance(error, UNDELIVERED) and getattr(error, "code", None) != _MALFORMED


class Answer:
    """The reply to one interaction. With `in_place`, it replaces the card whose button was pressed."""

    def __init__(
        self, interaction: Interaction, *, in_place: bool = False, draw: Callable[[Report], Card] = card
    ) -> None:
        self._interaction = interaction
        self._in_place = in_place
        self._draw = draw
        self._deferring: asyncio.Task[None] | None = None
        #: Whether a private "thinking" message stands where the reply will go.
        self._thinking = False

    async def give(self, work: Callable[[Visit], Awaitable[Report | Form]]) -> None:
        interaction = self._interaction
        with interaction.client.serving(interaction.id) as first_delivery:
            if not first_delivery:
                return
            try:
                await self._attempt(work)
            except UNDELIVERED as error:
                log.warning("The reply to interaction %x was lost: %s", interaction.id, error)

    async def _attempt(self, work: Callable[[Visit], Awaitable[Report | Form]]) -> None:
        interaction, result = self._interaction, None
        visit = visit_of(interaction)
        try:
            result = await self._in_time(work(visit))
            await self._deliver(visit.secrets.veil(result) if isinstance(result, Report) else result)
        except Repeated:
            log.info("Interaction %x came again, and was ignored", interaction.id)
        except Exception as error:
            if result is not None and _is_lost_reply(error):
                raise
            if isinstance(error, RulesError) and result is None:
                error = visit.secrets.veil_error(error)
            await self._send(refusal(apology(interaction, error)))

    async def _in_time(self, work: Awaitable[Report | Form]) -> Report | Form:
        def start_deferring() -> None:
            self._deferring = asyncio.create_task(self._defer())

        timer = asyncio.get_running_loop().call_later(PATIENCE, start_deferring)
        try:
            return await work
        finally:
            timer.cancel()
            if self._deferring:
                await self._deferring

    async def _defer(self) -> None:
        """A defer fixes a reply's privacy, which isn't known yet, so it is private or it is silent."""
        thinking = self._interaction.type is not discord.InteractionType.component
        with suppress(*UNDELIVERED):
            await self._interaction.response.defer(ephemeral=thinking, thinking=thinking)
            self._thinking = thinking

    async def _deliver(self, result: Report | Form) -> None:
        interaction = self._interaction
        if isinstance(result, Form):
            if interaction.response.is_done():
                raise RulesError("That took too long to open a form, and nothing changed. Try again.")
            await interaction.response.send_modal(modal(result))
            return
        # First, since the change stands even if the reply is lost.
        interaction.client.boards.refresh(result.outdates)
        posted = [(result.live, await self._first(result))]
        posted += [(report.live, await self._send(card(report))) for report in result.then]
        for live, message_id in posted:
            if live and message_id:
                await self._follow(live, message_id)

    async def _follow(self, live: Live, message_id: int) -> None:
        try:
            await self._interaction.client.boards.follow(live, message_id)
        except Unavailable as error:
            # The usual apology would say that nothing changed, and by now the action stands.
            log.warning("Interaction %x: %s", self._interaction.id, error)
            again = "/party live:True" if live.kind == "party" else "/fight show"
            raise RulesError(
                f"The database is busy or out of reach, so that message won't be kept up to date. "
                f"Post it again in a moment with {again}."
            ) from None

    async def _first(self, report: Report) -> int | None:
        drawn, pressed = self._draw(report), self._interaction.message
        if not (self._in_place and pressed) or (drawn.private and not pressed.flags.ephemeral):
            return await self._send(drawn)
        if pressed.flags.ephemeral and not drawn.private:
            # A private question was answered, and the table should see what came of it.
            await self._edit(card(Report("Done")))
            return await self._send(drawn)
        await self._edit(drawn)
        return pressed.id

    async def _edit(self, drawn: Card) -> None:
        if self._interaction.response.is_done():
            await self._interaction.edit_original_response(**drawn.to_edit())
        else:
            await self._interaction.response.edit_message(**drawn.to_edit())

    async def _send(self, drawn: Card) -> int | None:
        interaction = self._interaction
        if not interaction.response.is_done():
            return (await interaction.response.send_message(**drawn.to_send())).message_id
        if not self._thinking:
            return (await interaction.followup.send(**drawn.to_send(), wait=True)).id
        self._thinking = False
        if drawn.private:
            return (await interaction.edit_original_response(**drawn.to_edit())).id
        # Until the private placeholder is filled, a follow-up would fill it, and so be private too.
        await self._edit(card(Report("Done")))
        return await self._send(drawn)
