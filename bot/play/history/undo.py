"""Taking an action back: alone, or with the later ones that depended on it."""

import json
from collections.abc import Awaitable, Callable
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
from bot.play.table.transaction import Saving, apart, rulebook, settle
from bot.play.table.visit import Visit
from bot.storage import events
from bot.storage.database import Connection
from bot.storage.events import Event
from rules.errors import OpenError, RulesError

Finding: TypeAlias = Callable[[Connection, Table], Awaitable[Event]]

MOST_LATER = 200
#: Seconds of the processor's time for playing later actions again.
_PATIENCE = 4.0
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
    async def work(table: Table) -> Saving:
        async with visit.reading() as connection:
            past = await _read(connection, table, find)
        while True:
            try:
                return await visit.in_a_thread(_decide, table.afresh(past.now), past, agreed)
            except NotLoaded as wanted:
                # A later action reads a shelf.
                async with visit.reading() as connection:
                    past = replace(past, now=await shelves.fetch(connection, past.now, wanted.kind, None))

    return await apart(visit, work)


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
                    rulebooks[change.before] = await rulebook(connection, table.stored, change.before)
    concerned = {key for each in (event, *later) for key in each.subjects.split()}
    now = await shelves.with_pieces(connection, table.stored, concerned)
    return Past(table.visit, now, event, later, rulebooks)


def _decide(table: Table, past: Past, agreed: str) -> Saving:
    try:
        reversal = past.reverse(_PATIENCE)
    except TooSlow:
        raise OpenError(_TOO_FAR_BACK) from None
    rights.require_still_held(table, reversal.step, reversal.pieces)
    if not reversal.dependants or (agreed == _digest(reversal) and _may_take_all(table, reversal)):
        return _carry_out(table, past, reversal)
    question = _question(table, reversal)

    async def ask(connection: Connection) -> Report:
        return question

    return ask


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


def _carry_out(table: Table, past: Past, reversal: Reversal) -> Saving:
    undone = [step.event for step in reversal.taken_back]
    amended = [(event, json.dumps(changes)) for event, changes in reversal.amended]

    changes = moments.changes_between(table.stored.pieces, reversal.pieces)
    for key in {change.key for change in changes}:
        table.state.restore(key, json.loads(read_piece(key, reversal.pieces.get(key, "null"))))
    table.rulebook = past.rulebooks.get(table.chosen_rules.rulebook)
    table.subjects.update(key for event in undone for key in event.subjects.split())
    settled = settle(table, notices.notice(table, undone, changes), undoable=False)
    fades = tuple(map(cards.fading, undone))

    async def save(connection: Connection) -> Report:
        await events.mark_undone(connection, undone)
        await events.amend(connection, amended)
        return replace(await settled.save(connection), fades=fades)

    return save
