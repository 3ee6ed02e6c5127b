"""Random play, straight on `bot.play` and a real database."""

import json
from datetime import UTC, datetime
from itertools import count
from random import Random

import rules
from bot.interactions.buttons import POSTING, REPLACING
from bot.play.campaign import campaigns, removal
from bot.play.characters import editing, roster, weapons
from bot.play.combat import declare, fights
from bot.play.history import undo
from bot.play.house_rules import house
from bot.play.status import effects, harm
from bot.play.table.visit import CountingDie, Visit
from bot.storage.campaigns import load

GM, ANN, BOB = (300_000_000_000_000_001 + each for each in range(3))
HOME, THREAD = 10, 11
NAMES = ("Mira", "Tor", "Ogre", "Goblin 1", "Goblin 2", "Lurker")


class Evening:
    def __init__(self, database, game, seed):
        self.database, self.game, self.random = database, game, Random(f"{game} {seed}")
        self.declared = rules.load(game).declared
        self._ids = count(1000)
        self._offers = []

    def visit(self, user=GM, channel=HOME, home=HOME):
        die = CountingDie(lambda sides: self.random.randint(1, sides))
        return Visit(self.database, die, next(self._ids), datetime.now(UTC), user, 1, channel, home)

    async def begin(self):
        await campaigns.start(self.visit(), "Saltmarsh", self.game)
        for user, name, many in ((ANN, "Mira", 1), (BOB, "Tor", 1), (GM, "Ogre", 1), (GM, "Goblin", 2)):
            await self._create(self.visit(user), name, many)
        await self._create(self.visit(), "Lurker", 1)

    def _create(self, visit, name, many):
        npc = visit.user_id == GM
        hidden = npc and name == "Lurker"
        return editing.create(visit, name, self.declared.example, npc=npc, count=many, hidden=hidden)

    async def pieces(self):
        async with self.database.reading() as connection:
            return {
                key: json.loads(text) for key, text in (await load(connection, HOME, HOME)).pieces.items()
            }

    async def act(self):
        """Try something. If it changed anything, give the id that its Undo button carries."""
        pick = self.random.choice
        visit = self.visit(pick((GM, GM, GM, GM, ANN, BOB)), pick((HOME, HOME, HOME, THREAD)))
        try:
            report = await pick(self._moves(visit, await self.pieces()))()
        except rules.RulesError:
            return None
        return str(visit.id) if self._note(report) else None

    async def undo(self, id):
        self._note(await undo.undo(self.visit(), id))

    def _note(self, report):
        offers = [offer for each in (report, *report.then) for offer in each.offers]
        self._offers += [offer for offer in offers if offer.label != "Undo"]
        return any(offer.label == "Undo" for offer in offers)

    def _moves(self, visit, pieces):
        pick, number, declared = self.random.choice, self.random.randint, self.declared
        ids = {piece["name"]: piece["id"] for key, piece in pieces.items() if key.startswith("character:")}
        one, other = pick([*ids] or NAMES), pick([*ids] or NAMES)
        some = pick((other, other, f"{one}, {other}", "party", "Goblin *"))
        stat, track, effect = pick(declared.board), pick([*declared.tracks]), pick(("Bless", "Hex"))
        amount = pick(("1", "3", "2d6", "30"))
        aim = declare.Aim(some, pick([*declared.attacks]), character=one)
        edit = pick((f"{stat} {number(1, 9)}", f"{stat} auto", f"current {track} 1", f"max {track} 9", ""))
        switches = editing.Switches(*(pick((None, None, None, True, False)) for _ in range(3)))
        often = [
            lambda: declare.attack(visit, aim),
            lambda: fights.next_turn(visit),
            lambda: self._press(visit),
        ]
        return 4 * often + [
            lambda: harm.damage(visit, amount, some, track, direct=False),
            lambda: harm.damage(visit, amount, some, None, direct=True),
            lambda: harm.heal(visit, amount, some, track),
            lambda: harm.spend(visit, "1", some, None),
            lambda: harm.rest(visit, pick([*declared.rests]), some),
            lambda: effects.add(visit, effect, f"{stat} +1", number(1, 2), some),
            lambda: effects.add(visit, effect, f"{track} -1", pick((None, 1)), some),
            lambda: effects.remove(visit, effect, some),
            lambda: fights.start(visit, None),
            lambda: fights.start(visit, some),
            lambda: fights.add(visit, some, pick((None, number(0, 20)))),
            lambda: fights.remove(visit, some),
            lambda: fights.set_initiative(visit, number(0, 20), some),
            lambda: fights.end(visit),
            lambda: self._create(visit, pick(NAMES), 1),
            lambda: editing.edit(visit, one, edit, switches),
            lambda: weapons.add(visit, "Blade", declared.example_weapon, one),
            lambda: weapons.remove(visit, "Blade", one),
            lambda: roster.use(visit, one),
            lambda: roster.rename(visit, pick(NAMES), one),
            lambda: roster.copy(visit, None, one, 1),
            lambda: roster.give(visit, pick((ANN, BOB)), one),
            lambda: removal.delete(visit, ids.get(one, "")),
            lambda: house.change(visit, f"stats.{stat}", str(number(1, 9))),
            lambda: house.reset(visit, None),
        ]

    def _press(self, visit):
        if not self._offers:
            return fights.next_turn(visit)
        offer = self.random.choice(self._offers[-6:])
        verb, *arguments = offer.reference.split(":")
        chosen = [self.random.choice(offer.choices)[1]] if offer.choices else []
        return (POSTING | REPLACING)[verb](visit, *arguments, *chosen)
