"""A campaign's pieces while an action works on them, and what it changed."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

from bot.play.model.pieces import KINDS, Fight, Piece

P = TypeVar("P", bound=Piece)

Document: TypeAlias = dict[str, Any]


class Change(NamedTuple):
    """One difference: in a whole piece, in a field, or in one entry of a field. None is absence."""

    key: str
    path: tuple[str, ...]
    before: Any
    after: Any

    def overlaps(self, other: "Change") -> bool:
        return self.key == other.key and all(a == b for a, b in zip(self.path, other.path, strict=False))


def read_changes(text: str | None) -> list[Change]:
    return [Change(key, tuple(path), before, after) for key, path, before, after in json.loads(text or "[]")]


class State:
    """Pieces are parsed when first asked for, and changed in place."""

    def __init__(self, stored: Mapping[str, str]) -> None:
        self._stored = stored
        self._open: dict[str, Piece | None] = {}

    def get(self, kind: type[P], id: object = "") -> P | None:
        return cast(P | None, self._piece(f"{kind.kind}:{id}"))

    def all(self, kind: type[P]) -> list[P]:
        """Oldest first."""
        start = f"{kind.kind}:"
        keys = sorted({key for keys in (self._stored, self._open) for key in keys if key.startswith(start)})
        return [cast(P, piece) for key in keys if (piece := self._piece(key))]

    def put(self, piece: P) -> P:
        self._open[piece.key] = piece
        return piece

    def remove(self, piece: Piece) -> None:
        self._open[piece.key] = None

    def document(self, key: str) -> Document | None:
        piece = self._piece(key)
        return piece.model_dump(mode="json", exclude_defaults=True) if piece else None

    def restore(self, key: str, document: Document | None) -> None:
        self._open[key] = None if document is None else _kind(key).model_validate(document)

    def changed(self) -> dict[str, str | None]:
        """The new JSON of each piece that differs from what is stored, or None for one that is gone."""
        now = {
            key: piece.model_dump_json(exclude_defaults=True) if piece else None
            for key, piece in self._open.items()
        }
        return {key: text for key, text in now.items() if text != self._stored.get(key)}

    def differences(self, changed: Mapping[str, str | None]) -> Iterator[Change]:
        for key, text in changed.items():
            before, after = json.loads(self._stored.get(key, "null")), json.loads(text or "null")
            # Every part of a fight depends on the others, so it changes as a whole.
            if before is None or after is None or _kind(key) is Fight:
                yield Change(key, (), before, after)
            else:
                yield from _differences(key, (), before, after)

    def _piece(self, key: str) -> Piece | None:
        if key not in self._open and key in self._stored:
            self._open[key] = _kind(key).model_validate_json(self._stored[key])
        return self._open.get(key)


def _kind(key: str) -> type[Piece]:
    return KINDS[key.partition(":")[0]]


def _differences(key: str, path: tuple[str, ...], before: Document, after: Document) -> Iterator[Change]:
    for name in before | after:
        old, new = before.get(name), after.get(name)
        if not path and isinstance(new if old is None else old, dict):
            yield from _differences(key, (name,), old or {}, new or {})
        elif old != new:
            yield Change(key, (*path, name), old, new)
