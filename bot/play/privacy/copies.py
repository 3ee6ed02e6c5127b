"""All that is stored about one person, as a file, without the secrets that they may not read."""

import asyncio
import io
import json
from collections.abc import Iterator
from dataclasses import replace
from zipfile import ZIP_DEFLATED, ZipFile

from bot.play.files import character_entries, formats
from bot.play.files.entries import Exporting
from bot.play.model import references
from bot.play.model.pieces import Character, Seat, in_order
from bot.play.model.shapes import Document, shape_of
from bot.play.model.upgrades import read_changes
from bot.play.privacy import traces
from bot.play.privacy.traces import Traces
from bot.play.reports.lines import line, plain, small
from bot.play.reports.report import File, Report
from bot.play.table import replays, shelves
from bot.play.table.table import Table
from bot.play.table.transaction import look
from bot.play.table.visit import Visit
from bot.storage import macros, people
from bot.storage.events import Event
from rules.text.spelling import counted


async def export(visit: Visit, most_bytes: int) -> Report:
    places = []
    async with visit.database.reading() as connection:
        saved = await macros.of(connection, visit.user_id)
        elsewhere = await people.events_by(connection, visit.user_id, None)
        for campaign_id, guild_id in (await people.campaigns_of(connection, visit.user_id)).items():
            if table := await look(connection, await traces.call_on(connection, visit, campaign_id)):
                table = await shelves.whole(connection, table)
                places.append((table, guild_id, await traces.find(connection, table)))

    def write() -> tuple[int, list[File]]:
        events = [(event.id, _event(event, Report.from_json(event.report))) for event in elsewhere]
        events += [each for table, _, found in places for each in _history(table, found)]
        document = {
            "tableside": "person",
            "version": formats.VERSION,
            "user": f"<@{visit.user_id}>",
            "macros": [each._asdict() for each in saved.values()],
            "campaigns": [_campaign(*place) for place in places],
            "history": [event for _, event in sorted(events, key=lambda pair: pair[0])],
        }
        return len(events), _files(document, most_bytes)

    actions, (first, *rest) = await asyncio.to_thread(write)
    counts = counted(len(places), "campaign"), counted(len(saved), "macro"), counted(actions, "action")
    lines = (line(" · ".join(counts)), small("/privacy erase deletes it all."))
    report = Report("What Tableside stores about you", lines, files=(first,), private=True)
    return replace(report, then=tuple(Report("There is more", files=(f,), private=True) for f in rest))


def _files(document: Document, most_bytes: int) -> list[File]:
    """One JSON file if it fits. If not it is zipped, and cut into pieces if even that is too large."""
    data = json.dumps(document, ensure_ascii=False, indent=2).encode()
    if len(data) <= most_bytes:
        return [File("tableside.json", data)]
    archive = io.BytesIO()
    with ZipFile(archive, "w", ZIP_DEFLATED) as packed:
        packed.writestr("tableside.json", data)
    data = archive.getvalue()
    if len(data) <= most_bytes:
        return [File("tableside.zip", data)]
    starts = enumerate(range(0, len(data), most_bytes), 1)
    return [File(f"tableside.zip.{number:03}", data[start : start + most_bytes]) for number, start in starts]


def _campaign(table: Table, guild_id: int, found: Traces) -> Document:
    user_id = table.visit.user_id
    seat = table.state.get(Seat, user_id)
    return {
        "id": str(table.stored.id),
        "name": table.campaign.name,
        "server": str(guild_id),
        "gm": table.is_gm,
        "playing": next((each.name for each in table.known if seat and each.id == seat.character), None),
        "characters": [character_entries.as_file(table, each) for each in found.characters],
        "earlier_names": sorted(found.names - {each.name for each in found.characters}),
        "effects_given": [
            {"name": effect.name, "on": character.name}
            for character in table.known
            for effect in in_order(character.effects)
            if effect.by == user_id
        ],
    } | _owned(table)


def _owned(table: Table) -> Document:
    """Whatever else of theirs a campaign's file would hold, under the same keys."""
    exporting, owned = Exporting(table), {}
    for kind in formats.exported_kinds():
        theirs = [each for each in table.state.all(kind) if references.owner_of(each) == table.visit.user_id]
        if theirs and kind not in (Character, Seat):
            owned[kind.kept.file_key] = [exporting(shape_of(kind), each.document()) for each in theirs]
    return owned


def _history(table: Table, found: Traces) -> Iterator[tuple[int, Document]]:
    user_id, is_gm = table.visit.user_id, table.is_gm
    readable = found.keys | {each.key for each in table.characters if not each.secret}
    for event in found.events:
        report = Report.from_json(event.report)
        characters = {key for key in event.subjects.split() if key.startswith(Character.kind)}
        if is_gm:
            told = _event(event, report.unveiled())
        elif event.private and event.user_id != user_id:
            continue
        elif event.private and not characters <= readable:
            # They were a GM then, and a private card holds its secrets in the open.
            told = _event(event._replace(dice=None, asked=None), Report("A private action with an NPC"))
        else:
            told = _event(event._replace(asked=None, replay=None) if report.has_secrets else event, report)
        # What someone typed may name an NPC, or give its numbers.
        if event.user_id != user_id or not (is_gm or characters <= readable):
            told.pop("options", None)
        changes = [each._asdict() for each in read_changes(event.changes) if each.key in found.keys]
        yield event.id, {"campaign": str(table.stored.id)} | told | ({"changes": changes} if changes else {})


def _event(event: Event, report: Report) -> Document:
    asked = json.loads(event.asked or "{}")
    told = {
        "at": event.when.isoformat(timespec="seconds"),
        "by": f"<@{event.user_id}>",
        "title": report.plain_title,
        "lines": [plain(each.spans) for each in report.veiled()],
        "asked": {key: given for key, given in asked.items() if given or type(given) is int},
        "options": replays.arguments_of(event),
        "dice": json.loads(event.dice or "null"),
        "private": event.private,
        "undone": event.undone,
    }
    return {key: value for key, value in told.items() if value}
