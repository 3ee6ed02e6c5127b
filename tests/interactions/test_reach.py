"""What only the stand-in can show about /roll, /odds and /help."""

import os
import signal
from pathlib import Path

import pytest

from tests.harness.loopback.payloads import Origin
from tests.harness.loopback.scene import HIT, hit, lost_in, until


async def test_dice_work_where_only_the_user_has_installed_the_app(standin, served):
    for name in ("roll", "odds", "help"):
        declared = standin.commands[name]
        assert (declared["integration_types"], declared["contexts"]) == ([0, 1], [0, 1, 2])
    assert (standin.commands["attack"]["integration_types"], standin.commands["attack"]["contexts"]) == (
        [0],
        [0],
    )

    for origin in (
        Origin(guild=9 << 22, channel=7, user_install=True),
        Origin(guild=9 << 22, channel=8, parent=7, user_install=True),
        Origin(guild=None, channel=9, user_install=True),
    ):
        roll = await standin.ask("roll", origin, dice="3d1+4")
        assert "= 7" in roll.public_text
        again = await standin.press(roll, "Roll again")
        await again.shows("= 7")
        assert "58.3%" in (await standin.ask("odds", origin, dice="2d6", versus=7)).public_text  # 21 in 36
        help = (await standin.ask("help", origin)).text
        assert "/roll" in help
        assert "/campaign start" not in help
    assert "/campaign start" in (await standin.ask("help")).text
    assert standin.edits == []


def workers(pid):
    """The bot's child processes that are working out odds."""
    tasks = Path(f"/proc/{pid}/task").iterdir()
    children = [int(child) for task in tasks for child in (task / "children").read_text().split()]
    return [child for child in children if b"reports.worker" in Path(f"/proc/{child}/cmdline").read_bytes()]


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="It finds a process in /proc")
async def test_slow_odds_hold_up_no_one_and_are_given_up_on(standin, process):
    slow = await standin.slash("odds", dice="1000d6")
    await until(lambda: workers(process.pid))
    # Frozen, the bot's worker stands for a sum that takes for ever, on any machine.
    os.kill(workers(process.pid)[0], signal.SIGSTOP)
    assert lost_in((await hit(standin)).text) == HIT
    assert slow.answer is None
    await slow.shows("too long")
    assert slow.private
    assert workers(process.pid) == []
