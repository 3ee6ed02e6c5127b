"""Where a command is offered. By default, it is in servers that have added the bot."""

from typing import TypeVar

from discord import app_commands

T = TypeVar("T")

SERVER_INSTALL = app_commands.AppInstallationType(guild=True, user=False)
IN_SERVERS = app_commands.AppCommandContext(guild=True, dm_channel=False, private_channel=False)


def anywhere(command: T) -> T:
    """Also in direct messages, and wherever someone who has installed the app for themselves goes."""
    installed = app_commands.allowed_installs(guilds=True, users=True)(command)
    return app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)(installed)
