"""Stormchaser: a pool of d20s that keeps one, where every further die that hits adds damage."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from rules.dice import Binary, Dice, Face, Node, Number, Unary, has_dice, odds
from rules.sheets.formula import addends
from rules.sheets.working import Part, parts, total
from rules.text.spelling import counted, show
from tests.oracles.procedure import (
    FAILURE,
    HIT,
    MISS,
    SUCCESS,
    Attack,
    Check,
    Guard,
    Outcome,
    Procedure,
    damage_dice,
)
from tests.oracles.throws import Gamble, Tally, Told, Total, at_least

T = TypeVar("T", int, tuple[int, int])

DEGREES = (Outcome("Critical failure", -1), FAILURE, SUCCESS, Outcome("Critical success", 2))

_FAILS_BADLY_BY = 5


class _Pool(NamedTuple):
    label: str
    dice: tuple[Part, ...]
    modifiers: tuple[Part, ...]
    #: The face to meet, where every die that meets it counts for something.
    needed: int | None = None

    @property
    def keeps_highest(self) -> bool:
        return total(self.dice) >= 1

    def tally(self, score: Callable[[int], T], combine: Callable[[T, T], T], empty: T) -> Tally[T]:
        size = total(self.dice) if self.keeps_highest else 2 - total(self.dice)
        keep = "" if size == 1 else "kh1" if self.keeps_highest else "kl1"
        throw = Tally(self.label, size, 20, score, combine, empty, self._tell, self.modifiers, self.dice)
        return replace(throw, keep=keep, telling=("marks",) if self.needed is not None and size > 1 else ())

    def kept(self) -> Tally[int]:
        return self.tally(int, max, 0) if self.keeps_highest else self.tally(int, min, 20)

    def _tell(self, faces: Sequence[int], _: object) -> Told:
        kept = faces.index(max(faces) if self.keeps_highest else min(faces))
        marked = [Face(face, "counted" if at == kept else "dropped") for at, face in enumerate(faces)]
        if self.needed is not None and len(faces) > 1:
            if faces[kept] >= self.needed:
                marked = [Face(face, "counted" if face >= self.needed else "dropped") for face in faces]
            else:
                marked[kept] = Face(faces[kept], "plain")
        return Told(tuple(marked), show(faces[kept] + total(self.modifiers)))


class Stormchaser(Procedure):
    needs = (
        "attack_pool",
        "to_hit",
        "damage_bonus",
        "weapon_damage",
        "keep_lowest_criticals",
        "keep_lowest_sets",
    )
    usual_roll = "({dice})d20kh1"

    def difficulty(self, check: Check) -> str | None:
        return None if check.versus is None else f"DC {show(check.versus)}"

    def contest(self, attack: Attack, guard: Guard) -> Gamble[Outcome]:
        pool = _Pool("Attack", attack.pool("attack_pool"), attack.modifiers("to_hit"))
        needed = guard.value - total(pool.modifiers)

        def score(face: int) -> tuple[int, int]:
            """Whether the die hits, and whether it does so with a natural 20."""
            return int(face >= needed), int(face == 20 >= needed)

        if not (pool.keeps_highest or attack.attacker["keep_lowest_sets"]):
            return Gamble((pool.kept(),), lambda face: _landing(score(face)))
        throw = pool._replace(needed=needed).tally(score, lambda a, b: (a[0] + b[0], a[1] + b[1]), (0, 0))
        must_hit = 1 if pool.keeps_highest else throw.count
        return Gamble((throw,), lambda tally: _landing(tally) if tally[0] >= must_hit else MISS)

    def damage(self, attack: Attack, outcome: Outcome) -> Gamble[int] | None:
        weapon = damage_dice(str(attack.attacker["weapon_damage"]))
        if weapon is None:
            return None
        terms = [term if sign > 0 else Unary("-", term) for sign, term in addends(weapon)]
        one_set = [term for term in terms if has_dice(term)]
        rolled = [copy for term in one_set for copy in _repeated(term, outcome.sets - outcome.maxed)]
        fixed = (
            Part("natural 20's maximum", outcome.maxed * _highest(one_set)),
            Part("weapon", _highest([term for term in terms if not has_dice(term)])),
        )
        modifiers = (*(part for part in fixed if part.amount), *parts(attack.attacker, "damage_bonus"))
        return at_least(1, Total("Damage", _sum(rolled), modifiers))

    def check(self, check: Check) -> Gamble[Outcome]:
        pool = _Pool(check.roll.label, check.pool, check.modifiers)
        added = total(pool.modifiers)
        if check.versus is None:
            return Gamble((pool.kept(),), lambda face: check.meets(face + added))
        needed = check.versus - added

        def judge(kept: int, meeting: int) -> Outcome:
            degree = (kept > needed - _FAILS_BADLY_BY) + (kept >= needed) + (meeting >= 2)
            return DEGREES[min(max(degree + (kept == 20) - (kept == 1), 0), len(DEGREES) - 1)]

        if not pool.keeps_highest:
            # Such a pool has two dice or more, and if the lowest meets the DC they all do.
            meeting = 2 if check.sheet["keep_lowest_criticals"] else 1
            pool = pool._replace(needed=needed if meeting > 1 else None)
            return Gamble((pool.kept(),), lambda face: judge(face, meeting if face >= needed else 0))
        throw = pool._replace(needed=needed).tally(
            lambda face: (face, int(face >= needed)),
            lambda a, b: (max(a[0], b[0]), min(2, a[1] + b[1])),
            (0, 0),
        )
        return Gamble((throw,), lambda value: judge(*value))


def _landing(tally: tuple[int, int]) -> Outcome:
    hits, twenties = tally
    if not hits:
        return MISS
    details = [f"{hits} dice hit"] * (hits > 1) + [counted(twenties, "natural 20")] * (twenties > 0)
    return HIT._replace(sets=hits, maxed=twenties, detail=", ".join(details))


def _repeated(term: Node, times: int) -> list[Node]:
    match term:
        case Dice(Number(count), sides, (), fate) if times:
            return [Dice(Number(count * times), sides, (), fate)]
    return [term] * times


def _sum(terms: list[Node]) -> Node:
    """Halved at each level, so that a large pool's sets don't nest deeply."""
    if len(terms) < 2:
        return terms[0] if terms else Number(0)
    middle = (len(terms) + 1) // 2
    return Binary("+", _sum(terms[:middle]), _sum(terms[middle:]))


def _highest(terms: list[Node]) -> int:
    return odds(_sum(terms)).highest or 0


PROCEDURE = Stormchaser()
