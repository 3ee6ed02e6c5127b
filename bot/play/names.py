"""Names that people choose, and finding a thing again by one."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

from rules.errors import RulesError
from rules.spelling import did_you_mean, fold, listed, quoted, squash

LONGEST_NAME = 64


class Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)


def tidy(text: str) -> str:
    """Someone's text on one line, without control characters."""
    return "".join(char for char in " ".join(text.split()) if unicodedata.category(char) not in ("Cc", "Cs"))


def clean(text: str) -> str:
    """A name as it will be kept."""
    name = tidy(text)
    if not any(char.isprintable() and char != " " for char in name):
        raise RulesError("That name is blank. Give it at least one letter.")
    if len(unicodedata.normalize("NFC", name)) > LONGEST_NAME:
        raise RulesError(f"That name is past the limit of {LONGEST_NAME} characters. Shorten it.")
    return name


def exact(things: Iterable[N], text: str) -> N | None:
    spelling = fold(text)
    return next((thing for thing in things if fold(thing.name) == spelling), None)


def find(things: Sequence[N], text: str, missing: str, advice: str = "") -> N:
    """The thing with this name, or the only one that is spelt loosely so, or whose name starts so.

    `missing` starts the sentence for when there is none, and `advice` ends it if no name is near.
    """
    if found := exact(things, text):
        return found
    loose, start = squash(text), fold(text)
    near = [thing for thing in things if loose and squash(thing.name) == loose] or [
        thing
        for thing in things
        if (start and fold(thing.name).startswith(start)) or (loose and squash(thing.name).startswith(loose))
    ]
    if len(near) == 1:
        return near[0]
    if near:
        raise RulesError(f"{quoted(text)} could be {listed(thing.name for thing in near)}. Which one?")
    names = [thing.name for thing in things]
    choices = f" Choose from {listed(names)}." if names else f" {advice}".rstrip()
    raise RulesError(f"{missing} {quoted(text)}.{did_you_mean(text, names) or choices}")


def matching(names: Iterable[str], typed: str) -> list[str]:
    """The names with this text in them, those that start with it first."""
    start, loose = fold(typed), squash(typed)
    found = [
        name for name in dict.fromkeys(names) if start in fold(name) or (loose and loose in squash(name))
    ]
    return sorted(found, key=lambda name: (fold(name) != start, not fold(name).startswith(start)))
