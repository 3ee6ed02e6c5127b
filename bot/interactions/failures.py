"""How things fail, and what the person who asked is told."""

import logging

import aiohttp
import discord

from bot.storage.database import Unavailable
from rules.errors import RulesError

log = logging.getLogger(__name__)

#: What a request to Discord may fail with.
UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)

# Discord's error codes.
TOO_MANY_OLD_EDITS = 30046
MALFORMED = 50035
THREAD_ARCHIVED = 50083
THREAD_LOCKED = 160005


def is_lost_reply(error: Exception) -> bool:
    """A message that Discord finds malformed is our own fault, and an apology can still get through."""
    return isinstance(error, UNDELIVERED) and getattr(error, "code", None) != MALFORMED


def apology(interaction_id: int, error: BaseException) -> RulesError:
    """What to tell someone about an error, which is logged unless it was their own mistake."""
    if isinstance(error, RulesError):
        return error
    if isinstance(error, Unavailable):
        log.warning("Interaction %x: %s", interaction_id, error)
        if error.maybe_saved:
            return RulesError(
                "The database went away while saving that. Check /history before you try again."
            )
        return RulesError("The database is busy or out of reach, and nothing changed. Try again in a moment.")
    log.error("Interaction %x failed", interaction_id, exc_info=error)
    return RulesError(
        f"Something went wrong on our side. /history shows whether it counted. Reference: {interaction_id:x}"
    )
