"""The Discord client: its commands, and what they share."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs import buttons, campaign, character, combat, dice, fight, help, house, lookup, privacy, record
from bot.cogs.retention import Retention
from bot.interactions.answering import Answer, Interaction
from bot.interactions.boards import Boards
from bot.interactions.reach import IN_SERVERS, SERVER_INSTALL
from bot.play.reports.report import Report
from bot.play.table.visit import Visit
from bot.storage.database import Database
from rules.dice import Die, fair_die
from rules.errors import RulesError

log = logging.getLogger(__name__)

#: In the order that the command reference lists them.
COGS: tuple[type[commands.Cog], ...] = (
    campaign.CampaignCommands,
    character.CharacterCommands,
    character.WeaponCommands,
    lookup.LookupCommands,
    dice.RollingCommands,
    dice.MacroCommands,
    combat.CombatCommands,
    combat.EffectCommands,
    fight.FightCommands,
    record.RecordCommands,
    house.RulesCommands,
    help.HelpCommands,
    privacy.PrivacyCommands,
    buttons.Buttons,
)
#: Replies need no permission. This is for editing live boards, which Send Messages doesn't govern.
PERMISSIONS = discord.Permissions(view_channel=True)

#: Seconds that `close` waits, which is longer than a command can wait for the database.
_LAST_WORDS = 30


class Tree(app_commands.CommandTree["Tableside"]):
    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
        """For what fails before a command runs. `Answer` sees to the rest."""

        async def fail(visit: Visit) -> Report:
            if isinstance(error, app_commands.TransformerError):
                raise RulesError("Tableside can't see what you chose there. Pick it from Discord's list.")
            if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
                raise RulesError("That command has just been updated. Reload Discord, and try again.")
            raise error

        await Answer(interaction).give(fail)


class Tableside(commands.AutoShardedBot):
    def __init__(
        self,
        database: Database,
        *,
        die: Die = fair_die,
        board_pause: float = 2.5,
        shard_count: int | None = None,
        shard_ids: list[int] | None = None,
    ) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_installs=SERVER_INSTALL,
            allowed_contexts=IN_SERVERS,
            max_messages=None,
            shard_count=shard_count,
            shard_ids=shard_ids,  # type: ignore[arg-type]  # None is its documented default.
        )
        self.database = database
        self.die = die
        self.boards = Boards(self, board_pause)
        self._in_flight: dict[int, asyncio.Event] = {}

    async def setup_hook(self) -> None:
        for cog in COGS:
            await self.add_cog(cog())
        await self.add_cog(Retention(self))
        await self.tree.sync()
        invite = discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)
        log.info("Add Tableside to a server: %s", invite)

    @contextmanager
    def serving(self, interaction_id: int) -> Iterator[bool]:
        """Hold off `close` while an interaction is answered. False if this one is being answered already."""
        if interaction_id in self._in_flight:
            yield False
            return
        self._in_flight[interaction_id] = asyncio.Event()
        try:
            yield True
        finally:
            self._in_flight.pop(interaction_id).set()

    async def close(self) -> None:
        """Stop listening, finish what is in flight, then leave."""
        # In this order, since a busy bot that went on listening would always have something in flight.
        await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()))
        try:
            async with asyncio.timeout(_LAST_WORDS):
                while self._in_flight:
                    await next(iter(self._in_flight.values())).wait()
        except TimeoutError:
            log.warning("Stopping with %d interactions unanswered", len(self._in_flight))
        await self.boards.close()
        await super().close()
