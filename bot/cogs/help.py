"""/help."""

from discord import app_commands
from discord.ext import commands

from bot.interactions.answering import Interaction, answer
from bot.interactions.reach import anywhere
from bot.interactions.reference import Manual, by_name, every_command


class HelpCommands(commands.Cog):
    @anywhere
    @app_commands.command(description="What to do next, a menu of topics, or how one command works")
    @app_commands.describe(command="A command to explain")
    async def help(self, interaction: Interaction, command: str | None = None) -> None:
        manual = Manual(interaction.client)
        if command is None:
            await answer(interaction, manual.open)
        else:
            await answer(interaction, manual.explain, command)

    @help.autocomplete("command")
    async def _commands(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        found = by_name(every_command(interaction.client.cogs.values())).search(typed)
        return [app_commands.Choice(name=name, value=name) for name in found[:25]]
