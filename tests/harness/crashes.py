"""Killing the bot in a busy fight, and auditing what it left."""

import asyncio
import json
import signal
from collections import defaultdict
from collections.abc import Awaitable, Callable
from random import Random
from typing import NamedTuple

from sqlalchemy import text

from bot.storage.database import Database
from tests.harness.exchange import Exchange
from tests.harness.launcher import launch
from tests.harness.scene import HIT, attack, lost, set_scene
from tests.harness.standin import StandIn

_PLAYERS = 8


class Tally(NamedTuple):
    answered: int
    #: Committed, but killed before the reply.
    unanswered: int
    #: Killed before the commit.
    dropped: int


class Brawl:
    """Attacks, turns, and damage that falls on two characters in one action, without pause."""

    def __init__(self, standin: StandIn, url: str, seed: int) -> None:
        self._standin = standin
        self._url = url
        self._random = Random(seed)
        self._sent: defaultdict[str, list[Exchange]] = defaultdict(list)
        self._moves: dict[str, Callable[[], Awaitable[Exchange]]] = {
            "attack": lambda: attack(standin),
            "blast": lambda: standin.slash("damage", amount="1", target="Left, Right"),
            "turn": lambda: standin.slash("fight next"),
        }

    async def kill(self, times: int) -> Tally:
        """Each start follows a kill and is audited, so the bot itself is what recovers the database."""
        for life in range(times + 1):
            async with launch(self._standin, self._url) as bot:
                await bot.ready()
                if life == 0:
                    await set_scene(self._standin, "Left", "Right")
                    await self._standin.ask("fight start")
                tally = await self._audit()
                if life < times:
                    await self._fight(lambda: bot.stop(signal.SIGKILL))
                assert "Traceback" not in bot.output
        return tally

    async def _fight(self, kill: Callable[[], Awaitable[int]]) -> None:
        under_way = asyncio.Event()

        async def play() -> None:
            while True:
                kind = self._random.choice(list(self._moves))
                self._sent[kind].append(exchange := await self._moves[kind]())
                await exchange.answered()
                under_way.set()

        async with asyncio.TaskGroup() as group:
            players = [group.create_task(play()) for _ in range(_PLAYERS)]
            await under_way.wait()
            await asyncio.sleep(self._random.uniform(0, 0.3))
            for player in players:
                player.cancel()
            assert await kill() == -signal.SIGKILL

    async def _audit(self) -> Tally:
        database = Database(self._url)
        try:
            async with database.reading() as connection:
                if connection.dialect.name == "sqlite":
                    assert await connection.scalar(text("PRAGMA integrity_check")) == "ok"
                recorded = set(await connection.scalars(text("SELECT interaction_id FROM events")))
                fight = json.loads(await connection.scalar(text(_FIGHT)))
        finally:
            await database.close()

        def is_recorded(exchange: Exchange) -> bool:
            return int(exchange.payload["id"]) in recorded

        every = [exchange for sent in self._sent.values() for exchange in sent]
        answered = [exchange for exchange in every if exchange.answer]
        assert all(map(is_recorded, answered)), "An action was answered, and then lost"

        # The state is exactly what the recorded actions add up to, so none was half applied.
        done = {kind: sum(map(is_recorded, self._sent[kind])) for kind in self._moves}
        assert await lost(self._standin, "Dummy") == done["attack"] * HIT
        assert await lost(self._standin, "Left") == await lost(self._standin, "Right") == done["blast"]
        turns_begun = sum(fighter.get("acted", 0) for fighter in fight["fighters"].values())
        assert turns_begun == done["turn"] + 1
        return Tally(len(answered), sum(done.values()) - len(answered), len(every) - sum(done.values()))


_FIGHT = "SELECT state FROM pieces WHERE key LIKE 'fight:%'"
