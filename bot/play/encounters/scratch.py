"""A table for a fight that no one reads and nothing saves."""

from datetime import UTC, datetime
from random import Random
from typing import Any, cast

from bot.play.model.pieces import Character, Party
from bot.play.table.table import Table
from bot.play.table.visit import CountingDie, Visit
from bot.storage.database import Database
from bot.storage.stored import Stored
from rules.loading.game import Game
from rules.resolution.scene import Side
from rules.sheets.sheet import Sheet

#: Later than any id that Discord gives, so that what is made here sorts after what was there.
_VISIT = 2**63


class _ScratchDie(CountingDie):
    """It keeps no count, and has no limit."""

    def __init__(self, random: Random) -> None:
        self._fraction = random.random

    def __call__(self, sides: int) -> int:
        return int(self._fraction() * sides) + 1

    def unseen(self, sides: int) -> int:
        return self(sides)


def belongings_of(holder: Character | Party) -> dict[str, int]:
    """How many it has of each counter and item, by name."""
    return {each.name: each.count for held in (holder.counters, holder.items) for each in held.values()}


class ScratchTable(Table):
    """No one edits a rule or a sheet here, so a sheet is looked for again only when play has touched it."""

    def __init__(self, pieces: dict[str, str], rulebook: str | None, gm: int, random: Random) -> None:
        # Nothing that plays at a table reaches its database.
        visit = Visit(cast(Database, None), _ScratchDie(random), _VISIT, datetime.now(UTC), gm, None, 0, 0)
        super().__init__(visit, Stored(0, pieces))
        self.rulebook = rulebook
        self._rules = super().rules
        self._party = self.state.get(Party) or self.state.put(Party())
        self._shared, self._party_has_belongings = self._party.lost, bool(belongings_of(self._party))
        self._latest: dict[str, tuple[object, Sheet]] = {}

    @property
    def rules(self) -> Game:
        return self._rules

    def sheet(self, character: Character) -> Sheet:
        status: list[dict[str, Any]] = [character.lost, self._shared, character.wounds]
        if character.effects or character.counters or character.items or self._party_has_belongings:
            status += self._what_is_on(character)
        latest = self._latest.get(character.id)
        if latest is None or latest[0] != status:
            latest = self._latest[character.id] = [each.copy() for each in status], super().sheet(character)
        return latest[1]

    def _what_is_on(self, character: Character) -> list[dict[str, Any]]:
        in_fight = self.fight_of(character) is not None
        effects = {id: (each, each.stacks, in_fight) for id, each in character.effects.items()}
        return [effects, belongings_of(character), belongings_of(self._party)]

    def side(self, character: Character) -> Side:
        """With no one to keep a secret from, none needs tracing."""
        return Side(self.sheet(character), character.id)
