"""Rise: an exploding d10 and accuracy against a defense, with vital wounds below 0 HP."""

from collections.abc import Iterator

from rules.dice import Die, parse_formula
from rules.sheets.formula import addends
from rules.sheets.sheet import Sheet
from rules.sheets.working import Part, parts
from rules.text.spelling import show
from tests.oracles.procedure import (
    HIT,
    MISS,
    Attack,
    Check,
    Guard,
    Outcome,
    Procedure,
    Wounded,
    damage_dice,
    refuse_dice,
    wound_at,
)
from tests.oracles.throws import Gamble, Total, apart, at_least, raised

GLANCING = Outcome("Glancing blow", 1)
CRITICAL_SUCCESS = Outcome("Critical success", 3)

_D10, _EXPLODING_D10 = parse_formula("1d10"), parse_formula("1d10!")
_GLANCES_WITHIN = 2
_CRITICAL_STEP = 10
_PENALTY_PER_WOUND = 2
# Death stops the wounds long before this, unless the vital roll is pinned out of its reach.
_MOST_WOUNDS = 20


class Rise(Procedure):
    needs = ("to_hit", "damage_bonus", "weapon_damage", "glancing_blows")
    usual_roll = "1d10"

    def vet(self, attack: Attack) -> None:
        refuse_dice(attack.dice)

    def contest(self, attack: Attack, guard: Guard) -> Gamble[Outcome]:
        defense = guard.value
        glances = attack.attacker["glancing_blows"] and attack.attacker["weapon_damage"] != "none"

        def judge(result: int) -> Outcome:
            margin = result - defense
            if margin >= _CRITICAL_STEP:
                return Outcome("Critical hit", 3, sets=1 + margin // _CRITICAL_STEP)
            if margin >= 0:
                return HIT
            return GLANCING if glances and margin >= -_GLANCES_WITHIN else MISS

        throw = Total("Attack", _EXPLODING_D10, attack.modifiers("to_hit"), reach=defense + _CRITICAL_STEP)
        return Gamble((throw,), judge)

    def damage(self, attack: Attack, outcome: Outcome) -> Gamble[int] | None:
        weapon = damage_dice(str(attack.attacker["weapon_damage"]))
        if weapon is None:
            return None
        dice, flat = apart(addends(weapon), "weapon")
        throw = Total("Damage", dice, flat + parts(attack.attacker, "damage_bonus"))
        if outcome == GLANCING:
            return Gamble((throw,), lambda rolled: max(1, rolled // 2), sequels=_halved)
        return at_least(1, throw, times=outcome.sets)

    def check(self, check: Check) -> Gamble[Outcome]:
        refuse_dice(check.dice)

        def judge(total: int) -> Outcome:
            is_critical = check.versus is not None and total >= check.versus + _CRITICAL_STEP
            return CRITICAL_SUCCESS if is_critical else check.meets(total)

        return Gamble((Total(check.roll.label, _D10, check.modifiers),), judge)

    def wounds(self, sheet: Sheet, before: int, after: int, die: Die) -> Iterator[Wounded]:
        declared = sheet.ruleset.declared
        if sheet.holds(declared.tracks[sheet.ruleset.health].stops_at_zero) or not declared.wounds:
            return
        if any(wound.fatal for key, wound in declared.wounds.items() if key in sheet.wounds):
            return
        half = max(1, sheet.number(sheet.ruleset.health) // 2)
        gained = _wounds_by(after, half) - _wounds_by(before, half)
        bonus = parts(sheet, "vital_roll") if "vital_roll" in sheet.ruleset.names else ()
        for held in range(len(sheet.wounds), len(sheet.wounds) + min(gained, _MOST_WOUNDS)):
            penalty = (Part("earlier wounds", -_PENALTY_PER_WOUND * held),) if held else ()
            result, thrown = Total("Vital roll", _D10, bonus + penalty, side="target").roll(die)
            if found := wound_at(sheet, result):
                key, wound = found
                yield Wounded(key, f"Vital wound: {wound.label}", thrown)
                if wound.fatal:
                    return


def _halved(rolled: int) -> list[str]:
    return [f", halved = {show(rolled // 2)}{raised(rolled // 2, 1)}"]


def _wounds_by(hp: int, half: int) -> int:
    return 0 if hp >= 0 else 1 + -hp // half


PROCEDURE = Rise()
