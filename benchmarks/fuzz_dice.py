"""Throw random text at the dice for a while: python benchmarks/fuzz_dice.py [seconds] [seed]

It reports anything but a RulesError, a reading that rolls differently, a total that the odds rule out,
a spelling on offer that can't be read, and any roll or quick odds that is slow.
"""

import contextlib
import gc
import random
import sys
import time
import traceback
from collections import Counter

from rules.dice import Die, is_quick, odds, parse, parse_formula, roll
from rules.dice.limits import MAX_LENGTH
from rules.dice.parser import Unreadable
from rules.dice.source import Ambiguity
from rules.errors import RulesError

SLOW = 0.05
MODIFIERS = [
    *["kh", "kl", "!", "!!", "!o", "x", " adv", " dis", "f1"],
    *["kh{}", "kl{}", "dl{}", "dh{}", "d{}", "!>={}", "!!<={}", "!={}", "ro{}", "ro>{}", "rr{}", "rr<{}"],
    *["mi{}", "ma{}", ">={}", "<={}", "={}", "t{}", "cs>{}", "f<={}", "ds{}"],
    *["min{}", "max{}", "ie{}", "ir{}", "tl{}", "s", "sd", "r{}", "e{}", ">{}"],
]
WORDS = [
    *["with advantage", "disadv", "avd", "drop lowest", "keep highest 2", "keep 3", "exploding", "reroll 1s"],
    *["e", "ie", "t", "p", "s", "min 3", "plus 5", "times 2", "dc 15", ">= 9", "sorted", "+ 1d6 fire", "x3"],
    *["fire", "and", "! a", "// a", "// dex", "(a)", "(dex)", "# a", "d20 check", "-L", "; d6"],
]
NOISE = [
    *"{}@:;ws",
    *"()[]#!<>=+-*/.,'\"%_ \n\0\x1cdfkx019²٣İß−×≥≠🐉\u0301\ud800",
    " if ",
    " else ",
    " vs ",
    "not ",
]


class Texts:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def text(self) -> str:
        pick = self.random.choice
        text = pick(["", "", "", "", "3#", "20#", "6 ", "3x", "+", "(a) ", "a: "]) + self.expression(
            pick([0, 0, 1, 1, 2, 4])
        )
        text += pick(["", "", "", " vs 7", "<=9", "!=3", " fire", " # x", " adv"])
        text += "".join(f" {pick(WORDS)}" for _ in range(pick([0, 0, 1, 1, 2, 3])))
        for _ in range(pick([0, 0, 0, 1, 3])):
            at = self.random.randrange(len(text) + 1)
            text = text[:at] + pick([*NOISE, text[at : at + 4] * 40]) + text[at + pick([0, 1]) :]
        return text

    def amount(self) -> str:
        rare = ["0", "20", "100", "999", "1000000", "(dex)", "(-1)", "(5/2)", "(1d4)", "9" * 15]
        return self.random.choice(rare if self.random.random() < 0.15 else "123344566")

    def expression(self, depth: int) -> str:
        pick = self.random.choice
        if not depth:
            modifiers = (pick(MODIFIERS).format(self.amount()) for _ in range(pick([0, 1, 1, 2, 2, 3, 5])))
            dice = f"{self.amount()}d{pick([self.amount(), '6', '6', '10', 'F'])}{''.join(modifiers)}"
            return pick([dice, dice, dice, self.amount(), "dex", "0.5", "@dex", "w6", "d20", "5 d6"])
        shape = pick(["{}+{}", "{}-{}", "{}*{}", "{}/{}", "({})//({})", "-({})[a]", "max({},{})", "ceil({})"])
        shape = pick([shape] * 9 + ["[[{}]]", "{{{},{},d4}}kh2", "{{{},{}}}kl"])
        return shape.format(self.expression(depth - 1), self.expression(self.random.randrange(depth)))


def seeded() -> Die:
    generator = random.Random(0)
    return lambda sides: generator.randint(1, sides)


def stats(name: str) -> int:
    if name != "dex":
        raise RulesError("There is no such stat.")
    return 2


def is_readable(spelling: str) -> bool:
    """It may have a further fault of its own, but it must be notation."""
    try:
        parse(spelling)
    except RulesError as error:
        return not isinstance(error, Unreadable)
    return True


def check(text: str) -> str:
    with contextlib.suppress(RulesError):
        parse_formula(text)
    started = time.process_time()
    try:
        result = roll(text, seeded(), stats=stats)
    except Ambiguity as error:
        if not all(is_readable(each.text) for each in error.spellings):
            raise AssertionError("a spelling can't be read") from None
        return "asked about"
    except RulesError:
        return "refused"
    str(result)
    assert time.process_time() - started < SLOW, "slow roll"
    if len(result.reading) <= MAX_LENGTH:
        again = roll(result.reading, seeded(), stats=stats)
        assert (again.total, again.passed) == (result.total, result.passed), "the reading rolls differently"
    started = time.process_time()
    try:
        quick = is_quick(text, stats)
    except RulesError:
        return "rolled"
    assert time.process_time() - started < SLOW, "slow estimate"
    if not quick:
        return "rolled"
    found, total = odds(text, stats=stats), (result.repeats or [result])[0].total
    assert total in found.weights, "the odds rule out a total that was rolled"
    assert found.cut_off < 1e-12, "explosions were cut short"
    return "rolled, with odds"


def main(seconds: int = 120, seed: int = 0) -> int:
    texts, seen, until = Texts(seed), Counter[str](), time.monotonic() + seconds
    gc.disable()  # a collection would be blamed on whichever text it interrupted
    while time.monotonic() < until:
        text = texts.text()
        try:
            seen[check(text)] += 1
        except Exception:
            seen["FAULTS"] += 1
            print(ascii(text), traceback.format_exc(limit=-1))
        if seen.total() % 1000 == 0:
            gc.collect()
    print(dict(seen))
    return bool(seen["FAULTS"])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
