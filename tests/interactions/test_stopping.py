"""The process is killed, told to stop, or cut off from the gateway."""

import asyncio

import pytest

from tests.harness.crashes import Brawl
from tests.harness.launcher import launch
from tests.harness.outages import locked
from tests.harness.scene import HIT, attack, hit, lost, lost_in, until
from tests.harness.text import plain_text


async def test_sigkill_loses_no_answered_action_and_halves_none(standin, database_url):
    tally = await Brawl(standin, database_url, seed=0).kill(2)
    assert tally.answered >= 2


async def test_sigterm_finishes_what_is_in_flight(standin, process, database_url):
    board = await standin.ask("party", live=True)
    await until(lambda: standin.edits)
    async with locked(database_url):
        waiting = [await attack(standin) for _ in range(5)]
        await asyncio.gather(*(each.acknowledged() for each in waiting))
        stopping = asyncio.create_task(process.stop())
        # It hangs up first: a busy bot that went on taking commands would never be done.
        await until(lambda: standin.gateway.shards[0].socket.closed)
        assert not stopping.done()
    assert await stopping == 0
    assert sorted(lost_in(each.public_text) for each in waiting) == [HIT * n for n in (1, 2, 3, 4, 5)]
    assert lost_in(plain_text(*board.messages)) == 5 * HIT

    async with launch(standin, database_url) as again:
        await again.ready()
        assert await lost(standin) == 5 * HIT


@pytest.mark.parametrize("how", ["closed", "cut"])
async def test_a_dropped_gateway_resumes_with_what_it_missed(standin, bot, how):
    await hit(standin)
    await (standin.gateway.drop() if how == "closed" else standin.gateway.cut())
    assert lost_in((await hit(standin)).text) == 2 * HIT
    assert (standin.gateway.identifies, standin.gateway.resumes) == (1, 1)
