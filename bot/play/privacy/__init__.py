"""What is stored about a person: giving them a copy, and erasing it."""

from bot.play.privacy.copies import export
from bot.play.privacy.erasure import ask_to_erase, erase

__all__ = ["ask_to_erase", "erase", "export"]
