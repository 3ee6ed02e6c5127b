"""The campaign as it stood at one moment, and the steps from one moment to another."""

import json
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from bot.play.model.changes import Change, differences, put_back
from bot.play.model.pieces import Party, kind_of
from bot.play.model.state import State
from bot.play.model.upgrades import read_piece

#: Each piece's JSON, by its key.
Pieces: TypeAlias = Mapping[str, str]


def updated(pieces: Pieces, changed: Mapping[str, str | None]) -> Pieces:
    """None removes a piece."""
    return {key: text for key, text in {**pieces, **changed}.items() if text is not None}


def before(pieces: Pieces, changes: Iterable[Change]) -> Pieces:
    """As they were until these changes."""
    state = State(pieces)
    documents = {}
    for change in changes:
        if change.key not in documents:
            documents[change.key] = state.document(change.key)
        documents[change.key] = put_back(documents[change.key], change)
    for key, document in documents.items():
        state.restore(key, document)
    return updated(pieces, state.changed())


def changes_between(earlier: Pieces, later: Pieces) -> list[Change]:
    changes: list[Change] = []
    for key in sorted({key for key, _ in earlier.items() ^ later.items()}):
        old, new = (json.loads(read_piece(key, pieces.get(key, "null"))) for pieces in (earlier, later))
        if kind_of(key) is Party:
            # It is stored when it first holds something, and no later action depends on that.
            old, new = old or {}, new or {}
        changes += differences(key, old, new)
    return changes
