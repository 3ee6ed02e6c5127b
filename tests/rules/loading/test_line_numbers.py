"""A bad file gets all its faults at once, each with its line."""

import re

import pytest

from rules.loading import library
from rules.loading.document import line_numbers
from rules.text.faults import ManyFaults

LAYOUTS = '''\
name = """
[not.a.heading]
x = "1" """  # [nor.this]
date = 1979-05-27 07:32:00
[ tests . "main" ]
throws = { a = "1d6 # }", 'b' = { dice = '2d6' } }
then = [
  # A remark, with a ] in it.
  { harm = -1.5 },
  { then = [{ say = "\\"" },
            { heal = 1 }] },
]
[[harm.then]]
say = "first"
[[harm.then]]
when = true
[[harm.then.then]]
say = "inner"
[stats.armor]
min = 0
formula = "1"
[tables.t]
rows = [
  1,
  2,
]
'''


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("name", 1),
        ("not.a.heading", None),
        ("date", 4),
        ("tests.main", 5),
        ("tests.main.throws.a.dice", 6),
        ("tests.main.throws.b.dice", 6),
        ("tests.main.then.1.harm", 9),
        ("tests.main.then.2.then.2.heal", 11),
        ("tests.main.result", 5),
        ("harm.then.2.when", 16),
        ("harm.then.2.then.1.say", 18),
        ("stats.armor", 21),
        ("stats.inherited", None),
        ("tables.t:2", 25),
    ],
)
def test_any_layout(path, line):
    assert line_numbers(LAYOUTS).of(path) == line


def faults(source):
    with pytest.raises(ManyFaults) as raised:
        library.check(source)
    return raised.value.faults


#: Each line with a fault ends with what its advice must say.
BAD = """\
name = "Bad"
board = ["grase"]  # Did you mean grace?
[inputs]
grace = { defualt = 1 }  # Did you mean default?
size = { default = "huge", choices = ["small"] }  # one of its choices
[stats]
hp = "10 + grase + (size == small)"  # Did you mean grace?
ac = { formual = "10" }  # Did you mean formula?
[tracks.hp]
on_harm = [
  { harm = "1", heal = "1" },  # does one thing
  "stun",  # in curly brackets
  { start = "stuned" },  # Did you mean stunned?
]
on_heal = { say = "Better" }  # in square brackets
[conditions.stunned]
[tests.gamble]
throws = { light = "1d8", dark.dice = [] }  # as text in quotes
values = { best = "hgh(light) + ac + high(dark)" }  # Did you mean high?
[tests.gamble.outcomes]
triumph = { when = "best >=", fails = false }  # stops short
success = { when = "best >= 4", fails = "never" }  # true or false
failure = {}
[tests.other]
throws.a = "1d6"
outcomes.good.when = "a > 3"  # needs no when
[rolls.grace]
test = "gambel"  # Did you mean gamble?
"""


@pytest.mark.parametrize("saved", [BAD, BAD.replace("\n", "\r\n"), BAD.replace('"Bad"', "“Bad”")])
def test_shape_and_formula_faults_come_together_in_the_files_order(saved):
    expected = [
        (n, found[1]) for n, line in enumerate(BAD.splitlines(), 1) if (found := re.search("# (.*)", line))
    ]
    found = faults(saved)
    assert [each.line for each in found] == [number for number, _ in expected]
    assert all(advice in each.problem for each, (_, advice) in zip(found, expected, strict=True))


def test_a_game_that_is_not_there():
    [fault] = faults('\nextends = "chess"')
    assert str(fault).startswith("Line 2, extends: There is no game")


def test_a_card_has_the_first_twenty():
    with pytest.raises(ManyFaults, match="Mend these to see 10 more faults") as raised:
        library.check('name = "X"\n' + "".join(f'stats.s{n} = "nope"\n' for n in range(30)))
    assert [each.line for each in raised.value.faults] == list(range(2, 32))
