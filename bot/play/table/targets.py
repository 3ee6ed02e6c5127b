"""Reading a list of characters: `Mira, Tor`, `party`, `foes`, `Goblin *`, `Goblin 2 and 3`."""

import re
from collections.abc import Callable, Iterator
from typing import Protocol, TypeAlias

from bot.play.model.pieces import Character, Fight, NameTag
from bot.play.table import names
from rules.errors import OpenError, RulesError
from rules.text import nouns
from rules.text.spelling import fold, quoted

PARTY = "party"
Wanted: TypeAlias = Callable[[Character], bool]

_SEPARATOR = re.compile(r"[,;，]|(?<![^\s,;，])(?:and|&)(?=\s)", re.IGNORECASE)


class Company(Protocol):
    """As much of a table as a list of names needs."""

    @property
    def name_tags(self) -> list[NameTag]: ...

    @property
    def fight(self) -> Fight | None: ...

    def character(self, id: str) -> Character: ...

    def find(self, name: str) -> Character: ...


def read(text: str, table: Company, wanted: Wanted | None = None) -> list[Character]:
    """Someone's own name always means them, whatever else it could mean. Sides are those of the fight."""
    known = table.name_tags
    found: dict[str, Character] = {}
    for part in parts(text, known):
        group = [table.character(tag.id) for tag in _group(part, known, table.fight)]
        found |= {each.id: each for each in _seen(_narrowed(group, wanted)) or [table.find(part)]}
    return list(found.values())


def parts(text: str, known: list[NameTag], is_other: Callable[[str], bool] | None = None) -> Iterator[str]:
    """The list's items. `is_other` knows whole names besides the characters'."""
    spellings, stem = {fold(each.name) for each in known}, ""

    def is_whole(name: str) -> bool:
        return fold(name) in spellings or bool(is_other and is_other(name))

    for name in _split(text, is_whole):
        if name.isdecimal() and not names.exact(known, name):
            name = stem + name
        stem = name.rstrip("0123456789") if name[-1:].isdigit() else ""
        yield name


def _split(text: str, is_whole: Callable[[str], bool]) -> list[str]:
    """A name may hold a comma or an `and`, so the longest whole name wins."""
    pieces = _pieces(text)
    if is_whole(text) or not pieces:
        return [text.strip()]
    found, first = [], 0
    while first < len(pieces):
        start, last = pieces[first].start, first
        for index in range(first + 1, len(pieces)):
            if pieces[index].stop - start > 2 * names.LONGEST_NAME:
                break
            if is_whole(text[start : pieces[index].stop]):
                last = index
        name, end = text[start : pieces[last].stop], pieces[last].stop
        apart = [text[piece] for piece in pieces[first : last + 1]]
        if len(apart) > 1 and all(map(is_whole, apart)):
            found += _one_or_several(text[:start], name, apart, text[end:])
        else:
            found.append(name)
        first = last + 1
    return found


def _pieces(text: str) -> list[slice]:
    cuts = [0, *(place for found in _SEPARATOR.finditer(text) for place in found.span()), len(text)]
    pieces = []
    for start, stop in zip(cuts[::2], cuts[1::2], strict=True):
        if piece := text[start:stop].strip():
            start = text.index(piece, start)
            pieces.append(slice(start, start + len(piece)))
    return pieces


def _one_or_several(before: str, name: str, apart: list[str], after: str) -> list[str]:
    """A whole name whose pieces are whole names too. Semicolons say which is meant."""
    if ";" in name:
        return apart
    if before.rstrip()[-1:] in ("", ";") and after.lstrip()[:1] in ("", ";"):
        return [name]
    before, after = (
        re.sub(r"(?i)(?:[\s,;，&]|\band\b)+$", "", before),
        re.sub(r"(?i)^(?:[\s,;，&]|and\b)+", "", after),
    )
    one, several = ("; ".join(filter(None, (before, *middle, after))) for middle in ([name], apart))
    raise OpenError(
        f"{quoted(name)} could be one character or {len(apart)}. Write one of these:\n"
        f"• For one: {one}\n• For {len(apart)}: {several}"
    )


def _group(text: str, known: list[NameTag], fight: Fight | None) -> list[NameTag]:
    spelling = fold(text)
    if names.exact(known, text):
        return []
    if spelling == PARTY:
        group = [each for each in known if not each.npc]
    elif spelling.endswith("*"):
        # The space in `Orc *` stays, which leaves Orchid out.
        group = [each for each in known if f"{fold(each.name)} ".startswith(spelling[:-1])]
        group = group or names.by_later_words(known, spelling[:-1])
    else:
        numbered = [each for each in known if re.sub(r" \d+$", "s", fold(each.name)) == spelling]
        return numbered or _side(spelling, known, fight) or _by_a_later_plural(spelling, known)
    if not group:
        raise RulesError(f"No one here matches {quoted(text)}. /party shows who is here.")
    return group


def _by_a_later_plural(spelling: str, known: list[NameTag]) -> list[NameTag]:
    """`skulkers`, unless that is part of someone's own name."""
    if names.is_too_long(spelling):
        return []
    singulars = sorted(form for form in nouns.forms(spelling) if len(form) < len(spelling))
    group = next(filter(None, (names.by_later_words(known, each) for each in singulars)), [])
    return group if group and names.match(known, spelling) is None else []


def _side(spelling: str, known: list[NameTag], fight: Fight | None) -> list[NameTag]:
    if fight is None:
        return []
    return [each for each in known if each.id in fight.fighters and fold(fight.group_of(each)) == spelling]


def _seen(group: list[Character]) -> list[Character]:
    """A group takes in the hidden only when it has no one else, so that none is given away by accident."""
    return [each for each in group if not each.hidden] or group


def _narrowed(group: list[Character], wanted: Wanted | None) -> list[Character]:
    return list(filter(wanted, group)) or group
