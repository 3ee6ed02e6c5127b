"""Reading a list of characters: `Mira, Tor`, `party`, `foes`, `Goblin *`, `Goblin 2 and 3`, `Goblin 1-3`."""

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
_ARTICLES = re.compile(r"(?:all (?:of )?)?(?:the )?")
_RANGE = re.compile(r"(.+) (\d{1,4}) ?(?:-|–|to) ?(\d{1,4})")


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
        return _by_words(spelling, known, fight)
    if not group:
        raise RulesError(f"No one here matches {quoted(text)}. /party shows who is here.")
    return group


def _by_words(spelling: str, known: list[NameTag], fight: Fight | None) -> list[NameTag]:
    if group := _by_plural(spelling, known) or _side(spelling, known, fight):
        return group
    if names.is_too_long(spelling):
        return []
    bare = _ARTICLES.sub("", spelling, count=1)
    group = _by_a_later_plural(spelling, known) or _in_range(spelling, known)
    group = group or (_group(bare, known, fight) if bare != spelling else [])
    # These looser readings give way to part of someone's own name.
    return group if group and names.match(known, spelling) is None else []


def _singulars(spelling: str) -> list[str]:
    if names.is_too_long(spelling.removesuffix("s")):
        return []
    forms = {*nouns.forms(spelling), spelling.removesuffix("s")}
    return sorted(form for form in forms if len(form) < len(spelling))


def _numbered(known: list[NameTag]) -> Iterator[tuple[NameTag, str, int]]:
    """Those whose names end in a number, each with its stem and that."""
    for each in known:
        name = fold(each.name)
        if (stem := names.stem(name)) != name:
            yield each, stem, int(name.removeprefix(stem))


def _by_plural(spelling: str, known: list[NameTag]) -> list[NameTag]:
    singulars = _singulars(spelling)
    return [each for each, stem, _ in _numbered(known) if stem in singulars] if singulars else []


def _by_a_later_plural(spelling: str, known: list[NameTag]) -> list[NameTag]:
    """`skulkers`, for Ditch skulkers."""
    return next(filter(None, (names.by_later_words(known, each) for each in _singulars(spelling))), [])


def _in_range(spelling: str, known: list[NameTag]) -> list[NameTag]:
    """`Bandit 1-3` or `bandits 1 to 3`, of whom some may be gone."""
    typed = _RANGE.fullmatch(spelling)
    if typed is None:
        return []
    stems, numbers = (typed[1], *_singulars(typed[1])), range(int(typed[2]), int(typed[3]) + 1)
    return [each for each, stem, number in _numbered(known) if stem in stems and number in numbers]


def _side(spelling: str, known: list[NameTag], fight: Fight | None) -> list[NameTag]:
    if fight is None:
        return []
    return [each for each in known if each.id in fight.fighters and fold(fight.group_of(each)) == spelling]


def _seen(group: list[Character]) -> list[Character]:
    """A group takes in the hidden only when it has no one else, so that none is given away by accident."""
    return [each for each in group if not each.hidden] or group


def _narrowed(group: list[Character], wanted: Wanted | None) -> list[Character]:
    return list(filter(wanted, group)) or group
