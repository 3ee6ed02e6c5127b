"""The form that lists a game's inputs, for someone who doesn't know them by heart."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

from bot.play.characters import editing
from bot.play.model.pieces import Character
from bot.play.reports.report import Report, reference
from bot.play.table import names
from bot.play.table.table import Table
from bot.play.table.transaction import action, view
from rules.errors import RulesError
from rules.sheets.declaration import Input, Value
from rules.sheets.sheet import Sheet
from rules.shorthand.prose import in_quotes
from rules.shorthand.typed import LONGEST_TEXT
from rules.text.spelling import fold, show

#: A form has five fields, of which the name and the text take two.
_MOST_MENUS, _MOST_CHOICES = 3, 25
# With a capital, these can't be an input's key.
_NAME, _STATS, _TICKS = "Name", "Stats", "Ticks"


class Field(NamedTuple):
    key: str
    label: str
    value: str
    choices: tuple[str, ...] = ()
    hint: str = ""
    long: bool = False
    optional: bool = False
    #: A menu in which any number may be ticked. Its value has those that are, between commas.
    several: bool = False


class Form(NamedTuple):
    title: str
    reference: str
    fields: tuple[Field, ...]


@view
def for_new(table: Table, name: str, *, npc: bool, count: int, hidden: bool) -> Form:
    editing.names_to_create(table, name, npc=npc or hidden, count=count)
    fields = (Field(_NAME, "Name", names.tidy(name)), *_inputs(Sheet(table.rules)))
    return Form("New character", reference("create", int(npc), count, int(hidden)), fields)


@view
def for_edit(table: Table, name: str | None) -> Form:
    character, *others = table.being_built(None) if name is None else [table.own(name)]
    if others:
        raise RulesError("A form is for one character. Name one, or give stats to change them all.")
    return _for_editing(table, character)


@view
def for_edit_by_id(table: Table, id: str) -> Form:
    character = table.character(id)
    table.require_control(character)
    table.concerns(character)
    return _for_editing(table, character)


def _for_editing(table: Table, character: Character) -> Form:
    fields = tuple(_inputs(_as_entered(table, character)))
    if not fields:
        raise RulesError(f"{table.rules.name} has nothing to fill in. Give any change in the stats option.")
    return Form(character.name, reference("edit", character.id, _stamp(character)), fields)


@action
def create(table: Table, npc: str, count: str, hidden: str, *, filled: Mapping[str, str]) -> Report:
    stats = _changed(Sheet(table.rules), filled)
    with handing_back(stats):
        return editing.make(
            table, filled[_NAME], stats, npc=npc == "1", count=int(count), hidden=hidden == "1"
        )


@action
def edit(table: Table, id: str, stamp: str, *, filled: Mapping[str, str]) -> Report:
    character = table.character(id)
    table.require_control(character)
    if stamp != _stamp(character):
        raise RulesError(
            f"{character.name} was changed while that form was open. Open it again, so as to lose nothing."
        )
    stats = _changed(_as_entered(table, character), filled)
    with handing_back(stats):
        return editing.change(table, character, stats, editing.Switches(), in_form=True)


def _stamp(character: Character) -> str:
    return f"{crc32(repr(sorted(character.inputs.items())).encode()):x}"


def _as_entered(table: Table, character: Character) -> Sheet:
    return replace(table.sheet(character), modifiers=())


def _inputs(sheet: Sheet) -> Iterator[Field]:
    """Numbers are lines of one text. Choices are menus, since typing one on a phone is slow."""
    inputs = sheet.ruleset.declared.inputs
    menus, ticked = _layout(inputs)
    text = "\n".join(
        _line(sheet, key) + (f"  ({', '.join(map(show, entry.choices))})" if entry.choices else "")
        for key, entry in inputs.items()
        if key not in menus + ticked and sheet.shows(key)
    )
    if len(text) > LONGEST_TEXT:
        raise RulesError("This game has too many inputs for a form. Give them in the stats option.")
    if text:
        hint = "Change what follows each colon, and leave the rest."
        yield Field(_STATS, "Stats", text, hint=hint, long=True)
    for key in menus:
        yield Field(key, inputs[key].label, str(sheet[key]), inputs[key].choices)
    if ticked:
        groups = {inputs[key].group for key in ticked}
        label = groups.pop() if len(groups) == 1 else "Other choices"
        choices = tuple(_tick(key, value) for key in ticked for value in _alternatives(inputs[key]))
        now = ",".join(tick for key in ticked if (tick := _tick(key, sheet[key])) in choices)
        yield Field(_TICKS, label, now, choices, "Tick any that apply.", several=True)


def _layout(inputs: Mapping[str, Input]) -> tuple[list[str], list[str]]:
    """The inputs that get a menu each, and those that share a list to tick, as far as a form has room."""
    every = _layout_of(inputs)
    optional = [key for key, entry in inputs.items() if entry.optional and _alternatives(entry)]
    # A list that had only some of the optional ones would seem to be all that there are.
    if set(optional) <= {*every[0], *every[1]}:
        return every
    return _layout_of({key: entry for key, entry in inputs.items() if not entry.optional})


def _layout_of(inputs: Mapping[str, Input]) -> tuple[list[str], list[str]]:
    lists = Counter(entry.choices for entry in inputs.values())
    pickable = [key for key, entry in inputs.items() if 0 < len(_alternatives(entry)) < _MOST_CHOICES]
    # Inputs with the same choices, such as seven kinds of training, read best side by side.
    unique = [key for key in pickable if inputs[key].choices and lists[inputs[key].choices] == 1]
    room = _MOST_MENUS if unique == pickable and len(unique) <= _MOST_MENUS else _MOST_MENUS - 1
    longest = sorted(unique, key=lambda key: -len(inputs[key].choices))[:room]
    rest = [key for key in pickable if key not in longest]
    sizes = accumulate(len(_alternatives(inputs[key])) for key in rest)
    ticked = [key for key, size in zip(rest, sizes, strict=True) if size <= _MOST_CHOICES]
    return [key for key in unique if key in longest], ticked


def _alternatives(entry: Input) -> list[Value]:
    """What an input can be set to besides its default, unless it is typed."""
    if isinstance(entry.default, bool):
        return [not entry.default]
    return [choice for choice in entry.choices if choice != entry.default]


def _tick(key: str, value: Value) -> str:
    return f"{key}: {show(value)}"


def _line(sheet: Sheet, key: str) -> str:
    label = sheet.ruleset.label(key)
    # A label is read back as stats are, so one with a comma or a digit in it gives way to its key.
    readable = sheet.ruleset.stat_names.get(label) == key and label.replace(" ", "").isalpha()
    value = sheet[key] if sheet.ruleset.declared.inputs[key].text else show(sheet[key]).replace("−", "-")
    return f"{label if readable else key}: {value}"


def _typed_lines(sheet: Sheet, stats: str) -> Iterator[str]:
    """Each line without its list of choices. A text has its whole line, and counts only if it changed."""
    rules = sheet.ruleset
    for typed in stats.splitlines():
        name, _, text = (part.strip() for part in typed.partition(":"))
        key = rules.stat_names.get(name) or ""
        if key not in rules.declared.inputs or not rules.declared.inputs[key].text:
            yield re.sub(r"  \([^()]*\)", "", typed)
        elif text != sheet[key]:
            yield f"{name}: {in_quotes(text)}"


def _changed(sheet: Sheet, filled: Mapping[str, str]) -> str:
    """What differs from the form as it opened, as a line of stats. The rest was left alone, not entered."""
    inputs = sheet.ruleset.declared.inputs
    typed = _typed_lines(sheet, filled.get(_STATS, ""))
    chosen = [_tick(key, value) for key, value in filled.items() if key in inputs and value]
    named: list[str] = []
    if _TICKS in filled:
        ticks = [tick for tick in filled[_TICKS].split(",") if tick]
        named = [tick.partition(":")[0] for tick in ticks]
        chosen += [
            *ticks,
            *(_tick(key, inputs[key].default) for key in _layout(inputs)[1] if key not in named),
        ]
    # Two ticks for one input are both kept, to be refused.
    once = [key for key in inputs if named.count(key) < 2]
    opened = {fold(text) for key in once for text in ("", _line(sheet, key), _tick(key, sheet[key]))}
    return ", ".join(part.strip() for part in (*typed, *chosen) if fold(part) not in opened)


@contextmanager
def handing_back(stats: str) -> Iterator[None]:
    """A form closes when it is sent, so an error hands back what was entered."""
    try:
        yield
    except RulesError as error:
        if not stats:
            raise
        raise RulesError(
            f"{error.message}\nHere is what you entered, to paste into the stats option:", excerpt=stats
        ) from None
