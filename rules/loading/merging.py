"""One ruleset out of several documents: a file, the game that it extends or borrows from, and house rules."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from rules.errors import RulesError
from rules.loading.document import Document, entries
from rules.sheets.declaration import PARTS, SECTIONS, Source, Value
from rules.sheets.paths import Place, is_whole, place_of

_SHARED_FIELDS = ("label", "short", "aliases", "group")
_REPLACES = {"stats": "inputs", "inputs": "stats"}


@dataclass
class Merged:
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
            elif name in PARTS and isinstance(value, dict) and isinstance(self.document.get(name), dict):
                self.changed.update(_leaves((name,), value))
                self.document[name] = merged(_kept(name, self.document[name], value), value)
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
    if section == "rolls" and entry.keys() & {"dice", "bonus", "test"}:
        stale |= {"formula", "note"}
    if section == "rolls" and "damage" in entry:
        stale.add("test")
    if section == "attack" and "damage" in entry:
        stale.add("damage_test")
    return {name: value for name, value in old.items() if name not in stale}


def _leaves(place: Place, value: object) -> Iterator[Place]:
    if isinstance(value, dict) and not is_whole(place):
        for key, inner in value.items():
            yield from _leaves((*place, key), inner)
    else:
        yield place


def overlay(document: Document, house: Iterable[tuple[str, Value]]) -> Document:
    """House rules as a document to lay over another. One whose entry has left the game is passed over."""
    changes: Document = {}
    for path, value in house:
        place = place_of(path)
        is_of_an_entry = len(place) > 2 and place[1] in entries(document, place[0])
        is_of_a_part = len(place) == 2 and place[0] in PARTS and place[0] in document
        if not (is_of_an_entry or is_of_a_part):
            continue
        try:
            branch = changes
            for step in place[:-1]:
                branch = branch.setdefault(step, {})
            branch[place[-1]] = json.loads(str(value)) if is_whole(place) else value
        except (AttributeError, TypeError, ValueError, RecursionError):
            raise RulesError(f"The house rule {path} can't be read. Reset it, then set it again.") from None
    return changes
