"""Erasing what is stored about a person, in every campaign at once."""

import asyncio
from typing import NamedTuple

from bot.play.campaign import removal
from bot.play.model import references
from bot.play.model.pieces import Board, Fight
from bot.play.privacy import past, traces
from bot.play.privacy.old_names import SOMEONE, OldNames
from bot.play.privacy.redaction import Redaction, without_id
from bot.play.reports.lines import Line, Strong, line, small
from bot.play.reports.report import KEEP, Live, Offer, Report, reference
from bot.play.table import shelves
from bot.play.table.table import Table
from bot.play.table.transaction import look, take
from bot.play.table.visit import Visit
from bot.storage import people
from bot.storage.database import Connection
from bot.storage.events import Event
from bot.storage.stored import Stored
from rules.text.spelling import counted, listed

#: More would need a second page, and this card has none.
_MOST_TOLD = 8


class Plan(NamedTuple):
    """An erase from one campaign. It holds for as long as the pieces and the history are as they were."""

    stored: Stored
    history: tuple[object, ...]
    pieces: dict[str, str | None]
    events: list[Event]
    ends_undo: bool
    outdates: list[Live]


async def ask_to_erase(visit: Visit) -> Report:
    stakes = []
    async with visit.database.reading() as connection:
        for campaign_id in await people.campaigns_of(connection, visit.user_id):
            if table := await look(connection, await traces.call_on(connection, visit, campaign_id)):
                stakes += _at_stake(table)
    lines = (
        line(
            "Your characters, macros and history will be deleted, in every server. ",
            Strong("This can't be undone."),
        ),
        *stakes[:_MOST_TOLD],
        *(
            [small(f"And {counted(len(stakes) - _MOST_TOLD, 'more campaign')}.")]
            if stakes[_MOST_TOLD:]
            else []
        ),
        small(
            "Where you have played, no one can undo an earlier action. /privacy export saves a copy first."
        ),
    )
    offers = (Offer("Erase everything", reference("erase"), "danger"), KEEP)
    return Report("Erase all that is stored about you?", lines, "asking", offers, private=True)


def _at_stake(table: Table) -> list[Line]:
    gm, user_id = table.gm_title, table.visit.user_id
    owned = [each.name for each in table.characters if each.owner == user_id]
    losses = [f"{listed(owned, 'and', 3)} will be deleted."] if owned else []
    if table.campaign.gms == [user_id]:
        losses.append(f"It stays, with no {gm} until someone with Manage Server uses /campaign gm.")
    elif table.is_gm:
        losses.append(f"You will no longer be a {gm}.")
    return [line(Strong(table.campaign.name), f": {' '.join(losses)}")] if losses else []


async def erase(visit: Visit) -> Report:
    """It records no event, which would hold the id again."""
    # The search and the rewriting are slow, so they come before the transaction.
    plans = {}
    async with visit.database.reading() as connection:
        for campaign_id in await people.campaigns_of(connection, visit.user_id):
            if table := await look(connection, await traces.call_on(connection, visit, campaign_id)):
                plans[campaign_id] = await _plan(connection, await shelves.whole(connection, table))
        rolls = await people.events_with(connection, None, [str(visit.user_id)])
    rolls = await asyncio.to_thread(_redacted, Redaction(visit.user_id), rolls)
    outdates: list[Live] = []
    async with visit.database.writing() as connection:
        # Always in one order, so that two people who erase at once can't each wait for the other's lock.
        for campaign_id, plan in plans.items():
            if table := await take(connection, await traces.call_on(connection, visit, campaign_id)):
                outdates += await _carry_out(connection, await shelves.whole(connection, table), plan)
        await people.rewrite(connection, rolls)
        await people.remove(connection, visit.user_id, SOMEONE)
    lines = (
        line("Tableside now stores nothing about you. Your next command starts a new record."),
        small("Messages that it has posted are Discord's, and stay until they are deleted there."),
    )
    return Report("Erased", lines, "good", private=True, outdates=tuple(outdates)).settled()


async def _plan(connection: Connection, table: Table) -> Plan:
    user_id, campaign_id = table.visit.user_id, table.stored.id
    history = await people.fingerprint(connection, campaign_id)
    found = await traces.find(connection, table)
    if table.rules_if_sound:
        removal.dismiss(table, found.characters)
    references.forget(table.state, {references.person_key(user_id), *found.keys})
    references.reword(table.state, str(user_id), lambda text: without_id(text, user_id))
    _hand_on_turns(table)
    changed = table.state.changed()
    outdates = [Live(board.home, board.channel, board.shows) for board in table.state.all(Board) if changed]
    # Undo trusts that it sees every later change, so with one of them gone, none before it is safe.
    ends_undo = bool(changed) or any(event.changes or event.replay for event in found.events)

    old_names = OldNames(found.names, staying=[each.name for each in table.characters])
    redaction = Redaction(user_id, found.keys, old_names)
    if ends_undo or past.KEY in table.stored.pieces:
        lives = past.write(table, found.lives, found.keys, redaction.text)
        if lives != table.stored.pieces.get(past.KEY):
            changed[past.KEY] = lives
    naming = await people.old_events_naming(connection, campaign_id, old_names.as_stored)
    others = {event.id: event for event in (*found.events, *naming) if event.user_id != user_id}
    events = await asyncio.to_thread(_redacted, redaction, list(others.values()))
    return Plan(table.stored, history, changed, events, ends_undo, outdates)


def _redacted(redaction: Redaction, events: list[Event]) -> list[Event]:
    return [new for old in events if (new := redaction.event(old)) != old]


async def _carry_out(connection: Connection, table: Table, plan: Plan) -> list[Live]:
    """The boards that are out of date as a result."""
    if (plan.stored, plan.history) != (table.stored, await people.fingerprint(connection, table.stored.id)):
        plan = await _plan(connection, table)
    await shelves.save(connection, plan.stored, plan.pieces)
    await people.rewrite(connection, plan.events)
    if plan.ends_undo:
        await people.forget_changes(connection, table.stored.id, table.visit.user_id)
    return plan.outdates


def _hand_on_turns(table: Table) -> None:
    """Without rules that load, no turn can end as it should. So one that was theirs just passes on."""
    for fight in table.state.all(Fight):
        if not fight.fighters:
            table.state.remove(fight)
        elif not fight.acting:
            fight.acting, fighter = min(
                fight.fighters.items(), key=lambda each: (each[1].acted, each[1].rank)
            )
            fighter.acted, fight.turn = fight.round, table.new_id()
