"""/privacy."""

from discord import app_commands
from discord.ext import commands

from bot.interactions.answering import Interaction, answer
from bot.interactions.reach import anywhere
from bot.play import privacy


@anywhere
class PrivacyCommands(commands.GroupCog, name="privacy", description="See or erase what is stored about you"):
    @app_commands.command(description="Get all that Tableside stores about you, as a file")
    async def export(self, interaction: Interaction) -> None:
        await answer(interaction, privacy.export, interaction.filesize_limit)

    @app_commands.command(description="Delete your characters, macros and history everywhere, after asking")
    async def erase(self, interaction: Interaction) -> None:
        await answer(interaction, privacy.ask_to_erase)
