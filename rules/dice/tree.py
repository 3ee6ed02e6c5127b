"""The syntax tree that rolling, odds and sheet formulas share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias


@dataclass(frozen=True, slots=True)
class Number:
    value: int | Fraction


@dataclass(frozen=True, slots=True)
class Name:
    """A stat, in lower case. In a formula it may have prefixes, as `target.armor` does."""

    key: str


@dataclass(frozen=True, slots=True)
class Choice:
    """A quoted choice, such as "very_fast"."""

    key: str


@dataclass(frozen=True, slots=True)
class Unary:
    op: Literal["-", "not"]
    operand: Node


@dataclass(frozen=True, slots=True)
class Binary:
    op: Literal["+", "-", "*", "/", "//", "==", "!=", "<", "<=", ">", ">=", "and", "or"]
    left: Node
    right: Node


@dataclass(frozen=True, slots=True)
class Conditional:
    test: Node
    then: Node
    otherwise: Node


@dataclass(frozen=True, slots=True)
class Call:
    """`min`, `max`, `floor`, `ceil`, or a table look-up."""

    name: str
    arguments: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Tagged:
    """A term with words of its own: `1d8[fire]`, `(level // 2)[half level]`."""

    operand: Node
    tag: str


@dataclass(frozen=True, slots=True)
class Modifier:
    """One thing done to a term's dice, in its canonical spelling: `kh3`, `ro<3`, `!`, `cs>=5`."""

    kind: Kind
    #: How a face is compared with `value`. Empty where `value` is an amount, and for a bare explosion.
    op: str = ""
    value: Node | None = None


@dataclass(frozen=True, slots=True)
class Dice:
    count: Node
    sides: Node
    #: Applied in order. Those that count successes come last.
    modifiers: tuple[Modifier, ...] = ()
    #: Fate dice have three sides, numbered from -1.
    fate: bool = False

    @property
    def counts(self) -> bool:
        """Whether the term is a count of successes rather than a sum."""
        return any(modifier.kind == "cs" for modifier in self.modifiers)


Node: TypeAlias = Number | Name | Choice | Unary | Binary | Conditional | Call | Tagged | Dice
Kind: TypeAlias = Literal["kh", "kl", "dh", "dl", "!", "!!", "!o", "ro", "rr", "mi", "ma", "cs", "f", "ds"]

EXPLODING = ("!", "!!", "!o")
COUNTING = ("cs", "f", "ds")


def children(node: Node) -> tuple[Node, ...]:
    """The nodes directly inside a node, in the order they are written."""
    match node:
        case Number():
            return ()
        case Unary(_, operand) | Tagged(operand, _):
            return (operand,)
        case Binary(_, left, right):
            return (left, right)
        case Conditional(test, then, otherwise):
            return (then, test, otherwise)
        case Call(_, arguments):
            return arguments
        case Dice(count, sides, modifiers):
            return (count, sides, *(m.value for m in modifiers if m.value is not None))
    return ()


def walk(node: Node) -> Iterator[Node]:
    """A node and every node inside it, parents first, left to right."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting.extend(reversed(children(node)))


def rebuild(node: Node, fn: Callable[[Node], Node]) -> Node:
    """A copy of a node with `fn` applied to each node directly inside it."""
    match node:
        case Unary(op, operand):
            return Unary(op, fn(operand))
        case Binary(op, left, right):
            return Binary(op, fn(left), fn(right))
        case Conditional(test, then, otherwise):
            return Conditional(fn(test), fn(then), fn(otherwise))
        case Call(name, arguments):
            return Call(name, tuple(map(fn, arguments)))
        case Tagged(operand, tag):
            return Tagged(fn(operand), tag)
        case Dice(count, sides, modifiers, fate):
            return Dice(
                fn(count),
                fn(sides),
                tuple(m if m.value is None else Modifier(m.kind, m.op, fn(m.value)) for m in modifiers),
                fate,
            )
    return node


def has_dice(node: Node) -> bool:
    return any(isinstance(part, Dice) for part in walk(node))
