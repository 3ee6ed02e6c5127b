"""Whatever is typed either rolls or is refused."""

import contextlib
import random

from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dice import is_quick, odds, parse_formula, roll
from rules.errors import RulesError

STARTS = ["d20", "4d6", "2d4", "3dF", "d%", "(dex)d6", "(1d4)d6", "1000d2", "2#d8", "max(d4,2)", "("]
PIECES = [
    *"+-*/()!<>=#[]%'×−≥ 0136",
    *[
        "kh",
        "kl2",
        "d1",
        "!!",
        "!o",
        "x",
        "ro1",
        "rr<3",
        "mi2",
        "ma3",
        ">=4",
        "t2",
        "f1",
        "ds6",
        "+1d6",
        "/2",
    ],
    *[" with advantage", " drop lowest", " reroll 1s", " e", " plus 2", " dc 9", "s", " (a)", " // a", "-L"],
    *[" adv", " vs 3", " fire", "[a]", "+dex", "1.5", "1000000"],
]
near_misses = st.builds(
    lambda start, rest: start + "".join(rest),
    st.sampled_from(STARTS),
    st.lists(st.sampled_from(PIECES), max_size=5),
)


def seeded():
    generator = random.Random(1)
    return lambda sides: generator.randint(1, sides)


def three(name):
    return 3


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(near_misses | st.text(max_size=40))
def test_any_text_rolls_or_is_refused(text):
    with contextlib.suppress(RulesError):
        parse_formula(text)
    try:
        result = roll(text, seeded(), stats=three)
    except RulesError:
        return
    assert roll(result.reading, seeded(), stats=three).total == result.total
    with contextlib.suppress(RulesError):
        if is_quick(text, three):
            assert (result.repeats or [result])[0].total in odds(text, stats=three).weights
