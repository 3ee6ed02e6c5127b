"""Live boards keep to Discord's pace, and nothing that befalls one reaches a command."""

import asyncio

import pytest

from tests.harness.scene import HIT, hit, lost_in, until
from tests.harness.standin import FORBIDDEN, RATE_LIMITED
from tests.harness.text import plain_text

EDITS = "PATCH /channels/*"


@pytest.fixture
async def board(standin, bot):
    """The live party board's message, once it is being followed."""
    posted = await standin.ask("party", live=True)
    await until(lambda: standin.edits)
    return posted.messages[0]


async def shows(board, hits):
    await until(lambda: lost_in(plain_text(board)) == hits * HIT)


async def test_edits_are_batched_within_a_channel_s_limit(standin, board):
    fight = await standin.ask("fight start")
    await until(lambda: len(fight.messages) == 2)
    hits = 0
    while len(standin.edits) < 6:
        await hit(standin)
        await asyncio.sleep(0.05)
        hits += 1
    await shows(board, hits)
    await shows(fight.messages[1], hits)
    # Discord allows a channel about five edits in five seconds.
    times = [edit.seconds for edit in standin.edits]
    assert all(sixth - first > 5 for first, sixth in zip(times, times[5:], strict=False))


async def test_a_stalled_edit_delays_no_command(standin, board):
    stalled = standin.stall(EDITS)
    await hit(standin)
    await stalled.met.wait()
    await hit(standin)
    standin.refuse(EDITS, RATE_LIMITED)
    stalled.end()
    await shows(board, 2)


async def test_a_board_whose_message_is_gone_is_forgotten(standin, bot, board):
    del standin.messages[board["id"]]
    await hit(standin)
    await until(lambda: len(standin.edits) == 2)
    assert lost_in((await hit(standin)).text) == 2 * HIT
    await bot.stop()  # Which makes any edit that is still owed.
    assert [edit.status for edit in standin.edits] == [200, 404]


async def test_a_forbidden_board_catches_up_at_the_next_change(standin, bot, board):
    standin.refuse(EDITS, FORBIDDEN)
    await hit(standin)
    await until(lambda: "is behind" in bot.output)
    await hit(standin)
    await shows(board, 2)


async def test_a_board_catches_up_by_itself_when_discord_is_back(standin, board):
    # The one server error that discord.py doesn't retry by itself.
    standin.refuse(EDITS, (503, {"code": 0, "message": "Service Unavailable"}))
    await hit(standin)
    await shows(board, 1)
    assert [edit.status for edit in standin.edits] == [200, 503, 200]
