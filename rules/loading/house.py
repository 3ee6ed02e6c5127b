"""House rules: what a GM can change in a ruleset, how it is named, and what is stored for it."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import tomli_w

from rules.dice import parse_formula
from rules.errors import RulesError
from rules.loading import library
from rules.loading.document import parse
from rules.loading.merging import merged, overlay
from rules.resolution import combat
from rules.resolution.procedure import Weapon
from rules.sheets.declaration import Entry, Roll, Source, Value
from rules.sheets.lookup import span
from rules.sheets.paths import MAIN_FIELD, Place, is_whole, path_of, place_of
from rules.sheets.ruleset import Ruleset
from rules.sheets.values import read_value, whole
from rules.shorthand import typed
from rules.text.spelling import Lexicon, fold, show, signed, words

#: Each section's heading, and how its entries are named. Where two share a name, the earlier is meant.
_SECTIONS = {
    "settings": ("Settings", "{}"),
    "stats": ("Stats", "{}"),
    "combat": ("Combat", "{}"),
    "rolls": ("Rolls", "{} roll"),
    "attacks": ("Default attacks", "{} (default attack)"),
    "reactions": ("Reactions", "{} (reaction)"),
    "defences": ("Defences", "{} (when attacked)"),
    "rests": ("Rests", "{}"),
    "states": ("States", "{} (state)"),
    "tracks": ("Tracks", "{} stops at zero"),
    "wounds": ("Wounds", "{} (wound)"),
    "tables": ("Tables", "{}"),
}
_FORMULAS = {"formula", "min", "max", "when", "amount", "reach"}
_FIELDS = {
    "min": "minimum",
    "max": "maximum",
    "when": "applies when",
    "ties": "tie-break",
    "amount": "reward",
}


class Rule(NamedTuple):
    path: str
    label: str
    #: Its value now.
    text: str
    source: Source
    note: str
    #: The heading to list it under.
    section: str


def catalogue(ruleset: Ruleset) -> list[Rule]:
    return list(_catalogue(ruleset))


def find(ruleset: Ruleset, name: str) -> Rule:
    """The rule with this path, label or key, or else the only one that the name could be."""
    return _rule_names(ruleset).find(name)


def search(ruleset: Ruleset, typed: str) -> list[Rule]:
    """The rules with each typed word in a name: whole names first, then starts."""
    by_label = {rule.label: rule for rule in _catalogue(ruleset)}
    return [by_label[label] for label in _rule_names(ruleset).search(typed)]


def read_rule(ruleset: Ruleset, rule: Rule, text: str) -> Value:
    """What to store for a rule. Whether it fits with the others is for `library.build` to say."""
    section, key, field, *_ = place_of(rule.path)
    declared = ruleset.declared
    if section == "settings":
        return read_value(ruleset, declared.settings[key], text)
    if section == "attacks":
        return json.dumps(declared.attacks[key].weapon | typed.read_weapon(ruleset, text))
    if field == "modifiers":
        return json.dumps({} if fold(text) == "none" else typed.read_modifiers(ruleset, text))
    if section == "wounds":
        if not span(ends := fold(text).replace("…", "..").replace("...", "..").replace(" ", "")):
            raise RulesError(f"{rule.label} takes a number, or a range such as 2..4, 7.. or ..0.")
        return ends
    if (number := whole(text)) is not None:
        return number
    if (word := fold(text).replace(" ", "_")) in ruleset.choices or (field == "restores" and word == "all"):
        return word
    parse_formula(text)
    return " ".join(text.split())


def export(source: str, house: Mapping[str, Value] | Iterable[tuple[str, Value]]) -> str:
    """A file that gives the same rules as `source` does with these house rules."""
    pairs = dict(house).items()
    if not pairs:
        return source
    own, draft = parse(source), library.assemble(parse(source))
    changes = overlay(draft.document, pairs)
    if game := next((game for game in library.GAMES if library.source_of(game) == source), None):
        return tomli_w.dumps({"extends": game} | changes)
    if "extends" in own:
        return tomli_w.dumps(merged(own, _marked(changes, own)))
    draft.override(changes)
    return tomli_w.dumps(draft.document)


def _marked(changes: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Where the file credits an entry to a book, a house rule on it must take the credit back."""
    return {
        section: {
            key: entry | ({"source": "table"} if "source" in own.get(section, {}).get(key, {}) else {})
            for key, entry in entries.items()
        }
        for section, entries in changes.items()
    }


@lru_cache(maxsize=16)
def _catalogue(ruleset: Ruleset) -> dict[Rule, list[str]]:
    """Each rule, with its names."""
    rules = {}
    for section, (heading, title) in _SECTIONS.items():
        for key, entry in getattr(ruleset.declared, section).items():
            for within, text in _fields(ruleset, section, key, entry):
                place = (section, key, *within)
                part = "" if within == (MAIN_FIELD.get(section),) else _part(within)
                label = title.format(entry.label) + (f": {part}" if part else "")
                rule = Rule(path_of(place), label, text, _source(ruleset, place, entry), entry.note, heading)
                names = [rule.path, label, rule.path.partition(".")[2]]
                names += [f"{name} {part}" for name in entry.names(key) if name]
                rules[rule] = names
    return rules


@lru_cache(maxsize=16)
def _rule_names(ruleset: Ruleset) -> Lexicon[Rule]:
    return Lexicon("rule", _catalogue(ruleset).items(), "/rules show lists them.", anywhere=True)


def _fields(ruleset: Ruleset, section: str, key: str, entry: Any) -> Iterator[tuple[Place, str]]:
    """What can be changed in an entry, and how it reads now."""
    fields: dict[str, object]
    match section:
        case "tables":
            yield from _cells(("rows",), entry.rows)
            return
        case "rests":
            for track in ruleset.declared.tracks:
                yield ("restores", track), entry.restores.get(track, "0")
            fields = {"heals_wounds": entry.heals_wounds} if ruleset.declared.wounds else {}
        case "rolls":
            fields = _roll_fields(ruleset, key, entry)
        case "attacks":
            fields = {"weapon": combat.complete(ruleset, Weapon(key, entry.weapon))}
        case "wounds":
            fields = {"at": entry.at, "modifiers": entry.modifiers}
        case "settings" | "tracks":
            fields = {MAIN_FIELD[section]: getattr(entry, MAIN_FIELD[section])}
        case _:
            fields = entry.model_dump(include=_FORMULAS, exclude_unset=True)
    yield from (((field,), _text((section, key, field), value)) for field, value in fields.items())


def _roll_fields(ruleset: Ruleset, key: str, roll: Roll) -> dict[str, object]:
    usual = ruleset.procedure.usual_roll
    if key == "initiative":
        bonus = "" if roll.bonus == "0" else f" + {roll.bonus}"
        return {"formula": roll.formula or usual.format(dice=roll.dice) + bonus, "ties": roll.ties}
    if roll.formula is not None:
        return {"formula": roll.formula}
    if roll.when == "false":
        return {}
    return ({"dice": roll.dice} if "{dice}" in usual else {}) | {"bonus": roll.bonus}


def _cells(place: Place, rows: Mapping[str, Any]) -> Iterator[tuple[Place, str]]:
    for key, row in rows.items():
        if isinstance(row, dict):
            yield from _cells((*place, key), row)
        else:
            yield (*place, key), _text((), row)


def _text(place: Place, value: Any) -> str:
    if is_whole(place):
        tell = signed if place[0] == "wounds" else show
        return ", ".join(f"{words(key)} {tell(each)}" for key, each in value.items()) or "none"
    return " ".join(value.split()) if isinstance(value, str) else show(value)


def _part(within: Place) -> str:
    field, *keys = within
    return (
        ", ".join(map(words, keys))
        if field == "rows"
        else words(" ".join((_FIELDS.get(field, field), *keys)))
    )


def _source(ruleset: Ruleset, place: Place, entry: Entry) -> Source:
    """A change to one row of a table leaves the other rows the book's."""
    return "table" if place in ruleset.changed else ruleset.earlier.get(place[:2], entry.source)
