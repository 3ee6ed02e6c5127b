"""What each spelling means, shown by scripted dice."""

from collections import Counter
from fractions import Fraction

import pytest

from rules.dice import Binary, Dice, Face, Number, Roll, Tagged, fair_die, parse, roll

STATS = {"accuracy": 3, "dodge": 2, "strength": -1, "success_on": 5}


def scripted(text, faces, **options) -> Roll:
    """Roll with these faces, every one of which must be used."""
    left = list(faces)

    def die(sides):
        assert 1 <= left[0] <= sides
        return left.pop(0)

    result = roll(text, die, stats=STATS.__getitem__, **options)
    assert not left
    return result


TOTALS = [
    (["d20+5", "1D20 + 5", " 1 d 20 + 5 ", "１ｄ２０＋５", "+d20++5"], [11], 16),
    (["1d6 + -1", "1d6−1", "1d6 – 1", "1d6—1"], [4], 3),
    (["1d6--1"], [4], 5),
    (["(1d4+1)*2", "(1d4+1)×2", "(1d4+1)x2"], [3], 8),
    (["1d6/2", "1d6//2", "1d6÷2", "1d6*0.5"], [3], 1),
    (["1d6/2*2", "ceil(1d6/2)+1", "max(1d6, 2)"], [3], 3),
    (["1d6//2*2", "min(1d6, 2)"], [3], 2),
    (["-1d6/2"], [3], -2),
    (["d%", "d100"], [100], 100),
    (["4dF", "4df", "4 dF"], [1, 2, 3, 3], 1),
    (["4dFkh2", "4dFma(1)kh2"], [1, 2, 3, 3], 2),
    (["4d6kh3", "4d6k3", "4d6dl1", "4d6d1", "4d6pl1", "4D6 KH 3", "4d6 d1", "4d6dl"], [1, 3, 4, 6], 13),
    (["4d6kh3kl2", "4d6dl1dh1"], [1, 3, 4, 6], 7),
    (["2d20kh", "1d20 adv", "d20ADV", "2d20kh5kh"], [5, 17], 17),
    (["2d20kl", "2d20dh", "1d20 dis", "2d20ph1"], [5, 17], 5),
    (["1d20+5 adv", "1d20 adv + 5", "1d20+5 adv vs 9", "1d20+5 vs 9 adv"], [5, 17], 22),
    (["1d20+1d4 adv"], [5, 17, 2], 19),
    (["1d10! adv"], [10, 7, 3], 13),
    (["1d10!", "1d10x", "1d10!>=9", "1d10!=10", "1d10x>=9", "1d10!>9"], [10, 10, 3], 23),
    (["1d10!o", "1d10xo"], [10, 10], 20),
    (["1d6!!"], [6, 2], 8),
    (["2d6!kh1"], [6, 3, 2], 6),
    (["2d6!!kh1", "2d6kh1!"], [6, 3, 2], 8),
    (["1d6ro1", "1d6ro<3"], [1, 1], 1),
    (["1d6rr1"], [1, 1, 4], 4),
    (["2d6mi3"], [1, 5], 8),
    (["2d6ma3"], [1, 5], 4),
    (["4d6>=5", "4d6t5", "4d6cs>=5", "4d6cs>4", "4d6>>5", "4d6<=2", "4d6 ≥ 5"], [6, 5, 2, 1], 2),
    (["4d6>=5f1", "4d6=6", "4d6f1t5"], [6, 5, 2, 1], 1),
    (["4d6>=5ds6", "4d6>=5+1", "1+(4d6>=5)"], [6, 5, 2, 1], 3),
    (["1d6>=5f1"], [1], -1),
    (["0d6", "0d6>=5", "0d6kh1"], [], 0),
    (["2d6!t5", "2d6>=5!"], [6, 2, 5], 2),
    (["2d6!>=5"], [6, 2, 5, 1], 14),
    (["1d8[fire]+2"], [5], 7),
    (["1d10+accuracy", "1d10 + ACCURACY"], [4], 7),
    (["1d10+strength"], [4], 3),
    (["1d10-strength"], [4], 5),
    (["(dodge+1)d6>=5", "(dodge+1)d6>=success_on"], [6, 5, 1], 2),
    (["(1d4)d6"], [2, 6, 5], 11),
    (["1d20 + 2 d6"], [9, 1, 2], 12),
]


@pytest.mark.parametrize(
    ("text", "faces", "total"), [(text, faces, total) for texts, faces, total in TOTALS for text in texts]
)
def test_total(text, faces, total):
    result = scripted(text, faces)
    assert result.total == total
    assert scripted(result.reading, faces).spans == result.spans


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("D20+5", "1d20 + 5"),
        ("4d6d1", "4d6dl1"),
        ("1d20+5 dis", "2d20kl1 + 5"),
        ("4d6t5f1", "4d6>=5f1"),
        ("6d6xcs>=5", "6d6!t5"),
        ("1d20+5>=15 Stealth", "1d20 + 5 vs 15"),
        ("(3d6)<=10", "(3d6) <= 10"),
        ("2 # 1d8[Cold Iron]×1.5", "2#1d8[Cold Iron] * 1.5"),
    ],
)
def test_reading(text, reading):
    assert roll(text, lambda sides: 2).reading == reading


@pytest.mark.parametrize(
    ("text", "passed", "test"),
    [
        ("1d20+5>=15", True, "≥ 15"),
        ("1d20+5 vs 15", True, "≥ 15"),
        ("1d20+5 VS DC 16", False, "≥ 16"),
        ("1d20+5>15", False, "> 15"),
        ("1d20+5≤15", True, "≤ 15"),
        ("1d20+5", None, None),
    ],
)
def test_testing_the_total(text, passed, test):
    result = scripted(text, [10])
    assert (result.total, result.passed, result.test, result.counts) == (15, passed, test, False)


def test_the_versus_option_is_the_same_as_vs():
    expected = scripted("1d20 vs 11", [10])
    assert scripted("1d20", [10], versus=11) == scripted("1d20 vs 11", [10], versus=11) == expected


@pytest.mark.parametrize(
    "label",
    ["sneak attack", "dex save", "take 2d6", "Kill it", "to hit", "if he runs", "or not", "d'Artagnan",
     "disarm", "fire", "Épée", "李 明", "magic (probably) @everyone", "advance", "xylophone", "roll"],
)  # fmt: skip
@pytest.mark.parametrize("dice", ["1d20", "1d20+0", "1d20 #"])
def test_a_label_leaves_the_roll_unchanged(dice, label):
    result = scripted(f"{dice} {label}", [10])
    assert (result.total, result.label, parse(f"{dice} {label}").label) == (10, label, label)


@pytest.mark.parametrize(
    ("text", "faces", "marks"),
    [
        ("3d6kh2", [4, 1, 6], "counted dropped counted"),
        ("4d6>=5f1ds6", [6, 5, 2, 1], "doubled counted plain cancelled"),
        ("1d6!", [6, 2], "exploded plain"),
        ("1d6rr1", [1, 1, 4], "dropped dropped plain"),
    ],
)
def test_marks(text, faces, marks):
    assert scripted(text, faces).faces == tuple(map(Face, faces, marks.split()))


def test_the_working_names_each_stat():
    result = scripted("1d10+strength vs 3 Shove", [4])
    assert result.spans == ("1d10 ", (Face(4, "plain"),), " + strength (-1)")
    assert str(result) == "Shove: 1d10 [4] + strength (-1) = 3 (≥ 3: success)"


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("4d6>=5+1", "+1 is added to the count"),
        ("4d6>=5-2", "2 is taken from the count"),
        ("1d8 fire + 2d6", "only a label"),
        ("1d20 # advantage", "only a label"),
        ("1d10!>9", "leaves out 9"),
    ],
)
def test_a_likely_misreading_gets_a_note(text, note):
    assert note in roll(text, lambda sides: 2).notes[0]


def test_repeats_are_separate_rolls():
    result = scripted("6#4d6kh3 vs 13", [1, 3, 4, 6] * 5 + [1, 1, 1, 1])
    assert [(each.total, each.passed) for each in result.repeats] == [(13, True)] * 5 + [(3, False)]
    assert (result.total, len(result.faces), result.passed) == (68, 24, None)


def test_a_tree_rolls_like_text():
    tree = Binary("+", Dice(Number(2), Number(6)), Tagged(Number(Fraction(-1, 3)), "odd"))
    result = scripted(tree, [3, 4])
    assert (result.total, result.reading) == (6, "2d6 + (-1/3)[odd]")


def test_the_fair_die_is_fair():
    # Eight standard deviations: a fair die fails this less than once in a trillion runs.
    seen = Counter(fair_die(6) for _ in range(60_000))
    assert sorted(seen) == [1, 2, 3, 4, 5, 6]
    assert all(abs(times - 10_000) < 730 for times in seen.values())
