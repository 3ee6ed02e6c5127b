"""Closing leaves no work of the bot's for the event loop to cut off."""

import asyncio

from bot.play.privacy import retention
from tests.harness.loopback.served import serve


async def test_it_waits_for_a_cancelled_sweep_to_clear_up(standin, database_url, monkeypatch):
    began, cleared_up = asyncio.Event(), asyncio.Event()

    async def slow_sweep(*_):
        began.set()
        try:
            await asyncio.Future()
        finally:
            await asyncio.sleep(0.3)
            cleared_up.set()

    monkeypatch.setattr(retention, "sweep", slow_sweep)
    async with serve(standin, database_url):
        await began.wait()
    assert cleared_up.is_set()
