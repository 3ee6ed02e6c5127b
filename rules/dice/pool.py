"""A dice term with its numbers worked out. Rolling and odds both take its rules from here."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TypeAlias

from rules.dice.arithmetic import Exact, constant
from rules.dice.limits import MAX_DICE, MAX_NUMBER, MAX_SIDES
from rules.dice.tree import COUNTING, Dice, Modifier
from rules.errors import RulesError

#: Further from zero than any die can get.
BEYOND = 2 * MAX_NUMBER


@dataclass(frozen=True, slots=True)
class Keep:
    amount: int
    highest: bool
    #: Whether `amount` is how many go, rather than how many stay.
    drops: bool

    def among(self, size: int) -> slice:
        """Which of `size` dice stay, when they are lined up from lowest to highest."""
        staying = max(size - self.amount, 0) if self.drops else min(self.amount, size)
        return slice(size - staying, size) if self.highest != self.drops else slice(0, staying)


@dataclass(frozen=True, slots=True)
class Explode:
    on: range
    #: Whether the new roll is added to the die that exploded, rather than being a die of its own.
    compounds: bool
    once: bool


@dataclass(frozen=True, slots=True)
class Reroll:
    on: range
    once: bool


@dataclass(frozen=True, slots=True)
class Clamp:
    least: int = -BEYOND
    most: int = BEYOND

    def __call__(self, value: int) -> int:
        return min(max(value, self.least), self.most)


@dataclass(frozen=True, slots=True)
class Score:
    """What each die adds to a count of successes."""

    success: range
    cancel: range = range(0)
    double: range = range(0)

    def __call__(self, value: int) -> int:
        if value in self.cancel:
            return -1
        if value in self.success:
            return 2 if value in self.double else 1
        return 0


Step: TypeAlias = Keep | Explode | Reroll | Clamp | Score


@dataclass(frozen=True, slots=True)
class Pool:
    count: int
    faces: range
    steps: tuple[Step, ...]

    @classmethod
    def of(cls, dice: Dice, count: Exact, sides: Exact) -> Pool:
        """The pool of a term whose count and sides came to these, unless it is too large or can't end."""
        count, sides = math.floor(count), math.floor(sides)
        if count < 0:
            raise RulesError(f"That comes to {count:,} dice. Roll 0 or more; max(0, …) makes sure of it.")
        if count > MAX_DICE:
            raise too_many_dice()
        if not 1 <= sides <= MAX_SIDES:
            raise RulesError(f"A die can't have {sides:,} sides. Give it from 1 to {MAX_SIDES:,}.")
        faces = range(-1, 2) if dice.fate else range(1, sides + 1)
        steps = [_step(m, faces) for m in dice.modifiers if m.kind not in COUNTING]
        if dice.counts:
            on = {m.kind: meeting(m.op, _value(m)) for m in dice.modifiers if m.kind in COUNTING}
            steps.append(Score(on["cs"], on.get("f", range(0)), on.get("ds", range(0))))
        return cls(count, faces, tuple(steps))


class TooManyDice(RulesError):
    """A roll is past the limit."""


def too_many_dice() -> RulesError:
    return TooManyDice(
        f"That takes more than {MAX_DICE:,} dice, counting explosions, rerolls and repeats. Roll fewer."
    )


def meeting(op: str, target: Exact) -> range:
    """The whole numbers that meet a comparison."""
    below, above = math.floor(target), math.ceil(target)
    start = -BEYOND if op in ("<", "<=") else below + 1 if op == ">" else above
    stop = BEYOND if op in (">", ">=") else above if op == "<" else below + 1
    return range(start, stop)


def overlap(a: range, b: range) -> range:
    return range(max(a.start, b.start), min(a.stop, b.stop))


def _value(modifier: Modifier) -> Exact:
    value = None if modifier.value is None else constant(modifier.value)
    if value is None:
        raise RulesError("A modifier's number can't be rolled. Give it a number or a stat, as in 4d6kh3.")
    return value


def _step(modifier: Modifier, faces: range) -> Step:
    match kind := modifier.kind:
        case "kh" | "kl" | "dh" | "dl":
            amount = math.floor(_value(modifier))
            if amount < 0:
                raise RulesError(f"That would keep or drop {amount:,} dice. Make it 0 or more.")
            return Keep(amount, highest=kind[1] == "h", drops=kind[0] == "d")
        case "mi":
            return Clamp(least=math.floor(_value(modifier)))
        case "ma":
            return Clamp(most=math.floor(_value(modifier)))
        case "ro" | "rr":
            on = meeting(modifier.op, _value(modifier))
            if kind == "rr" and overlap(on, faces) == faces:
                raise RulesError(
                    "Every face would be rerolled, so the roll could never end. "
                    "Reroll fewer faces, or use ro to reroll once."
                )
            return Reroll(on, once=kind == "ro")
        case _:
            on = meeting(modifier.op, _value(modifier)) if modifier.op else faces[-1:]
            if faces.start < 1:
                raise RulesError("Fate dice don't explode. Leave out the !, or use numbered dice.")
            if kind != "!o" and overlap(on, faces) == faces:
                raise RulesError(
                    "Every face would explode, so the roll could never end. "
                    "Explode fewer faces, or use !o to explode once."
                )
            return Explode(on, compounds=kind == "!!", once=kind == "!o")
