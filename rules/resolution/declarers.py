"""Declaring attacks and rolls: afresh at a real table, and from memory where one fight is played often."""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any

from rules.resolution import checks, combat
from rules.resolution.checks import PLAIN, Options
from rules.resolution.combat import Armament, Attack
from rules.resolution.scene import Scene, Side
from rules.sheets.understudies import Understudies

#: Each use may leave a few scenes behind, so after this many all are forgotten.
_MOST_USES = 10_000


class Declarer:
    """`more` is the other keywords of `combat.declare` and `checks.declare`."""

    def attack(self, attacker: Side, target: Side, weapon: Armament, options: Options, **more: Any) -> Attack:
        return combat.declare(attacker, target, weapon, options=options, **more)

    def roll(self, roller: Side, key: str, options: Options = PLAIN, **more: Any) -> Scene:
        return checks.declare(roller, key, options, **more)


class RememberingDeclarer(Declarer):
    """One that no rule could tell from an earlier one is that one, with all that its scenes have worked out.

    Each is to be rolled before its characters take the same role in another. Where a roll sets off the same
    roll, the outer one may then read a name from the later sheet, but only on that name's first reading.
    """

    def __init__(self) -> None:
        self._understudies: dict[Hashable, Understudies] = defaultdict(Understudies)
        self._attacks: dict[Hashable, Attack] = {}
        self._rolls: dict[Hashable, Scene] = {}
        self._uses = 0

    def attack(self, attacker: Side, target: Side, weapon: Armament, options: Options, **more: Any) -> Attack:
        if options is not PLAIN:
            return super().attack(attacker, target, weapon, options, **more)
        self._count_use()
        attacker, target = self._recast(attacker, "attacker"), self._recast(target, "target")
        key = attacker, target, weapon.key, *more.items()
        if key not in self._attacks:
            self._attacks[key] = super().attack(attacker, target, weapon, options, **more)
        return self._attacks[key]

    def roll(self, roller: Side, key: str, options: Options = PLAIN, **more: Any) -> Scene:
        if options is not PLAIN:
            return super().roll(roller, key, options, **more)
        self._count_use()
        roller = self._recast(roller, ("roll", key))
        whole_key = roller, key, *more.items()
        if whole_key not in self._rolls:
            self._rolls[whole_key] = super().roll(roller, key, options, **more)
        return self._rolls[whole_key]

    def _recast(self, side: Side, role: Hashable) -> Side:
        return Side(self._understudies[role].of(side.id, side.sheet), side.id, side.secret, side.wields)

    def _count_use(self) -> None:
        self._uses += 1
        if self._uses % _MOST_USES == 0:
            self._understudies.clear()
            self._attacks.clear()
            self._rolls.clear()
