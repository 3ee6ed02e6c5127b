"""A character on a board: a row that fits across a phone, and the rest in small print."""

from bot.play.model.pieces import Character
from bot.play.reports import sentences, throws
from bot.play.reports.lines import Line, joined, line
from bot.play.status import describing
from bot.play.table.table import Table


def of_character(table: Table, character: Character, *remarks: Line, mark: str = "") -> list[Line]:
    sheet = table.sheet(character)
    others = [key for key in sentences.shown_tracks(sheet) if key != table.rules.health]
    labels = [] if sheet.is_down else [(state.label,) for state in sentences.worst_states(sheet)]
    noticed = labels if sentences.looks(sheet) != "unhurt" else []
    details = line(*joined([*sentences.amounts(sheet, others), *labels]))
    small_print = [details.about(character, cover=line(*joined(noticed))), *remarks]
    below = throws.in_small_print(each for each in small_print if each.spans)
    return [
        sentences.vitals(character, sheet, mark),
        *([below.secret(when=character.hidden)] if below.spans else []),
        *describing.summary(table, character),
    ]
