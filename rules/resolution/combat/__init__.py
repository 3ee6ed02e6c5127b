"""An attack in any game: declared, met by a guard, and rolled."""

from rules.resolution.combat.armaments import Armament, armament_of, complete, default_attacks, situation_of
from rules.resolution.combat.attacks import Attack, damage_plan, declare, minds_distance, reads_of, rule_of
from rules.resolution.combat.defending import (
    Guard,
    aim,
    best,
    guards,
    meets_defence,
    reduced,
    reduction,
    reward_scene,
)
from rules.resolution.combat.striking import (
    Strike,
    damage_scene,
    foregone,
    halved,
    halves,
    imagined,
    outcomes_of,
    plain_hit,
    strike,
    vet,
)

__all__ = [
    "Armament",
    "Attack",
    "Guard",
    "Strike",
    "aim",
    "armament_of",
    "best",
    "complete",
    "damage_plan",
    "damage_scene",
    "declare",
    "default_attacks",
    "foregone",
    "guards",
    "halved",
    "halves",
    "imagined",
    "meets_defence",
    "minds_distance",
    "outcomes_of",
    "plain_hit",
    "reads_of",
    "reduced",
    "reduction",
    "reward_scene",
    "rule_of",
    "situation_of",
    "strike",
    "vet",
]
