"""The monsters and the ready-made characters that come with a game."""

from typing import Annotated

from pydantic import Field, StringConstraints

from rules.sheets.declaration.basics import Entry, Label, Note

_LinesByName = Annotated[dict[Label, Note], Field(max_length=20)]


class StatBlock(Entry):
    #: As someone would type them in /character create. A monster's health may be dice.
    stats: Annotated[str, StringConstraints(max_length=1000)] = ""
    #: Each as it would be typed in /weapon add, or in /ability add.
    weapons: _LinesByName = {}
    abilities: _LinesByName = {}
