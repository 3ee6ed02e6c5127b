"""A campaign on the stand-in whose numbers don't depend on the dice, since the real process rolls its own."""

import asyncio
import re
from collections.abc import Callable

from tests.harness.loopback.exchange import Exchange
from tests.harness.loopback.payloads import ANN, Origin
from tests.harness.loopback.standin import StandIn

#: What each dummy starts with.
HEARTS = 100_000
#: In BREAK!!, a hit costs 1 Heart and a critical hit 1 more. With +99, every attack is one.
HIT = 2

AS_GM, AS_ANN = Origin(), Origin(user=ANN)


async def set_scene(standin: StandIn, *dummies: str) -> None:
    """Ann's Mira, and NPCs whose numbers anyone may read: Dummy and any others."""
    await standin.ask("campaign start", name="Saltmarsh", ruleset="breakrpg")
    await standin.ask("character create", AS_ANN, name="Mira", stats="level 1")
    for name in ("Dummy", *dummies):
        await standin.ask("character create", name=name, stats=f"hearts {HEARTS}", npc=True)
        await standin.ask("character edit", character=name, shared=True)


async def attack(standin: StandIn, origin: Origin = AS_ANN) -> Exchange:
    """Send a sure hit on Dummy, without waiting for it."""
    return await standin.slash("attack", origin, target="Dummy", bonus=99)


async def hit(standin: StandIn, origin: Origin = AS_ANN) -> Exchange:
    exchange = await attack(standin, origin)
    await exchange.shows(f"/{HEARTS}")
    return exchange


def lost_in(text: str) -> int:
    """The Hearts that a dummy has lost, as a card gives them."""
    found = re.search(rf"(\d+)/{HEARTS}", text)
    assert found, text
    return HEARTS - int(found[1])


async def lost(standin: StandIn, name: str = "Dummy", origin: Origin = AS_GM) -> int:
    return lost_in((await standin.ask("stat", origin, stat="hearts", character=name)).text)


async def until(holds: Callable[[], object]) -> None:
    """Wait for something that no one announces, such as a line in the log."""
    async with asyncio.timeout(30):
        while not holds():  # noqa: ASYNC110
            await asyncio.sleep(0.02)
