"""Evaluating a formula's tree, exactly."""

from typing import Protocol

from rules.dice import Exact, has_dice, rebuild
from rules.dice.arithmetic import FUNCTIONS, OPERATORS
from rules.dice.tree import Binary, Call, Choice, Conditional, Name, Node, Number, Tagged, Unary
from rules.errors import RulesError
from rules.text.spelling import show

CONSTANTS = {"true": True, "yes": True, "false": False, "no": False}


class Scope(Protocol):
    def __getitem__(self, key: str) -> int | str: ...

    def row(self, call: Call) -> Node: ...


def evaluate(node: Node, scope: Scope) -> Exact | str:
    match node:
        case Number(value):
            return value
        case Name(key):
            return scope[key]
        case Binary("and", left, right):
            return holds(left, scope) and holds(right, scope)
        case Binary("or", left, right):
            return holds(left, scope) or holds(right, scope)
        case Binary("==" | "!=" as op, left, right):
            return (evaluate(left, scope) == evaluate(right, scope)) == (op == "==")
        case Binary(op, left, right):
            result: Exact = OPERATORS[op](number(left, scope), number(right, scope))
            return result
        case Call(name, arguments) if name in FUNCTIONS:
            return FUNCTIONS[name](*(number(argument, scope) for argument in arguments))
        case Call() | Conditional():
            return evaluate(settle(node, scope), scope)
        case Tagged(operand):
            return evaluate(operand, scope)
        case Choice(key):
            return key
        case Unary("not", operand):
            return not holds(operand, scope)
        case Unary(_, operand):
            return -number(operand, scope)
    raise RulesError("Only a roll's formula can have dice in it.")


def number(node: Node, scope: Scope) -> Exact:
    value = evaluate(node, scope)
    if isinstance(value, str):
        raise RulesError(f"It does arithmetic on {show(value)}, which is a choice. Look it up in a table.")
    return value


def holds(node: Node, scope: Scope) -> bool:
    return evaluate(node, scope) not in (0, "none")


def settle(node: Node, scope: Scope) -> Node:
    """The branch of a conditional, or the row of a table, that applies here."""
    if isinstance(node, Conditional):
        return node.then if holds(node.test, scope) else node.otherwise
    return scope.row(node) if isinstance(node, Call) and node.name not in FUNCTIONS else node


def bind(node: Node, scope: Scope) -> Node:
    """A formula with everything but its dice worked out, ready to roll."""
    if not has_dice(node):
        return Number(number(node, scope))
    if isinstance(node, Conditional):
        return bind(settle(node, scope), scope)
    return rebuild(node, lambda child: bind(child, scope))


def addends(node: Node, sign: int = 1) -> list[tuple[int, Node]]:
    """The terms of a sum, each with its sign."""
    if isinstance(node, Binary) and node.op in ("+", "-"):
        return addends(node.left, sign) + addends(node.right, sign if node.op == "+" else -sign)
    return [(sign, node)]
