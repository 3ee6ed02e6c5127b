"""Formulas in words."""

import pytest

from rules.loading import library
from rules.sheets.paraphrase import paraphrase


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("(dexterity - 10) // 2", "half (Dexterity − 10), rounded down"),
        ("10 + level // 4", "10 + (Level ÷ 4, rounded down)"),
        ("level - (speed - 1)", "Level − (Speed − 1)"),
        ("(level + 1) * 0.5", "(Level + 1) × 0.5"),
        ("max(1, ceil(level / 3))", "Level ÷ 3, rounded up, at least 1"),
        ("min(level, speed, 3)", "the lowest of Level, Speed and 3"),
        ("1 + (2[shield] if shield else 0)", "1 + (2 if Shield)"),
        (
            "3 if level >= 9 else 2 if level > 4 else 1",
            "if Level is at least 9: 3; if Level is over 4: 2; otherwise 1",
        ),
        ("(1 if shield else 2) if npc else 3", "if it is an NPC: (if Shield: 1; otherwise 2); otherwise 3"),
        ("4 if 1 > 1 else 5", "5"),
        (
            "not npc and current_hp <= 0 or has.prone",
            "(it isn't an NPC and current HP is at most 0) or Prone",
        ),
        ("target.armor != half_plate", "the target's Armor is not half plate"),
        ("armor_base(armor)", "Armor's own AC (for Armor)"),
        ("2d20kh1 + weapon_bonus", "(2d20, keeping the highest 1) + the weapon's Bonus"),
        ("(level)d6>=5", "as many d6 as Level, counting those that show at least 5"),
        ("1d10!", "1d10, exploding on the top face"),
        ("count(pool == 6) >= 2", "(how many pool dice show 6) is at least 2"),
    ],
)
def test_a_formula_reads_as(formula, words):
    assert "; ".join(paraphrase(library.load("fifth"), formula)) == words


def test_a_long_sum_has_a_line_for_each_term():
    formula = "10 + level // 4 + (2 if shield else 0) - (strength_modifier + 1)"
    assert paraphrase(library.load("fifth"), formula) == (
        "10",
        "+ Level ÷ 4, rounded down",
        "+ 2 if Shield",
        "− (Strength modifier + 1)",
    )
