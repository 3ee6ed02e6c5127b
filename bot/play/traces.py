"""Where a person is in one campaign: their characters, past and present, and the events about them."""

from dataclasses import dataclass, replace

from bot.play.pieces import Character
from bot.play.state import read_changes
from bot.play.table import Table
from bot.play.visit import Visit
from bot.storage import campaigns, people
from bot.storage.database import Connection
from bot.storage.events import Event


@dataclass(frozen=True)
class Traces:
    characters: list[Character]
    #: The keys of those, and of the deleted characters that were last theirs.
    keys: set[str]
    #: Every name that those have had.
    names: set[str]
    #: Their own, and those that hold their id or concern their characters. Oldest first.
    events: list[Event]


async def call_on(connection: Connection, visit: Visit, campaign_id: int) -> Visit:
    """The same visit, made in one of a campaign's channels. If it has just ended, that is no channel."""
    home_id = next(iter(await campaigns.channels(connection, campaign_id)), 0)
    return replace(visit, home_id=home_id, channel_id=home_id)


async def find(connection: Connection, table: Table) -> Traces:
    user_id, campaign_id = table.visit.user_id, table.stored.id
    mentions = await people.events_with(connection, campaign_id, [str(user_id)])
    characters = [each for each in table.characters if each.owner == user_id]
    present = {each.key for each in table.characters}
    gone = {
        change.key
        for event in mentions
        for change in read_changes(event.changes)
        if change.key.startswith(Character.kind) and change.key not in present
    }
    keys = gone | {each.key for each in characters}
    about = await people.events_with(connection, campaign_id, [key.partition(":")[2] for key in keys])

    owners, names = _past(about)
    keys -= {key for key in gone if owners.get(key) != user_id}
    events = [
        *await people.events_by(connection, user_id, campaign_id),
        *mentions,
        *(each for each in about if any(key.partition(":")[2] in _text(each) for key in keys)),
    ]
    return Traces(
        characters,
        keys,
        {name for key, name in names if key in keys} | {each.name for each in characters},
        sorted({event.id: event for event in events}.values(), key=lambda event: event.id),
    )


def _text(event: Event) -> str:
    return f"{event.subjects}{event.report}{event.changes}"


def _past(events: list[Event]) -> tuple[dict[str, int | None], set[tuple[str, str]]]:
    """By key, each character's last owner, and its names."""
    owners, names = {}, set()
    for event in events:
        for key, path, before, after in read_changes(event.changes):
            if path == ("name",):
                names |= {(key, before), (key, after)}
            elif not path and key.startswith(Character.kind):
                whole = after or before
                owners[key] = whole.get("owner")
                names.add((key, whole["name"]))
    return owners, names
