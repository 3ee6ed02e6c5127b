"""/privacy."""

from discord.ext import commands

from bot.cogs.reach import anywhere


@anywhere
class Privacy(commands.GroupCog, name="privacy", description="See or erase what is stored about you"):
    pass
