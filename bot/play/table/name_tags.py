"""Who is in a campaign, without reading every character whole."""

from typing import cast

from pydantic import TypeAdapter

from bot.play.model.pieces import Character, NameTag
from bot.play.model.state import State, keys_of
from bot.storage.stored import Stored
from rules import effort

_READER = TypeAdapter(NameTag)
_BYTES_EACH = 300


def as_stored(stored: Stored) -> dict[str, NameTag]:
    """By key, oldest first. A tag is read again only when its character's JSON has changed."""
    known = cast(dict[str, NameTag], stored.derived.get("name tags") or {})
    keys = keys_of(Character, sorted(stored.pieces))
    texts = [stored.pieces[key] for key in keys]
    tags = [known.get(text) or _read(text) for text in texts]
    stored.derived.keep("name tags", dict(zip(texts, tags, strict=True)), _BYTES_EACH * len(tags))
    return dict(zip(keys, tags, strict=True))


def _read(text: str) -> NameTag:
    effort.take_time(len(text) / 20)
    return _READER.validate_json(text)


def as_played(stored: dict[str, NameTag], state: State) -> list[NameTag]:
    """With whatever has been done to them since, oldest first."""
    tags = dict(stored)
    for key, character in state.opened(Character).items():
        if character:
            tags[key] = NameTag.of(character)
        else:
            tags.pop(key, None)
    return list(map(tags.__getitem__, sorted(tags)))
