"""The syntax tree that rolling, odds and sheet formulas share."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias


@dataclass(frozen=True, slots=True)
class Number:
    value: int | Fraction


@dataclass(frozen=True, slots=True)
class Name:
    """A stat, in lower case."""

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
class Dice:
    count: Node
    sides: Node


Node: TypeAlias = Number | Name | Choice | Unary | Binary | Conditional | Call | Tagged | Dice
