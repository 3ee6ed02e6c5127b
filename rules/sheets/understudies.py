"""One sheet in place of many, so that what was worked out from it serves again.

Every blow gives a character a new sheet, though a roll reads little of it. An understudy stands for all of
a character's sheets that are in the same states, and agree on every name that has been read so far. It
passes each name on to the sheet that it was last cast for. So a name that is read for the first time has
its true value, and tells sheets apart from then on.
"""

from collections.abc import Hashable

from rules.sheets.declaration import Value
from rules.sheets.sheet import Sheet, Spoiled, StatModifier


class _Understudy(Sheet):
    """It is for rolls, which read names. It has no inputs, pins, losses or wounds of its own to look at."""

    #: The sheet that it was last cast for.
    real: Sheet

    def __init__(self, sheet: Sheet, read: dict[str, None]) -> None:
        modifiers = _not_in_stats(sheet)
        super().__init__(sheet.ruleset, modifiers=modifiers, conditions=sheet.conditions, counts=sheet.counts)
        self._read, self._states = read, sheet._states

    @property
    def original(self) -> Sheet:
        return self.real

    def _find(self, key: str) -> Value | Spoiled:
        value = self.real._find(key)
        self._read[key] = None
        return value


def _not_in_stats(sheet: Sheet) -> tuple[StatModifier, ...]:
    """The modifiers that do more than move a stat of the sheet. What the others do shows in its names."""
    stats, reach = sheet.ruleset.stats.keys(), sheet.ruleset.reach
    return tuple(
        each for each in sheet.modifiers if each.dice or each.once or not stats >= {*reach(each.key)}
    )


class Understudies:
    """For one role, such as that of the target of attacks."""

    def __init__(self) -> None:
        #: The names, in the order that they were first read.
        self._read: dict[str, None] = {}
        self._by_likeness: dict[Hashable, _Understudy] = {}
        self._by_sheet: dict[Hashable, _Understudy] = {}

    def of(self, character: str, sheet: Sheet) -> Sheet:
        """For a sheet outside an attack. It is true of that sheet until the character's next is asked for."""
        key = character, sheet, len(self._read)
        if key not in self._by_sheet:
            self._by_sheet[key] = self._cast(character, sheet)
        understudy = self._by_sheet[key]
        understudy.real = sheet
        return understudy

    def _cast(self, character: str, sheet: Sheet) -> _Understudy:
        borne = _not_in_stats(sheet), sheet.conditions, sheet._states, sheet.counts
        likeness = character, borne, *map(sheet._find, self._read)
        if likeness not in self._by_likeness:
            self._by_likeness[likeness] = _Understudy(sheet, self._read)
        return self._by_likeness[likeness]
