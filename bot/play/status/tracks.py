"""What harm and healing do to a character's tracks."""

from collections.abc import Iterable, Iterator

from bot.play.model.pieces import Character, Wound, in_order
from bot.play.reports import sentences
from bot.play.reports.lines import Faces, Line, Strong, joined, line, small
from bot.play.table.table import Table
from rules.errors import RulesError
from rules.resolution.procedure import Wounded
from rules.sheets.declaration import Rest
from rules.sheets.sheet import Sheet
from rules.text.spelling import counted, show

#: More wounds than this from one blow share a line for their rolls.
_MOST_WORKED = 2


def stops_at_zero(sheet: Sheet, track: str) -> bool:
    return sheet.passes(sheet.ruleset.declared.tracks[track].stops_at_zero)


def put(character: Character, sheet: Sheet, track: str, amount: int) -> None:
    """Set a track's current value, within its bounds."""
    maximum = sheet.number(track)
    amount = min(maximum, max(0, amount) if stops_at_zero(sheet, track) else amount)
    if amount == sheet.current(track):
        return
    character.lost[track] = maximum - amount
    if amount == maximum:
        del character.lost[track]


def hurt(table: Table, character: Character, track: str, amount: int) -> list[Line]:
    """Take damage off a track, with the wounds that follow."""
    rules, sheet = table.rules, table.sheet(character)
    before = sheet.current(track)
    put(character, sheet, track, before - amount)
    wounds = []
    if track == rules.health and amount > 0:
        wounds = list(rules.procedure.wounds(sheet, before, before - amount, table.die))
    for wounded in wounds:
        character.wounds[table.new_id()] = Wound(key=wounded.key, name=wounded.name)
    reset = [] if table.fight_of(character) else return_to_zero(table, character, "outside a fight")
    health = sentences.health(character, table.sheet(character), track)
    return sentences.naming(character, [health, *reset, *_wounds(character, wounds)])


def _wounds(character: Character, wounds: list[Wounded]) -> Iterator[Line]:
    if len(wounds) <= _MOST_WORKED:
        for wounded in wounds:
            yield line(Strong(wounded.name))
            yield sentences.in_small_print(list(sentences.throw(wounded.thrown, secret=character.secret)))
        return
    names = ([Strong(wound.detail)] for wound in in_order(character.wounds)[-len(wounds) :])
    yield line(f"{counted(len(wounds), 'wound')}: ", *joined(names, ", "))
    rolls = ((Faces(wounded.thrown.faces), f" → {wounded.thrown.result}") for wounded in wounds)
    yield small(f"{wounds[0].thrown.label}s ", *joined(rolls)).secret(when=character.secret)


def restore(table: Table, character: Character, track: str, amount: int) -> Line:
    sheet = table.sheet(character)
    put(character, sheet, track, sheet.current(track) + amount)
    return sentences.health(character, table.sheet(character), track)


def return_to_zero(table: Table, character: Character, when: str) -> list[Line]:
    """In some games a track stays below 0 only until the round ends."""
    sheet, lines = table.sheet(character), []
    for key, track in table.rules.declared.tracks.items():
        if track.returns_to_zero and sheet.get(key) is not None and (left := sheet.current(key)) < 0:
            put(character, sheet, key, 0)
            short = table.rules.short(key)
            said = (
                f"{character.name} had fallen to {show(left)} {short}. Negative {short} resets to 0 {when}."
            )
            lines.append(sentences.about(character, small(said)))
    return lines


def take_rests(table: Table, character: Character, rests: Iterable[Rest]) -> list[Line]:
    """The lines are for the wounds that healed."""
    lines = []
    for rest in rests:
        try:
            lines += _take_rest(table, character, rest)
        except RulesError as error:
            lines.append(sentences.fault(character, rest.label, error))
    return lines


def _take_rest(table: Table, character: Character, rest: Rest) -> list[Line]:
    sheet = table.sheet(character)
    gains = {
        track: None if text == "all" else max(0, sheet.compute(text)) for track, text in rest.restores.items()
    }
    lines = _heal_wounds(table, character, sheet.compute(rest.heals_wounds))
    sheet = table.sheet(character)
    for track, gain in gains.items():
        if gain is None:
            character.lost.pop(track, None)
        elif sheet.get(track) is not None:
            put(character, sheet, track, sheet.current(track) + gain)
    return lines


def _heal_wounds(table: Table, character: Character, most: int) -> list[Line]:
    """The worst first, which is the order that the rules list them in."""
    order = [key for key, wound in table.rules.declared.wounds.items() if not wound.fatal]
    held = sorted(
        (order.index(wound.key), id) for id, wound in character.wounds.items() if wound.key in order
    )
    healed = [character.wounds.pop(id).name for _, id in held[: max(0, most)]]
    return sentences.naming(character, [small(f"Healed: {name}") for name in healed])
