"""The form that lists a game's inputs, for someone who doesn't know them by heart."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from bot.play import characters
from bot.play.report import Report, reference
from bot.play.sitting import view
from bot.play.table import Table
from bot.play.visit import Visit
from rules.errors import RulesError
from rules.sheet import Sheet
from rules.spelling import show
from rules.typed import LONGEST_TEXT

_MOST_FIELDS, _MOST_CHOICES = 5, 25
_NAME, _STATS = "Name", "Stats"


class Field(NamedTuple):
    key: str
    label: str
    value: str
    choices: tuple[str, ...] = ()
    hint: str = ""
    long: bool = False


class Form(NamedTuple):
    title: str
    reference: str
    fields: tuple[Field, ...]


@view
def for_new(table: Table, name: str, *, npc: bool, count: int, hidden: bool) -> Form:
    characters.names_to_create(table, name, npc=npc or hidden, count=count)
    fields = (Field(_NAME, "Name", name), *_inputs(Sheet(table.rules), _MOST_FIELDS - 1))
    return Form("New character", reference("create", int(npc), count, int(hidden)), fields)


@view
def for_edit(table: Table, name: str | None) -> Form:
    character = table.own(name)
    fields = _inputs(replace(table.sheet(character), modifiers=()), _MOST_FIELDS)
    return Form(character.name, reference("edit", character.id), fields)


def _inputs(sheet: Sheet, room: int) -> tuple[Field, ...]:
    """The longest lists of choices get a menu each. The other inputs are lines of one text."""
    inputs = sheet.ruleset.declared.inputs
    fitting = [key for key, entry in inputs.items() if 0 < len(entry.choices) <= _MOST_CHOICES]
    menus = sorted(fitting, key=lambda key: -len(inputs[key].choices))[: room - 1]
    text = "\n".join(
        f"{entry.label if sheet.ruleset.stat_names.get(entry.label) == key else key}: "
        + show(sheet[key]).replace("−", "-")
        + (f"  ({', '.join(map(show, entry.choices))})" if entry.choices else "")
        for key, entry in inputs.items()
        if key not in menus
    )
    if len(text) > LONGEST_TEXT:
        raise RulesError("This game has too many inputs for a form. Give them in the stats option.")
    return (
        Field(_STATS, "Stats", text, hint="Change what follows each colon.", long=True),
        *(
            Field(key, inputs[key].label, str(sheet[key]), inputs[key].choices)
            for key in inputs
            if key in menus
        ),
    )


async def create(visit: Visit, npc: str, count: str, hidden: str, *, filled: Mapping[str, str]) -> Report:
    try:
        return await characters.create(
            visit, filled[_NAME], _stats(filled), npc=npc == "1", count=int(count), hidden=hidden == "1"
        )
    except RulesError as error:
        raise _with_text(error, filled) from None


async def edit(visit: Visit, id: str, *, filled: Mapping[str, str]) -> Report:
    try:
        return await characters.edit_by_form(visit, id, _stats(filled))
    except RulesError as error:
        raise _with_text(error, filled) from None


def _stats(filled: Mapping[str, str]) -> str:
    typed = re.sub(r"\([^()\n]*\)", "", filled.get(_STATS, "")).splitlines()
    chosen = [f"{key}: {value}" for key, value in filled.items() if key not in (_NAME, _STATS)]
    return ", ".join(part.strip() for part in (*typed, *chosen) if part.strip())


def _with_text(error: RulesError, filled: Mapping[str, str]) -> RulesError:
    """A form closes when it is sent, so the error hands back what was typed."""
    return RulesError(
        f"{error.message}\nMend this and paste it into the stats option:", excerpt=_stats(filled)
    )
