"""What a game's Python supplies: how an attack, a check and harm resolve."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from rules.dice import Die, parse
from rules.errors import OpenError
from rules.sheets.declaration import Defence, RollRule, Value, WoundRule
from rules.sheets.lookup import covers
from rules.sheets.sheet import Sheet
from rules.sheets.working import Part, parts, total
from rules.text.spelling import show
from tests.oracles.throws import Gamble, Thrown, certain


class Outcome(NamedTuple):
    label: str
    #: Higher is better for whoever rolled, and above 0 succeeds. With nothing to beat, it is the total.
    degree: int
    #: How many times over a hit deals its damage, and how many of those are at their maximum.
    sets: int = 1
    maxed: int = 0
    detail: str = ""
    #: False when there was nothing to beat.
    judged: bool = True

    @property
    def succeeds(self) -> bool:
        return self.degree > 0


MISS, HIT = Outcome("Miss", 0), Outcome("Hit", 2)
FAILURE, SUCCESS = Outcome("Failure", 0), Outcome("Success", 1)


class Weapon(NamedTuple):
    name: str
    fields: Mapping[str, Value]


@dataclass(frozen=True)
class Attack:
    """An attack, declared. Both sheets see the weapon's fields and the distance."""

    attacker: Sheet
    target: Sheet
    against: str | None = None
    #: Extra dice, and what is added to the result, each with its reason.
    dice: tuple[Part, ...] = ()
    bonus: tuple[Part, ...] = ()

    def pool(self, key: str) -> tuple[Part, ...]:
        return parts(self.attacker, key) + self.dice

    def modifiers(self, key: str) -> tuple[Part, ...]:
        return parts(self.attacker, key) + self.bonus


@dataclass(frozen=True)
class Guard:
    """A defence or a reaction, with the target's score or pool for it."""

    key: str
    rule: Defence
    parts: tuple[Part, ...]

    @property
    def value(self) -> int:
        return total(self.parts)


@dataclass(frozen=True)
class Check:
    sheet: Sheet
    roll: RollRule
    dice: tuple[Part, ...] = ()
    bonus: tuple[Part, ...] = ()
    versus: int | None = None

    @property
    def pool(self) -> tuple[Part, ...]:
        return parts(self.sheet, self.roll.dice) + self.dice

    @property
    def modifiers(self) -> tuple[Part, ...]:
        return parts(self.sheet, self.roll.bonus) + self.bonus

    def meets(self, result: int) -> Outcome:
        """The usual verdict: meeting the difficulty succeeds."""
        if self.versus is None:
            return Outcome(show(result), result, judged=False)
        return SUCCESS if result >= self.versus else FAILURE


class Wounded(NamedTuple):
    key: str
    name: str
    thrown: Thrown


class Procedure(ABC):
    #: The names that it reads from a sheet, which a game that borrows it must declare.
    needs: ClassVar[tuple[str, ...]]
    #: Whether `distance` changes an attack.
    ranged: ClassVar[bool] = False
    #: Its check as a formula, near enough for a GM to start a house rule from.
    usual_roll: ClassVar[str]

    @abstractmethod
    def contest(self, attack: Attack, guard: Guard) -> Gamble[Outcome]:
        """Whether the attack lands."""

    @abstractmethod
    def damage(self, attack: Attack, outcome: Outcome) -> Gamble[int] | None:
        """What a landed attack deals, or None if it is not one that deals damage."""

    @abstractmethod
    def check(self, check: Check) -> Gamble[Outcome]: ...

    def vet(self, attack: Attack) -> None:
        """Refuse an attack that the game doesn't allow, before anyone is asked to react."""
        return

    def aim(self, attack: Attack, guard: Guard) -> str:
        """What the attack must meet, for the card."""
        return f"{guard.rule.label} {show(guard.value)}"

    def usual_damage(self, attack: Attack) -> str | None:
        """The dice of a hit's damage, where those of a bare hit would mislead."""
        return None

    def difficulty(self, check: Check) -> str | None:
        """What the check must meet, for the card."""
        return None if check.versus is None else f"difficulty {show(check.versus)}"

    def foregone(self, attack: Attack) -> Outcome | None:
        """The outcome, where it is settled before anyone reacts or rolls."""
        return None

    def remark(self, attack: Attack) -> str | None:
        """A cost of making this attack that the table must see to."""
        return None

    def soften(self, sheet: Sheet, amount: int) -> Gamble[int]:
        """What is left of damage that comes from something other than an attack."""
        return certain(amount)

    def wounds(self, sheet: Sheet, before: int, after: int, die: Die) -> Iterator[Wounded]:
        """The wounds from damage that took health from `before` to `after`."""
        return iter(())


def wound_at(sheet: Sheet, number: int) -> tuple[str, WoundRule] | None:
    return next(((k, w) for k, w in sheet.ruleset.declared.wounds.items() if covers(w.at, number)), None)


def refuse_dice(dice: tuple[Part, ...]) -> None:
    if dice:
        raise OpenError("This roll is not a pool, so dice can't be added to it. Use bonus instead.")


def damage_dice(text):
    return None if text == "none" else parse(text).node
