"""Named modifiers on a character, and how long they last."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from bot.play.model.pieces import EFFECTS, Character, Effect, Expiry, Fight, Hindrance, Wound, in_order
from bot.play.reports import sentences
from bot.play.reports.lines import Line, Strong, all_of, line, plain, small, tell
from bot.play.reports.report import Report
from bot.play.table import names
from bot.play.table.table import Table
from bot.play.table.transaction import action
from rules.errors import OpenError
from rules.shorthand.typed import read_modifiers
from rules.text.spelling import counted, fold, listed

#: With more targets than this, the card doesn't say how each one's numbers moved.
_MOST_WORKED = 20


@action
def add(table: Table, name: str, stats: str, rounds: int | None, target: str | None) -> Report:
    name, targets = names.clean(name), table.targets(target)
    modifiers = read_modifiers(table.rules, stats)
    terms = [sentences.modifiers(table.rules, modifiers)] if modifiers else []
    length = [f"for {sentences.rounds(rounds)}"] if rounds else []
    # What a GM puts on their own NPCs is part of those sheets.
    secret = table.is_gm and all(character.secret for character in targets)
    lines = [line(" ".join(terms + length)).secret(*length, when=secret)] if terms or length else []
    for character in targets:
        before = table.sheet(character)
        id = names.id_of(character.effects, name)
        if id:
            _require_right(table, character, character.effects[id])
        elif len(character.effects) >= EFFECTS.most:
            raise OpenError(f"A character has room for {EFFECTS.most} effects. End one with /effect remove.")
        effect = Effect(name=name, modifiers=modifiers, rounds=rounds, by=table.visit.user_id)
        character.effects[id or table.new_id()] = effect
        start_counting(effect, table.fight_of(character))
        if len(targets) <= _MOST_WORKED:
            lines += sentences.moves(character, before, table.sheet(character))
        if id:
            lines += sentences.naming(character, [small(f"This replaces the earlier {name}.")])
    if rounds and not any(map(table.fight_of, targets)):
        lines.append(small("Rounds count down only in a fight."))
    return sentences.report_on(targets, f"{name} on {plain(sentences.whom(targets))}", lines, "plain")


@action
def remove(table: Table, name: str, target: str | None) -> Report:
    targets = table.targets(target)
    everything = {fold(each.name): each for character in targets for each in carried(character)}
    whose = f"{targets[0].name} has no" if len(targets) == 1 else "None of them has an"
    name = names.find(list(everything.values()), name, f"{whose} effect called", "/sheet lists effects.").name
    bearers, lines = [], []
    for character in targets:
        if found := names.exact(carried(character), name):
            _require_right(table, character, found)
            if isinstance(found, Hindrance):
                # Its name holds that of whoever caused it.
                table.subjects.add(f"{Character.kind}:{found.target}")
            before = table.sheet(character)
            for held in (character.effects, character.wounds, character.hindrances):
                held.pop(next((id for id, each in held.items() if each is found), ""), None)
            bearers.append(character)
            lines += (
                sentences.moves(character, before, table.sheet(character))
                if len(targets) <= _MOST_WORKED
                else []
            )
    return sentences.report_on(bearers, f"{name} ends on {plain(sentences.whom(bearers))}", lines, "plain")


def carried(character: Character) -> list[Effect | Wound | Hindrance]:
    return [*in_order(character.effects), *in_order(character.wounds), *in_order(character.hindrances)]


def _require_right(table: Table, character: Character, held: Effect | Wound | Hindrance) -> None:
    if not (isinstance(held, Effect) and held.by == table.visit.user_id):
        table.require_control(character)


def start_counting(effect: Effect, fight: Fight | None) -> None:
    """An effect ends when the order next comes round to this point, that many rounds on."""
    if effect.rounds and fight:
        effect.expiry = Expiry(round=fight.round + effect.rounds, rank=fight.reached)


def rounds_left(effect: Effect, fight: Fight | None) -> int | None:
    if effect.expiry and fight:
        return effect.expiry.round - fight.round + (fight.reached < effect.expiry.rank)
    return effect.rounds


def expire(everyone: list[Character], fight: Fight) -> list[Line]:
    bearers = defaultdict(list)
    for character in everyone:
        for id, effect in sorted(character.effects.items()):
            if (left := rounds_left(effect, fight)) is not None and left <= 0:
                bearers[character.effects.pop(id).name].append(character)
    return [ended(name, *characters) for name, characters in bearers.items()]


def ended(name: str, *bearers: Character) -> Line:
    return tell("{effect:bold} ends on {bearers}.", effect=name, bearers=all_of(bearers))


def summary(table: Table, character: Character) -> list[Line]:
    """The names of all that is on a character, for a board."""
    fight = table.fight_of(character) if character.effects else None
    held, kinds = [], set()
    for each in carried(character):
        if isinstance(each, Wound):
            held.append(each.detail if each.kind in kinds else each.name)
            kinds.add(each.kind)
        elif isinstance(each, Effect) and (left := rounds_left(each, fight)):
            held.append(f"{each.name} ({sentences.rounds(left)})")
        else:
            held.append(each.name)
    counts = (name if times == 1 else f"{name} ×{times}" for name, times in Counter(held).items())
    return [small(f"✦ {listed(counts, 'and', 6)}").secret(when=character.hidden)] if held else []


def lines(table: Table, character: Character) -> Iterator[Line]:
    """All that is on a character and what it does, for its sheet."""
    rules = table.rules
    for effect in in_order(character.effects):
        left = rounds_left(effect, table.fight_of(character))
        details = [
            sentences.modifiers(rules, effect.modifiers),
            f"{sentences.rounds(left)} left" if left else "",
        ]
        yield line(Strong(effect.name), *(f" · {detail}" for detail in details if detail))
    for wound in in_order(character.wounds):
        rule = rules.declared.wounds.get(wound.key)
        yield line(Strong(wound.name), f" · {rule.note}" if rule and rule.note else "")
    for hindrance in in_order(character.hindrances):
        yield line(Strong(hindrance.name), f" · −{counted(hindrance.dice, 'die', 'dice')} to attack them")
