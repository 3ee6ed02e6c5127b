"""Finding a person, and whatever mentions them, across every campaign."""

from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, bindparam, delete, func, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage import events
from bot.storage.models import CampaignRow, EventRow, MacroRow, PieceRow, ShelfRow

# No index finds an id inside a text. In steps, no one statement runs into its time limit.
_EVENTS_AT_ONCE, _TEXTS_AT_ONCE = 50_000, 40
_ROWS_AT_ONCE = 1000
_EVENTS = select(*(getattr(EventRow, name) for name in events.Event._fields))
_REWRITTEN = ("subjects", "report", "asked")


def _mentions(texts: Sequence[str]) -> ColumnElement[bool]:
    columns = (EventRow.subjects, EventRow.report, EventRow.changes, EventRow.asked, EventRow.replay)
    return or_(*(column.contains(text, autoescape=True) for text in texts for column in columns))


async def campaigns_of(connection: AsyncConnection, user_id: int) -> dict[int, int]:
    """Each campaign that holds someone's id anywhere, oldest first, with its server."""
    digits = str(user_id)
    ids: set[int | None] = set()
    for row in (PieceRow, ShelfRow):
        holding = select(row.campaign_id).where(row.state.contains(digits))
        ids.update(await connection.scalars(holding.distinct()))
    for start in range(0, await connection.scalar(select(func.max(EventRow.id))) or 0, _EVENTS_AT_ONCE):
        among = EventRow.id > start, EventRow.id <= start + _EVENTS_AT_ONCE
        query = select(EventRow.campaign_id).where(
            *among, or_(EventRow.user_id == user_id, _mentions([digits]))
        )
        ids.update(await connection.scalars(query.distinct()))
    found = (
        select(CampaignRow.id, CampaignRow.guild_id).where(CampaignRow.id.in_(ids)).order_by(CampaignRow.id)
    )
    return dict((await connection.execute(found)).all())


async def events_by(connection: AsyncConnection, user_id: int, campaign_id: int | None) -> list[events.Event]:
    return await _read(connection, EventRow.user_id == user_id, EventRow.campaign_id == campaign_id)


async def events_with(
    connection: AsyncConnection, campaign_id: int | None, texts: Collection[str], *, or_by: int | None = None
) -> list[events.Event]:
    """The events that hold any of these texts, oldest first."""
    wanted = list(texts)
    found: dict[int, events.Event] = {}
    for start in range(0, len(wanted), _TEXTS_AT_ONCE):
        theirs = [EventRow.user_id == or_by] if or_by and not start else []
        test = or_(*theirs, _mentions(wanted[start:][:_TEXTS_AT_ONCE]))
        found |= {
            each.id: each for each in await _read(connection, EventRow.campaign_id == campaign_id, test)
        }
    return [found[id] for id in sorted(found)]


async def old_events_naming(
    connection: AsyncConnection, campaign_id: int, names: Collection[str]
) -> list[events.Event]:
    """The events from before names had ids, whose reports hold any of these texts."""
    old = EventRow.campaign_id == campaign_id, EventRow.names_have_ids.is_(False)
    return [
        event
        for name in names
        for event in await _read(connection, *old, EventRow.report.contains(name, autoescape=True))
    ]


async def events_changing(connection: AsyncConnection, campaign_id: int, text: str) -> list[events.Event]:
    """The events with this text in their changes, oldest first."""
    holds = EventRow.changes.contains(text, autoescape=True)
    return await _read(connection, EventRow.campaign_id == campaign_id, holds)


async def _read(connection: AsyncConnection, *tests: ColumnElement[bool]) -> list[events.Event]:
    """In batches, between which other commands have their turn."""
    query = _EVENTS.where(*tests).order_by(EventRow.id).limit(_ROWS_AT_ONCE)
    found = [events.Event(*row) for row in await connection.execute(query)]
    while found and len(found) % _ROWS_AT_ONCE == 0:
        if not (rows := (await connection.execute(query.where(EventRow.id > found[-1].id))).all()):
            break
        found += (events.Event(*row) for row in rows)
    return found


async def fingerprint(connection: AsyncConnection, campaign_id: int) -> tuple[object, ...]:
    """It changes when a campaign's history does: by a new event, or by someone's erase."""
    text = func.length(EventRow.report) + func.coalesce(func.length(EventRow.asked), 0)
    query = select(func.count(), func.max(EventRow.id), func.sum(text)).where(
        EventRow.campaign_id == campaign_id
    )
    return tuple((await connection.execute(query)).one())


async def rewrite(connection: AsyncConnection, changed: Sequence[events.Event]) -> None:
    values: dict[str, object] = {name: bindparam(f"new_{name}") for name in _REWRITTEN}
    statement = update(EventRow).where(EventRow.id == bindparam("event")).values(values)
    for start in range(0, len(changed), _ROWS_AT_ONCE):
        batch = changed[start : start + _ROWS_AT_ONCE]
        rows = [{"event": e.id} | {f"new_{name}": getattr(e, name) for name in _REWRITTEN} for e in batch]
        await connection.execute(statement, rows)


async def forget_changes(connection: AsyncConnection, campaign_id: int, leaving: int) -> None:
    """Put all that a campaign has done so far beyond undo and recap. The leaver's events go anyway."""
    is_action = or_(EventRow.changes.is_not(None), EventRow.replay.is_not(None))
    others = EventRow.campaign_id == campaign_id, EventRow.user_id != leaving
    await connection.execute(
        update(EventRow).where(*others, is_action).values(changes=None, replay=None, highlights=None)
    )


async def remove(connection: AsyncConnection, user_id: int, stand_in: str) -> None:
    """Delete someone's own events and macros, and put `stand_in` for their id in other people's macros."""
    await connection.execute(delete(EventRow).where(EventRow.user_id == user_id))
    await connection.execute(delete(MacroRow).where(MacroRow.user_id == user_id))
    digits = str(user_id)
    labelled = func.replace(func.replace(MacroRow.dice, f"<@{digits}>", stand_in), digits, stand_in)
    await connection.execute(update(MacroRow).where(MacroRow.dice.contains(digits)).values(dice=labelled))
    # A new name might be one that its owner uses already.
    await connection.execute(delete(MacroRow).where(MacroRow.name.contains(digits)))
