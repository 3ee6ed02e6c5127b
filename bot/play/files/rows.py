"""Characters as the rows of a spreadsheet, and back."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bot.play.files import checking, formats, grids
from bot.play.files.character_entries import Standing
from bot.play.files.grids import Grid, Row
from bot.play.model.pieces import Character
from bot.play.table.table import Table
from rules.errors import RulesError
from rules.sheets.declaration import Value
from rules.sheets.ruleset import Ruleset
from rules.sheets.sheet import Sheet
from rules.sheets.values import whole, yes_or_no
from rules.shorthand.typed import Changes, typed_stats
from rules.text.faults import Faults
from rules.text.spelling import did_you_mean, listed, quoted, squash

#: The columns that every game has, by their spelling. A stat that shares one is headed `stat hidden`.
_OWN = {squash(heading): heading for heading in ("name", "owner", *formats.SWITCHES)}
_TOTALS = ("total", "totals", "subtotal", "grandtotal", "sum", "average", "mean")
_ALIASES = {"character": "name", "charactername": "name", "ownerid": "owner"}


class Column(NamedTuple):
    #: One of `_OWN`, or a key of `typed_stats`.
    key: str
    is_stat: bool


_NAME = Column("name", False)


@dataclass
class Reading:
    """What one row asks for."""

    number: int
    name: str = ""
    standing: Standing = field(default_factory=Standing)
    auto_defend: bool | None = None
    changes: Changes = field(default_factory=Changes)


def write(table: Table, characters: list[Character]) -> bytes:
    declared = table.rules.declared
    sheets = [table.sheet(each) for each in characters]
    pinned = [key for key in declared.stats if any(sheet.pinned(key) for sheet in sheets)]
    stats = [*declared.inputs, *(f"max {key}" if key in declared.tracks else key for key in pinned)]
    headings = [
        *_OWN.values(),
        *(f"stat {key}" if squash(key) in _OWN else key for key in stats),
        *(f"current {key}" for key in declared.tracks),
    ]
    rows: list[list[Value]] = [
        [
            character.name,
            # A spreadsheet would round the bare number.
            f"<@{character.owner}>" if character.owner else "",
            *(getattr(character, switch) for switch in formats.SWITCHES),
            *map(sheet.base, declared.inputs),
            *(sheet.pins[key] if sheet.pinned(key) else "" for key in pinned),
            *(_current(sheet, key) for key in declared.tracks),
        ]
        for character, sheet in zip(characters, sheets, strict=True)
    ]
    return grids.write([headings, *([_cell(value) for value in row] for row in rows)])


def _cell(value: Value) -> str | int:
    return ("yes" if value else "no") if isinstance(value, bool) else value


def _current(sheet: Sheet, track: str) -> Value:
    """Empty where only an effect, which a row doesn't carry, lets it be so high."""
    bare = replace(sheet, modifiers=()) if sheet.modifiers else sheet
    try:
        return left if (left := sheet.current(track)) <= bare.number(track) else ""
    except RulesError:
        return ""


def _unformatted(text: str) -> str:
    """`3` for the `3.0` or `3E+00` that a column's format makes of it. It may be a choice, or a yes."""
    scientific = re.fullmatch(r"[+-]?[0-9](?:[.,][0-9]{1,9})?[eE]\+0[0-9]", text)
    number = whole(str(float(text.replace(",", "."))) if scientific else text[:200])
    return text if number is None else str(number)


class Spreadsheet:
    """A file's rows, under the headings that fit the game best."""

    def __init__(self, rules: Ruleset, candidates: list[Grid]) -> None:
        self._rules, self._stats = rules, typed_stats(rules)
        headed = [
            (grid, row)
            for grid in candidates
            for row in grid.rows[: grids.MOST_ROWS_ABOVE]
            if _NAME in map(self._column, row.cells)
        ]
        if not headed:
            example = ", ".join(["name", *list(rules.declared.inputs)[:2]])
            broken = all(grid.fault for grid in candidates) and candidates and candidates[0].fault
            raise RulesError(
                broken or f"That file has no column headed “name”. Start it with a row such as: {example}"
            )
        self._grid, self._headings = max(
            headed, key=lambda pair: len(set(map(self._column, pair[1].cells)) - {None})
        )
        if self._grid.fault:
            raise RulesError(self._grid.fault)
        self._columns = [self._column(cell) for cell in self._headings.cells]
        self._other_sheets = [
            grid.sheet for grid in candidates if grid.sheet != self._grid.sheet and grid.rows
        ]
        # Lists that were pasted together each bring their headings.
        self._rows = [
            row
            for row in self._grid.rows
            if row.number > self._headings.number and row.cells != self._headings.cells
        ]
        self._totals = [row for row in self._rows[2:] if self._is_total(row)]
        self._rows = [row for row in self._rows if row not in self._totals]

    def _is_total(self, row: Row) -> bool:
        """A word such as Total, and only numbers beside it."""
        label, *rest = filter(None, row.cells)
        return squash(label[:200]) in _TOTALS and not any(char.isalpha() for cell in rest for char in cell)

    def _column(self, heading: str) -> Column | None:
        spelling = squash(heading[:200])
        if spelling in _OWN:
            return Column(_OWN[spelling], False)
        if key := self._stats.get(spelling) or self._stats.get(spelling.removeprefix("stat")):
            return Column(key, True)
        return Column(_ALIASES[spelling], False) if spelling in _ALIASES else None

    def place(self, number: int, *keys: str) -> str:
        """A row, and the first of these columns that the file has."""
        present = [column and column.key for column in self._columns]
        index = next((present.index(key) for key in keys if key in present), None)
        return f"Row {number}" if index is None else f"Row {number}, {self._describe(index)}"

    def _describe(self, index: int) -> str:
        heading = "".join(self._headings.cells[index : index + 1])
        return f"column {grids.letter(index)}" + (f" {quoted(heading)}" if heading else "")

    def read(self, faults: Faults) -> Iterator[Reading]:
        """Each row that has a name, with those of its cells that are sound."""
        for index, column in enumerate(self._columns):
            if column and (first := self._columns.index(column)) < index:
                place = f"Row {self._headings.number}, {self._describe(index)}"
                faults.add(place, f"It means the same as {self._describe(first)}. Keep one.")
        faults.refuse_if_any()
        for row in self._rows:
            if not self._grid.sheet and any(row.cells[len(self._columns) :]):
                advice = (
                    "It has more cells than there are headings. Put quotes round text with a comma in it."
                )
                faults.add(f"Row {row.number}, {self._describe(len(self._columns))}", advice)
            elif (reading := self._read(row, faults)).name:
                yield reading
            elif any(column and cell for column, cell in zip(self._columns, row.cells, strict=False)):
                faults.add(
                    self.place(row.number, "name"), "The name is empty. Fill it in, or delete the row."
                )

    def _read(self, row: Row, faults: Faults) -> Reading:
        reading = Reading(row.number)
        for index, (column, text) in enumerate(zip(self._columns, row.cells, strict=False)):
            if column and text:
                try:
                    self._take(reading, column, text)
                except RulesError as error:
                    faults.add(f"Row {row.number}, {self._describe(index)}", error.message)
        return reading

    def _take(self, reading: Reading, column: Column, text: str) -> None:
        plain = _unformatted(text)
        if column.is_stat:
            reading.changes.set(self._rules, column.key, plain[:600], creating=True)
        elif column.key == "name":
            reading.name = text
        elif column.key == "owner":
            reading.standing = reading.standing._replace(owner=checking.user_id(text))
        elif (switch := yes_or_no(plain[:200])) is None:
            raise RulesError(f"It takes yes or no, not {quoted(text)}.")
        elif column.key == "auto_defend":
            reading.auto_defend = switch
        else:
            reading.standing = reading.standing._replace(**{column.key: switch})

    def warnings(self) -> Iterator[str]:
        """What was in the file and was not read."""
        labels = [entry.label for entry in self._rules.stats.values()] + list(_OWN.values())
        width = max(len(row.cells) for row in (self._headings, *self._rows))
        headings = self._headings.cells + [""] * (width - len(self._columns))
        unknown = [
            index
            for index, heading in enumerate(headings)
            if not self._column(heading)
            and (heading or any(any(row.cells[index : index + 1]) for row in self._rows))
        ]
        for index in unknown[:8]:
            hint = did_you_mean(headings[index], labels) if headings[index] else " It has no heading."
            yield f"Not read: {self._describe(index)}.{hint}"
        if unknown[8:]:
            yield f"Not read either: {listed(map(self._describe, unknown[8:]), 'and')}."
        for row in self._totals[:3]:
            yield f"Not read: row {row.number}, which sums up the others."
        if self._other_sheets:
            others = listed(map(quoted, self._other_sheets), "or")
            yield f"Only the sheet {quoted(self._grid.sheet)} was read, not {others}."
