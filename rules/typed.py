"""Reading stats as people type them: `level 3 fighter, str 2, Dex: -1, body armor=full plate`."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from rules.declaration import Input, Stat, Value
from rules.errors import RulesError
from rules.ruleset import Ruleset, lexicon
from rules.spelling import Lexicon, fold, listed, plain, quoted, show, squash
from rules.values import LARGEST_PIN, accepts, choice, read_value, whole, within, yes_or_no

T = TypeVar("T")

LONGEST_TEXT = 4000
LARGEST_MODIFIER = 999

_LONGEST_NAME = 8  # in words
_TOKEN = re.compile(
    r"(?P<dice>(?:[+-] ?)?\d*d[\d%]+(?:[a-z]{1,2}\d+|[!<>=]+\d*|k[hl]?\b)*(?: ?[+*/-] ?\d*d?\d+)*)"
    r"|(?P<number>(?:[+-] ?)?\d+(?:\.\d+)?(?: ?/ ?\d+|d\b)?)"
    r"|[^\W\d_]+"
)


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
        if squash(text) == "auto" and isinstance(entry, Stat):
            self.pins[stat] = None
        elif part == "current":
            self.current[stat] = _amount(f"Current {entry.label}", text, LARGEST_PIN)
        elif stat in ruleset.declared.tracks and len(amounts) == 2:
            self.set(ruleset, f"current {stat}", amounts[0], creating=creating)
            self.set(ruleset, f"max {stat}", amounts[1], creating=creating)
        elif stat in ruleset.declared.tracks and not (part or creating):
            name = entry.label.lower()
            raise RulesError(
                f"Is that the current {entry.label} or the maximum? "
                f"Write “current {name} 7”, “max {name} 20” or “{name} 7/20”."
            )
        elif isinstance(entry, Stat):
            self.pins[stat] = read_value(ruleset, entry, text)
        else:
            self.inputs[stat] = read_value(ruleset, entry, text)


def typed_stats(ruleset: Ruleset) -> Lexicon[str]:
    """Every stat's names, and each track's again as `current hp` and `max hp`."""
    entries = [(key, entry.names(key)) for key, entry in ruleset.stats.items()]
    for key in ruleset.declared.tracks:
        names = [name for name in ruleset.stats[key].names(key) if name]
        for part, *others in (("current", "cur"), ("max", "maximum")):
            spellings = [f"{word} {name}" for word in (part, *others) for name in names]
            entries.append((f"{part} {key}", (*spellings, *(f"{name} {part}" for name in names))))
    return Lexicon("stat", entries)


def read_stats(ruleset: Ruleset, text: str, *, creating: bool) -> Changes:
    changes = Changes()
    reader = _Reader(ruleset, typed_stats(ruleset), ruleset.stats)
    reader.each(text, lambda key, value: changes.set(ruleset, key, value, creating=creating))
    return changes


def read_weapon(ruleset: Ruleset, text: str) -> dict[str, Value]:
    fields = ruleset.declared.weapon
    reader = _Reader(ruleset, lexicon("weapon field", fields), fields)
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

    return dict(_Reader(ruleset, ruleset.modifier_names, {}).each(text, modifier))


def _pool_of(ruleset: Ruleset, key: str) -> str:
    """The stat that extra dice on `key` go to."""
    if f"{key}_dice" in ruleset.values:
        return f"{key}_dice"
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


class _Reader:
    """Splits text into keys and their values, where separators are optional and both may be several words."""

    def __init__(self, ruleset: Ruleset, names: Lexicon[str], entries: Mapping[str, Input | Stat]) -> None:
        self.ruleset = ruleset
        self.names = names
        self.entries = entries
        self.inputs = {key: entry for key, entry in entries.items() if isinstance(entry, Input)}

    def each(self, text: str, take: Callable[[str, str], T]) -> list[T]:
        """Give `take` each key and value, and raise all the faults together."""
        if len(text) > LONGEST_TEXT:
            raise RulesError(f"That is past the limit of {LONGEST_TEXT:,} characters. Enter it in two parts.")
        taken, faults = [], []
        seen: dict[str, str] = {}
        for clause in re.split(r"[,;|\n·•]", plain(text)):
            try:
                for key, value in self._pairs(re.sub(r"[^\S\n]+", " ", clause)):
                    if squash(first := seen.setdefault(key, value)) != squash(value) or whole(first) != whole(
                        value
                    ):
                        raise RulesError(
                            f"{self.ruleset.label(key)} is given twice, as {first} and {value}. Keep one."
                        )
                    taken.append(take(key, value))
            except RulesError as error:
                faults.append(error.message)
        if faults:
            raise RulesError("\n".join(list(dict.fromkeys(faults))[:8]))
        return taken

    def _pairs(self, clause: str) -> Iterator[tuple[str, str]]:
        tokens = list(_TOKEN.finditer(clause))
        unfilled = fold(clause).endswith((":", "="))
        while tokens:
            key, value, used = self._pair(tokens)
            tokens = tokens[used:]
            if value:
                yield key, value
            elif not unfilled:
                takes = accepts(entry) if (entry := self.entries.get(key)) else "a number"
                raise RulesError(f"{self.ruleset.label(key)} has no value after it. It takes {takes}.")

    def _pair(self, tokens: list[re.Match[str]]) -> tuple[str, str, int]:
        """The key and value that the tokens start with, and how many tokens they are."""
        first = tokens[0]
        if first.lastgroup or first[0] in ("no", "not"):
            for size, words in _starts(tokens[1:]):
                if (key := self.names.get(words)) and self._can_precede(first, key):
                    return key, first[0].replace("not", "no"), size + 1
        named = next(((key, size) for size, words in _starts(tokens) if (key := self.names.get(words))), None)
        alone = self._value_alone(tokens)
        if alone and (not named or alone[2] > named[1]):
            return alone
        if not named:
            words = " ".join(token[0] for token in _words(tokens))
            raise self.names.unknown(words) if words else RulesError(f"Say what {quoted(first[0])} is for.")
        key, size = named
        key, value, used = self._value(key, tokens[size:])
        return key, value, size + used

    def _can_precede(self, token: re.Match[str], key: str) -> bool:
        """`+2 armor`, `2d6 damage`, `no shield`."""
        entry = self.inputs.get(key)
        return token.lastgroup != "dice" or entry is None or bool(entry.dice)

    def _value(self, key: str, tokens: list[re.Match[str]]) -> tuple[str, str, int]:
        entry = self.entries.get(key)
        if isinstance(entry, Input) and isinstance(entry.default, bool):
            answered = bool(tokens) and yes_or_no(tokens[0][0]) is not None
            return (key, tokens[0][0], 1) if answered else (key, "yes", 0)
        if not tokens:
            return key, "", 0
        for meant in self._takers(key):
            for size, words in _starts(tokens):
                if choice(self.ruleset, self.entries[meant], words):
                    return meant, words, size
        if tokens[0].lastgroup or tokens[0][0] in ("auto", "none"):
            if entry and tokens[0][0].startswith("- "):
                raise RulesError(
                    f"Is the dash after {entry.label} a minus sign? Put it against the number, or drop it."
                )
            return key, tokens[0][0], 1
        if self.names.get(tokens[0][0]) or self._value_alone(tokens):
            return key, "", 0
        unread = _words(tokens)
        return key, " ".join(token[0] for token in unread), len(unread)

    def _takers(self, key: str) -> list[str]:
        """What a choice after this name may be for.

        `armor full plate` is the body armor, `speed fast` the base speed, `strength expert` its training.
        """
        entry = self.entries.get(key)
        own = [key] if entry and entry.choices else []
        if own and key in self.inputs:
            return own
        stem = key.split("_")[0]
        return [kin for kin, other in self.inputs.items() if other.choices and stem in kin.split("_")] + own

    def _value_alone(self, tokens: list[re.Match[str]]) -> tuple[str, str, int] | None:
        """A value that only one input takes needs no name: `fighter`, `full plate`, `2d6`."""
        for size, words in _starts(tokens):
            rolled = size == 1 and tokens[0].lastgroup == "dice"
            keys = [
                k
                for k, e in self.inputs.items()
                if (rolled and e.dice) or squash(words) in map(squash, e.choices)
            ]
            if len(keys) > 1:
                # `tower shield` and `heavy armor` say which they mean.
                after = next(
                    ((self.names.get(w), n) for n, w in _starts(tokens[size:]) if self.names.get(w)), None
                )
                if after and after[0] in keys:
                    return str(after[0]), words, size + after[1]
                if not any(self.names.get(name) for _, name in _starts(tokens)):
                    labels = listed(self.inputs[key].label for key in keys)
                    raise RulesError(f"{quoted(words)} could be {labels}. Put the name before it.")
            elif keys:
                following = tokens[size : size + 2]
                echoed = (
                    bool(following) and following[0][0] in keys[0].split("_") and not following[-1].lastgroup
                )
                return keys[0], words, size + echoed
        return None


def _starts(tokens: list[re.Match[str]]) -> Iterable[tuple[int, str]]:
    """The runs of tokens at the start, longest first."""
    for size in range(min(len(tokens), _LONGEST_NAME), 0, -1):
        yield size, " ".join(token[0] for token in tokens[:size])


def _words(tokens: list[re.Match[str]]) -> list[re.Match[str]]:
    """The tokens before the first number."""
    return tokens[: next((index for index, token in enumerate(tokens) if token.lastgroup), len(tokens))]
