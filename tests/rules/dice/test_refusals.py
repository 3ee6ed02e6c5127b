"""What is refused, and what the player is told."""

import pytest

from rules.dice import odds, parse, roll
from rules.errors import RulesError


def refusal(text, die=lambda sides: sides, **options) -> RulesError:
    with pytest.raises(RulesError) as caught:
        roll(text, die, **options)
    return caught.value


@pytest.mark.parametrize(
    ("text", "spellings"),
    [
        ("6d6>4", ["6d6>=4", "6d6>=5", "6d6 vs 5"]),
        ("6d6<3", ["6d6<=3", "6d6cs<3", "(6d6)<3"]),
        ("3d6!5", ["3d6!=5", "3d6!>=5"]),
        ("3d6e6", ["3d6!=6", "3d6!>=6", "3d6!o>=6"]),
        ("2d6r1", ["2d6ro1", "2d6rr1"]),
        ("2d6x10", ["2d6*10"]),
        ("2d6x6", ["2d6*6", "2d6!=6"]),
        ("4d6>=5f2", ["4d6>=5f=2", "4d6>=5f<=2"]),
        ("2d6>=7", ["2d6 vs 7"]),
        ("1d20+1d4>=15", ["1d20+1d4 vs 15"]),
        ("1d10!>=15", ["1d10! vs 15"]),
        ("1d20+1d6>=5", ["1d20+1d6 vs 5", "1d20+(1d6>=5)"]),
        ("2d20+5 d1", ["2d20dl1", "5d1"]),
    ],
)
def test_unclear_text_is_refused_with_spellings_that_work(text, spellings):
    message = refusal(text).message
    for spelling in spellings:
        assert spelling in message
        parse(spelling)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("1d1!", "never end"),
        ("1d6rr<7", "never end"),
        ("1d6!!>=1", "never end"),
        ("", "1d20+5"),
        ("1d0", "sides"),
        ("1.5d6", "whole"),
        ("(1-2)d6", "0 or more"),
        ("1d6/0", "zero"),
        ("1d20d6", "no dice"),
        ("4d6mi2mi3", "only one"),
        ("4d6f1", "success"),
        ("4d6>=5>=2", "already counted"),
        ("8d6>=d4", "other dice"),
        ("8d6>=1d4", "other dice"),
        ("1d20+5 vs 1d20", "whole number"),
        ("3d6 adv", "3d6kh2"),
        ("1d20+5 kh", "out of place"),
        ("4d6kh(1d4)", "can't be rolled"),
        ("1d20+stealth", "no character"),
        ("sqrt(4)", "min, max"),
        ("floor(1, 2)", "one number"),
        ("(1 if 2 else 3)", "conditions"),
        ("1001d6", "1,000"),
        ("600d6+600d6", "1,000"),
        ("20#51d6", "1,000"),
        ("1d6!", "1,000"),
        ("1d6rr6", "1,000"),
        ("1d1000001", "1,000,000"),
        ("21#1d6", "20"),
        ("0#1d6", "20"),
        ("1d6" + "+1" * 249, "500"),
        ("(" * 33 + "1" + ")" * 33, "32"),
        ("(" * 249 + "1" + ")" * 249, "32"),
        ("-" * 499 + "1", "32"),
        ("9" * 400, "too large"),
        ("*".join(["1d1000000"] * 9), "too large"),
    ],
)
def test_refusal(text, says):
    assert says in refusal(text).message


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("1000d6", 6000),
        ("20#50d6", 6000),
        ("1d1000000", 1_000_000),
        ("1000d6" + "kh999" * 10, 5994),
        ("(" * 32 + "1" + ")" * 32, 1),
        ("10" + "+1" * 249, 259),
    ],
)
def test_the_limits_themselves_are_allowed(text, total):
    assert roll(text, lambda sides: sides).total == total


@pytest.mark.parametrize(
    ("text", "place"),
    [("2d20+5 d1", 7), ("1d20+*3", 5), ("1d20+", 5), ("(1d6", 4), ("1d6)", 3), ("1d6 2d6", 4), ("1d6 🐉", 4)],
)
def test_a_syntax_error_points_at_the_place(text, place):
    assert refusal(text).excerpt == f"{text}\n{' ' * place}^"


def test_a_long_text_is_cut_to_a_phones_width():
    shown, caret = refusal("1+" * 100 + "$" + "+1" * 100).excerpt.splitlines()
    assert len(shown) <= 32
    assert shown[len(caret) - 1] == "$"


def test_two_different_tests_are_refused():
    assert "only one" in refusal("1d20 vs 15", versus=12).message


def test_a_stat_cannot_get_round_the_limits():
    assert "1,000" in refusal("(level)d6", stats=lambda name: 5000).message
    assert "never end" in refusal("1d(level)!", stats=lambda name: 1).message


@pytest.mark.parametrize("text", ["1000d1000", "1000d100kh500", "1d9999*1d9999", "1d1000!>=2"])
def test_costly_odds_are_refused(text):
    with pytest.raises(RulesError, match="too long"):
        odds(text)
