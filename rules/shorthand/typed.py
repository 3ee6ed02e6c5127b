"""Reading stats as people type them: `level 3 fighter, str 2, Dex: -1, body armor=full plate`."""

import re
from dataclasses import dataclass, field

from rules.dice import Name
from rules.errors import RulesError
from rules.sheets.declaration import Input, Stat, Value
from rules.sheets.ruleset import Ruleset, lexicon
from rules.sheets.sheet import Sheet
from rules.sheets.values import LARGEST_PIN, read_value, whole, within
from rules.shorthand.reader import LONGEST_TEXT as LONGEST_TEXT
from rules.shorthand.reader import Reader
from rules.text.spelling import Lexicon, fold, listed, plain, quoted, show, squash

LARGEST_MODIFIER = 999

#: Where extra dice go, for the formulas that procedures read.
_POOLS = {"to_hit": "attack_pool", "damage_bonus": "extra_damage_dice"}
_PLUS_STAT = re.compile(r"(d\d+) ?\+ ?([^\W\d_]{2,})")


@dataclass
class Changes:
    """What a line of stats asks for."""

    inputs: dict[str, Value] = field(default_factory=dict)
    #: None frees a pin.
    pins: dict[str, Value | None] = field(default_factory=dict)
    current: dict[str, int] = field(default_factory=dict)

    def set(self, ruleset: Ruleset, key: str, text: str, *, creating: bool) -> None:
        """Take one value. `key` is one of those in `typed_stats`."""
        part, _, stat = key.rpartition(" ")
        entry, amounts = ruleset.stats[stat], text.split("/")
        if fold(text).startswith("+") and (amount := whole(text)) is not None:
            _refuse_plus(ruleset, part, stat, amount, creating=creating)
        if squash(text) == "auto" and isinstance(entry, Stat):
            self.pins[stat] = None
        elif part == "current":
            self.current[stat] = _amount(f"Current {entry.label}", text, LARGEST_PIN)
        elif stat in ruleset.declared.tracks and len(amounts) == 2:
            self.set(ruleset, f"current {stat}", amounts[0], creating=creating)
            self.set(ruleset, f"max {stat}", amounts[1], creating=creating)
        elif stat in ruleset.declared.tracks and not (part or creating):
            name, number = entry.label.lower(), _amount(entry.label, text, LARGEST_PIN)
            most = number if number > 0 else 20
            raise RulesError(
                f"Is that the current {entry.label} or the maximum? "
                f"Write “current {name} {number}”, “max {name} {most}” "
                f"or, for both, “{name} {number}/{most}”."
            )
        elif isinstance(entry, Stat):
            self.pins[stat] = read_value(ruleset, entry, text)
        else:
            self.inputs[stat] = read_value(ruleset, entry, text)


def _refuse_plus(ruleset: Ruleset, part: str, key: str, amount: int, *, creating: bool) -> None:
    """A typed value replaces the old one, so a plus that seems to ask for something else is refused."""
    entry, modifier = ruleset.stats[key], f"{key}_modifier"
    name = entry.label.lower()
    if isinstance(entry, Input) and (entry.min < 0 or type(entry.default) is not int):
        return
    if creating:
        if isinstance(entry, Input) and modifier in ruleset.declared.stats:
            scores = range(entry.min, entry.max + 1)[:100]
            score = next((n for n in scores if Sheet(ruleset, {key: n}).get(modifier) == amount), None)
            example = "" if score is None else f": “{name} {score}” gives +{amount}"
            raise RulesError(
                f"{entry.label} is a score, and +{amount} looks like its modifier. Type the score{example}."
            )
        return
    if key in ruleset.declared.tracks and part != "max":
        advice = f"To give {amount} back, use /heal. Or type the new value after “current {name}”."
    else:
        advice = f"Type the new value, with no plus. For a bonus, use /effect add with “{name} +{amount}”."
    raise RulesError(f"An edit sets {entry.label}, and can't add {amount} to it. {advice}")


def typed_stats(ruleset: Ruleset) -> Lexicon[str]:
    """Every stat's names, and each track's again as `current hp` and `max hp`."""
    entries = [(key, entry.names(key)) for key, entry in ruleset.stats.items()]
    for key in ruleset.declared.tracks:
        names = [name for name in ruleset.stats[key].names(key) if name]
        for part, *others in (("current", "cur"), ("max", "maximum")):
            spellings = [f"{word} {name}" for word in (part, *others) for name in names]
            entries.append((f"{part} {key}", (*spellings, *(f"{name} {part}" for name in names))))
    return Lexicon("stat", entries)


def read_stats(ruleset: Ruleset, text: str, *, creating: bool, npc: bool = False) -> Changes:
    changes = Changes()

    def take(key: str, value: str) -> str:
        changes.set(ruleset, key, value, creating=creating)
        return key

    keys = Reader(ruleset, typed_stats(ruleset), ruleset.stats).each(text, take)
    if creating and not npc:
        for key in keys:
            _pass_to_input(ruleset, changes, key)
    return changes


def _pass_to_input(ruleset: Ruleset, changes: Changes, key: str) -> None:
    """A player who copies `hearts 3` from a class table gets the same number with no pin to go stale."""
    stat, number = ruleset.declared.stats.get(key), changes.pins.get(key)
    if not (stat and stat.sets_input and isinstance(number, int)):
        return
    source = ruleset.tree(stat.formula)
    if isinstance(source, Name) and source.key not in changes.inputs:
        entry = ruleset.declared.inputs.get(source.key)
        if entry and entry.fits(number) and entry.min <= number <= entry.max:
            changes.inputs[source.key] = number
            del changes.pins[key]


def read_weapon(ruleset: Ruleset, text: str) -> dict[str, Value]:
    fields = ruleset.declared.weapon
    # `1d8+str` names the stat that is added to the damage.
    added = next((key for key in ("damage_stat", "stat") if key in fields), None)
    if added and len(text) <= LONGEST_TEXT:
        text = _PLUS_STAT.sub(
            lambda found: f"{found[1]}, {added} {found[2]}" if ruleset.stat_names.get(found[2]) else found[0],
            plain(text),
        )
    signed = [key for key, entry in fields.items() if entry.min < 0]
    names = lexicon("weapon field", fields, "A weapon in this game has {}.")
    reader = Reader(ruleset, names, fields, bonus=signed[0] if len(signed) == 1 else None)
    return dict(reader.each(text, lambda key, value: (key, read_value(ruleset, fields[key], value))))


def read_modifiers(ruleset: Ruleset, text: str) -> dict[str, int]:
    """An effect's modifiers: `armor +2`, `-1 accuracy`, `dexterity defence +1d`."""

    def modifier(key: str, value: str) -> tuple[str, int]:
        if value.endswith("d"):
            key = _pool_of(ruleset, key)
        entry = ruleset.values.get(key)
        if isinstance(entry, Input) and isinstance(entry.default, bool):
            raise RulesError(
                f"{entry.label} is yes or no, so nothing adds to it. Change it with /character edit."
            )
        return key, _amount(f"A modifier to {ruleset.label(key)}", value.removesuffix("d"), LARGEST_MODIFIER)

    return dict(Reader(ruleset, ruleset.modifier_names, {}).each(text, modifier))


def _pool_of(ruleset: Ruleset, key: str) -> str:
    """The stat that extra dice on `key` go to."""
    if f"{key}_dice" in ruleset.values:
        return f"{key}_dice"
    if _POOLS.get(key) in ruleset.values:
        return _POOLS[key]
    pools = {
        name for roll in ruleset.declared.rolls.values() for name in ruleset.names_in(ruleset.tree(roll.dice))
    }
    if key.endswith(("_dice", "_pool")) or pools.intersection(ruleset.reach(key)):
        return key
    near = listed(ruleset.label(pool) for pool in sorted(pools) if pool.startswith(key))
    advice = f"Did you mean {near}?" if near else "Leave out the d to add to the number."
    raise RulesError(f"{ruleset.label(key)} is not a pool of dice. {advice}")


def _amount(what: str, text: str, largest: int) -> int:
    amount = within(whole(text), -largest, largest)
    if amount is None:
        raise RulesError(
            f"{what} takes a whole number from {show(-largest)} to {largest}, not {quoted(text)}."
        )
    return amount
