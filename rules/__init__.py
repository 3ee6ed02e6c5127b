"""Dice, character sheets and attacks for tabletop games. Nothing here knows of Discord or a database."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rules.dice import odds, roll
from rules.errors import RulesError

if TYPE_CHECKING:
    from rules.loading.game import Game

__all__ = ["RulesError", "load", "odds", "read", "roll"]


def load(game: str) -> Game:
    """A built-in game, by its id or name."""
    # Imported here, so that a process that only rolls dice never loads pydantic.
    from rules.loading import library

    return library.load(game)


def read(data: bytes) -> Game:
    """The game in a ruleset file."""
    from rules.loading import library

    return library.read(data)
