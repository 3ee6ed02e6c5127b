"""Reading a list of characters: `Mira, Tor`, `party`, `Goblin *`, `Goblin 2 and 3`."""

import re
from collections.abc import Callable, Iterator

from bot.play.model.pieces import Character
from bot.play.table import names
from rules.errors import RulesError
from rules.text.spelling import fold, quoted

PARTY = "party"


def read(text: str, known: list[Character], find: Callable[[str], Character]) -> list[Character]:
    """Someone's own name always means them, whatever else it could mean."""
    found = [character for part in _parts(text, known) for character in _group(part, known) or [find(part)]]
    return list({character.id: character for character in found}.values())


def _parts(text: str, known: list[Character]) -> Iterator[str]:
    stem = ""
    for part in _split(text, r"[,;，]", known):
        for name in _split(part, r"(?i)(?:^|\s)(?:and|&)\s", known):
            if name.isdecimal() and not names.exact(known, name):
                name = stem + name
            stem = name.rstrip("0123456789") if name[-1:].isdigit() else ""
            yield name


def _split(text: str, separator: str, known: list[Character]) -> list[str]:
    parts = [] if names.exact(known, text) else re.split(separator, text)
    return [part.strip() for part in parts if part.strip()] or [text.strip()]


def _group(text: str, known: list[Character]) -> list[Character]:
    spelling = fold(text)
    if names.exact(known, text):
        return []
    if spelling == PARTY:
        group = [each for each in known if not each.npc]
    elif spelling.endswith("*"):
        # The space in `Orc *` stays, which leaves Orchid out.
        group = [each for each in known if f"{fold(each.name)} ".startswith(spelling[:-1])]
    else:
        return _seen([each for each in known if re.sub(r" \d+$", "s", fold(each.name)) == spelling])
    if not group:
        raise RulesError(f"No one here matches {quoted(text)}. /party shows who is here.")
    return _seen(group)


def _seen(group: list[Character]) -> list[Character]:
    """A group takes in the hidden only when it has no one else, so that none is given away by accident."""
    return [each for each in group if not each.hidden] or group
