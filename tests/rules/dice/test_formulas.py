"""The grammar's other start: sheet formulas."""

from fractions import Fraction

import pytest

from rules.dice import (
    Binary,
    Call,
    Choice,
    Conditional,
    Dice,
    Modifier,
    Name,
    Number,
    Tagged,
    Unary,
    parse,
    parse_formula,
    rebuild,
    walk,
)
from rules.errors import RulesError

A, B, C = Name("a"), Name("b"), Name("c")


@pytest.mark.parametrize(
    "name",
    ["dodge", "dexterity", "d_bonus", "defense_rating", "class", "kind", "format", "order", "notes", "iffy",
     "d", "x", "d20_bonus", "advance", "dis", "android", "elsewhere", "dfoo"],
)  # fmt: skip
def test_names_are_names(name):
    assert parse_formula(f"{name.upper()} + {name}") == Binary("+", Name(name), Name(name))


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("a - b\n  - c", Binary("-", Binary("-", A, B), C)),
        ("a + b // -c", Binary("+", A, Binary("//", B, Unary("-", C)))),
        ("0.1", Number(Fraction(1, 10))),
        ("a = “Very Fast”", Binary("==", A, Choice("Very Fast"))),
        ("not a or b and c", Binary("or", Unary("not", A), Binary("and", B, C))),
        ("a if b else b if c else a", Conditional(B, A, Conditional(C, B, A))),
        ("a != b", Binary("!=", A, B)),
        ("f(a, 'x')[Half (or so)]", Tagged(Call("f", (A, Choice("x"))), "Half (or so)")),
        ("2d6", Dice(Number(2), Number(6))),
        ("(a)d6>=(b)", Dice(A, Number(6), (Modifier("cs", ">=", B),))),
        ("(a)d6>=b", Dice(A, Number(6), (Modifier("cs", ">=", B),))),
        ("(a)d(b)kh1 if c else a", Conditional(C, Dice(A, B, (Modifier("kh", "", Number(1)),)), A)),
    ],
)
def test_tree(text, tree):
    assert parse_formula(text) == tree


@pytest.mark.parametrize("text", ["", "a b", "a if b", "a < b < c", "a + if", "f()", "2#a", "a" * 501])
def test_refusal(text):
    with pytest.raises(RulesError):
        parse_formula(text)


def test_walk_and_rebuild_reach_inside_dice():
    def zeroed(node):
        return Number(0) if isinstance(node, Name) else rebuild(node, zeroed)

    tree = parse_formula("(a)d(b)>=c + max(d, -e)[tag]")
    assert [node.key for node in walk(tree) if isinstance(node, Name)] == list("abcde")
    assert not any(isinstance(node, Name) for node in walk(zeroed(tree)))


@pytest.mark.parametrize("key", ["target.armor", "has.prone", "target.has.prone", "target.d20", "has.x"])
def test_a_name_may_have_prefixes(key):
    assert parse_formula(f"{key.upper()} + 1.5") == Binary("+", Name(key), Number(Fraction(3, 2)))
    with pytest.raises(RulesError, match="can't read that"):
        parse(f"1d20 + {key}")
