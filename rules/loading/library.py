"""Where rulesets come from: the built-in games, uploaded files, and either with house rules."""

from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain

from rules.errors import RulesError
from rules.loading import released
from rules.loading.checker.shape import declaration
from rules.loading.checker.trial import try_out
from rules.loading.checker.validation import validate
from rules.loading.document import Document, parse
from rules.loading.game import Game
from rules.loading.giving_way import give_way
from rules.loading.merging import Draft, overlay
from rules.sheets.declaration import Value
from rules.text.faults import Faults
from rules.text.spelling import Lexicon, listed, quoted, squash

#: Each is a file in rules/systems.
GAMES: tuple[str, ...] = ("rise", "d6pool", "breakrpg", "stormchaser", "kingdoms", "fifth")
LARGEST_FILE = 8 * 1024 * 1024


def load(game: str) -> Game:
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
    return _source(game_id(game))


@cache
def _source(game: str) -> str:
    return (files("rules") / "systems" / f"{game}.toml").read_text(encoding="utf-8")


def decode(data: bytes) -> str:
    """An uploaded file's text."""
    if len(data) > LARGEST_FILE:
        raise RulesError("That file is past the limit of 8 MiB. Send a smaller one.")
    # Imported here because it is slow to load, and most runs never need it.
    from bs4 import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


def read(data: bytes) -> Game:
    """The game in an uploaded file."""
    return check(decode(data))


def check(source: str) -> Game:
    """The game in a new file, which must also come through a trial in play.

    A file that has no rolling of its own may be from the first release, which asked for no trial.
    """
    game, faults, headings = build(source), Faults(), parse(source).keys()
    only_borrows = headings & {"extends", "procedure"} and not headings & {"tests", "attack"}
    if not only_borrows:
        try_out(game, faults)
    if faults:
        raise faults.error()
    return game


def build(source: str, house: tuple[tuple[str, Value], ...] = ()) -> Game:
    """The rules in some TOML, with house rules as pairs of a path and a value."""
    return _build(source, *chain.from_iterable(house))


# With each value an argument of its own, the cache tells 0 from False.
@lru_cache(maxsize=64, typed=True)
def _build(source: str, *paths_and_values: Value) -> Game:
    house = zip(map(str, paths_and_values[::2]), paths_and_values[1::2], strict=True)
    draft, faults = assemble(parse(source)), Faults()
    draft.override(overlay(draft.document, house))
    declared = declaration(released.spelt_out(draft.document), faults)
    game = Game(declared, draft.earlier, draft.changed)
    validate(game, faults, draft.borrowed)
    return game


def assemble(document: Document) -> Draft:
    """A file, together with the game that it extends and whatever comes with its procedure."""
    procedure = _procedure(document)
    if "extends" in document:
        game = _game_under(document, "extends")
        draft = Draft(give_way(parse(_source(game)), document, game))
        if procedure == game:
            document, procedure = {name: each for name, each in document.items() if name != "procedure"}, None
        draft.override({name: value for name, value in document.items() if name != "extends"})
    else:
        draft = Draft(document)
    if procedure:
        draft.document["procedure"] = procedure
        draft.borrowed = released.lend(draft.document, procedure, replacing="extends" in document)
    if "attack" in draft.document and not procedure and not draft.document.get("attacks"):
        draft.document["attacks"] = {"attack": {}}
    return draft


def _procedure(document: Document) -> str | None:
    if "procedure" not in document:
        return None
    game = _game_under(document, "procedure")
    if game not in released.PROCEDURES:
        raise RulesError(f'procedure: To start from that game, write extends = "{game}" instead.')
    return game


def _game_under(document: Document, key: str) -> str:
    try:
        return _game_named(str(document[key]))
    except RulesError as error:
        raise RulesError(f"{key}: {error.message}") from None


@cache
def _built_in(game: str) -> Game:
    return build(_source(game))


@cache
def _name(game: str) -> str:
    return str(parse(_source(game))["name"])


@cache
def _game_names() -> Lexicon[str]:
    return Lexicon("game", ((game, (game, _name(game))) for game in GAMES))
