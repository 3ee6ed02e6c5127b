"""One ruleset out of several documents: a file, the game that it extends or borrows from, and house rules."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from rules import systems
from rules.errors import RulesError
from rules.loading.document import Document, entries, parse
from rules.sheets.declaration import SECTIONS, Source, Value
from rules.sheets.paths import Place, is_whole, place_of

_SHARED_FIELDS = ("label", "short", "aliases", "group")
_REPLACES = {"stats": "inputs", "inputs": "stats"}
_WORD = re.compile(r"\[[^\]]*\]|([a-z_][a-z0-9_]*)(\()?")


@dataclass
class Draft:
    document: Document
    #: For each section and key that was overridden, where its rule came from until then.
    earlier: dict[Place, Source] = field(default_factory=dict)
    #: The fields and table cells that were overridden.
    changed: set[Place] = field(default_factory=set)
    #: The sections and keys that came with the procedure.
    borrowed: set[Place] = field(default_factory=set)

    def override(self, changes: Document) -> None:
        for name, value in changes.items():
            if name in SECTIONS and isinstance(value, dict) and isinstance(self.document.get(name, {}), dict):
                for key, entry in value.items():
                    self._override_entry(name, key, entry)
            else:
                self.document[name] = value

    def _override_entry(self, section: str, key: str, entry: Any) -> None:
        siblings = self.document.setdefault(section, {})
        old = siblings.get(key)
        replaced = entries(self.document, _REPLACES.get(section, ""))
        if old is None and isinstance(replaced.get(key), dict):
            old = {name: value for name, value in replaced.pop(key).items() if name in _SHARED_FIELDS}
        if not (isinstance(old, dict) and isinstance(entry, dict)):
            siblings[key] = entry
            return
        if "source" not in entry:
            self.earlier.setdefault((section, key), old.get("source", "table"))
            self.changed.update(_leaves((section, key), entry))
        self.borrowed.discard((section, key))
        siblings[key] = merged(_kept(section, old, entry), {"source": "table"} | entry, (section, key))

    def borrow(self, game: str) -> None:
        """Add what the game's procedure reads and this document lacks, and what that reads in turn."""
        lender = parse(systems.source(game))
        waiting = [_home(lender, name) for name in systems.procedure(game).needs]
        while waiting:
            if (home := waiting.pop(0)) is None or not isinstance(self.document.get(home[0], {}), dict):
                continue
            section, key = home
            lent, own = lender[section][key], entries(self.document, section).get(key)
            if isinstance(own, dict) and section in ("settings", "weapon"):
                kept = {name: value for name, value in lent.items() if name not in ("source", "note")}
                self.document[section][key] = kept | own
            elif own is None and not self._has_value(section, key):
                self.document.setdefault(section, {})[key] = lent
                self.borrowed.add(home)
                waiting += _reads(lender, lent)

    def _has_value(self, section: str, key: str) -> bool:
        """A sheet's own input or stat serves as well as a setting or a combat formula of that name."""
        sections = ("settings", "inputs", "stats", "combat")
        return section in sections and any(key in entries(self.document, other) for other in sections)


def merged(old: Document, new: Document, place: Place = ()) -> Document:
    return old | {
        key: merged(old[key], value, (*place, key))
        if isinstance(value, dict) and isinstance(old.get(key), dict) and not is_whole((*place, key))
        else value
        for key, value in new.items()
    }


def _kept(section: str, old: Document, entry: Document) -> Document:
    """What still holds of an entry under these changes."""
    stale = set()
    if "formula" in entry and section != "reactions":  # A reaction's note is printed with its reward.
        stale.add("note")
    if section == "rolls" and entry.keys() & {"dice", "bonus"}:
        stale |= {"formula", "note"}
    return {name: value for name, value in old.items() if name not in stale}


def _leaves(place: Place, value: object) -> Iterator[Place]:
    if isinstance(value, dict) and not is_whole(place):
        for key, inner in value.items():
            yield from _leaves((*place, key), inner)
    else:
        yield place


def _home(lender: Document, name: str) -> Place | None:
    """Where a name is declared, if it is something that a game lends: never part of a character's sheet."""
    places = [("settings", name), ("combat", name)]
    if name.startswith("weapon_"):
        places.append(("weapon", name.removeprefix("weapon_")))
    return next((place for place in places if place[1] in entries(lender, place[0])), None)


def _reads(lender: Document, entry: Document) -> Iterator[Place | None]:
    for formula in (entry.get("formula", ""), *entry.get("rows", {}).values()):
        for name, called in _WORD.findall(str(formula)):
            if called:
                yield ("tables", name) if name in entries(lender, "tables") else None
            elif name:
                yield _home(lender, name)


def overlay(document: Document, house: Iterable[tuple[str, Value]]) -> Document:
    """House rules as a document to lay over another. One whose entry has left the game is passed over."""
    changes: Document = {}
    for path, value in house:
        place = place_of(path)
        if len(place) < 3 or place[1] not in entries(document, place[0]):
            continue
        try:
            branch = changes
            for step in place[:-1]:
                branch = branch.setdefault(step, {})
            branch[place[-1]] = json.loads(str(value)) if is_whole(place) else value
        except (AttributeError, TypeError, ValueError, RecursionError):
            raise RulesError(f"The house rule {path} can't be read. Reset it, then set it again.") from None
    return changes
