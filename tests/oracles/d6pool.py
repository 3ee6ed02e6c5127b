"""The D6 pool game: successes against the defender's successes, then damage against Resistance."""

from dataclasses import replace

from rules.dice import Dice, Modifier, Number
from rules.sheets.sheet import Sheet
from rules.sheets.working import Part, parts, total
from rules.text.spelling import counted
from tests.oracles.procedure import HIT, MISS, Attack, Check, Guard, Outcome, Procedure
from tests.oracles.throws import Gamble, Total, certain

OUT_OF_RANGE = Outcome("Out of range", 0)


class D6Pool(Procedure):
    needs = (
        "attack_pool",
        "damage_pool",
        "out_of_range",
        "resistance",
        "success_on",
        "ties",
        "damage_counts",
        "least_damage",
    )
    ranged = True
    usual_roll = "({dice})d6>=success_on"

    def foregone(self, attack: Attack) -> Outcome | None:
        return OUT_OF_RANGE if attack.attacker.holds("out_of_range") else None

    def remark(self, attack: Attack) -> str | None:
        return "Costs +1 AP: not the turn's first attack." if attack.attacker["attacks_made"] else None

    def aim(self, attack: Attack, guard: Guard) -> str:
        return f"{guard.rule.label} {max(0, guard.value)}d6"

    def difficulty(self, check: Check) -> str | None:
        return None if check.versus is None else counted(check.versus, "success", "successes")

    def contest(self, attack: Attack, guard: Guard) -> Gamble[Outcome]:
        lead = 0 if attack.attacker["ties"] == "attacker" else 1
        throws = (
            _successes(attack.attacker, "Attack", attack.pool("attack_pool"), attack.bonus),
            replace(_successes(attack.target, guard.rule.label, guard.parts), side="target"),
        )
        return Gamble(throws, lambda attacker, defender: HIT if attacker - defender >= lead else MISS)

    def damage(self, attack: Attack, outcome: Outcome) -> Gamble[int]:
        least = attack.attacker.number("least_damage")
        rolled = _damage(attack.attacker, "Damage", parts(attack.attacker, "damage_pool"))

        def judge(dealt: int, resisted: int) -> int:
            # Resistance never takes off the last point, and never adds one.
            return max(dealt - resisted, least, 1 if dealt else 0)

        def sequels(dealt: int, resisted: int) -> tuple[str, str]:
            if dealt < least:
                return f", but a hit deals at least {least}", ""
            return "", _gets_through(dealt - resisted, judge(dealt, resisted)) if dealt else ""

        return Gamble((rolled, _resistance(attack.target)), judge, sequels=sequels)

    def soften(self, sheet: Sheet, amount: int) -> Gamble[int]:
        if amount <= 0:
            return certain(0)
        return Gamble(
            (_resistance(sheet),),
            lambda resisted: max(1, amount - resisted),
            sequels=lambda resisted: [_gets_through(amount - resisted, 1)],
        )

    def check(self, check: Check) -> Gamble[Outcome]:
        throw = _damage if check.roll.damage else _successes
        return Gamble((throw(check.sheet, check.roll.label, check.pool, check.modifiers),), check.meets)


def _gets_through(left: int, least: int) -> str:
    return f", but at least {least} damage gets through" if left < least else ""


def _successes(sheet: Sheet, label: str, pool: tuple[Part, ...], modifiers: tuple[Part, ...] = ()) -> Total:
    count, success = max(0, total(pool)), Modifier("cs", ">=", Number(sheet.number("success_on")))
    return Total(label, Dice(Number(count), Number(6), (success,)), modifiers, pool)


def _damage(sheet: Sheet, label: str, pool: tuple[Part, ...], modifiers: tuple[Part, ...] = ()) -> Total:
    if sheet["damage_counts"] == "sum":
        return Total(label, Dice(Number(max(0, total(pool))), Number(6)), modifiers, pool)
    return _successes(sheet, label, pool, modifiers)


def _resistance(sheet: Sheet) -> Total:
    return replace(
        _successes(sheet, sheet.ruleset.label("resistance"), parts(sheet, "resistance")), side="target"
    )


PROCEDURE = D6Pool()
