"""A roll from the sheet, in any game."""

from fractions import Fraction
from itertools import accumulate

from rules.dice import Conditional, Number, Unary, has_dice, rebuild
from rules.errors import RulesError
from rules.sheets.formula import addends, number, settle
from rules.sheets.sheet import Sheet
from rules.sheets.working import parts
from rules.text.spelling import show
from tests.oracles.combat import Outlook, by_label, option
from tests.oracles.procedure import Check, Outcome, refuse_dice
from tests.oracles.throws import Gamble, Total, apart

_MOST_ROWS = 10


def declare(sheet: Sheet, key: str, *, dice: int = 0, bonus: int = 0, versus: int | None = None) -> Check:
    roll = sheet.ruleset.declared.rolls[key]
    if not sheet.holds(roll.when):
        raise RulesError(roll.otherwise or f"This character can't roll {roll.label}.")
    return Check(sheet, roll, option("extra dice", dice), option("bonus", bonus), versus)


def bind(node, sheet):
    """A formula with everything but its dice worked out, ready to roll."""
    if not has_dice(node):
        return Number(number(node, sheet))
    if isinstance(node, Conditional):
        return bind(settle(node, sheet), sheet)
    return rebuild(node, lambda child: bind(child, sheet))


def gamble(check: Check) -> Gamble[Outcome]:
    sheet = check.sheet
    if check.roll.formula is None:
        return sheet.ruleset.procedure.check(check)
    refuse_dice(check.dice)
    terms = addends(sheet.ruleset.tree(check.roll.formula))
    # The branch that a conditional picks may be a sum too.
    rolled = [each for sign, term in terms if has_dice(term) for each in addends(bind(term, sheet), sign)]
    dice, flat = apart(rolled, "modifier")
    for sign, term in terms:
        if not has_dice(term):
            flat += parts(sheet, term if sign > 0 else Unary("-", term))
    return Gamble((Total(check.roll.label, dice, flat + check.bonus, reach=check.versus),), check.meets)


def difficulty(check: Check) -> str | None:
    if check.roll.formula is None:
        return check.sheet.ruleset.procedure.difficulty(check)
    return None if check.versus is None else show(check.versus)


def outlook(check: Check) -> Outlook:
    """With nothing to beat, the chances are those of reaching a spread of the likely totals."""
    weights = gamble(check).weights()
    ways = sum(weights.values())
    if any(outcome.judged for outcome in weights):
        return Outlook(by_label(weights))
    totals = sorted(((outcome.degree, weight) for outcome, weight in weights.items()), reverse=True)
    reached = list(zip((total for total, _ in totals), accumulate(w for _, w in totals), strict=True))
    likely = [row for row in reached if ways <= 100 * row[1] <= 99 * ways] or reached[-1:]
    step = -(-len(likely) // _MOST_ROWS)
    return Outlook(
        {f"{show(total)} or more": Fraction(weight, ways) for total, weight in likely[::step]},
        Fraction(sum(total * weight for total, weight in totals), ways),
    )
