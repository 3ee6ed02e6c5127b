"""Taking an action back: alone, or with the later ones that depended on it."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from dataclasses import replace
from typing import TypeAlias
from zlib import crc32

from bot.play.history import cards, moments, notices, rights
from bot.play.history.reversal import Past, Reversal, TooSlow
from bot.play.model.pieces import Rules
from bot.play.model.state import NotLoaded
from bot.play.model.upgrades import read_changes, read_piece
from bot.play.reports.report import Report, reference
from bot.play.table import shelves
from bot.play.table.table import Table
from bot.play.table.transaction import commit, look, present, rulebook, take
from bot.play.table.visit import Visit
from bot.storage import events
from bot.storage.campaigns import Repeated
from bot.storage.database import Connection
from bot.storage.events import Event
from rules.errors import OpenError, RulesError

Finding: TypeAlias = Callable[[Connection, Table], Awaitable[Event]]

MOST_LATER = 200
#: Seconds of the processor's time for playing later actions again: freely, and while other writers wait.
_PATIENCE, _PATIENCE_OF_WRITERS = 5.0, 0.1
_TOO_FAR_BACK = "Too much has happened since then to undo it. Put it right with a command instead."


async def undo_last(visit: Visit, user_id: int | None) -> Report:
    async def find(connection: Connection, table: Table) -> Event:
        if user_id not in (None, visit.user_id):
            table.require_gm("undo what someone else did")
        event = await events.last_undoable(connection, table.stored.id, user_id or visit.user_id)
        if event is None:
            raise OpenError("There is nothing left to undo. A roll that changed nothing stays in /history.")
        return event

    return await _undo(visit, find)


async def undo(visit: Visit, interaction_id: str) -> Report:
    """The Undo button, whose card is replaced by what this gives."""
    notice = await undo_together(visit, interaction_id, "")
    if not notice.fades:
        return notice
    # An edit tells no one, so the notice is posted too.
    then = (replace(notice, then=()), *notice.then)
    return replace(
        notice.fades[0].report, then=then, outdates=notice.outdates, fades=notice.fades, calls=notice.calls
    )


async def undo_together(visit: Visit, interaction_id: str, agreed: str) -> Report:
    """`agreed` stands for the later actions that the visitor was asked about. Any others are asked anew."""

    async def find(connection: Connection, table: Table) -> Event:
        event = await events.find(connection, int(interaction_id))
        if event is None or event.campaign_id != table.stored.id or event.changes is None:
            raise OpenError("That action is no longer on record here, so it can't be undone.")
        return event

    return await _undo(visit, find, agreed)


async def _undo(visit: Visit, find: Finding, agreed: str = "") -> Report:
    """It is worked out first, holding up no one, and again only if the campaign has moved on meanwhile."""
    async with visit.database.reading() as connection:
        if await events.find(connection, visit.id):
            raise Repeated
        table = present(await look(connection, visit))
        newest = await events.newest(connection, table.stored.id)
        past = await _read(connection, table, find)
    stored = table.stored
    past, reversal = await _reverse(past, _PATIENCE, _TOO_FAR_BACK)

    async with visit.database.writing() as connection:
        table = present(await take(connection, visit))
        is_current = (
            table.stored == stored
            and await events.newest(connection, table.stored.id) == newest
            # An erasure records no event.
            and await events.find(connection, past.event.interaction_id) == past.event
        )
        if not is_current:
            past = await _read(connection, table, find)
            advice = "The table moved on while that was being worked out, and nothing changed. Try again."
            past, reversal = await _reverse(past, _PATIENCE_OF_WRITERS, advice, connection)
        table = table.afresh(past.now)
        rights.require_still_held(table, reversal.step, reversal.pieces)
        if reversal.dependants and not (agreed == _digest(reversal) and _may_take_all(table, reversal)):
            return _question(table, reversal)
        return await _carry_out(connection, table, reversal)


async def _read(connection: Connection, table: Table, find: Finding) -> Past:
    event = await find(connection, table)
    rights.require_author(table, event)
    if event.undone:
        raise OpenError("That has been undone already.")
    later = await events.standing_since(connection, event, MOST_LATER + 1)
    if len(later) > MOST_LATER:
        raise OpenError(f"Undo reaches back {MOST_LATER} actions. {_TOO_FAR_BACK}")
    rulebooks = {table.chosen_rules.rulebook: table.rulebook}
    for each in (event, *later):
        if f"{Rules.kind}:" in each.subjects.split():
            for change in read_changes(each.changes):
                if change.path == ("rulebook",) and change.before:
                    rulebooks[change.before] = await rulebook(connection, table.stored.id, change.before)
    concerned = {key for each in (event, *later) for key in each.subjects.split()}
    now = await shelves.with_pieces(connection, table.stored, concerned)
    return Past(table.visit, now, event, later, rulebooks)


async def _reverse(
    past: Past, seconds: float, if_too_slow: str, connection: Connection | None = None
) -> tuple[Past, Reversal]:
    """The past comes back with any shelf that a later action reads."""
    while True:
        try:
            return past, await asyncio.to_thread(past.reverse, seconds)
        except TooSlow:
            raise OpenError(if_too_slow) from None
        except NotLoaded as wanted:
            async with nullcontext(connection) if connection else past.visit.database.reading() as reader:
                past = replace(past, now=await shelves.fetch(reader, past.now, wanted.kind, None))


def _digest(reversal: Reversal) -> str:
    ids = [step.event.interaction_id for step in reversal.dependants]
    return f"{crc32(repr(ids).encode()):x}"


def _may_take_all(table: Table, reversal: Reversal) -> bool:
    try:
        for step in reversal.dependants:
            rights.require_author(table, step.event)
            rights.require_still_held(table, step, reversal.pieces)
    except RulesError:
        return False
    return True


def _question(table: Table, reversal: Reversal) -> Report:
    event, *dependants = (step.event for step in reversal.taken_back)
    agreement = reference("undo_together", event.interaction_id, _digest(reversal))
    return notices.question(table, event, dependants, agreement if _may_take_all(table, reversal) else None)


async def _carry_out(connection: Connection, table: Table, reversal: Reversal) -> Report:
    undone = [step.event for step in reversal.taken_back]
    await events.mark_undone(connection, undone)
    await events.amend(connection, [(event, json.dumps(changes)) for event, changes in reversal.amended])

    changes = moments.changes_between(table.stored.pieces, reversal.pieces)
    for key in {change.key for change in changes}:
        table.state.restore(key, json.loads(read_piece(key, reversal.pieces.get(key, "null"))))
    table.rulebook = await rulebook(connection, table.stored.id, table.chosen_rules.rulebook)
    table.subjects.update(key for event in undone for key in event.subjects.split())

    notice = await commit(connection, table, notices.notice(table, undone, changes), undoable=False)
    return replace(notice, fades=tuple(map(cards.fading, undone)))
