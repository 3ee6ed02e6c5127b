"""A whole campaign as one file."""

import asyncio

from bot.play.campaign.campaigns import found, summary
from bot.play.characters import roster
from bot.play.files import entries, formats, rulebooks
from bot.play.files.formats import CampaignFile, CharacterEntry, HindranceEntry
from bot.play.model.pieces import Campaign, Character, Hindrance, Rules, Seat, in_order
from bot.play.reports.lines import Line, line, small
from bot.play.reports.report import File, Report
from bot.play.status import outdated
from bot.play.table import names
from bot.play.table.table import Table
from bot.play.table.transaction import commit, look, present
from bot.play.table.visit import Visit
from bot.storage import campaigns
from rules.errors import RulesError
from rules.loading import library
from rules.text.faults import Faults
from rules.text.spelling import counted, fold, quoted


async def export(visit: Visit, most_bytes: int) -> Report:
    async with visit.database.reading() as connection:
        table = present(await look(connection, visit))
    table.require_gm("export the campaign")
    data = await asyncio.to_thread(lambda: formats.write(_describe(table), most_bytes))
    lines = (
        line(f"The rules and {counted(len(table.characters), 'character')}, secret NPCs included."),
        small(
            "/campaign import rebuilds it in a free channel, on any Tableside. Fights and history stay here."
        ),
    )
    file = File(formats.file_name(table.campaign.name, "campaign", "json"), data)
    return Report(f"{table.campaign.name}, as a file", lines, files=(file,), private=True)


def _describe(table: Table) -> CampaignFile:
    chosen, named = table.chosen_rules, {each.id: each.name for each in table.characters}
    return CampaignFile.model_construct(
        name=table.campaign.name,
        gms=table.campaign.gms,
        ruleset=chosen.game,
        ruleset_file=table.rulebook.split("\n") if table.rulebook else [],
        house_rules=chosen.house,
        characters=[entries.describe(table, each) for each in table.characters],
        playing={int(s.id): named[s.character] for s in table.state.all(Seat) if s.character in named},
        hindrances=[
            HindranceEntry(
                character=character.name, target=named[each.target], name=each.name, dice=each.dice
            )
            for character in table.characters
            for each in in_order(character.hindrances)
            if each.target in named
        ],
    )


async def import_(visit: Visit, file: File) -> Report:
    draft, report = await asyncio.to_thread(_rebuild, visit, file.data)
    async with visit.database.writing() as connection:
        table = await found(connection, visit, draft.campaign.name, draft.chosen_rules)
        table.state, table.rulebook = draft.state, draft.rulebook
        if table.rulebook:
            await campaigns.keep_rulebook(connection, visit.id, table.chosen_rules.rulebook, table.rulebook)
        return await commit(connection, table, report, undoable=False)


def _rebuild(visit: Visit, data: bytes) -> tuple[Table, Report]:
    """The campaign in a file, checked, at a table that is not stored yet."""
    file = formats.read(formats.text_of(data), CampaignFile)
    table, faults = Table(visit, campaigns.Stored(visit.id, {})), Faults()
    with faults.at("name"):
        gms = list(dict.fromkeys([*file.gms, visit.user_id]))
        table.state.put(Campaign(name=names.clean(file.name), gms=gms))
    with faults.at("ruleset"):
        notes = _adopt(table, file)
    faults.refuse_if_any()

    for entry in file.characters:
        with faults.at(quoted(entry.name)):
            character = _newcomer(table, entry)
            entries.fill(table, character, entry, faults)
    # A character that failed would make each reference to it a fault too.
    faults.refuse_if_any()
    cast = {fold(each.name): each for each in table.characters}
    for user_id, name in file.playing.items():
        with faults.at("playing"):
            table.state.put(Seat(id=str(user_id), character=_named(cast, name).id))
    for each in file.hindrances:
        with faults.at("hindrances"):
            target = _named(cast, each.target).id
            hindrance = Hindrance(name=names.tidy(each.name), target=target, dice=each.dice)
            _named(cast, each.character).hindrances[target] = hindrance
    faults.refuse_if_any()
    return table, _welcome(table, notes)


def _adopt(table: Table, file: CampaignFile) -> list[Line]:
    if bool(file.ruleset) == any(file.ruleset_file):
        raise RulesError("Give either a built-in game as ruleset, or an uploaded one as ruleset_file.")
    table.state.put(Rules(game=file.ruleset and library.game_id(file.ruleset), house=file.house_rules))
    notes = [] if file.ruleset else rulebooks.lay(table, "\n".join(file.ruleset_file))
    table.rules.summary()  # Building them raises if they are unsound.
    return notes


def _newcomer(table: Table, entry: CharacterEntry) -> Character:
    character = Character(id=table.new_id(), name=roster.free_name(table, entry.name))
    entries.assign(table, character, entries.Standing(entry.owner, entry.npc, entry.hidden, entry.shared))
    roster.admit(table, character)
    return character


def _named(cast: dict[str, Character], name: str) -> Character:
    if character := cast.get(fold(name)):
        return character
    raise RulesError(f"The file has no character called {quoted(name)}. Mend the name, or remove the entry.")


def _welcome(table: Table, notes: list[Line]) -> Report:
    if unused := outdated.note(table.rules, table.characters):
        notes.append(line(f"⚠ {unused}").secret("⚠ The file has values that these rules don't use."))
    lines = (
        *summary(table),
        *notes,
        small("Characters keep their players. /character give hands one to someone else."),
    )
    return Report(f"{table.campaign.name} is imported", lines, "good").settled()
