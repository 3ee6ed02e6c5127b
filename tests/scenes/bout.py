"""A table with no Discord and no database, for trying a game's rules through the commands' actions."""

from dataclasses import replace
from datetime import UTC, datetime
from inspect import unwrap

from bot.play.characters import abilities as stored
from bot.play.characters import editing
from bot.play.combat import abilities, declare, fights
from bot.play.model.pieces import Campaign, Character, PendingOffer, Rules, Weapon
from bot.play.reports.lines import plain
from bot.play.rolling import checks
from bot.play.status import effects, harm, offers, rests
from bot.play.table.table import Table
from bot.play.table.visit import CountingDie, Visit
from bot.storage.stored import Stored
from rules.shorthand.abilities import read_armament
from tests.scenes.rules import Script

GM = 1


class Bout:
    """The GM plays everyone. A step takes the faces that it must roll, and gives its card's whole text."""

    def __init__(self, game, *, npcs=(), house=None, **stats):
        self._script = Script(())
        die = CountingDie(lambda sides: self._script(sides))
        self.table = Table(Visit(None, die, 1, datetime.now(UTC), GM, 1, 1, 1), Stored(1, {}))
        self.table.state.put(Campaign(name="Test", gms=[GM]))
        self.table.state.put(Rules(game=game, house=house or {}))
        for name, line in stats.items():
            is_npc = name in npcs
            character = Character(
                id=name, name=name, npc=is_npc, owner=None if is_npc else GM, auto_defend=True
            )
            self.table.state.put(character)
            self.edit(name, line)

    def _do(self, action, faces, *arguments, **options):
        self.table.visit = replace(self.table.visit, id=self.table.visit.id + 1)
        self._script = Script(faces)
        with self._script:
            report = unwrap(action)(self.table, *arguments, **options).unveiled()
        return "\n".join(plain(line.spans) for line in (report.headline, *report.lines)).replace("−", "-")

    def sheet(self, name):
        return self.table.sheet(self.table.character(name))

    def left(self, name, track):
        return self.sheet(name).current(track)

    def held(self, name):
        """The labels of its states, then the names of its effects."""
        states = [state.label for state in self.sheet(name).states()]
        return states + [effect.name for _, effect in sorted(self.table.character(name).effects.items())]

    def edit(self, name, line):
        if line:
            self._do(editing.edit, (), name, line, editing.Switches())

    def effect(self, name, *conditions, stats=""):
        return "\n".join(self._do(effects.add, (), each, stats, None, name) for each in conditions)

    def check(self, name, roll, *faces, **options):
        return self._do(checks.check, faces, checks.CheckOptions(roll, character=name, **options))

    def attack(self, name, target, *faces, weapon=None, line=None, **options):
        if line is not None:
            fields, types = read_armament(self.table.rules, line)
            weapon = "Test"
            self.table.character(name).weapons["test"] = Weapon(name=weapon, fields=fields, types=types)
        return self._do(declare.attack, faces, declare.Aim(target, weapon, character=name, **options))

    def use(self, name, target, *faces, ability="Test", line=None, **options):
        if line is not None:
            self.table.character(name).abilities["test"] = stored.checked(self.table.rules, ability, line)
        return self._do(abilities.use, faces, abilities.Use(ability, target, character=name, **options))

    def damage(self, name, amount, *faces, track=None):
        return self._do(harm.damage, faces, str(amount), name, track, direct=False)

    def heal(self, name, amount, track=None):
        return self._do(harm.heal, (), str(amount), name, track)

    def rest(self, name, kind, *faces):
        return self._do(rests.rest, faces, kind, name)

    def offered(self):
        return [each.offer for each in self.table.state.all(PendingOffer)]

    def take(self, offer, *faces):
        pending = next(each for each in self.table.state.all(PendingOffer) if each.offer == offer)
        return self._do(offers.take, faces, pending.id)

    def fight(self, *faces):
        return self._do(fights.start, faces, None)

    def next(self, *faces):
        return self._do(fights.next_turn, faces)

    def end(self):
        return self._do(fights.end, ())
