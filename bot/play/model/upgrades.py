"""Shapes that a release stored, brought up to today's as they are read: in pieces, and in events' changes.

A field that is added with a default needs nothing here. One that is renamed, moved or given another meaning
needs an `Upgrade`, which then stays for good.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from bot.play.model.changes import Change, differences
from bot.play.model.pieces import kind_of
from bot.play.model.shapes import Document


class Upgrade(NamedTuple):
    kind: str
    #: A key that only the old shape has, at any depth. JSON without it is passed over unread.
    old_key: str
    #: It alters a document in place, and must leave one of today's as it is. An event's changes come as
    #: two documents, before and after, which hold only what changed. So it must not count on any other
    #: field, and a key that it makes up must follow from the old entry alone.
    apply: Callable[[Document], None]


#: Oldest first.
UPGRADES: list[Upgrade] = []


def _needed(key: str, text: str) -> list[Upgrade]:
    return [each for each in UPGRADES if key.startswith(f"{each.kind}:") and f'"{each.old_key}"' in text]


def read_piece(key: str, text: str) -> str:
    """A stored piece's JSON, as today's code would store it."""
    if not (upgrades := _needed(key, text)):
        return text
    document = json.loads(text)
    for upgrade in upgrades:
        upgrade.apply(document)
    return kind_of(key).model_validate(document).model_dump_json(exclude_defaults=True)


def read_changes(text: str | None) -> list[Change]:
    """An event's changes, as today's code would record them."""
    by_piece = defaultdict(list)
    for key, path, before, after in json.loads(text or "[]"):
        by_piece[key].append(Change(key, tuple(path), before, after))
    return [each for key, changes in by_piece.items() for each in _upgraded(key, changes, text or "")]


def _upgraded(key: str, changes: list[Change], text: str) -> Iterator[Change]:
    if not (upgrades := _needed(key, text)):
        return iter(changes)
    before = _document([(change.path, change.before) for change in changes])
    after = _document([(change.path, change.after) for change in changes])
    for upgrade in upgrades:
        for document in (before, after):
            if document is not None:
                upgrade.apply(document)
    return differences(key, before, after)


def _document(values: list[tuple[tuple[str, ...], Document | None]]) -> Document | None:
    """As much of a piece as these paths tell."""
    document: Document = {}
    for path, value in values:
        if not path:
            return value
        holder = document
        for step in path[:-1]:
            holder = holder.setdefault(step, {})
        if value is not None:
            holder[path[-1]] = value
    return document
