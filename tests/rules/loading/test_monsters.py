"""A ruleset's [monsters]."""

import pytest

from rules import RulesError
from rules.loading import library
from rules.loading.checker.monsters import proofread_monsters
from rules.shorthand.monsters import read_monster_stats
from rules.text.faults import Faults
from tests.scenes.skirmish import SKIRMISH


@pytest.mark.parametrize(
    ("typed", "health", "inputs"),
    [
        ("hp 2d6+2, guard 12", "2d6+2", {"guard": 12}),
        ("Guard: 12; HP: 9 (2D6 + 2)", "2d6+2", {"guard": 12}),
        ("skill 1, max hp = d8 + skill, guard 3", "d8+skill", {"skill": 1, "guard": 3}),
        ("hp 2d6", "2d6", {}),
        ("hp 9, guard 12", "", {"hp": 9, "guard": 12}),
    ],
)
def test_health_may_be_dice(typed, health, inputs):
    stats = read_monster_stats(library.build(SKIRMISH), typed)
    assert (stats.health, stats.changes.inputs) == (health, inputs)


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        ('stats = "gaurd 3"', "monsters.imp.stats: .*Guard"),
        ('stats = "hp 1d6!"', "monsters.imp.stats: .*plain dice"),
        ('stats = "hp 3/9"', "monsters.imp.stats: .*starts afresh"),
        ('weapons = { Claw = "reach 9" }', "monsters.imp.weapons.Claw: "),
        ('weapons = { Claw = "", claw = "" }', "monsters.imp.weapons: Each needs a name of its own"),
        ('abilities = { Hex = "vs luck, 1d4" }', "monsters.imp.abilities.Hex: "),
        ('label = "ogre"', "monsters.imp: monsters.ogre has the same label"),
        ('wepons = { Claw = "" }', "weapons"),
    ],
)
def test_the_checker_names_the_faulty_line(entry, fault):
    with pytest.raises(RulesError, match=fault):
        library.check(f"{SKIRMISH}\n[monsters.imp]\n{entry}")


@pytest.mark.parametrize("game", library.GAMES)
def test_a_shipped_games_monsters_are_sound(game):
    rules, faults = library.load(game), Faults()
    proofread_monsters(rules, rules.declared.monsters, faults)
    assert not faults
