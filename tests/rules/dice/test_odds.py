"""Odds against the real roller, against icepool, and against hand arithmetic."""

import math
from collections import Counter
from fractions import Fraction

import icepool
import pytest

from rules.dice import is_quick, odds, roll


class Unscripted(Exception):
    """The roller wants one more die, with this many sides."""


def brute_force(text, most_dice):
    """The chance of each total over every way the dice can fall, and the chance of needing more dice."""
    chances, unfinished, scripts = Counter(), Fraction(0), [((), 1)]
    while scripts:
        script, ways = scripts.pop()

        def die(sides, faces=iter(script)):  # noqa: B008
            if face := next(faces, None):
                return face
            raise Unscripted(sides)

        try:
            chances[roll(text, die).total] += Fraction(1, ways)
        except Unscripted as wanted:
            (sides,) = wanted.args
            if len(script) == most_dice:
                unfinished += Fraction(1, ways)
            else:
                scripts += [((*script, face), ways * sides) for face in range(1, sides + 1)]
    return chances, unfinished


def chances(found):
    return {total: Fraction(ways, found.denominator) for total, ways in found.weights.items()}


@pytest.mark.parametrize(
    "text",
    ["7", "0d6", "3d6+2", "3d1", "4dF", "1d10-1d12", "1d4*1d4", "1d6/2", "1d6/1d3+1d2/2", "-1d6//2",
     "max(1d4, 1d6, 2)", "ceil(1d6/4)", "4d4kh3", "3d6kl1", "3d6kh1", "4d4dl1dh1", "3d4dl1dh1", "2d6ro<3",
     "2d6mi3ma5", "4d4>=3", "3d6>=5f1ds6", "3d4kh2>=3", "3d4kl2<=2", "3d4ro1kh2", "3d4kh2ro1", "3d3kh2ro1kl1",
     "2d4kh1ro4", "2d4!o",
     "2d4!okh2", "2d3!ot3f1", "3d3kh2!o", "2d3ro1!o", "(1d3)d4", "2d(1d3)", "(1d3-1)d4kh1"],
)  # fmt: skip
def test_equal_to_brute_force(text):
    expected, unfinished = brute_force(text, 8)
    found = odds(text)
    assert chances(found) == expected
    assert list(found.weights) == sorted(expected)
    assert (found.lowest, found.highest, found.cut_off) == (min(expected), max(expected), unfinished)
    assert found.mean == sum(total * chance for total, chance in expected.items())


@pytest.mark.parametrize(
    "text",
    ["1d4!", "2d3!", "2d3!!", "1d4!>=3", "1d4!=1", "2d3rr1", "2d3!t2", "2d3!t3f1", "2d3!kh2", "2d3!dl1",
     "2d3!!kh1", "2d3!!kl1", "3d3!!kh2", "2d3kh1!", "3d3kh2!", "2d3!!t5", "2d3!mi2", "1d3!-1d3!", "1d4!/2",
     "(1d2)d3!", "9-1d4!", "min(1d4!, 6)"],
)  # fmt: skip
def test_endless_rolls_agree_with_brute_force_as_far_as_it_goes(text):
    expected, unfinished = brute_force(text, 10)
    found = odds(text)
    assert found.cut_off < Fraction(1, 10**12)
    assert sum(found.weights.values()) == found.denominator
    for total, chance in expected.items():
        assert chance <= chances(found)[total] <= chance + unfinished


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        ("60d6", lambda: 60 @ icepool.d6),
        ("20d8-15d6", lambda: 20 @ icepool.d8 - 15 @ icepool.d6),
        ("198d6>=5", lambda: 198 @ icepool.d6.map(lambda face: int(face >= 5))),
        ("30d6rr1", lambda: 30 @ icepool.d6.reroll([1], depth="inf")),
        ("40d20kl1", lambda: icepool.d20.lowest(40)),
        ("12d10kh5", lambda: icepool.d10.highest(12, 5)),
        ("12d10dl2dh3", lambda: icepool.d10.pool(12)[2:9].sum()),
        ("12d10kl6>=4", lambda: icepool.d10.pool(12).lowest(6).keep_outcomes(range(4, 11)).size()),
    ],
)
def test_equal_to_icepool(text, oracle):
    die = oracle()
    assert chances(odds(text)) == {total: Fraction(ways, die.denominator()) for total, ways in die.items()}


@pytest.mark.parametrize(
    ("text", "total", "chance"),
    [
        ("7d20kh1", 15, 1 - Fraction(7, 10) ** 7),
        ("2d20kh1", 11, Fraction(3, 4)),
        ("1d10!+5", 17, Fraction(9, 100)),
        ("1d10!+5", 507, Fraction(9, 10**51)),
        ("1d10!*2", 602, Fraction(1, 10**30)),
        ("-1d10!", -300, 1 - Fraction(1, 10**30)),
        ("2d10!!kh1", 301, 1 - (1 - Fraction(1, 10**30)) ** 2),
        ("1d10!t10", 40, Fraction(1, 10**40)),
        ("1d10!!t301", 1, Fraction(1, 10**30)),
        ("1d6", 7, 0),
        ("1d6", -3, 1),
    ],
)
def test_known_chances(text, total, chance):
    assert odds(text).at_least(total) == chance
    assert odds(text).at_most(total - 1) == 1 - chance


def test_thirty_dice_beat_twenty():
    assert round(float(odds("30d6>=5 - 20d6>=5").at_least(1)), 6) == 0.802277


def test_a_thousand_dice():
    assert odds("1000d6").exactly(1002) == Fraction(math.comb(1001, 2), 6**1000)


@pytest.mark.parametrize(
    ("text", "mean", "lowest", "highest"),
    [
        ("1d10!+5", Fraction(55, 9) + 5, 6, None),
        ("3d6!!*2", Fraction(126, 5), 6, None),
        ("6d6!t5", Fraction(12, 5), 0, None),
        ("1d6!-1d6!", 0, None, None),
    ],
)
def test_exploding_dice_have_an_exact_mean(text, mean, lowest, highest):
    found = odds(text)
    assert (found.mean, found.lowest, found.highest) == (mean, lowest, highest)


def test_reach_makes_the_weights_exact_that_far_and_nearly_so_beyond():
    found = odds("1d10!", reach=205)
    assert chances(found)[205] == Fraction(1, 10**21)
    assert found.cut_off < Fraction(1, 10**21) / 10**12


@pytest.mark.parametrize("text", ["198d6>=5", "1d10!", "2d20kl1", "100d6", "4d6kh3"])
def test_a_sheets_rolls_are_quick(text):
    assert is_quick(text)


@pytest.mark.parametrize("text", ["1000d6", "20d6kh10", "1d1000000", "1000d1000000"])
def test_large_rolls_are_not(text):
    assert not is_quick(text)
