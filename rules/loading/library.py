"""Where rulesets come from: the built-in games, uploaded files, and either with house rules."""

from contextlib import suppress
from functools import cache, lru_cache
from itertools import chain

from rules import systems
from rules.errors import RulesError
from rules.loading.checker.shape import declaration
from rules.loading.checker.validation import validate
from rules.loading.document import Document, parse
from rules.loading.merging import Draft, overlay
from rules.sheets.declaration import Value
from rules.sheets.ruleset import Ruleset
from rules.text.faults import Faults
from rules.text.spelling import Lexicon, listed, quoted, squash

GAMES: tuple[str, ...] = systems.GAMES
LARGEST_FILE = 8 * 1024 * 1024


def load(game: str) -> Ruleset:
    """A built-in game, by its id or name."""
    return _built_in(game_id(game))


def game_id(text: str) -> str:
    """A game by its id or name, or by the start of one that no other shares."""
    if text not in GAMES and len(squash(text)) > 1:
        with suppress(RulesError):
            return _game_names().find(text)
    return _game_named(text)


def _game_named(text: str) -> str:
    game = text if text in GAMES else _game_names().get(text)
    if game is None:
        games = listed(f"{game} ({_name(game)})" for game in GAMES)
        raise RulesError(f"There is no game called {quoted(text)}. Choose from {games}.")
    return game


def source_of(game: str) -> str:
    return systems.source(game_id(game))


def decode(data: bytes) -> str:
    """An uploaded file's text."""
    if len(data) > LARGEST_FILE:
        raise RulesError("That file is past the limit of 8 MiB. Send a smaller one.")
    # Imported here because it is slow to load, and most runs never need it.
    from bs4 import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


def read(data: bytes) -> Ruleset:
    """The game in an uploaded file."""
    return build(decode(data))


def build(source: str, house: tuple[tuple[str, Value], ...] = ()) -> Ruleset:
    """The rules in some TOML, with house rules as pairs of a path and a value."""
    return _build(source, *chain.from_iterable(house))


# With each value an argument of its own, the cache tells 0 from False.
@lru_cache(maxsize=64, typed=True)
def _build(source: str, *paths_and_values: Value) -> Ruleset:
    house = zip(map(str, paths_and_values[::2]), paths_and_values[1::2], strict=True)
    draft, faults = assemble(parse(source)), Faults()
    draft.override(overlay(draft.document, house))
    declared = declaration(draft.document, faults)
    ruleset = Ruleset(declared, systems.procedure(declared.procedure), draft.earlier, draft.changed)
    validate(ruleset, faults, draft.borrowed)
    return ruleset


def assemble(document: Document) -> Draft:
    """A file, together with the game that it extends and whatever comes with its procedure."""
    if "extends" in document:
        draft = Draft(parse(systems.source(_game_under(document, "extends"))))
        draft.override({name: value for name, value in document.items() if name != "extends"})
    elif "procedure" in document:
        draft = Draft(document)
    else:
        raise RulesError(
            'Above the first [heading], write extends = "rise" to change a game, or procedure = "rise" '
            f"for a new game that rolls as that one does. The games are {listed(GAMES, 'and')}."
        )
    game = draft.document["procedure"] = _game_under(draft.document, "procedure")
    draft.borrow(game)
    return draft


def _game_under(document: Document, key: str) -> str:
    try:
        return _game_named(str(document[key]))
    except RulesError as error:
        raise RulesError(f"{key}: {error.message}") from None


@cache
def _built_in(game: str) -> Ruleset:
    return build(systems.source(game))


@cache
def _name(game: str) -> str:
    return str(parse(systems.source(game))["name"])


@cache
def _game_names() -> Lexicon[str]:
    return Lexicon("game", ((game, (game, _name(game))) for game in GAMES))
