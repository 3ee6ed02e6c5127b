"""D6 Pool's checks, spells and action points, worked by hand from its page."""

import pytest

from tests.scenes.bout import Bout
from tests.scenes.fights import ADEPT, pool
from tests.scenes.rules import character, states, values


@pytest.fixture
def bout():
    """Tor has 2 dice in every pool."""
    return Bout("d6pool", Mira=ADEPT, Tor="max hp 30, dodge 4")


def test_checks():
    sheet = character("d6pool", ADEPT + ", perception 12, athleticism 6, intimidation 14, charm 0")
    expected = {"intimidation_check": 3, "endure_check": 4, "perception_check": 3, "athleticism_check": 3}
    expected |= {"speed_check": 4, "charm_check": 1, "endure": 3}
    assert values(sheet, expected) == expected


def test_a_check_may_name_another_stat(bout):
    bout.edit("Mira", "intimidation 14")
    assert bout.check("Mira", "intimidation with wisdom", *pool(2, 5)).startswith("2 successes")


def test_spark_lance(bout):
    bout.use(
        "Mira",
        "Tor",
        *pool(1, 5),
        *pool(0, 4),
        *pool(6, 6),
        *pool(1, 2),
        line="ranged_spell, damage_dice 1, cost 2",
    )
    assert (bout.left("Tor", "hp"), bout.left("Mira", "mp")) == (25, 6)


def test_heavy_swing(bout):
    line = "melee, attack_dice -1, damage_dice 2, cost 1"
    bout.use("Mira", "Tor", *pool(1, 6), *pool(0, 4), *pool(7, 7), *pool(0, 2), line=line)
    assert (bout.left("Tor", "hp"), bout.left("Mira", "mp")) == (23, 7)


def test_leaden_feet(bout):
    bout.use(
        "Mira", "Tor", *pool(1, 5), *pool(0, 4), line="ranged_spell, cost 3, inflicts dodge -potency, lasts 2"
    )
    assert (bout.sheet("Tor")["dodge"], bout.left("Tor", "hp")) == (2, 30)


def test_action_points(bout):
    def swing(line):
        return bout.attack("Mira", "Tor", *pool(0, 7), *pool(0, 4), line=line)

    bout.edit("Mira", "max action points 4")
    swing("melee")
    assert bout.left("Mira", "action_points") == 4
    bout.fight(*pool(5, 5), *pool(0, 4))
    assert "⚠" not in swing("ap cost 2") + swing("melee")
    assert bout.left("Mira", "action_points") == 0
    assert "2 AP more than Mira had" in swing("melee")
    bout.next()
    assert "AP" not in bout.attack("Tor", "Mira", *pool(0, 2), *pool(0, 5), against="dodge")
    bout.next()
    assert bout.left("Mira", "action_points") == 4


def test_over_encumbered():
    assert [states(character("d6pool", f"carried weight {n}")) for n in (30, 31)] == [[], ["Over-encumbered"]]
