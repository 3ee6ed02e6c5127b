"""Reading the characters of a spreadsheet, once its layout is known."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bot.play.files import checking
from bot.play.files.character_entries import Standing
from bot.play.files.spreadsheets import cells, entry_cells
from bot.play.files.spreadsheets.entry_cells import EntryCell
from bot.play.files.spreadsheets.grids import Row
from bot.play.files.spreadsheets.headings import NAME, OWN, POSSIBLE_NAME, Column, Headings, is_of_foes
from bot.play.files.spreadsheets.layouts import Layout
from bot.play.model.pieces import Weapon
from bot.play.table import names
from rules.errors import RulesError
from rules.sheets.declaration import Value
from rules.sheets.ruleset import Ruleset
from rules.sheets.values import read_value, yes_or_no
from rules.shorthand.abilities import read_armament
from rules.shorthand.belongings import take_ammunition
from rules.shorthand.effects import clauses_of, split_type, type_names
from rules.shorthand.typed import Changes
from rules.text.faults import Faults
from rules.text.spelling import did_you_mean, fold, listed, quoted, show, squash

_TOTALS = ("total", "totals", "subtotal", "grandtotal", "sum", "average", "mean")
_MOST_HINTS = 8


@dataclass
class Reading:
    """What one character's cells ask for."""

    number: int
    name: str = ""
    standing: Standing = field(default_factory=Standing)
    auto_defend: bool | None = None
    changes: Changes = field(default_factory=Changes)
    #: By the slot of their columns.
    weapons: dict[int, list[Weapon]] = field(default_factory=dict)
    weapon_fields: dict[int, dict[str, Value]] = field(default_factory=dict)
    weapon_extras: dict[int, dict[str, object]] = field(default_factory=dict)
    entries: list[EntryCell] = field(default_factory=list)


class Spreadsheet:
    def __init__(self, rules: Ruleset, known: Headings, layout: Layout) -> None:
        self._rules, self._known, self.layout = rules, known, layout
        records = [row for row in layout.records if not _is_ruled_off(row)]
        self._totals = [row for row in records[2:] if _is_total(row)]
        self._rows = [row for row in records if row not in self._totals]
        below = [self._cells_under(index) for index in range(len(layout.headings))]
        self._columns = self._with_one_name(known.settled(layout.headings, below))

    def _cells_under(self, index: int) -> list[str]:
        return [row.cells[index] for row in self._rows if index < len(row.cells)]

    def _with_one_name(self, columns: list[Column | None]) -> list[Column | None]:
        possible = [index for index, column in enumerate(columns) if column == POSSIBLE_NAME]
        if len(possible) > 1:
            which = listed(map(self.layout.heading, possible))
            raise RulesError(f"The characters' names could be in {which}. Head the right one “name”.")
        if not possible and NAME not in columns:
            raise RulesError('Nothing there is called “name”. Give each one, as in {"name": "Mira"}.')
        return [NAME if column == POSSIBLE_NAME else column for column in columns]

    @property
    def is_a_bestiary(self) -> bool:
        return is_of_foes(self.layout.headings[self._columns.index(NAME)])

    @property
    def says_whose(self) -> bool:
        """Whether it has a column that tells the party from NPCs."""
        return any(Column("own", key) in self._columns for key in Standing._fields)

    def place(self, number: int, *keys: str) -> str:
        """A character's place, and that of the first of these keys that the file has."""
        present = [column and column.key for column in self._columns]
        index = next((present.index(key) for key in keys if key in present), None)
        return self._place(number, index)

    def _place(self, number: int, index: int | None) -> str:
        record = self.layout.record(number)
        record = record[0].upper() + record[1:]
        return record if index is None else f"{record}, {self.layout.heading(index)}"

    def read(self, faults: Faults) -> Iterator[Reading]:
        """Each character that has a name, with those of its cells that are sound."""
        self._refuse_twins(faults)
        for row in self._rows:
            if not self.layout.sheet and any(row.cells[len(self._columns) :]):
                advice = (
                    "It has more cells than there are headings. Put quotes round text with a comma in it."
                )
                faults.add(self._place(row.number, len(self._columns)), advice)
            elif (reading := self._read(row, faults)).name:
                yield reading
            elif any(self._filled(row)):
                advice = f"The name is empty. Fill it in, or delete the {self.layout.unit}."
                faults.add(self.place(row.number, "name"), advice)

    def _refuse_twins(self, faults: Faults) -> None:
        firsts: dict[Column, int] = {}
        for index, column in enumerate(self._columns):
            if column and not column.may_repeat and (first := firsts.setdefault(column, index)) < index:
                place = self._place(self.layout.top, index) if self.layout.top else self.layout.heading(index)
                faults.add(place, f"It means the same as {self.layout.heading(first)}. Keep one.")
        faults.refuse_if_any()

    def _filled(self, row: Row) -> Iterator[tuple[int, Column, str]]:
        for index, (column, text) in enumerate(zip(self._columns, row.cells, strict=False)):
            # A character may be called anything, and its export must bring it back.
            if column and text and (column == NAME or not cells.is_blank(text)):
                yield index, column, text

    def _read(self, row: Row, faults: Faults) -> Reading:
        reading = Reading(row.number)
        for index, column, text in self._filled(row):
            if column.may_repeat:
                each_one = entry_cells.each_in(text) if column.kind == "entries" else [text]
                place = self._place(row.number, index)
                reading.entries += (EntryCell(column.key, each, place) for each in each_one)
                continue
            try:
                self._take(reading, column, text)
            except RulesError as error:
                faults.add(self._place(row.number, index), error.in_one_line)
        for slot, fields in reading.weapon_fields.items():
            weapons = reading.weapons.get(slot, [])
            if len(weapons) == 1:
                weapons[0].fields |= fields
            elif slot not in reading.weapons or weapons:
                given = listed((self._rules.declared.weapon[key].label for key in fields), "and")
                faults.add(self.place(row.number), f"Name one weapon for its {given}, or leave that out.")
        for slot, extras in reading.weapon_extras.items():
            weapons = reading.weapons.get(slot, [])
            reading.weapons[slot] = [each.model_copy(update=extras) for each in weapons]
            if not weapons:
                given = listed(extras, "and")
                faults.add(self.place(row.number), f"Name a weapon for its {given}, or leave that out.")
        return reading

    def _take(self, reading: Reading, column: Column, text: str) -> None:
        if column.kind == "stat":
            value_text = text if self._is_text(column) else cells.bare(text)
            reading.changes.set(self._rules, column.key, value_text, creating=True)
        elif column.kind == "weapon field":
            self._take_weapon_field(reading, column, text)
        elif column.kind == "weapon extra":
            reading.weapon_extras.setdefault(column.slot, {})[column.key] = self._extra(column.key, text)
        elif column.names_a_weapon:
            weapons = reading.weapons[column.slot] = []
            is_only_a_name = column.kind != "weapon"
            weapons += (
                [Weapon(name=names.clean(text))] if is_only_a_name else cells.weapons(self._rules, text)
            )
        elif column == NAME:
            reading.name = text
        elif column.key == "owner":
            reading.standing = reading.standing._replace(owner=checking.user_id(text))
        elif (switch := yes_or_no(cells.bare(text))) is None:
            raise RulesError(f"It takes yes or no, not {quoted(text)}.")
        elif column.key == "auto_defend":
            reading.auto_defend = switch
        else:
            reading.standing = reading.standing._replace(**{column.key: switch})

    def _take_weapon_field(self, reading: Reading, column: Column, text: str) -> None:
        """Dice may have their type of damage after them, as in `1d8 slashing`."""
        entry = self._rules.declared.weapon[column.key]
        fields: dict[str, Value] = {}
        dice, type = split_type(self._rules, fold(text[:600]))
        if entry.dice and type:
            text = dice
            # In some games, the type is one of a weapon's fields.
            fields, types = read_armament(self._rules, show(type))
            if types:
                reading.weapon_extras.setdefault(column.slot, {}).setdefault("types", types)
        typed = text if entry.text else cells.bare(text, dice=bool(entry.dice))
        fields[column.key] = read_value(self._rules, entry, typed)
        reading.weapon_fields.setdefault(column.slot, {}).update(fields)

    def _is_text(self, column: Column) -> bool:
        entry = self._rules.declared.inputs.get(column.key)
        return entry is not None and entry.text

    def _extra(self, key: str, text: str) -> object:
        each_one = clauses_of(text)
        if key == "types":
            return [type_names(self._rules).get(each) or squash(each)[:40] for each in each_one]
        unread, ammunition = take_ammunition(self._rules, ", ".join(f"fires {each}" for each in each_one))
        if unread:
            raise RulesError("Say what a shot takes, as in 1 arrow.")
        return ammunition or {}

    def how_it_was_read(self) -> Iterator[str]:
        read: dict[str, None] = {}
        remarked, measured = [], []
        for index, (column, heading) in enumerate(zip(self._columns, self.layout.headings, strict=True)):
            if column:
                label = self._known.label(column)
                is_plain = column.kind == "entry" or squash(label) == squash(heading)
                read[label if is_plain else f"{quoted(heading)} as {label}"] = None
                is_a_value = column.kind == "stat" and not self._is_text(column)
                if is_a_value and any(map(cells.has_remark, self._cells_under(index))):
                    remarked.append(label)
                if is_a_value and any(map(cells.has_unit, self._cells_under(index))):
                    measured.append(label)
        yield f"Read, with a character in each {self.layout.unit}: {listed(read, 'and', 30)}."
        if remarked:
            yield f"Remarks in brackets were left out of {listed(remarked, 'and')}."
        if measured:
            yield f"Units were left out of {listed(measured, 'and')}, and nothing was converted."

    def warnings(self) -> Iterator[str]:
        """What was in the file and was not read."""
        labels = [entry.label for entry in self._rules.stats.values()] + list(OWN.values())
        width = max((len(row.cells) for row in self._rows), default=0)
        headings = self.layout.headings + [""] * (width - len(self._columns))
        unknown = [
            index
            for index, heading in enumerate(headings)
            if not any(self._columns[index : index + 1]) and (heading or any(self._cells_under(index)))
        ]
        for index in unknown[:_MOST_HINTS]:
            yield f"Not read: {self.layout.heading(index)}.{self._hint(headings[index], labels)}"
        if unknown[_MOST_HINTS:]:
            yield f"Not read either: {listed(map(self.layout.heading, unknown[_MOST_HINTS:]), 'and')}."
        for row in self._totals[:3]:
            yield f"Not read: {self.layout.record(row.number)}, which sums up the others."

    def _hint(self, heading: str, labels: list[str]) -> str:
        if not heading:
            return " It has no heading."
        if (column := self._known.column(heading)) and column.describes_a_weapon:
            return " It needs a weapon's name beside it, headed “weapon”."
        return did_you_mean(heading, labels)


def _is_ruled_off(row: Row) -> bool:
    """A line of dashes, as under the headings of a table in a chat."""
    return sum(map(bool, row.cells)) > 1 and all(map(cells.is_blank, row.cells))


def _is_total(row: Row) -> bool:
    """A word such as Total, and only numbers beside it."""
    label, *rest = [cell for cell in row.cells if cell] or [""]
    return squash(label[:200]) in _TOTALS and not any(char.isalpha() for cell in rest for char in cell)
