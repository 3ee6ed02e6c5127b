"""Deleting characters, with all that waits on them."""

from bot.play.combat import turns
from bot.play.model import references
from bot.play.model.pieces import Character
from bot.play.reports.lines import all_of, line, tell
from bot.play.reports.report import KEEP, Offer, Report, reference
from bot.play.status.consequences import Narrative
from bot.play.table.table import Table
from bot.play.table.transaction import action, view
from bot.play.table.visit import Visit
from bot.storage import events
from rules.errors import RulesError


@view
def ask_to_delete(table: Table, name: str | None) -> Report:
    character = table.own(name)
    offers = (Offer("Delete", reference("delete_character", character.id), "danger"), KEEP)
    said = line("Its sheet, weapons and effects go with it. Undo can bring it back.")
    return Report(f"Delete {character.name}?", (said,), "asking", offers, private=True)


@action
def delete(table: Table, id: str) -> Report:
    character = table.character(id)
    table.require_control(character)
    then = dismiss(table, [character])
    return Report(tell("{who} is deleted", who=character), private=character.hidden, then=then)


def dismiss(table: Table, leaving: list[Character]) -> tuple[Report, ...]:
    """Remove characters and all that waits on them. The reports are of turns that begin as a result."""
    table.concerns(*leaving)
    begun = turns.leave(Narrative(table, silent=True), leaving)
    references.forget(table.state, {character.key for character in leaving})
    return begun


async def clear_npcs(visit: Visit, ending: str) -> Report:
    """Delete the NPCs of the fight that this event ended."""
    async with visit.database.reading() as connection:
        event = await events.find(connection, int(ending))
    return await _clear_npcs(visit, event.subjects.split() if event else [])


@action
def _clear_npcs(table: Table, keys: list[str]) -> Report:
    table.require_gm("clear NPCs away")
    npcs = [each for each in table.characters if each.npc and each.key in keys and not table.fight_of(each)]
    if not npcs:
        raise RulesError("Those NPCs are gone already, or fighting again.")
    dismiss(table, npcs)
    seen = line(*all_of([npc for npc in npcs if not npc.hidden], 30)).seen()
    return Report(tell("NPCs cleared away"), (seen,))
