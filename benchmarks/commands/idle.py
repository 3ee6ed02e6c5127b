"""The yardstick: a discord.py bot whose one command does nothing."""

import os

import discord
from discord import app_commands


def main() -> None:
    client = discord.Client(intents=discord.Intents(guilds=True))
    tree = app_commands.CommandTree(client)
    client.setup_hook = tree.sync

    @tree.command()
    async def nothing(interaction: discord.Interaction) -> None:
        await interaction.response.send_message("Nothing")

    client.run(os.environ["DISCORD_TOKEN"])
