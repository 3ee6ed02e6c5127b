"""A table's rows as they were given, and what they come to: the dice, and each row's share of them."""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import gcd
from typing import Literal, NamedTuple

from bot.play.journal.tables import marks
from bot.play.journal.tables.marks import Rolls
from bot.play.model.pieces import MOST_WEIGHT, TABLE_ROWS, TableRow
from bot.play.table import names
from rules import dice
from rules.errors import RulesError
from rules.text.spelling import counted, fold, quoted

LONGEST_ROW = 500
TOO_MANY_ROWS = (
    f"That is past the limit of {TABLE_ROWS.most:,} rows. Split it, and roll one part from another."
)

_D66_DICE = "1d6*10 + 1d6"
#: A weight with decimals, such as 33.333333, is rounded to one part in this many.
_FINEST = 10_000


class GivenRow(NamedTuple):
    #: Its place in what was typed, or its row in a file.
    place: int
    text: str
    mark: str = ""


class TableDraft(NamedTuple):
    entries: list[GivenRow]
    #: What the entries' marks are, if they have any.
    marked: Literal["rolls", "weights"] | None = None
    #: Those that a heading names.
    dice: str = ""
    #: Titles and footnotes.
    left_out: Sequence[str] = ()


class Contents(NamedTuple):
    rows: list[TableRow]
    #: Empty for one die with a side for each part of the rows' weights.
    dice: str = ""
    #: The lowest roll of the first row.
    first: int = 1


def settle(draft: TableDraft, chosen_dice: str | None) -> Contents:
    if not draft.entries:
        raise RulesError("That has no rows. Give them between commas, or one on each line of a file.")
    if len(draft.entries) > TABLE_ROWS.most:
        raise RulesError(TOO_MANY_ROWS)
    notation = _notation(chosen_dice or draft.dice)
    if draft.marked == "rolls":
        return _by_rolls(draft.entries, notation)
    if draft.marked == "weights":
        rows = _by_weights(draft.entries)
    else:
        rows = [_row(each, 1) for each in draft.entries]
    if not notation:
        return Contents(rows)
    # One row after another, for each roll that the dice can give.
    lowest, highest = _reach(notation)
    rolls = marks.D66 if notation == _D66_DICE else range(lowest, highest + 1)
    if draft.marked or len(rows) != len(rolls):
        raise RulesError(
            f"Those dice give {counted(len(rolls), 'different roll')}, for {counted(len(rows), 'row')}. "
            "Give each row its rolls, as in 1-3 Goblins, or leave the dice out."
        )
    numbered = [each._replace(mark=str(roll)) for each, roll in zip(draft.entries, rolls, strict=True)]
    return _by_rolls(numbered, notation)


def _row(entry: GivenRow, weight: int) -> TableRow:
    text = names.tidy(entry.text[: 4 * LONGEST_ROW])
    if not text:
        raise RulesError(f"Row {entry.place} has a number and no result. Give it one, such as Nothing.")
    if len(text) > LONGEST_ROW or len(entry.text) > 4 * LONGEST_ROW:
        raise RulesError(f"Row {entry.place} is past the limit of {LONGEST_ROW} characters. Shorten it.")
    if weight > MOST_WEIGHT:
        raise RulesError(f"Row {entry.place} is too many times as likely as another. Use smaller numbers.")
    return TableRow(text=text, weight=weight)


def _by_weights(entries: list[GivenRow]) -> list[TableRow]:
    """A row with no chance at all is left out."""
    weighed = []
    for entry, weight in zip(entries, marks.weights([each.mark for each in entries]), strict=True):
        if weight is None:
            raise marks.unreadable(entry.place, entry.mark, "a weight")
        if weight:
            weighed.append((entry, max(1, round(weight * _FINEST))))
    if not weighed:
        raise RulesError("Every row has a weight of 0. Give at least one a chance.")
    # Whole numbers stay as they were given, so that percentages roll a d100.
    unit = gcd(_FINEST, *(parts for _, parts in weighed))
    return [_row(entry, parts // unit) for entry, parts in weighed]


def _by_rolls(entries: list[GivenRow], notation: str) -> Contents:
    ranged = sorted(((_rolls_of(each), each) for each in entries), key=lambda pair: pair[0].low)
    start, end = ranged[0][0], ranged[-1][0]
    notation = notation or _implied(start, end)
    lowest, highest = _reach(notation)
    if start.low > lowest and not start.downward:
        raise _no_row_for(lowest)
    if end.high < highest and not end.upward:
        raise _no_row_for(end.high + 1)

    rows = []
    for (own, entry), (following, next_entry) in pairwise(ranged):
        if following.low <= own.high:
            raise RulesError(
                f"Rows {entry.place} and {next_entry.place} both take a roll of {following.low}. "
                "Mend one. If those are amounts, write them as dice, such as 1d4 goblins."
            )
        skipped = range(own.high + 1, following.low)
        if missing := [each for each in marks.D66 if each in skipped] if notation == _D66_DICE else skipped:
            raise _no_row_for(missing[0])
        rows.append(_row(entry, following.low - own.low))
    rows.append(_row(ranged[-1][1], end.high - end.low + 1))
    is_one_die = start.low == 1 and notation == f"1d{end.high}"
    return Contents(rows, "" if is_one_die else notation, start.low)


def _rolls_of(entry: GivenRow) -> Rolls:
    rolls = marks.rolls(entry.mark)
    if rolls is None:
        raise marks.unreadable(entry.place, entry.mark, "a roll or a range")
    if rolls.high < rolls.low:
        raise RulesError(f"Row {entry.place} has {quoted(entry.mark)}. Put the lower roll first.")
    return rolls


def _no_row_for(roll: int) -> RulesError:
    return RulesError(f"No row takes a roll of {roll}. Add one, or widen the range of its neighbour.")


def _implied(start: Rolls, end: Rolls) -> str:
    """The dice that the lowest and highest rolls point to."""
    low, high = start.low, end.high
    if start.downward or end.upward:
        raise RulesError("With an open range, the rows don't say what is rolled. Give that as dice.")
    if low == 1:
        return f"1d{high}"
    if low == 0:
        return f"1d{high + 1} - 1"
    if (low, high) == (marks.D66[0], marks.D66[-1]):
        return _D66_DICE
    if low <= 4 and high in (low * sides for sides in (4, 6, 8, 10, 12, 20)):
        return f"{low}d{high // low}"
    raise RulesError(
        f"The rows run from {low} to {high}. Give what is rolled as dice, or add the rows from 1."
    )


def _notation(typed: str) -> str:
    text = fold(typed)
    if re.fullmatch("1?d66", text):
        return _D66_DICE
    return re.sub("^d", "1d", text).replace("d%", "d100")


def _reach(notation: str) -> tuple[int, int]:
    """The lowest and highest rolls."""
    if one_die := re.fullmatch(r"1d([1-9]\d{0,5})", notation):
        return 1, int(one_die[1])
    odds = dice.odds(notation) if dice.is_quick(notation) else None
    if odds is None or odds.lowest is None or odds.highest is None:
        raise RulesError("A table takes plain dice, such as 2d6 or d8 + d12.")
    return odds.lowest, odds.highest
