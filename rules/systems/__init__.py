"""The built-in games: for each, its sheet as TOML and its procedure in Python."""

from functools import cache
from importlib import import_module
from importlib.resources import files

from rules.resolution.procedure import Procedure

GAMES = ("rise", "d6pool", "breakrpg", "stormchaser", "kingdoms")


@cache
def source(game: str) -> str:
    return files(f"rules.systems.{game}").joinpath("sheet.toml").read_text(encoding="utf-8")


def procedure(game: str) -> Procedure:
    found: Procedure = import_module(f"rules.systems.{game}.procedure").PROCEDURE
    return found
