"""Reading one character: the whole sheet, or one number's working."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from bot.play.belongings import holders, reading, showing
from bot.play.characters import abilities, free_text, weapons
from bot.play.model.pieces import Character, in_order
from bot.play.reports import sentences
from bot.play.reports.lines import Line, Person, Span, Strong, heading, joined, line, small
from bot.play.reports.report import Offer, Report, reference
from bot.play.status import describing, outdated
from bot.play.table import stocks
from bot.play.table.table import Table
from bot.play.table.transaction import view
from rules.errors import OpenError
from rules.sheets.sheet import Sheet
from rules.sheets.working import explain

_MOST_BUTTONS = 15


@view
def sheet(table: Table, name: str | None) -> Report:
    return reading.of_the_party(table) if stocks.is_party(name) else of_character(table, table.find(name))


@view
def sheet_by_id(table: Table, id: str) -> Report:
    return of_character(table, table.character(id))


@view
def stat(table: Table, name: str, whose: str | None) -> Report:
    if stock := _stock_called(table, name, whose):
        return reading.one(table, stock)
    character = table.find(whose)
    sheet, key = _readable(table, character), table.rules.stat_names.find(name)
    entry = table.rules.stats[key]
    working, *steps = explain(sheet, key)
    lines = [line(working), *map(small, steps)]
    if entry.note:
        lines.append(small(f"{'Our ruling: ' if entry.source == 'ruling' else ''}{entry.note}"))
    title = f"{character.name}: {entry.label} {sentences.value(sheet, key)}"
    return Report(title, tuple(lines), private=character.secret)


def _stock_called(table: Table, text: str, whose: str | None) -> stocks.Stock | None:
    """A counter or an item, unless the text means one of the game's stats."""
    if stocks.is_party(whose):
        party = stocks.party(table)
        return holders.find(party, stocks.held_by(party), text, "counter or item", "/party ranks by a stat.")
    character = table.find(whose) if whose else table.active
    if character:
        _readable(table, character)
    name = reading.stock_name(table, text, [character] if character else [])
    return stocks.within_reach(table, character, name) if name else None


def _readable(table: Table, character: Character) -> Sheet:
    sheet = table.sheet(character)
    if not table.may_read(character):
        raise OpenError(
            f"{character.name} looks {sentences.condition(sheet)}. Its numbers are the "
            f"{table.rules.declared.gm}'s: ask them to share its sheet."
        )
    return sheet


def of_character(table: Table, character: Character) -> Report:
    sheet, rules = _readable(table, character), table.rules
    lines = list(_numbers(sheet))
    if active := list(describing.lines(table, character)):
        lines += [heading("Effects"), *active]
    if rules.declared.attack:
        lines += [heading("Attacks"), *_attacks(table, character, sheet)]
    if able := list(abilities.lines(table, character)):
        lines += [heading("Abilities"), *able]
    lines += showing.sections(rules, character)
    if character.macros:
        lines += [
            heading("Macros"),
            *(line(Strong(m.name), f": {m.dice}") for m in in_order(character.macros)),
        ]
    lines.append(_footnote(character, sheet))
    offers = [
        Offer(roll.label, reference("check", character.id, key))
        for key, roll in rules.declared.rolls.items()
        if sheet.passes(roll.button) and sheet.passes(roll.when)
    ]
    return Report(
        character.name,
        tuple(lines),
        offers=(*offers[:_MOST_BUTTONS], *free_text.offers(character)),
        private=character.secret,
        source=reference("sheet", character.id),
    )


@lru_cache(maxsize=128)
def _numbers(sheet: Sheet) -> tuple[Line, ...]:
    return line(*sentences.tracks(sheet)), *sentences.cautions(sheet), *_groups(sheet)


def _groups(sheet: Sheet) -> Iterator[Line]:
    """What is derived first, since that is what a fight needs."""
    declared = sheet.ruleset.declared
    at_the_top = sentences.shown_tracks(sheet)
    # A skill's being on the sheet says that it is trained.
    switches = {stat.shown for stat in declared.stats.values()} & declared.inputs.keys()
    implied = {key for key in switches if declared.inputs[key].optional and sheet.get(key) is True}
    groups: dict[str, list[str]] = defaultdict(list)
    for key, entry in (declared.stats | declared.inputs).items():
        is_at_the_top = key in at_the_top and not sheet.pinned(key)
        if sheet.shows(key) and not is_at_the_top and key not in implied:
            groups[entry.group].append(key)
    for name, keys in groups.items():
        labels = dict(zip(keys, _under(name, [sheet.ruleset.label(key) for key in keys]), strict=True))
        texts = [key for key in keys if key in declared.inputs and declared.inputs[key].text]
        stats = [_stat(sheet, key, labels[key]) for key in keys if key not in texts]
        yield heading(name)
        yield from (line(Strong(labels[key]), f": {sentences.value(sheet, key)}") for key in texts)
        yield from (line(*joined(stats[start : start + 12])) for start in range(0, len(stats), 12))


def _under(group: str, labels: list[str]) -> list[str]:
    """Labels without a last word that all share and the heading says: under Defences, just Strength."""
    stems, _, endings = zip(*(label.rpartition(" ") for label in labels), strict=True)
    said = len(labels) > 1 and len(set(endings)) == 1 and endings[0].casefold() in group.casefold()
    return list(stems) if said and all(stems) else labels


def _stat(sheet: Sheet, key: str, label: str) -> tuple[Span, ...]:
    marks = "📌" * sheet.pinned(key) + "✦" * bool(sheet.modifiers_of(key))
    return *sentences.labelled(label, sentences.value(sheet, key)), marks


def _attacks(table: Table, character: Character, sheet: Sheet) -> Iterator[Line]:
    arsenal, own = weapons.arsenal(table, character), len(character.weapons)
    for weapon in arsenal[:own]:
        yield line(Strong(weapon.name), " ", weapons.in_use(sheet, weapon))
        yield small(weapons.in_full(sheet.ruleset, weapon))
    if arsenal[own:]:
        yield line(" · ".join(weapon.name for weapon in arsenal[own:]))


def _footnote(character: Character, sheet: Sheet) -> Line:
    remarks: list[tuple[Span, ...]] = [
        ("Played by ", Person(character.owner)) if character.owner else ("NPC",)
    ]
    remarks += [(word,) for word in ("hidden", "shared") if getattr(character, word)]
    if any(map(sheet.pinned, character.pins)):
        remarks.append(("📌 pinned",))
    if sheet.modifiers:
        remarks.append(
            (
                "✦ changed by an effect or an item"
                if any(item.is_at_work for item in character.items.values())
                else "✦ changed by an effect",
            )
        )
    if unused := outdated.note(sheet.ruleset, [character]):
        remarks.append((unused,))
    return small(*joined(remarks))
