"""What people put in a cell besides its value."""

import re
import unicodedata

from rules.errors import RulesError
from rules.sheets.declaration import Value
from rules.sheets.ruleset import Ruleset
from rules.sheets.values import whole
from rules.shorthand.typed import LONGEST_TEXT, read_weapon
from rules.text.spelling import fold

_REMARKED = re.compile(r"(?P<number>[-+]?\d+(?:/\d+)?) ?[(\[](?P<remark>.*)[)\]]")
_SCIENTIFIC = re.compile(r"[+-]?[0-9](?:[.,][0-9]{1,9})?[eE]\+0[0-9]")
#: Where a weapon's name ends: at a colon or a bracket, or before dice or a signed number.
_AFTER_A_NAME = re.compile(r":|\s\(|[\s,]\s?(?=\d*[dD]\d|[-+−]\d)")
_ANOTHER_WEAPON = re.compile(r"[;\n]|(?<=[\d)]), ?(?=[^\W\d][^\d,:]{2,64} \(?\d*[dD]\d)")


def is_blank(text: str) -> bool:
    """Empty, N/A, or only dashes."""
    text = fold(text[:200]).replace(" ", "")
    return text in ("n/a", "#n/a", "n.a.") or all(unicodedata.category(char) == "Pd" for char in text)


def has_remark(text: str) -> bool:
    return _REMARKED.fullmatch(fold(text[:600])) is not None


def bare(text: str, *, dice: bool = False) -> str:
    """`135` for `135 (18d10 + 36)`, or the dice if those are wanted, and `3` for a column format's `3.0`."""
    text = text[:600]
    if found := _REMARKED.fullmatch(fold(text)):
        return found["remark"] if dice and re.match(r"\d*d\d", found["remark"]) else found["number"]
    number = whole(str(float(text.replace(",", "."))) if _SCIENTIFIC.fullmatch(text) else text)
    return text if number is None else str(number)


def weapons(rules: Ruleset, text: str) -> list[tuple[str, dict[str, Value]]]:
    """The names and fields in `Bite 1d8; Claw: 1d6, heavy`."""
    if len(text) > LONGEST_TEXT:
        raise RulesError(f"That cell is past the limit of {LONGEST_TEXT:,} characters. Use several columns.")
    return [_weapon(rules, each.strip()) for each in _ANOTHER_WEAPON.split(text) if each.strip()]


def _weapon(rules: Ruleset, text: str) -> tuple[str, dict[str, Value]]:
    if re.match(r"\d*[dD]\d", text):
        raise RulesError("Put the weapon's name before its dice, as in Bite 1d8.")
    if not (end := _AFTER_A_NAME.search(text)):
        return text, {}
    rest = text[end.end() :]
    try:
        return text[: end.start()].rstrip(" ,-–—"), read_weapon(rules, rest)
    except RulesError:
        if any(char.isdigit() for char in rest):
            raise
        # `Bow (long)`.
        return text, {}
