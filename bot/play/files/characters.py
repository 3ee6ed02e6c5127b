"""Exporting and importing characters: one as JSON, or several as a spreadsheet."""

import asyncio
from collections.abc import Iterator
from typing import Literal, NamedTuple

from bot.play.characters import roster
from bot.play.characters.defaults import left_at_default
from bot.play.characters.editing import apply
from bot.play.files import character_entries, formats, grids, rows
from bot.play.files.character_entries import Standing
from bot.play.files.entries import Importing
from bot.play.files.formats import CharacterFile
from bot.play.files.grids import Grid
from bot.play.model.pieces import Character, Seat
from bot.play.reports import sentences
from bot.play.reports.lines import Line, Person, Span, Strong, joined, line, small
from bot.play.reports.report import File, Offer, Report, reference
from bot.play.status import outdated
from bot.play.table import names
from bot.play.table.table import Table
from bot.play.table.targets import PARTY
from bot.play.table.transaction import action, look, present
from bot.play.table.visit import Visit
from rules.errors import RulesError
from rules.loading import library
from rules.shorthand.typed import Changes
from rules.text.faults import Faults
from rules.text.spelling import counted, fold, listed, quoted

Format = Literal["json", "csv"]


class Arrival(NamedTuple):
    character: Character
    #: The character that it replaces, as it was.
    was: Character | None


async def export(visit: Visit, who: str | None, format: Format | None, most_bytes: int) -> Report:
    async with visit.database.reading() as connection:
        table = present(await look(connection, visit))
    return await asyncio.to_thread(_export, table, who, format, most_bytes)


def _export(table: Table, who: str | None, format: Format | None, most_bytes: int) -> Report:
    everyone = who is None and format != "json" and (format == "csv" or not table.active)
    asked = table.known if everyone else table.targets(who)
    readable = [each for each in asked if table.may_read(each)]
    if not readable:
        raise RulesError(
            f"An NPC's numbers are secret. Ask a {table.rules.declared.gm} to export or share it."
            if asked
            else "There is no one here to export. Make someone with /character create."
        )
    group = who is not None and not names.exact(asked, who) and (fold(who) == PARTY or who.endswith("*"))
    if format == "csv" or (format is None and (everyone or group or len(asked) > 1)):
        left_out = len(asked) - len(readable)
        lines = (
            line("Stats and tracks, a row each. Change it, and bring it back with /character import."),
            small("Weapons, macros, effects and wounds are only in a character's own JSON file."),
            *([small(f"Left out: {counted(left_out, 'secret NPC')}.")] if left_out else []),
        )
        file = File("characters.csv", rows.write(table, readable))
        formats.require_fit(file.data, most_bytes)
        return Report(f"{counted(len(readable), 'character')}, as CSV", lines, files=(file,), private=True)
    if len(readable) > 1:
        raise RulesError("A JSON file holds one character. Name one, or choose the csv format.")
    [character] = readable
    data = formats.write(character_entries.as_file(table, character), most_bytes)
    file = File(formats.file_name(character.name, "character", "json"), data)
    said = line("The whole character. /character import brings it into any campaign of this game.")
    return Report(f"{character.name}, as JSON", (said,), files=(file,), private=True)


async def import_(visit: Visit, file: File, *, npc: bool, replace: bool) -> Report:
    return await _admit(visit, await asyncio.to_thread(_open, file), npc=npc, replace=replace)


def _open(file: File) -> CharacterFile | list[Grid]:
    if grids.is_workbook(file.data):
        return grids.of_workbook(file.data)
    text = formats.text_of(file.data)
    if not text.strip() or text.lstrip().startswith("{") or file.name.lower().endswith(".json"):
        return formats.read_character(text)
    return grids.of_text(text)


@action
def _admit(table: Table, opened: CharacterFile | list[Grid], *, npc: bool, replace: bool) -> Report:
    if npc:
        table.require_gm("import an NPC")
    faults = Faults()
    if isinstance(opened, CharacterFile):
        arrivals, notes = _from_json(table, opened, faults, npc=npc, replace=replace)
    else:
        arrivals, notes = _from_rows(table, opened, faults, npc=npc, replace=replace)
    faults.refuse_if_any()
    if not arrivals:
        raise RulesError("That file has headings and no characters. Add a row for each.")
    roster.require_room(table, 0)

    first, offers = arrivals[0].character, []
    if len(arrivals) == 1:
        offers.append(Offer("Sheet", reference("sheet", first.id)))
        if first.owner == table.visit.user_id and not arrivals[0].was:
            table.state.put(Seat(id=str(first.owner), character=first.id))
    title = f"{first.name} is" if len(arrivals) == 1 else f"{len(arrivals)} characters are"
    lines = (*notes, *(told for each in arrivals for told in _tell(table, each)))
    private = any(each.npc for arrival in arrivals for each in arrival if each)
    return Report(f"{title} imported", lines, "good", tuple(offers), private=private)


def _from_json(
    table: Table, file: CharacterFile, faults: Faults, *, npc: bool, replace: bool
) -> tuple[list[Arrival], list[Line]]:
    arrival = _arrive(table, file.entry["name"], npc=False, replace=replace)
    given = character_entries.standing_in(file.entry)
    stays_npc = npc or given.npc or given.hidden or given.shared or None
    standing = Standing(None if npc else given.owner, stays_npc, given.hidden, given.shared)
    notes = []
    if not table.is_gm and (stays_npc or given.owner not in (None, table.visit.user_id)):
        standing = Standing()
        whose = "an NPC" if stays_npc else "another player's character"
        notes.append(line(f"The file is of {whose}. This copy is yours."))
    character_entries.assign(table, arrival.character, standing)
    importing = Importing(table, faults, as_typed=True)
    character_entries.fill(table, arrival.character, file.entry, importing)
    strays = importing.strays
    faults.refuse_if_any()
    # They may date from before a change of rules, or be a way round one. That is for a GM to judge.
    if strays and not table.is_gm:
        raise strays.refusal(f"Mend the file, or ask a {table.rules.declared.gm} to import it as it is.")
    notes += [
        line(f"⚠ There is no {each} here, so what refers to it is left out.") for each in importing.strangers
    ]
    made_for = _made_for(file)
    if made_for and made_for != table.rules.name:
        notes.append(line(f"⚠ The file is for {made_for}, and this campaign plays {table.rules.name}."))
    notes += [line(f"⚠ {each} It is kept as it is.") for each in strays]
    if unused := outdated.note(table.rules, [arrival.character]):
        notes.append(line(f"⚠ {unused}"))
    if arrival.was:
        notes.append(line("The file's weapons, macros, effects and wounds take the place of the old ones."))
    return [arrival], notes + sentences.cautions(table.sheet(arrival.character))


def _made_for(file: CharacterFile) -> str:
    try:
        return library.load(file.ruleset).name
    except RulesError:
        return file.ruleset or file.ruleset_name


def _from_rows(
    table: Table, candidates: list[Grid], faults: Faults, *, npc: bool, replace: bool
) -> tuple[list[Arrival], list[Line]]:
    sheet = rows.Spreadsheet(table.rules, candidates)
    arrivals, readings = [], []
    first_row: dict[str, int] = {}
    for row in sheet.read(faults):
        with faults.at(sheet.place(row.number, "name")):
            if (first := first_row.setdefault(fold(names.clean(row.name)), row.number)) != row.number:
                raise RulesError(f"Row {first} has that name too. Rename one.")
            arrivals.append(_arrive(table, row.name, npc=npc, replace=replace))
            readings.append(row)
            _follow(table, arrivals[-1].character, row, sheet, faults)
    return arrivals, [*(line(f"⚠ {text}") for text in sheet.warnings()), *_notes(table, readings, arrivals)]


def _notes(table: Table, readings: list[rows.Reading], arrivals: list[Arrival]) -> Iterator[Line]:
    """What the rows did that their author may not expect."""
    rules = table.rules
    bare = [quoted(row.name) for row in readings if row.changes == Changes()]
    if 0 < len(bare) < len(readings):
        yield line(f"⚠ No stats were given for {listed(bare, 'or')}.")
    pinned = {key: None for row in readings for key, pin in row.changes.pins.items() if pin is not None}
    if pinned:
        yield small(f"📌 Pinned in place of the formula: {listed(map(rules.label, pinned), 'and')}.")
    new = [each.character for each in arrivals if not each.was]
    yield from left_at_default(
        entry for key, entry in rules.declared.inputs.items() if any(key not in each.inputs for each in new)
    )


def _follow(
    table: Table, character: Character, row: rows.Reading, sheet: rows.Spreadsheet, faults: Faults
) -> None:
    given = [key for key, value in row.standing._asdict().items() if value]
    with faults.at(sheet.place(row.number, *given)):
        character_entries.assign(table, character, row.standing)
    if row.auto_defend is not None:
        character.auto_defend = row.auto_defend
    apply(table, character, Changes(row.changes.inputs, row.changes.pins))
    for track, amount in row.changes.current.items():
        with faults.at(sheet.place(row.number, f"current {track}", track, f"max {track}")):
            apply(table, character, Changes(current={track: amount}))


def _arrive(table: Table, text: str, *, npc: bool, replace: bool) -> Arrival:
    """A new character with this name, or the one that it is to replace."""
    if present := names.exact(table.known, names.clean(text)):
        if not table.controls(present):
            raise RulesError(f"The name {present.name} is taken here. Change the name in the file.")
        if not replace:
            raise RulesError(
                f"There is a {present.name} here already. Add replace:True to overwrite it, or rename one."
            )
        table.concerns(present)
        return Arrival(present, present.model_copy(deep=True))
    character = Character(id=table.new_id(), name=roster.free_name(table, text), npc=npc)
    roster.admit(table, character)
    return Arrival(character, None)


def _tell(table: Table, arrival: Arrival) -> list[Line]:
    character, was = arrival
    sheet = table.sheet(character)
    kind = "hidden NPC" if character.hidden else "shared NPC" if character.shared else "NPC"
    whose: Span = Person(character.owner) if character.owner else kind
    who = (Strong(character.name),), (whose,)
    if not was:
        return [line(*joined([*who, sentences.tracks(sheet)]))]
    before = table.sheet(was)
    inputs = sentences.differences(before, sheet, table.rules.declared.inputs)
    moves = sentences.moves(character, before, sheet)
    replaced = "replaced" if inputs or moves else "replaced, with the same numbers"
    return [line(*joined([*who, (replaced,), *inputs])), *moves]
