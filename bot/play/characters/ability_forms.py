"""The form for an ability, whose fields are the parts of its line."""

from collections.abc import Mapping

from bot.play.characters import abilities
from bot.play.characters.forms import Field, Form, handing_back
from bot.play.reports.report import Report, reference
from bot.play.table import names
from bot.play.table.table import Table
from bot.play.table.transaction import action, view
from bot.play.table.visit import Visit
from rules.errors import RulesError
from rules.text.spelling import words

_NAME = "name"


async def add_or_ask(visit: Visit, name: str, whose: str | None) -> Report | Form:
    """One from the game's list needs no form."""
    return await _form(visit, name, whose) or await abilities.add(visit, name, "", whose)


@view
def _form(table: Table, name: str, whose: str | None) -> Form | None:
    rules = table.rules
    character, *others = table.being_built(whose)
    stored = names.exact(character.abilities.values(), name)
    if abilities.listed_key(rules, name) and not stored:
        return None
    if others:
        raise RulesError("A form is for one character. Name one, or give the ability's line as stats.")
    defence, roll = (words(next(iter(keys), "")) for keys in (rules.declared.defences, rules.declared.rolls))
    rolled = " or ".join(filter(None, (defence and f"vs {defence}", roll and f"save {roll} 12")))
    fields = (
        Field(_NAME, "Name", names.clean(name)),
        Field("roll", "Attack or save", "", hint=f"Such as {rolled or 'always hits'}"[:100], optional=True),
        Field(
            "amount",
            "Damage or healing",
            "",
            hint="Such as 2d6 fire, half on miss; or heal 1d8",
            optional=True,
        ),
        Field("price", "Cost and uses", "", hint="Such as cost 2, or 3 uses per fight", optional=True),
        Field(
            "rest",
            "Effects, and anything else",
            stored.line if stored else "",
            hint="Such as attacks +1, 2 rounds",
            long=True,
        ),
    )
    return Form(f"{character.name}: an ability", reference("ability", character.id), fields)


@action
def submit(table: Table, id: str, *, filled: Mapping[str, str]) -> Report:
    character = table.character(id)
    table.require_control(character)
    table.concerns(character)
    line = ", ".join(text.strip() for key, text in filled.items() if key != _NAME and text.strip())
    with handing_back(line):
        return abilities.teach(table, [character], filled[_NAME], line)
