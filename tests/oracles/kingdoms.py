"""Kingdoms and Rulers: a pool of d12s, whose successes must outnumber its failures."""

import operator
from collections.abc import Sequence
from dataclasses import replace

from rules.dice import Dice, Face, Mark, Number
from rules.errors import RulesError
from rules.sheets.sheet import Sheet
from rules.sheets.working import Part, parts, total
from rules.text.spelling import counted, show, signed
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

_MARKS: dict[int, Mark] = {2: "doubled", 1: "counted", -1: "plain", -2: "cancelled"}


class Kingdoms(Procedure):
    needs = (
        "attack_pool",
        "threshold_reduction",
        "extra_damage_dice",
        "damage_bonus",
        "weapon_damage",
        "default_threshold",
        "lowest_attack_threshold",
        "highest_attack_threshold",
        "empty_pool_fails",
    )
    usual_roll = "({dice})d12>=(default_threshold + 1)"

    def aim(self, attack: Attack, guard: Guard) -> str:
        return f"{super().aim(attack, guard)}, DT {_attack_threshold(attack, guard)}"

    def usual_damage(self, attack: Attack) -> str:
        extra = attack.attacker.number("extra_damage_dice")
        die = str(attack.attacker["weapon_damage"]).removeprefix("1")
        return f"(margin{signed(extra) if extra else ''}){die}"

    def difficulty(self, check: Check) -> str:
        return f"DT {_test_threshold(check)}"

    def contest(self, attack: Attack, guard: Guard) -> Gamble[Outcome]:
        throw = _test("Attack", attack.pool("attack_pool"), attack.bonus, _attack_threshold(attack, guard))
        return _judged(attack.attacker, replace(throw, telling=("marks", "result")), HIT, MISS)

    def damage(self, attack: Attack, outcome: Outcome) -> Gamble[int] | None:
        die = damage_dice(str(attack.attacker["weapon_damage"]))
        if not isinstance(die, Dice):
            return None
        count = max(0, outcome.sets + attack.attacker.number("extra_damage_dice"))
        dice = replace(die, count=Number(count))
        return at_least(0, Total("Damage", dice, parts(attack.attacker, "damage_bonus"), telling=("pool",)))

    def check(self, check: Check) -> Gamble[Outcome]:
        throw = _test(check.roll.label, check.pool, check.modifiers, _test_threshold(check))
        return _judged(check.sheet, throw, SUCCESS, FAILURE)


def _attack_threshold(attack: Attack, guard: Guard) -> int:
    number = attack.attacker.number
    threshold = guard.value - number("threshold_reduction")
    return min(max(threshold, number("lowest_attack_threshold")), number("highest_attack_threshold"))


def _test_threshold(check: Check) -> int:
    if check.versus is None:
        return min(max(check.sheet.number("default_threshold"), 1), 11)
    if not 1 <= check.versus <= 11:
        raise RulesError(
            f"A difficulty threshold (DT) is from 1 to 11, not {show(check.versus)}. "
            "Set versus to the number that each d12 must beat."
        )
    return check.versus


def _test(label: str, pool: tuple[Part, ...], modifiers: tuple[Part, ...], threshold: int) -> Tally[int]:
    def score(face: int) -> int:
        return (1 if face > threshold else -1) * (2 if face in (1, 12) else 1)

    def tell(faces: Sequence[int], net: int) -> Told:
        won = sum(max(0, score(face)) for face in faces)
        counts = f"{counted(won, 'success', 'successes')}, {counted(won - net, 'failure')}"
        marked = tuple(Face(face, _MARKS[score(face)]) for face in faces)
        return Told(marked, f"margin {show(net + total(modifiers))} ({counts})")

    return Tally(label, max(0, total(pool)), 12, score, operator.add, 0, tell, modifiers, pool)


def _judged(sheet: Sheet, throw: Tally[int], passed: Outcome, failed: Outcome) -> Gamble[Outcome]:
    """A pass carries its margin as `sets`."""
    added = total(throw.modifiers)
    if not throw.count and sheet["empty_pool_fails"]:
        return Gamble((throw,), lambda net: failed)
    return Gamble((throw,), lambda net: passed._replace(sets=net + added) if net + added > 0 else failed)


PROCEDURE = Kingdoms()
