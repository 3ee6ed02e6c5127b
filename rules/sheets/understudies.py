"""One sheet in place of many, so that what was worked out from it serves again.

Every blow gives a character a new sheet, though a roll reads little of it. An understudy stands for all of
a character's sheets that have the same things on them, and agree on every name that has been read so far.
It passes each name on to the sheet that it was last cast for. So a name that is read for the first time has
its true value, and tells sheets apart from then on.
"""

from collections.abc import Hashable
from dataclasses import replace

from rules.sheets.declaration import Value
from rules.sheets.sheet import Sheet, Spoiled


class _Understudy(Sheet):
    def __init__(self, sheet: Sheet, read: dict[str, None]) -> None:
        own = replace(sheet, inputs={}, pins={}, lost={})
        vars(self).update(own._fields, _states=sheet._states)
        self._read, self._part = read, own

    def take_on(self, sheet: Sheet) -> None:
        self._part = sheet
        # In place, since the sheets that were made from this one share them.
        for name in ("inputs", "pins", "lost"):
            vars(self)[name].clear()
            vars(self)[name].update(getattr(sheet, name))

    def _find(self, key: str) -> Value | Spoiled:
        self._read[key] = None
        return self._part._find(key)


class Understudies:
    """For one part, such as that of the target of attacks."""

    def __init__(self) -> None:
        #: The names, in the order that they were first read.
        self._read: dict[str, None] = {}
        self._cast: dict[Hashable, _Understudy] = {}

    def of(self, character: str, sheet: Sheet) -> Sheet:
        """For a sheet outside an attack. It is true of that sheet until the character's next is asked for."""
        borne = sheet.modifiers, sheet.conditions, sheet.wounds, sheet._states, sheet.counts
        likeness = character, sheet.npc, borne, *map(sheet._find, self._read)
        understudy = self._cast.get(likeness)
        if understudy is None:
            understudy = self._cast[likeness] = _Understudy(sheet, self._read)
        understudy.take_on(sheet)
        return understudy
