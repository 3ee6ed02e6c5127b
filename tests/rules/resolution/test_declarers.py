"""An attack or a roll is remembered only for sheets and dice that no rule can tell apart."""

from dataclasses import replace

import pytest

from rules import RulesError
from rules.loading import library
from rules.resolution import combat, phrases, shown
from rules.resolution.checks import PLAIN
from rules.resolution.declarers import RememberingDeclarer
from rules.resolution.playing import Tape, play
from rules.resolution.scene import Side
from rules.sheets.sheet import StatModifier
from tests.scenes.skirmish import SKIRMISH

KNIFE = combat.Armament("Knife", {"damage": "2"})


def faces(*shown):
    waiting = iter(shown)
    return Tape(lambda sides: next(waiting))


class Duel:
    def __init__(self, source=SKIRMISH):
        self.fresh, self._declarer = library.build(source).derive(), RememberingDeclarer()

    def hurt(self, lost):
        return self.fresh.having_lost({"hp": lost})

    def attack(self, own, other):
        return self._declarer.attack(Side(own, "Mira"), Side(other, "Ogre"), KNIFE, PLAIN)

    def strike(self, own, other, *dice):
        attack = self.attack(own, other)
        return combat.strike(attack, combat.best(combat.guards(attack)), faces(*dice))


def test_a_wound_that_no_attack_reads_makes_no_new_attack():
    duel = Duel()
    duel.strike(duel.fresh, duel.fresh, 11)
    assert duel.attack(duel.hurt(1), duel.hurt(2)) is duel.attack(duel.hurt(3), duel.fresh)


def test_a_name_that_only_a_rare_roll_reads_is_read_from_the_sheet_at_hand():
    duel = Duel(SKIRMISH.replace('"weapon_damage"', '"target.current_hp if die == 20 else 1"'))
    for _ in range(2):
        assert duel.strike(duel.fresh, duel.fresh, 11).damage == 1
    assert [duel.strike(duel.fresh, duel.hurt(lost), 20).damage for lost in (2, 5, 2)] == [7, 4, 7]


def test_a_state_or_an_effect_on_attacks_tells_sheets_apart():
    duel = Duel(SKIRMISH + '[states.reeling]\nwhen = "current_hp < 5"\nbonus = { attacks = "-3" }')
    keen = replace(duel.fresh, modifiers=(StatModifier("Keen", "bonus:attacks", 4),))
    sheets = duel.fresh, duel.fresh, duel.hurt(5), keen, duel.hurt(4)
    assert [duel.strike(each, duel.fresh, 10).contest.result for each in sheets] == [10, 10, 7, 14, 10]


def test_dice_with_one_total_are_told_apart_where_only_a_cards_words_read_their_faces():
    throw = '{ die = { dice = "2d10 + bonus", reads = "{high(die)}" } }'
    duel = Duel(SKIRMISH.replace('{ die = "1d20 + bonus" }', throw))
    scene = RememberingDeclarer().roll(Side(duel.fresh), "dodge")
    thrown = (shown.throws_of(play(scene, faces(*dice)))[0] for dice in ((5, 5), (1, 9), (7, 3)))
    assert [phrases.words_of(each.result) for each in thrown] == ["5", "9", "7"]


def test_formulas_that_nest_too_deeply_are_refused_in_words():
    padding = "+0" * 75
    values = ", ".join(f'v{place + 1} = "v{place}{padding}"' for place in range(14))
    chained = f'result = "die + v14"\nvalues = {{ v0 = "1", {values} }}'
    with pytest.raises(RulesError, match="shorter formulas"):
        library.check(SKIRMISH.replace('result = "die"', chained))
