"""The amount that is typed in /damage, /heal and /spend."""

from bot.play.reports.dice import working
from bot.play.reports.lines import Line, small
from bot.play.table.stats import SheetStats
from bot.play.table.table import Table
from rules import dice
from rules.errors import RulesError


def read_amount(table: Table, text: str, if_negative: str) -> tuple[int, list[Line]]:
    """A number or dice, never below 0. Dice may fall short of it; a plain negative number is a mistake."""
    stats = SheetStats(table, None)
    roll = dice.roll(stats.joined(text), table.die, stats=stats)
    if roll.repeats or roll.test:
        raise RulesError("An amount is one number or one roll, such as 7 or 2d6+1.")
    if roll.total < 0 and not roll.faces:
        raise RulesError(f"An amount can't be negative. {if_negative}")
    lines = [working(roll).secret(when=stats.secret)] if roll.faces or stats.used else []
    return max(0, roll.total), lines + ([small(roll.label)] if roll.label else [])
