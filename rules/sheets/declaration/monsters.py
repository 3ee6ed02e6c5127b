"""The monsters that come with a game."""

from typing import Annotated

from pydantic import Field, StringConstraints

from rules.sheets.declaration.basics import Entry, Label, Note

_LinesByName = Annotated[dict[Label, Note], Field(max_length=20)]


class MonsterRule(Entry):
    #: As someone would type them in /character create, but that health may be dice.
    stats: Annotated[str, StringConstraints(max_length=1000)] = ""
    #: Each as it would be typed in /weapon add, or in /ability add.
    weapons: _LinesByName = {}
    abilities: _LinesByName = {}
