"""Dice about to be thrown.

A game states each rule once, as a `Gamble`: some throws and a function that judges them. Playing it
rolls the throws; its odds put every possible value through the same function.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import product
from math import prod
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypeAlias, TypeVar

from rules import dice
from rules.dice import Die, Face
from rules.dice.arithmetic import constant
from rules.dice.limits import MAX_DICE
from rules.dice.notation import write
from rules.dice.tree import Binary, Dice, Node, Number, Tagged, Unary
from rules.errors import RulesError
from rules.sheets.formula import addends
from rules.sheets.working import Part, added, needs_telling, summed, total
from rules.text.spelling import counted, show

T = TypeVar("T", bound=Hashable)

Side: TypeAlias = Literal["actor", "target"]
Giveaway: TypeAlias = Literal["marks", "result", "pool"]

# Odds are worked out while a player waits, so each of these keeps one step to a few tens of milliseconds.
_MOST_STEPS = 70_000
_MOST_FACES = 6_000
_FURTHEST_REACH = 200


@dataclass(frozen=True)
class Thrown:
    """Dice as they fell, and what they came to."""

    label: str
    side: Side
    notation: str
    faces: tuple[Face, ...]
    result: str
    #: Why the pool has this many dice.
    pool: tuple[Part, ...] = ()
    modifiers: tuple[Part, ...] = ()
    #: What depends on the other side's number, and so gives it away.
    telling: tuple[Giveaway, ...] = ()
    #: What the dice came to, where that is neither a count of successes nor the sum of the faces kept.
    worth: int | None = None


class Throw(Protocol):
    @property
    def side(self) -> Side: ...

    @property
    def notation(self) -> str: ...

    @property
    def pool(self) -> tuple[Part, ...]: ...

    @property
    def modifiers(self) -> tuple[Part, ...]: ...

    def roll(self, die: Die) -> tuple[Any, Thrown]: ...

    def weights(self) -> Mapping[Any, int]: ...


@dataclass(frozen=True)
class Total:
    """A throw whose value is its dice's total plus its modifiers."""

    label: str
    dice: Node
    modifiers: tuple[Part, ...] = ()
    pool: tuple[Part, ...] = ()
    side: Side = "actor"
    #: For exploding dice, the total up to which the odds must be exact.
    reach: int | None = None
    telling: tuple[Giveaway, ...] = ()

    @property
    def notation(self) -> str:
        return "" if self.dice == Number(0) else write(self.dice)

    def roll(self, die: Die) -> tuple[int, Thrown]:
        roll = dice.roll(self.dice, die)
        value = roll.total + total(self.modifiers)
        result = counted(value, "success", "successes") if roll.counts else show(value)
        plain = roll.counts or roll.total == sum(face.value for face in roll.faces if face.mark != "dropped")
        thrown = Thrown(self.label, self.side, self.notation, roll.faces, result, self.pool, self.modifiers)
        return value, replace(thrown, telling=self.telling, worth=None if plain else roll.total)

    def weights(self) -> Mapping[int, int]:
        shift = total(self.modifiers)
        reach = None if self.reach is None else min(max(0, self.reach - shift), _FURTHEST_REACH)
        if not (_is_simple_pool(self.dice) or dice.is_quick(self.dice, reach=reach)):
            raise too_costly()
        return {value + shift: weight for value, weight in dice.odds(self.dice, reach=reach).weights.items()}


def recipe(throw: Throw | Thrown) -> str:
    """The dice, why there are so many, and each modifier by name."""
    pool = f" ({summed(throw.pool)})" if needs_telling(throw.pool) else ""
    return f"{throw.notation}{pool}{added(throw.modifiers)}" if throw.notation else summed(throw.modifiers)


def apart(terms: Sequence[tuple[int, Node]], label: str) -> tuple[Node, tuple[Part, ...]]:
    """A sum's dice, and its whole numbers as modifiers, so that a card's arithmetic leaves nothing out."""
    rolled: Node | None = None
    flat: list[Part] = []
    for sign, term in terms:
        if isinstance(amount := constant(term), int):
            flat.append(Part(term.tag if isinstance(term, Tagged) else label, sign * amount))
        elif rolled is None:
            rolled = term if sign > 0 else Unary("-", term)
        else:
            rolled = Binary("+" if sign > 0 else "-", rolled, term)
    return rolled or Number(0), tuple(part for part in flat if part.amount)


def _is_simple_pool(node: Node) -> bool:
    match node:
        case Dice(Number(count), Number(sides), modifiers):
            return count * sides <= _MOST_FACES and all(modifier.kind == "cs" for modifier in modifiers)
    return False


class Told(NamedTuple):
    faces: tuple[Face, ...]
    result: str


@dataclass(frozen=True)
class Tally(Generic[T]):
    """A throw of a pool whose value no notation gives: each face is scored, and the scores are combined."""

    label: str
    count: int
    sides: int
    score: Callable[[int], T]
    combine: Callable[[T, T], T]
    empty: T
    tell: Callable[[Sequence[int], T], Told]
    modifiers: tuple[Part, ...] = ()
    pool: tuple[Part, ...] = ()
    telling: tuple[Giveaway, ...] = ()
    #: What follows the dice in their notation, such as `kh1`.
    keep: str = ""
    side: Side = "actor"

    @property
    def notation(self) -> str:
        return f"{self.count}d{self.sides}{self.keep}"

    def roll(self, die: Die) -> tuple[T, Thrown]:
        if self.count > MAX_DICE:
            raise RulesError(f"That is {self.count:,} dice, past the limit of {MAX_DICE:,} in a roll.")
        faces, value = [die(self.sides) for _ in range(self.count)], self.empty
        for face in faces:
            value = self.combine(value, self.score(face))
        thrown = Thrown(
            self.label, self.side, self.notation, *self.tell(faces, value), self.pool, self.modifiers
        )
        return value, replace(thrown, telling=self.telling)

    def weights(self) -> Mapping[T, int]:
        scores: dict[T, int] = defaultdict(int)
        for face in range(1, self.sides + 1):
            scores[self.score(face)] += 1
        weights, steps = {self.empty: 1}, 0
        for left in range(self.count, 0, -1):
            # The values only multiply, so a pool that is too large shows it early.
            step = len(weights) * len(scores)
            if steps + step * left > _MOST_STEPS:
                raise too_costly()
            steps += step
            after: dict[T, int] = defaultdict(int)
            for (value, weight), (score, ways) in product(weights.items(), scores.items()):
                after[self.combine(value, score)] += weight * ways
            weights = after
        return weights


@dataclass(frozen=True)
class Gamble(Generic[T]):
    throws: tuple[Throw, ...]
    #: Takes one value for each throw.
    judge: Callable[..., T]
    #: From the same values, what to say after each throw's result, where the verdict doesn't follow plainly.
    sequels: Callable[..., Sequence[str]] | None = field(default=None, kw_only=True)

    def play(self, die: Die) -> tuple[T, tuple[Thrown, ...]]:
        rolled = [throw.roll(die) for throw in self.throws]
        values, thrown = [value for value, _ in rolled], [each for _, each in rolled]
        for at, sequel in enumerate(self.sequels(*values) if self.sequels else ()):
            thrown[at] = replace(thrown[at], result=thrown[at].result + sequel)
        return self.judge(*values), tuple(thrown)

    def weights(self) -> dict[T, int]:
        if not self.throws:
            return {self.judge(): 1}
        *firsts, last = tables = [throw.weights() for throw in self.throws]
        if prod(map(len, tables)) > _MOST_STEPS:
            raise too_costly()
        weights: dict[T, int] = defaultdict(int)
        for values in product(*firsts):
            # Weights are huge numbers, and adding them is far cheaper than multiplying.
            judge, sums = partial(self.judge, *values), defaultdict[T, int](int)
            for value, weight in last.items():
                sums[judge(value)] += weight
            ways = prod(table[value] for table, value in zip(firsts, values, strict=True))
            for verdict, weight in sums.items():
                weights[verdict] += ways * weight
        return weights


def certain(value: T) -> Gamble[T]:
    return Gamble((), lambda: value)


@dataclass(frozen=True)
class _Floored(Gamble[int]):
    throw: Total
    least: int
    times: int


def at_least(least: int, throw: Total, times: int = 1) -> Gamble[int]:
    """A throw's total, held at a minimum and then multiplied."""

    def judge(rolled: int) -> int:
        return max(least, rolled) * times

    def sequels(rolled: int) -> list[str]:
        return [raised(rolled, least) + (f", ×{times} = {judge(rolled)}" if times > 1 else "")]

    return _Floored((throw,), judge, throw, least, times, sequels=sequels)


def raised(amount: int, least: int) -> str:
    return f", raised to the minimum of {least}" if amount < least else ""


def mean(gamble: Gamble[int]) -> Fraction:
    if (
        isinstance(gamble, _Floored)
        and (plain := _lowest_and_mean(gamble.throw))
        and plain[0] >= gamble.least
    ):
        # The minimum never comes into it, so there is no need to list the totals.
        return plain[1] * gamble.times
    weights = gamble.weights()
    return Fraction(sum(value * weight for value, weight in weights.items()), sum(weights.values()))


def _lowest_and_mean(throw: Total) -> tuple[int, Fraction] | None:
    """Only for a sum of plain dice and whole numbers."""
    lowest = highest = total(throw.modifiers)
    for term in addends(throw.dice):
        match term:
            case sign, Number(int(value)):
                lowest, highest = lowest + sign * value, highest + sign * value
            case 1, Dice(Number(int(count)), Number(int(sides)), (), False):
                lowest, highest = lowest + count, highest + count * sides
            case _:
                return None
    return lowest, Fraction(lowest + highest, 2)


def too_costly() -> RulesError:
    return RulesError("That is too many dice for exact odds. Try a smaller pool.")
