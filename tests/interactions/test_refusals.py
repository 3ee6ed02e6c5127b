"""Discord refuses a reply, or the bot itself goes wrong."""

import math
import re

from sqlalchemy import text

from tests.harness.loopback.launcher import TOKEN
from tests.harness.loopback.scene import HIT, attack, hit, lost, lost_in, set_scene, until
from tests.harness.loopback.standin import (
    FORBIDDEN,
    MALFORMED,
    RATE_LIMITED,
    SERVER_ERROR,
    UNKNOWN_INTERACTION,
)

REPLIES = "POST /interactions/*"


async def test_a_reply_is_sent_again_and_the_action_is_not(standin, bot):
    for hits, answer in enumerate((RATE_LIMITED, SERVER_ERROR), 1):
        standin.refuse(REPLIES, answer)
        retried = await hit(standin)
        assert [call.status for call in retried.calls] == [answer[0], 200]
        assert lost_in(retried.text) == await lost(standin) == hits * HIT


async def test_an_action_whose_reply_was_lost_is_in_the_history(standin, bot):
    for hits, answer in enumerate((UNKNOWN_INTERACTION, FORBIDDEN, RATE_LIMITED), 1):
        fault = standin.refuse(REPLIES, answer, math.inf)
        unanswered = await attack(standin)
        await until(lambda: f"{int(unanswered.payload['id']):x} was lost" in bot.output)  # noqa: B023
        fault.end()
        assert not unanswered.messages
        assert lost_in((await standin.ask("history")).text) == await lost(standin) == hits * HIT


async def test_an_error_that_quotes_the_token_is_logged_without_it(standin, process):
    standin.refuse(REPLIES, (403, {"code": 0, "message": f"Not for Bot {TOKEN}"}))
    await attack(standin)
    await until(lambda: "Not for Bot [token]" in process.output)


def assert_apology(reply, log, error):
    assert reply.private
    assert len(reply.text) < 200
    assert error not in reply.text
    reference = re.search(r"Reference: (\w+)", reply.text)[1]
    assert re.search(rf"ERROR .*{reference}.*\nTraceback(?s:.*){error}", log)


async def test_an_unexpected_error_gives_a_reference_to_its_traceback(standin, served, database):
    async def rename_field(old, new):
        async with database.writing() as connection:
            change = "UPDATE pieces SET state = replace(state, :old, :new) WHERE key LIKE 'character:%'"
            await connection.execute(text(change), {"old": old, "new": new})

    await set_scene(standin)
    await rename_field('"name"', '"nome"')
    failed = await attack(standin)
    await failed.answered()
    assert_apology(failed, served.output, "ValidationError")
    typing = await standin.complete("attack", "target", "")
    await typing.answered()
    assert typing.choices == []

    await rename_field('"nome"', '"name"')
    assert lost_in((await hit(standin)).text) == HIT


async def test_a_card_that_discord_finds_malformed_is_an_unexpected_error(standin, served):
    standin.refuse(REPLIES, MALFORMED)
    assert_apology(await standin.ask("roll", dice="1d6"), served.output, "Invalid Form Body")


async def test_a_command_from_another_version_is_explained(standin, served):
    standin.commands["gone"] = standin.commands["roll"]
    stale = await standin.ask("gone", dice="1d6")
    assert stale.private
    assert "Reload Discord" in stale.text
