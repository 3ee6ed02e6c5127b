"""Where rulesets come from: the built-in games, uploaded files, and either with house rules."""

import tomllib
from functools import cache, lru_cache
from importlib import import_module
from importlib.resources import files

from rules.declaration import Declaration, Value
from rules.errors import RulesError
from rules.ruleset import Ruleset
from rules.spelling import Lexicon, listed, quoted

GAMES = ("rise", "d6pool", "breakrpg", "stormchaser", "kingdoms")
LARGEST_FILE = 8 * 1024 * 1024


def load(game: str) -> Ruleset:
    return _built_in(game_id(game))


def game_id(text: str) -> str:
    """The id of the built-in game with this id or name."""
    game = text if text in GAMES else _game_names().get(text)
    if game is None:
        games = listed(f"{game} ({_built_in(game).name})" for game in GAMES)
        raise RulesError(f"There is no game called {quoted(text)}. Choose from {games}.")
    return game


def source_of(game: str) -> str:
    return _source(game_id(game))


def decode(data: bytes) -> str:
    """An uploaded file's text."""
    if len(data) > LARGEST_FILE:
        raise RulesError("That file is past the limit of 8 MiB. Send a smaller one.")
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        raise RulesError("That file isn't text. Save it as plain text, in UTF-8, and send it again.")
    return str(match)


def read(data: bytes) -> Ruleset:
    return build(decode(data))


@lru_cache(maxsize=64)
def build(source: str, house: tuple[tuple[str, Value], ...] = ()) -> Ruleset:
    """The rules in some TOML, with house rules as pairs of a path and a value."""
    declared = Declaration.model_validate(tomllib.loads(source))
    return Ruleset(declared, import_module(f"rules.systems.{declared.procedure}.procedure").PROCEDURE)


@cache
def _source(game: str) -> str:
    return files(f"rules.systems.{game}").joinpath("sheet.toml").read_text(encoding="utf-8")


@cache
def _built_in(game: str) -> Ruleset:
    return build(_source(game))


@cache
def _game_names() -> Lexicon[str]:
    return Lexicon("game", ((game, (game, _built_in(game).name)) for game in GAMES))
