"""BREAK!!: a d20 against Defense Rating, with Edge and Snag, and injuries once the Hearts are gone."""

from collections.abc import Iterator

from rules.dice import Die, parse_formula
from rules.sheets.sheet import Sheet
from rules.sheets.working import Part, total
from tests.oracles.procedure import HIT, MISS, Attack, Check, Guard, Outcome, Procedure, Wounded, wound_at
from tests.oracles.throws import Gamble, Total, certain

CRITICAL_MISS = Outcome("Critical miss", -1)
EXTRA = Outcome("Hit, with extra damage", 3)
CRITICAL = Outcome("Critical hit", 4)
CRITICAL_EXTRA = Outcome("Critical hit, with extra damage", 5)

_D20, _EDGE, _SNAG = map(parse_formula, ("1d20", "2d20kh1", "2d20kl1"))


class Break(Procedure):
    needs = ("to_hit", "weapon_damage", "weapon_extra_damage_at", "critical_margin", "critical_damage")
    usual_roll = "1d20"

    def contest(self, attack: Attack, guard: Guard) -> Gamble[Outcome]:
        rating, large = guard.value, attack.attacker.number("critical_margin")
        extra_at = attack.attacker.number("weapon_extra_damage_at")

        def judge(result: int) -> Outcome:
            margin, extra = result - rating, 0 < extra_at <= result
            if margin < 0:
                return CRITICAL_MISS if margin <= -large else MISS
            if margin >= large:
                return CRITICAL_EXTRA if extra else CRITICAL
            return EXTRA if extra else HIT

        return Gamble((_d20("Attack", total(attack.dice), attack.modifiers("to_hit")),), judge)

    def damage(self, attack: Attack, outcome: Outcome) -> Gamble[int]:
        hearts = attack.attacker.number("weapon_damage") + (outcome in (EXTRA, CRITICAL_EXTRA))
        if outcome in (CRITICAL, CRITICAL_EXTRA):
            hearts += attack.attacker.number("critical_damage")
        if "damage_bonus" in attack.attacker.ruleset.declared.combat:
            hearts += attack.attacker.number("damage_bonus")
        return certain(max(0, hearts))

    def check(self, check: Check) -> Gamble[Outcome]:
        return Gamble((_d20(check.roll.label, total(check.pool) - 1, check.modifiers),), check.meets)

    def wounds(self, sheet: Sheet, before: int, after: int, die: Die) -> Iterator[Wounded]:
        if sheet.npc or after > 0 or after >= before:
            return
        if found := wound_at(sheet, len(sheet.wounds) + 1):
            key, wound = found
            _, thrown = Total("Roll on your book's table", _D20, side="target").roll(die)
            yield Wounded(key, wound.label, thrown)


def _d20(label: str, edge: int, modifiers: tuple[Part, ...]) -> Total:
    """Edges and Snags don't stack, so only the sign counts."""
    if not edge:
        return Total(label, _D20, modifiers)
    return Total(f"{label} with {'Edge' if edge > 0 else 'Snag'}", _EDGE if edge > 0 else _SNAG, modifiers)


PROCEDURE = Break()
