"""A campaign's pieces while an action works on them, and what it changed."""

import json
from collections.abc import Iterator, Mapping
from typing import TypeVar, cast

from bot.play.model.changes import Change, differences
from bot.play.model.pieces import KINDS, Piece, kind_of
from bot.play.model.shapes import Document
from bot.play.model.upgrades import read_piece

P = TypeVar("P", bound=Piece)


class State:
    """Pieces are parsed when first asked for, and changed in place."""

    def __init__(self, stored: Mapping[str, str]) -> None:
        self._stored = dict(stored)
        self._open: dict[str, Piece | None] = {}

    def get(self, kind: type[P], id: object = "") -> P | None:
        return cast(P | None, self.piece(f"{kind.kind}:{id}"))

    def all(self, kind: type[P]) -> list[P]:
        """Oldest first."""
        start = f"{kind.kind}:"
        keys = sorted({key for keys in (self._stored, self._open) for key in keys if key.startswith(start)})
        return [cast(P, piece) for key in keys if (piece := self.piece(key))]

    def everything(self) -> list[Piece]:
        return [piece for kind in KINDS.values() for piece in self.all(kind)]

    def piece(self, key: str) -> Piece | None:
        if key not in self._open and key in self._stored:
            # An upgrade is no change of the action's, so it is stored only along with one.
            self._stored[key] = read_piece(key, self._stored[key])
            self._open[key] = kind_of(key).model_validate_json(self._stored[key])
        return self._open.get(key)

    def put(self, piece: P) -> P:
        self._open[piece.key] = piece
        return piece

    def remove(self, piece: Piece) -> None:
        self._open[piece.key] = None

    def document(self, key: str) -> Document | None:
        piece = self.piece(key)
        return piece.document() if piece else None

    def restore(self, key: str, document: Document | None) -> None:
        self._open[key] = None if document is None else kind_of(key).model_validate(document)

    def changed(self) -> dict[str, str | None]:
        """The new JSON of each piece that differs from what is stored, or None for one that is gone."""
        now = {
            key: piece.model_dump_json(exclude_defaults=True) if piece else None
            for key, piece in self._open.items()
        }
        return {key: text for key, text in now.items() if text != self._stored.get(key)}

    def has_changed(self, piece: Piece) -> bool:
        return any(self.differences({piece.key: piece.model_dump_json(exclude_defaults=True)}))

    def differences(self, changed: Mapping[str, str | None]) -> Iterator[Change]:
        for key, text in changed.items():
            before = read_piece(key, self._stored.get(key, "null"))
            yield from differences(key, json.loads(before), json.loads(text or "null"))
