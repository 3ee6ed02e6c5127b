"""How a request to Discord can fail."""

import aiohttp
import discord

#: What a request to Discord may fail with.
UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)
