"""What people put in a cell besides its value."""

import re
import unicodedata

from bot.play.model.pieces import Weapon
from bot.play.table import names
from rules.errors import RulesError
from rules.sheets.ruleset import Ruleset
from rules.sheets.values import whole
from rules.shorthand.abilities import read_armament
from rules.shorthand.belongings import take_ammunition
from rules.shorthand.typed import LONGEST_TEXT, read_weapon
from rules.text.spelling import fold

_REMARKED = re.compile(r"(?P<number>[-+]?\d+(?:/\d+)?) ?[(\[](?P<remark>.*)[)\]]")
_MEASURED = re.compile(r"(?P<number>\d+) ?(?:'|(?:ft|feet|m|metres?|meters?|squares?|lbs?|kg)\.?)")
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


def has_unit(text: str) -> bool:
    return _MEASURED.fullmatch(fold(text[:600])) is not None


def bare(text: str, *, dice: bool = False) -> str:
    """`135` for `135 (18d10 + 36)`, or the dice if those are wanted, and `3` for `3.0` or `3 ft`."""
    text = text[:600]
    if found := _REMARKED.fullmatch(fold(text)):
        return found["remark"] if dice and re.match(r"\d*d\d", found["remark"]) else found["number"]
    if found := _MEASURED.fullmatch(fold(text)):
        return found["number"]
    number = whole(str(float(text.replace(",", "."))) if _SCIENTIFIC.fullmatch(text) else text)
    return text if number is None else str(number)


def weapons(rules: Ruleset, text: str) -> list[Weapon]:
    """Those in `Bite 1d8; Claw: 1d6, heavy`. What follows a name is read as /weapon add reads it."""
    if len(text) > LONGEST_TEXT:
        raise RulesError(f"That cell is past the limit of {LONGEST_TEXT:,} characters. Use several columns.")
    return [_weapon(rules, each.strip()) for each in _ANOTHER_WEAPON.split(text) if each.strip()]


def _weapon(rules: Ruleset, text: str) -> Weapon:
    if re.match(r"\d*[dD]\d", text):
        raise RulesError("Put the weapon's name before its dice, as in Bite 1d8.")
    if not (end := _AFTER_A_NAME.search(text)):
        return Weapon(name=names.clean(text))
    name, rest = text[: end.start()].rstrip(" ,-–—"), text[end.end() :]
    if not any(char.isdigit() for char in rest):
        try:
            return Weapon(name=names.clean(name), fields=read_weapon(rules, rest))
        except RulesError:
            # `Bow (long)`.
            return Weapon(name=names.clean(text))
    rest, ammunition = take_ammunition(rules, rest.removesuffix(")") if end[0].endswith("(") else rest)
    fields, types = read_armament(rules, rest)
    weapon = Weapon(name=names.clean(name), fields=fields, types=types)
    if ammunition is not None:
        weapon.ammunition = ammunition
    return weapon
