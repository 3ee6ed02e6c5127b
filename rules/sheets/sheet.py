"""One character's numbers, derived on demand from a ruleset."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from math import floor
from typing import TYPE_CHECKING, NamedTuple

from rules.dice.tree import Call, Node
from rules.errors import RulesError
from rules.sheets import working
from rules.sheets.declaration import Input, Stat, StateRule, Value
from rules.sheets.formula import CONSTANTS, evaluate, holds, number
from rules.text.spelling import listed, show

if TYPE_CHECKING:
    from rules.sheets.ruleset import Ruleset

LARGEST = 1_000_000_000


class Modifier(NamedTuple):
    """What one named effect adds to one stat. On a choice, it moves that many steps."""

    name: str
    key: str
    amount: int


class Spoiled(RulesError):
    """A stat has no value for this character, because a formula failed or the stat does not apply."""


@dataclass(frozen=True, eq=False)
class Sheet:
    ruleset: Ruleset
    inputs: Mapping[str, Value] = field(default_factory=dict)
    pins: Mapping[str, Value] = field(default_factory=dict)
    modifiers: tuple[Modifier, ...] = ()
    lost: Mapping[str, int] = field(default_factory=dict)
    wounds: tuple[str, ...] = ()
    npc: bool = False
    #: During an attack: the weapon's fields, the distance and so on.
    situation: Mapping[str, Value] = field(default_factory=dict)
    _known: dict[str, Value | Spoiled] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __getitem__(self, key: str) -> Value:
        if key not in self._known:
            key = self._key(key)
            # In dependency order, so that a long chain of stats does not become a deep recursion.
            for needed in self.ruleset.needed_for(key, self._known):
                self._known[needed] = self._attempt(needed)
        value = self._known[key]
        if isinstance(value, Spoiled):
            raise Spoiled(value.message)
        return value

    def __contains__(self, name: str) -> bool:
        key = self._key(name)
        return key in self.ruleset.stats and self.applies(key)

    def __iter__(self) -> Iterator[str]:
        """The keys of the inputs and stats that this character has."""
        return filter(self.applies, self.ruleset.stats)

    def _key(self, name: str) -> str:
        return name if name in self.ruleset.names else self.ruleset.stat_names.get(name) or name

    def explain(self, key: str) -> str:
        """Where a number comes from: the formula with this character's numbers in it, then its steps."""
        return "\n".join(working.explain(self, self._key(key)))

    def get(self, key: str) -> Value | None:
        try:
            return self[key] if self._key(key) in self.ruleset.names else None
        except Spoiled:
            return None

    def number(self, key: str) -> int:
        value = self[key]
        if isinstance(value, str):
            raise RulesError(f"{self.ruleset.label(key)} is a choice, and a number is needed here.")
        return int(value)

    def compute(self, formula: str) -> int:
        return floor(number(self.ruleset.tree(formula), self))

    def holds(self, formula: str) -> bool:
        return holds(self.ruleset.tree(formula), self)

    def during(self, situation: Mapping[str, Value]) -> Sheet:
        sheet = replace(self, situation=situation)
        # A sheet's own stats can't read the situation, so they need not be derived again.
        sheet._known.update(
            (key, value) for key, value in [*self._known.items()] if key in self.ruleset.stats
        )
        return sheet

    def row(self, call: Call) -> Node:
        keys = [evaluate(argument, self) for argument in call.arguments]
        row = self.ruleset.tables[call.name].find(
            [key if isinstance(key, str | int) else floor(key) for key in keys]
        )
        if row is None:
            raise RulesError(f"The table {call.name} has no row for {listed(map(show, keys), 'and')}.")
        return row

    def current(self, track: str) -> int:
        left = self.number(track) - self.lost.get(track, 0)
        return max(0, left) if self.passes(self.ruleset.declared.tracks[track].stops_at_zero) else left

    def states(self) -> list[StateRule]:
        """Injured, knocked out and the like. One that rests on a spoiled stat does not hold."""
        return [
            state
            for state in self.ruleset.declared.states.values()
            if state.wound in (None, *self.wounds) and self.passes(state.when)
        ]

    def passes(self, formula: str) -> bool:
        """Like `holds`, but false where the formula fails."""
        try:
            return self.holds(formula)
        except RulesError:
            return False

    def applies(self, key: str) -> bool:
        """False for a stat that this character lacks, such as a spell pool without a casting stat."""
        stat = self.ruleset.formulas.get(key)
        return stat is None or self.pinned(key) or self.passes(stat.when)

    def pinned(self, key: str) -> bool:
        stat = self.ruleset.declared.stats.get(key)
        if stat is None or key not in self.pins:
            return False
        return self.pins[key] in stat.choices if stat.choices else isinstance(self.pins[key], int)

    def faults(self) -> Iterator[str]:
        """Why each spoiled stat is spoiled, once for each cause."""
        spoiled = (key for key in self.ruleset.declared.stats if self.applies(key) and self.get(key) is None)
        yield from dict.fromkeys(str(self._known[key]) for key in spoiled)

    def warnings(self) -> Iterator[str]:
        for key, stat in self.ruleset.declared.stats.items():
            value = self.get(key) if stat.below_min else None
            if isinstance(value, int) and int(self.unbounded(key)) < value:
                yield stat.below_min

    def modifiers_of(self, key: str) -> list[Modifier]:
        return [modifier for modifier in self.modifiers if key in self.ruleset.reach(modifier.key)]

    def base(self, key: str) -> Value:
        """A value before effects and bounds."""
        if entry := self.ruleset.declared.inputs.get(key):
            return self.inputs[key] if entry.fits(self.inputs.get(key)) else entry.default
        if self.pinned(key):
            return self.pins[key]
        stat = self.ruleset.formulas[key]
        if not self.holds(stat.when):
            raise Spoiled(stat.otherwise or f"This character has no {stat.label}.")
        return self._result(stat, stat.formula)

    def unbounded(self, key: str) -> Value:
        """A value after effects, before its bounds."""
        value, shift = self.base(key), sum(modifier.amount for modifier in self.modifiers_of(key))
        if isinstance(value, str):
            choices = self.ruleset.values[key].choices
            return choices[min(max(choices.index(value) + shift, 0), len(choices) - 1)]
        return value + shift if shift and not isinstance(value, bool) else value

    def _attempt(self, key: str) -> Value | Spoiled:
        try:
            return self._derive(key)
        except Spoiled as error:
            return Spoiled(error.message)
        except RulesError as error:
            return Spoiled(f"{self.ruleset.label(key)} can't be worked out. {error.message}")

    def _derive(self, key: str) -> Value:
        entry = self.ruleset.values.get(key)
        if entry is None:
            return self._circumstance(key)
        value = self.unbounded(key)
        if isinstance(entry, Input):
            return value
        for bound, pick in ((entry.max, min), (entry.min, max)):
            if bound is not None:
                value = pick(value, self._result(entry, bound), key=lambda v: _rank(entry, v))
        return value

    def _circumstance(self, key: str) -> Value:
        if setting := self.ruleset.declared.settings.get(key):
            return setting.default
        if key in self.ruleset.currents:
            return self.current(self.ruleset.currents[key])
        if stat := self.ruleset.pin_names.get(key):
            return self.pins[stat] if self.pinned(stat) and isinstance(self.pins[stat], int) else 0
        circumstances = {**CONSTANTS, "npc": self.npc, **self.situation}
        if key not in circumstances:
            raise Spoiled(f"{self.ruleset.label(key)} only has a value during an attack.")
        return circumstances[key]

    def _result(self, stat: Stat, formula: str) -> Value:
        value = evaluate(self.ruleset.tree(formula), self)
        if value not in stat.choices if stat.choices else isinstance(value, str):
            raise RulesError(f"It gives {show(value)}, not {listed(map(show, stat.choices)) or 'a number'}.")
        if isinstance(value, str | bool):
            return value
        if not -LARGEST <= value <= LARGEST:
            raise RulesError(f"It is past the limit of {LARGEST:,}.")
        return floor(value)


def _rank(stat: Stat, value: Value) -> int:
    return stat.choices.index(value) if isinstance(value, str) else int(value)
