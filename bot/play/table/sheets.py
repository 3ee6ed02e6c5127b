"""A stored character as a sheet: its inputs, with all that is on it as modifiers."""

import marshal
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from bot.play.model.pieces import Character, Effect, in_order
from rules.effort import spend
from rules.errors import RulesError
from rules.resolution.scene import Fact, Scene, Side
from rules.sheets.modifiers import OPTIONS, key_for
from rules.sheets.ruleset import Ruleset, exactly
from rules.sheets.sheet import Modifier, Sheet


class _Held(NamedTuple):
    """A condition on a character."""

    key: str
    name: str
    amount: int
    against: str
    once: str
    source: str


def sheet_for(rules: Ruleset, character: Character, shared: Mapping[str, int], *, in_fight: bool) -> Sheet:
    """`shared` is what the party's tracks have lost."""
    modifiers: list[Modifier] = []
    conditions: list[_Held] = []
    for id, effect in sorted(character.effects.items()):
        # With no turns to end it, an effect that waits for one lasts for one roll.
        once = id if effect.once or (effect.turn and not in_fight) else ""
        for _ in range(effect.stacks):
            modifiers += _of_effect(effect, once)
            if effect.condition in rules.declared.conditions:
                conditions.append(
                    _Held(effect.condition, effect.name, effect.amount, effect.against, once, effect.source)
                )
    wounds = in_order(character.wounds)
    for wound in wounds:
        if rule := rules.declared.wounds.get(wound.key):
            modifiers += (
                Modifier(wound.kind or wound.name, *each) for each in sorted(rule.modifiers.items())
            )
    spend(100 + 3 * len(character.inputs) + 10 * (len(modifiers) + len(conditions)))
    unhurt = _unhurt(
        rules,
        marshal.dumps((character.inputs, character.pins), 2),
        tuple(modifiers),
        tuple(conditions),
        tuple(wound.key for wound in wounds),
        character.npc,
    )
    lost = {**character.lost, **shared}
    return _having_lost(unhurt, tuple(lost.items())) if lost else unhurt


def _of_effect(effect: Effect, once: str) -> Iterator[Modifier]:
    for key in sorted({*effect.modifiers, *effect.dice}):
        amount, dice = effect.modifiers.get(key, 0), effect.dice.get(key, "")
        yield Modifier(effect.name, key, amount, dice=dice, against=effect.against, once=once)


@lru_cache(maxsize=512)
def _unhurt(
    rules: Ruleset,
    values: bytes,
    modifiers: tuple[Modifier, ...],
    conditions: tuple[_Held, ...],
    wounds: tuple[str, ...],
    npc: bool,
) -> Sheet:
    """A sheet remembers what it derives. It is found by all that it derives from, so it can't be stale."""
    inputs, pins = marshal.loads(values)
    if conditions:
        modifiers += _of_conditions(Sheet(rules, inputs, pins, npc=npc), conditions)
    keys = tuple(each.key for each in conditions)
    return Sheet(rules, inputs, pins, modifiers, wounds=wounds, npc=npc, conditions=keys)


@lru_cache(maxsize=1024)
def _having_lost(unhurt: Sheet, lost: tuple[tuple[str, int], ...]) -> Sheet:
    return unhurt.having_lost(dict(lost))


def _of_conditions(bare: Sheet, conditions: tuple[_Held, ...]) -> tuple[Modifier, ...]:
    found: list[Modifier] = []
    worst: dict[tuple[str, str], Modifier] = {}
    for held in conditions:
        rule = bare.ruleset.declared.conditions[held.key]
        for option in OPTIONS:
            for kind, formula in getattr(rule, option).items():
                key = key_for(option, kind)
                found.append(
                    Modifier(held.name, key, held.amount, "", formula, held.against, held.once, held.source)
                )
        for modifier in _on_stats(bare, held, rule.modifiers):
            if rule.group is None or modifier.amount > 0:
                found.append(modifier)
                continue
            for stat in bare.ruleset.reach(modifier.key):
                rival = worst.get((rule.group, stat))
                if rival is None or modifier.amount < rival.amount:
                    worst[rule.group, stat] = modifier._replace(key=exactly(stat))
    return *found, *worst.values()


def _on_stats(bare: Sheet, held: _Held, formulas: Mapping[str, str]) -> Iterator[Modifier]:
    scene = Scene(Side(bare), facts={"amount": Fact(held.amount)})
    for key, formula in formulas.items():
        # It reads a stat that is spoiled, which the sheet says already.
        with suppress(RulesError):
            yield Modifier(held.name, key, scene.number(formula), once=held.once)
