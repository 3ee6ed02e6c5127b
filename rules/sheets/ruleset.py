"""A game, ready to play: its declaration with the formulas parsed and the names indexed."""

from __future__ import annotations

from collections.abc import Container, Mapping, Set
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from rules.dice import parse_formula, rebuild, walk
from rules.dice.tree import Binary, Call, Choice, Name, Node
from rules.errors import RulesError
from rules.sheets.declaration import Declaration, Entry, Input, Source, Stat, Value
from rules.sheets.formula import CONSTANTS
from rules.sheets.lookup import Rows
from rules.sheets.paths import Place
from rules.sheets.sheet import Sheet
from rules.sheets.values import read_value
from rules.text.spelling import Lexicon, counted, words

if TYPE_CHECKING:
    from rules.resolution.procedure import Procedure

E = TypeVar("E", bound=Entry)

# Formulas are evaluated by recursion, with a table's row inside them.
_MOST_TERMS = 160


def lexicon(noun: str, entries: Mapping[str, E], advice: str = "") -> Lexicon[str]:
    return Lexicon(noun, ((key, entry.names(key)) for key, entry in entries.items()), advice)


class Ruleset:
    def __init__(
        self,
        declared: Declaration,
        procedure: Procedure,
        earlier: Mapping[Place, Source],
        changed: Set[Place],
    ) -> None:
        self.declared = declared
        self.procedure = procedure
        #: For each entry that a file or a house rule overrode: its source until then, and what changed.
        self.earlier, self.changed = earlier, changed
        self.name = declared.name
        self.formulas: dict[str, Stat] = declared.stats | declared.combat
        #: Everything that an effect can modify.
        self.values: dict[str, Input | Stat] = {**declared.inputs, **self.formulas}
        #: What is on a character's sheet.
        self.stats: dict[str, Input | Stat] = {**declared.inputs, **declared.stats}
        self.currents = {f"current_{track}": track for track in declared.tracks}
        self.weapon_fields = {f"weapon_{key}": entry for key, entry in declared.weapon.items()}
        #: The names that only mean something during an attack.
        self.situational = {*self.weapon_fields, *declared.combat, "distance", "attacks_made"}
        self.names = {*self.values, *declared.settings, *self.currents, *self.situational, *CONSTANTS, "npc"}
        self.pin_names = {f"pin_{key}": key for key in declared.stats if f"pin_{key}" not in self.names}
        self.names |= self.pin_names.keys()
        self.typed: dict[str, Input | Stat] = {**self.values, **declared.settings, **self.weapon_fields}
        self.choices = {choice for entry in self.typed.values() for choice in entry.choices}
        self._trees: dict[str, Node] = {}

    def derive(self, values: Mapping[str, Value] | None = None) -> Sheet:
        """The sheet for these inputs. A derived stat among them is pinned."""
        inputs: dict[str, Value] = {}
        pins: dict[str, Value] = {}
        for name, value in (values or {}).items():
            key = self.stat_names.get(name)
            if key is None:
                raise self.stat_names.unknown(name)
            (inputs if key in self.declared.inputs else pins)[key] = read_value(
                self, self.stats[key], str(value)
            )
        return Sheet(self, inputs, pins)

    def summary(self) -> str:
        sizes = (
            counted(len(self.declared.inputs), "input"),
            counted(len(self.declared.stats), "stat"),
            counted(len(self.declared.rolls), "roll"),
            counted(len(self.declared.attacks), "default attack"),
        )
        return f"{self.name}: {', '.join(sizes)}."

    def label(self, key: str) -> str:
        entry = self.typed.get(key) or self.declared.modifiers.get(key)
        return entry.label if entry else words(key)

    def short(self, key: str) -> str:
        return self.values[key].short or self.values[key].label

    def reach(self, key: str) -> tuple[str, ...]:
        """The stats that a modifier to `key` changes."""
        spread = self.declared.modifiers.get(key)
        return spread.reaches if spread else (key,)

    @property
    def health(self) -> str:
        """The track that damage comes off unless something names another."""
        return next(iter(self.declared.tracks))

    @cached_property
    def stat_names(self) -> Lexicon[str]:
        return lexicon("stat", self.stats)

    @cached_property
    def modifier_names(self) -> Lexicon[str]:
        return lexicon("stat", {**self.declared.modifiers, **self.values})

    @cached_property
    def roll_names(self) -> Lexicon[str]:
        advice = "The sheet has {}. For a skill or anything else, use /roll, and /macro save to keep it."
        return lexicon("roll on the sheet", self.declared.rolls, advice)

    @cached_property
    def defence_names(self) -> Lexicon[str]:
        return lexicon("defence", self.declared.defences | self.declared.reactions)

    @cached_property
    def track_names(self) -> Lexicon[str]:
        return lexicon("track", self.declared.tracks)

    @cached_property
    def rest_names(self) -> Lexicon[str]:
        return lexicon("rest", self.declared.rests)

    @cached_property
    def tables(self) -> dict[str, Rows]:
        return {key: Rows.read(table.rows, self.tree) for key, table in self.declared.tables.items()}

    def tree(self, formula: str) -> Node:
        if formula not in self._trees:
            tree = parse_formula(formula)
            if sum(1 for _ in walk(tree)) > _MOST_TERMS:
                raise RulesError("That formula has too many terms. Make part of it a stat of its own.")
            self._trees[formula] = self._resolve(tree)
        return self._trees[formula]

    def _resolve(self, node: Node) -> Node:
        """Read bare words as choices where they can be nothing else, so that `armor == heavy` works."""
        match node:
            case Binary("==" | "!=" as op, Name(key) as left, Name(word)) if (
                key in self.typed and word in self.typed[key].choices
            ):
                return Binary(op, left, Choice(word))
            case Name(key) if key not in self.names:
                return Choice(key) if key in self.choices else Name(self.stat_names.get(key) or key)
        return rebuild(node, self._resolve)

    def names_in(self, node: Node) -> list[str]:
        """Every name that a formula reads, in its own text or in the rows of its tables."""
        names: dict[str, None] = {}
        for part in walk(node):
            if isinstance(part, Name):
                names[part.key] = None
            elif isinstance(part, Call):
                names |= self._names_in_tables.get(part.name, {})
        return list(names)

    @cached_property
    def _names_in_tables(self) -> dict[str, dict[str, None]]:
        return {
            key: {part.key: None for _, cell in rows.cells() for part in walk(cell) if isinstance(part, Name)}
            for key, rows in self.tables.items()
        }

    @cached_property
    def dependencies(self) -> dict[str, list[str]]:
        """For each derived name, the names that it reads."""

        def reads(*formulas: str | None) -> list[str]:
            return [name for formula in formulas if formula for name in self.names_in(self.tree(formula))]

        tracks = self.declared.tracks
        return {key: reads(s.formula, s.when, s.min, s.max) for key, s in self.formulas.items()} | {
            key: [track, *reads(tracks[track].stops_at_zero)] for key, track in self.currents.items()
        }

    def needed_for(self, key: str, known: Container[str] = ()) -> tuple[str, ...]:
        """All that `key` rests on and isn't known yet, each after what it needs in turn, and `key` last."""
        if key not in self.names:
            raise self.stat_names.unknown(key)
        order: dict[str, None] = {}
        trail = [(key, iter(self.dependencies.get(key, ())))]
        while trail:
            name = next((name for name in trail[-1][1] if name not in order and name not in known), None)
            if name is None:
                order[trail.pop()[0]] = None
            else:
                trail.append((name, iter(self.dependencies.get(name, ()))))
        return tuple(order)
