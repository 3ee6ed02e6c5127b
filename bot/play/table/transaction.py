"""Running an action: load the campaign, play, then save the changes with their event, in one transaction."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Collection
from dataclasses import replace
from functools import wraps
from typing import Concatenate, ParamSpec, TypeAlias, TypeVar

from cachetools import LRUCache

from bot.play.model import limits
from bot.play.model.pieces import Board, Character, Fight, Party, RollCall, Rules
from bot.play.reports.report import Live, Offer, Report, reference
from bot.play.table import allowances, highlights, replays, shelves, whispers
from bot.play.table.aftermath import falls, with_falls
from bot.play.table.allowances import Allowance
from bot.play.table.table import Table
from bot.play.table.visit import Visit
from bot.storage import campaigns, events
from bot.storage.campaigns import Stored
from bot.storage.database import Connection
from rules.errors import RulesError

P = ParamSpec("P")
T = TypeVar("T")

Played: TypeAlias = Callable[Concatenate[Visit, P], Awaitable[T]]

# A digest names one text for ever, so no two processes can disagree about these.
_rulebooks: LRUCache[str, str] = LRUCache(maxsize=64)


def action(play: Callable[Concatenate[Table, P], Report]) -> Played[P, Report]:
    """Something that may change the campaign. If it raises, nothing has changed.

    Undo plays it again, so it reads nothing but its table and its arguments, which go into JSON and back.
    """
    return _in_a_transaction(replays.replayable(play), allowances.FOR_ACTING)


def file_action(play: Callable[Concatenate[Table, P], Report]) -> Played[P, Report]:
    """An action whose arguments aren't kept. It must name, with `concerns`, each character that it reads."""
    return _in_a_transaction(play, allowances.FOR_A_FILE)


def _in_a_transaction(
    play: Callable[Concatenate[Table, P], Report], allowance: Allowance
) -> Played[P, Report]:
    @wraps(play)
    async def run(visit: Visit, /, *args: P.args, **kwargs: P.kwargs) -> Report:
        async def carry_out(connection: Connection, table: Table) -> Report:
            table, report = await shelves.run(table, allowance.holding(play, *args, **kwargs), connection)
            return await commit(connection, table, report, replay=replays.record(play, visit, args, kwargs))

        async with visit.database.writing() as connection:
            table = present(await take(connection, visit))
            if not table.rules_are_slow_to_load:
                return await carry_out(connection, table)
        await _load_rules(table)
        async with visit.database.writing() as connection:
            return await carry_out(connection, present(await take(connection, visit)))

    return run


def view(read: Callable[Concatenate[Table, P], T]) -> Played[P, T]:
    """Something that only reads the campaign."""
    return _reading(read, allowances.FOR_READING, in_a_thread=False)


def long_view(read: Callable[Concatenate[Table, P], T]) -> Played[P, T]:
    """One that may take a while, as odds do, and lets other commands go on meanwhile."""
    return _reading(read, allowances.FOR_ODDS, in_a_thread=True)


def _reading(
    read: Callable[Concatenate[Table, P], T], allowance: Allowance, *, in_a_thread: bool
) -> Played[P, T]:
    @wraps(read)
    async def run(visit: Visit, /, *args: P.args, **kwargs: P.kwargs) -> T:
        async with visit.database.reading() as connection:
            table = present(await look(connection, visit))
        work = allowance.holding(read, *args, **kwargs)
        table, found = await shelves.run(table, work, in_a_thread=in_a_thread)
        return _for_visitor(table, found) if isinstance(found, Report) else found  # type: ignore[return-value]

    return run


async def _load_rules(table: Table) -> None:
    """In a thread, and with no writer waiting."""
    await asyncio.to_thread(lambda: table.rules_if_sound)


def present(table: Table | None) -> Table:
    if table is None:
        raise RulesError(
            "There is no campaign in this channel. Start one with /campaign start, "
            "or bring one here with /campaign link."
        )
    return table


async def look(connection: Connection, visit: Visit) -> Table | None:
    table = await _set(connection, visit, await campaigns.load(connection, visit.channel_id, visit.home_id))
    if table and table.rules_are_slow_to_load:
        await _load_rules(table)
    return table


async def take(connection: Connection, visit: Visit) -> Table | None:
    """The table, held against other writers until the transaction ends."""
    stored = await campaigns.take(connection, visit.channel_id, visit.home_id, visit.id)
    return await _set(connection, visit, stored)


async def _set(connection: Connection, visit: Visit, stored: Stored | None) -> Table | None:
    if stored is None:
        return None
    table = Table(visit, stored)
    table.rulebook = await rulebook(connection, stored.id, table.chosen_rules.rulebook)
    return table


async def rulebook(connection: Connection, campaign_id: int, digest: str) -> str | None:
    """The text of an uploaded ruleset. A campaign that plays a built-in game has no digest."""
    if not digest:
        return None
    text = _rulebooks.get(digest)
    if text is None and (text := await campaigns.rulebook(connection, campaign_id, digest)):
        _rulebooks[digest] = text
    return text


async def commit(
    connection: Connection,
    table: Table,
    report: Report,
    *,
    undoable: bool = True,
    asked: str | None = None,
    replay: str | None = None,
) -> Report:
    """Save what changed at the table and record it. The report comes back with its Undo button."""
    changed = table.state.changed()
    fallen = list(falls(table, changed))
    report = replace(with_falls(table, report, fallen), memos=tuple(table.memos))
    changes = list(table.state.differences(changed)) if undoable else []
    limits.require_kept(table.state, changes)
    await shelves.save(connection, table.stored, changed)
    if changes:
        report = replace(report, offers=(*report.offers, Offer("Undo", reference("undo", table.visit.id))))
    report = await record(
        connection,
        table.visit,
        report,
        campaign_id=table.stored.id,
        subjects=table.subjects | changed.keys(),
        changes=json.dumps(changes) if changes else None,
        asked=asked,
        replay=replay,
        told=highlights.of(table, changes, fallen) if changes and not report.private else None,
    )
    stands_on = table.visit.id if changes or replay else None
    return replace(
        _for_visitor(table, report),
        outdates=_outdated(table, changed),
        stands_on=stands_on,
        calls=tuple(key.partition(":")[2] for key in changed if key.startswith(f"{RollCall.kind}:")),
        whisper=whispers.for_the_gms(table, report),
    )


async def record(
    connection: Connection,
    visit: Visit,
    report: Report,
    *,
    campaign_id: int | None = None,
    subjects: Collection[str] = (),
    changes: str | None = None,
    asked: str | None = None,
    replay: str | None = None,
    told: str | None = None,
) -> Report:
    """`told` is its highlights."""
    report = visit.secrets.veil(report)
    event = events.Event(
        interaction_id=visit.id,
        campaign_id=campaign_id,
        user_id=visit.user_id,
        at=visit.at,
        subjects=events.subjects(subjects),
        private=report.private,
        report=report.to_json(),
        dice=json.dumps(visit.die.faces) if visit.die.faces else None,
        changes=changes,
        asked=asked,
        replay=replay,
        highlights=told,
    )
    await events.add(connection, event)
    return replace(report, source=reference("event", visit.id))


def _for_visitor(table: Table, report: Report) -> Report:
    return report.unveiled() if report.private and table.is_gm else table.visit.secrets.veil(report)


def _outdated(table: Table, changed: Collection[str]) -> tuple[Live, ...]:
    if not any(
        key.partition(":")[0] in (Character.kind, Fight.kind, Party.kind, Rules.kind) for key in changed
    ):
        return ()
    return tuple(
        Live(board.home, board.channel, board.shows)
        for board in table.state.all(Board)
        if board.shows == "party"
        or table.state.get(Fight, board.channel)
        or f"fight:{board.channel}" in changed
    )
