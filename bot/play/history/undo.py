"""Taking an action back, from the changes that its event recorded."""

import json
from collections.abc import Iterator
from dataclasses import replace

from bot.play.characters import roster
from bot.play.combat import fights, reactions, turns
from bot.play.history import reversal
from bot.play.model import limits
from bot.play.model.changes import Change
from bot.play.model.pieces import Campaign, Character, Fight, PendingAttack, Rules
from bot.play.model.upgrades import read_changes
from bot.play.reports import sentences
from bot.play.reports.lines import Line, Person, tell
from bot.play.reports.report import Report
from bot.play.status import effects
from bot.play.table.table import Table
from bot.play.table.transaction import commit, present, take
from bot.play.table.visit import Visit
from bot.storage import events
from bot.storage.database import Connection
from bot.storage.events import Event
from rules.errors import RulesError
from rules.text.spelling import fold, quoted

_MOST_FADED = 12


async def undo_last(visit: Visit, user_id: int | None) -> Report:
    async with visit.database.writing() as connection:
        table = present(await take(connection, visit))
        if user_id not in (None, visit.user_id):
            table.require_gm("undo what someone else did")
        event = await events.last_undoable(connection, table.stored.id, user_id or visit.user_id)
        if event is None:
            raise RulesError("There is nothing left to undo. A roll that changed nothing stays in /history.")
        return await _undo(connection, table, event)


async def undo(visit: Visit, interaction_id: str) -> Report:
    async with visit.database.writing() as connection:
        table = present(await take(connection, visit))
        event = await events.find(connection, int(interaction_id))
        if event is None or event.campaign_id != table.stored.id or event.changes is None:
            raise RulesError("That action is no longer on record here, so it can't be undone.")
        notice = await _undo(connection, table, event)
    # The card that was pressed must stop looking true. An edit tells no one, so the notice is posted too.
    original = Report.from_json(event.report)
    faded = tuple(replace(each, style="small") for each in original.veiled()[:_MOST_FADED])
    then = (replace(notice, then=()), *notice.then)
    return Report(
        tell("(undone) {title}", title=original.headline.for_players),
        faded,
        private=event.private,
        then=then,
        outdates=notice.outdates,
    )


async def _undo(connection: Connection, table: Table, event: Event) -> Report:
    original, changes = Report.from_json(event.report), read_changes(event.changes)
    if event.user_id != table.visit.user_id:
        table.require_gm("undo what someone else did")
    if event.dice:
        table.require_gm("undo an action that rolled dice. Ask one to press Undo on its card")
    if event.undone:
        raise RulesError("That has been undone already.")
    _require_rights_still(table, changes)
    since = await events.standing_since(connection, event)
    for later in since:
        if reversal.depends(later, event, changes):
            unseen = later.private and later.user_id != table.visit.user_id and not table.is_gm
            what = "A private action" if unseen else quoted(Report.from_json(later.report).plain_title)
            raise RulesError(f"{what} came later and depends on this. Undo that first, then this.")

    for later, lessened in reversal.lessened_healing(table.state, changes, since):
        await events.amend(connection, later, json.dumps(lessened))
    reversal.reverse(table.state, changes)
    _require_sense(table, changes)
    for character in table.characters:
        effects.keep_time(character, table.fight_of(character) if character.effects else None)
    await events.mark_undone(connection, event)
    table.subjects.update(event.subjects.split())
    lines = (
        *_results(table, changes),
        tell("Undone by {person}", person=Person(table.visit.user_id)).small(),
    )
    report = Report(
        tell("Undone: “{title}”", title=original.headline.for_players), lines, private=event.private
    )
    return await commit(
        connection, table, replace(report, then=tuple(_reopened(table, changes))), undoable=False
    )


def _require_rights_still(table: Table, changes: list[Change]) -> None:
    """Someone who is no longer a GM, or a character's player, can't undo what they did as one."""
    for change in changes:
        if change.key.startswith((Rules.kind, Campaign.kind)):
            needs_gm = not table.visit.manages_server
        elif change.key.startswith(Character.kind):
            needs_gm = not _is_theirs_to_change(table, change)
        else:
            needs_gm = change.key.startswith(Fight.kind) and change.before is None
        if needs_gm:
            table.require_gm("undo that")


def _is_theirs_to_change(table: Table, change: Change) -> bool:
    now = (table.state.document(change.key) if change.path else change.before or change.after) or {}
    owner = change.before if change.path == ("owner",) else now.get("owner")
    # A hidden NPC yields its name to a player's newcomer.
    yielded = change.path == ("name",) and bool(now.get("npc"))
    return owner == table.visit.user_id or yielded or change.shape.kept.changed_by == "anyone"


def _require_sense(table: Table, changes: list[Change]) -> None:
    """Refuse an undo whose result no command could have made."""
    roster.require_room(table, 0)
    for character in table.known:
        if any(change.key == character.key and change.path in ((), ("name",)) for change in changes):
            roster.admit(table, character)  # A hidden namesake yields, as it does to a new character.
    for character in table.characters:
        if any(change.key == character.key for change in changes):
            _require_sound(character)
    holders: dict[str, Character] = {}
    for character in table.characters:
        if (first := holders.setdefault(fold(character.name), character)) is not character:
            hidden = (first.hidden or character.hidden) and not table.is_gm
            raise RulesError(
                f"Ask a {table.rules.declared.gm} to undo that."
                if hidden
                else f"That would make two characters called {character.name}. Rename the present one first."
            )
    limits.require_kept(table.state, [each._replace(after=each.before) for each in changes])
    fighting = [id for fight in table.state.all(Fight) for id in fight.fighters]
    if len(fighting) > len(set(fighting)):
        raise RulesError("That would put someone in two fights. Take them out of the newer one first.")
    # Whoever is in a fight, or in an attack that waits, has been seen.
    for id in (
        *fighting,
        *(id for blow in table.state.all(PendingAttack) for id in (blow.attacker, blow.target)),
    ):
        table.need(
            Character, id, "Someone in that has been deleted since, so it can't be undone."
        ).hidden = False
    if any(change.key.startswith(Rules.kind) for change in changes) and not reversal.swaps_rulebook(changes):
        table.rules.summary()  # Building them raises if another house rule needs the one that is undone.


def _require_sound(character: Character) -> None:
    if not character.npc:
        character.hidden = character.shared = False


def _results(table: Table, changes: list[Change]) -> Iterator[Line]:
    if reversal.swaps_rulebook(changes):
        yield tell("The earlier rules are back.")
        return
    keys = {change.key for change in changes if change.path[:1] in ((), ("lost",), ("wounds",))}
    for character in table.characters:
        if character.key in keys:
            yield sentences.health(character, table.sheet(character))


def _reopened(table: Table, changes: list[Change]) -> Iterator[Report]:
    """The attacks that wait again, and the turns that resume, need their buttons back."""
    for change in changes:
        kind, _, id = change.key.partition(":")
        if kind == PendingAttack.kind and (blow := table.state.get(PendingAttack, id)):
            yield reactions.prompt_again(table, blow)
        fight = table.state.get(Fight, id) if kind == Fight.kind else None
        if fight and fight.turn != (change.after or {}).get("turn"):
            yield turns.announce(table, fight, [])
        if fight and fight is table.fight and change.after is None:
            yield fights.live_tracker(table)
