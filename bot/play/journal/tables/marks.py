"""The number beside a row: the rolls that give it, or how likely it is."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from rules.errors import RulesError
from rules.text.spelling import fold, quoted

_NUMBER = r"\d{1,7}"
#: `4`, `4-6`, `19+` or `2 or less`.
ROLLS = (
    rf"(?:(?:≤|<=) ?(?P<up_to>{_NUMBER})"
    rf"|(?P<low>{_NUMBER})(?: ?(?:[-–—−]|to|\.\.) ?(?P<high>{_NUMBER})"
    r"|(?P<upward> ?\+| or (?:more|higher))|(?P<downward> or (?:less|lower)))?)"
)
_ROLLS = re.compile(rf"{ROLLS}(?:[.,]0+|[.):])?")
_WEIGHT = re.compile(r"(\d{1,7}(?:[., ]\d{3}){0,2}(?:[.,]\d{1,15})?(?:e[-+]?0?\d)?) ?%?[.):]?")
#: A comma that can't be there to group thousands.
_DECIMAL_COMMA = re.compile(r"^0,|,(?!\d{3}(?!\d))")
#: What a spreadsheet makes of `1-3`.
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d.*|\d\d?[/.]\d\d?[/.]\d{2,4}"
    r"|(?:\d\d?[-. ]+)?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[-. ]+\d\d?)?"
)
#: What two d6 show when they are read as tens and units.
D66 = [10 * tens + units for tens in range(1, 7) for units in range(1, 7)]


class Rolls(NamedTuple):
    low: int
    high: int
    #: Whether it takes all that is lower, or all that is higher, too.
    downward: bool = False
    upward: bool = False

    @property
    def is_one_number(self) -> bool:
        return self.low == self.high and not (self.downward or self.upward)


def rolls(mark: str) -> Rolls | None:
    found = _ROLLS.fullmatch(fold(mark[:40]))
    if found is None:
        return None
    low = _face(found["up_to"] or found["low"])
    high = _face(found["high"]) if found["high"] else low
    return Rolls(low, high, bool(found["up_to"] or found["downward"]), bool(found["upward"]))


def _face(digits: str) -> int:
    """Percentile dice show 100 as 00."""
    return 10 ** len(digits) if len(digits) > 1 and not int(digits) else int(digits)


def weights(column: list[str]) -> list[Fraction | None]:
    """They are read together, since `27,5` shows what `1.200` means."""
    found = [_WEIGHT.fullmatch(fold(mark[:40])) for mark in column]
    has_decimal_commas = any(each and _DECIMAL_COMMA.search(each[1]) for each in found)
    as_python = str.maketrans(",", ".", ". ") if has_decimal_commas else str.maketrans("", "", ", ")
    numbers = [each[1].translate(as_python) if each else "" for each in found]
    # Beside `27,5`, what `12.5` means is anyone's guess.
    is_mixed = [bool(each and has_decimal_commas and re.search(r"\.(?!\d{3}\b)", each[1])) for each in found]
    return [
        Fraction(number) if number and number.count(".") < 2 and not mixed else None
        for number, mixed in zip(numbers, is_mixed, strict=True)
    ]


def is_mark(text: str) -> bool:
    return rolls(text) is not None or _WEIGHT.fullmatch(fold(text[:40])) is not None or _is_date(text)


def _is_date(text: str) -> bool:
    return any(char.isdigit() for char in text[:40]) and _DATE.fullmatch(fold(text[:40])) is not None


def unreadable(row: int, mark: str, wanted: str) -> RulesError:
    if _is_date(mark):
        return RulesError(
            f"Row {row} has the date {quoted(mark)}, which a spreadsheet makes of a range such as 1-3. "
            "Format that column as text, and type its ranges again."
        )
    given = quoted(mark) if mark else "nothing"
    return RulesError(f"Row {row} has {given} where the others have {wanted}. Give it one too.")


def are_consecutive(marks: list[str]) -> bool:
    """Whether these are ranges, or numbers that count up one by one: rolls, and not weights."""
    read = [each for each in map(rolls, marks) if each]
    if not all(each.is_one_number for each in read) or any(map(_is_date, marks)):
        return True
    numbers = [each.low for each in read]
    if len(read) < len(marks) or not read:
        return False
    return numbers in (list(range(numbers[0], numbers[0] + len(numbers))), D66)


def make_a_whole(percentages: Iterable[str]) -> bool:
    """Whether they add up to 100, give or take their rounding."""
    return 99 <= sum(map(float, percentages)) <= 101
