"""Checking a ruleset's formulas and tables, without a character to try them on."""

from collections.abc import Iterator, Set
from graphlib import CycleError, TopologicalSorter
from typing import Literal, TypeAlias

from rules.dice import FUNCTIONS, Binary, Call, Choice, Conditional, Name, Node, Unary, has_dice, walk
from rules.dice.arithmetic import ARITHMETIC
from rules.errors import RulesError
from rules.sheets.declaration import Declaration
from rules.sheets.lookup import Rows
from rules.sheets.paths import Place, path_of
from rules.sheets.ruleset import Ruleset
from rules.text.faults import Faults
from rules.text.spelling import counted, listed, quoted

MOST_CELLS = 5000

Use: TypeAlias = Literal["sheet", "attack", "roll", "row"]

_FORMULAS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("stats", "combat"), ("formula", "min", "max", "when")),
    **dict.fromkeys(("defences", "reactions"), ("formula", "when", "amount", "reach")),
    "rolls": ("formula", "dice", "bonus", "ties", "when"),
    "tracks": ("stops_at_zero",),
    "states": ("when",),
    "rests": ("heals_wounds",),
}


def formulas(declared: Declaration) -> Iterator[tuple[Place, str]]:
    """Every formula outside the tables."""
    for section, fields in _FORMULAS.items():
        for key, entry in getattr(declared, section).items():
            yield from (((section, key, f), text) for f in fields if (text := getattr(entry, f)) is not None)
    for key, rest in declared.rests.items():
        for track, amount in rest.restores.items():
            if amount != "all":
                yield ("rests", key, "restores", track), amount


class Proofreader:
    def __init__(self, ruleset: Ruleset, faults: Faults, borrowed: Set[Place]) -> None:
        self.ruleset = ruleset
        self.faults = faults
        self.borrowed = borrowed
        self.vocabulary = sorted(ruleset.names - ruleset.pin_names.keys() | ruleset.choices)
        #: For each sound table, how many keys it takes and the attack-only names in its rows.
        self.tables: dict[str, tuple[int, set[str]]] = {}
        self.lacking: dict[Place, dict[str, None]] = {}

    def read(self) -> None:
        self._tables()
        trees = {place: self._tree(place, text) for place, text in formulas(self.ruleset.declared)}
        for place, tree in trees.items():
            if tree is not None:
                self._formula(place, tree, _use(place))
        for (section, key), names in self.lacking.items():
            self.faults.add(
                f"{section}.{key}",
                f"This comes with the procedure and uses {listed(names, 'and')}, which this game lacks. "
                "Add what is missing as inputs or stats, or write your own formulas under [combat].",
            )
        self._loops(trees)

    def _tree(self, place: Place, text: str) -> Node | None:
        try:
            return self.ruleset.tree(text)
        except RulesError as error:
            self.faults.add(path_of(place), error.in_one_line)
            return None

    def _tables(self) -> None:
        left = MOST_CELLS
        for key, table in self.ruleset.declared.tables.items():
            if (left := left - _size(table.rows)) < 0:
                self.faults.add("tables", f"They have more than {MOST_CELLS:,} rows in all. Use ranges.")
                raise self.faults.error()
            try:
                cells = list(Rows.read(table.rows, self.ruleset.tree).cells())
            except RulesError as error:
                self.faults.add(f"tables.{key}", error.in_one_line)
                continue
            for keys, cell in cells:
                self._formula(("tables", key, "rows", *keys), cell, "row")
            if len(depths := {len(keys) for keys, _ in cells}) != 1:
                self.faults.add(f"tables.{key}", "Give it rows that all take the same number of keys.")
                continue
            names = {name for _, cell in cells for name in _names(cell)}
            self.tables[key] = depths.pop(), names & self.ruleset.situational

    def _formula(self, place: Place, tree: Node, use: Use) -> None:
        problems = [problem for node in walk(tree) for problem in self._problems(place, node, use)]
        if use != "roll" and has_dice(tree):
            problems.append("Only a roll's formula can have dice in it. Use a number, or move it to [rolls].")
        for problem in problems:
            self.faults.add(path_of(place), problem)

    def _problems(self, place: Place, node: Node, use: Use) -> Iterator[str]:
        ruleset, on_sheet = self.ruleset, use in ("sheet", "roll")
        match node:
            case Name(key) | Choice(key) | Call(key) if key in self.faults.excused:
                pass
            case Name(key) if key not in ruleset.names and place[:2] in self.borrowed:
                self.lacking.setdefault(place[:2], {})[key] = None
            case Name(key) if key not in ruleset.names:
                hint = (
                    self.faults.suggest(key, self.vocabulary) or " Add it as an input, a stat or a setting."
                )
                yield f"Nothing is called {quoted(key)}.{hint}"
            case Name(key) if on_sheet and key in ruleset.situational:
                yield f"{key} only has a value during an attack. Use it under [combat] or in a defence."
            case Choice(key) if key not in ruleset.choices and not self.faults.excused:
                hint = self.faults.suggest(key, sorted(ruleset.choices)) or " Add it to a list of choices."
                yield f"Nothing has the choice {quoted(key)}.{hint}"
            case Call(name, arguments) if name in FUNCTIONS:
                try:
                    FUNCTIONS[name](*[0] * len(arguments))
                except RulesError as error:
                    yield error.message
                yield from self._arithmetic(*arguments)
            case Call() if use == "row":
                yield "A table's row can't look in a table. Make that look-up a stat, and name the stat here."
            case Call():
                yield from self._look_up(node, on_sheet=on_sheet)
            case Binary(op, left, right) if op not in ("==", "!=", "and", "or"):
                yield from self._arithmetic(left, right)
        if use == "roll" and any(map(has_dice, _conditions(node))):
            yield "Dice can't be in a condition or a look-up. Keep them in the sum that is rolled."

    def _arithmetic(self, *operands: Node) -> Iterator[str]:
        for operand in operands:
            entry = self.ruleset.typed.get(operand.key) if isinstance(operand, Name) else None
            if entry and entry.choices:
                yield f"{entry.label} is a choice, not a number. Look it up in a table, or test it with ==."

    def _look_up(self, call: Call, *, on_sheet: bool) -> Iterator[str]:
        tables = self.ruleset.declared.tables
        if call.name not in tables:
            hint = self.faults.suggest(call.name, [*tables, *FUNCTIONS])
            yield f"No table or function is called {quoted(call.name)}.{hint or ' Add it under [tables].'}"
        elif call.name in self.tables:
            keys, situational = self.tables[call.name]
            if len(call.arguments) != keys:
                yield f"The table {call.name} takes {counted(keys, 'key')}. Give it that many."
            if on_sheet and situational:
                yield f"The table {call.name} uses {min(situational)}, so it only works under [combat]."

    def _loops(self, trees: dict[Place, Node | None]) -> None:
        if len(self.tables) < len(self.ruleset.declared.tables):
            return
        graph = {key: {track} for key, track in self.ruleset.currents.items()}
        for (section, key, *_), tree in trees.items():
            if tree is not None and section in ("stats", "combat", "tracks"):
                name = f"current_{key}" if section == "tracks" else key
                graph.setdefault(name, set()).update(self.ruleset.names_in(tree))
        for _ in range(5):
            try:
                TopologicalSorter({name: sorted(reads) for name, reads in graph.items()}).prepare()
                return
            except CycleError as error:
                loop = error.args[1][::-1]
            shown = " → ".join(loop if len(loop) <= 8 else [*loop[:6], "…", loop[-1]])
            first = next((name for name in loop if name in self.ruleset.formulas), loop[0])
            section = "combat" if first in self.ruleset.declared.combat else "stats"
            self.faults.add(f"{section}.{first}", f"This is a loop: {shown}. Take one of those steps out.")
            graph = {name: reads for name, reads in graph.items() if name not in loop}


def _use(place: Place) -> Use:
    if place[0] in ("combat", "defences", "reactions"):
        return "attack"
    return "roll" if (place[0], place[2]) == ("rolls", "formula") else "sheet"


def _conditions(node: Node) -> tuple[Node, ...]:
    """The parts of a node that must be worked out before any die is thrown."""
    match node:
        case Conditional(test) | Unary("not", test):
            return (test,)
        case Binary(op, left, right) if op not in ARITHMETIC:
            return left, right
        case Call(name, arguments) if name not in FUNCTIONS:
            return arguments
    return ()


def _names(node: Node) -> Iterator[str]:
    return (part.key for part in walk(node) if isinstance(part, Name))


def _size(rows: object) -> int:
    return sum(map(_size, rows.values())) if isinstance(rows, dict) else 1
