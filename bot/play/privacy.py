"""What is stored about a person."""

from bot.play.report import Report
from bot.play.visit import Visit


async def erase(visit: Visit) -> Report:
    raise NotImplementedError
