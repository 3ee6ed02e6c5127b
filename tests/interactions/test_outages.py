"""The database is locked, full or out of reach."""

from contextlib import aclosing

from tests.harness.databases import needs_postgres
from tests.harness.loopback.launcher import launch
from tests.harness.loopback.line import Line
from tests.harness.loopback.outages import full, locked
from tests.harness.loopback.scene import (
    AS_ANN,
    AS_GM,
    HEARTS,
    HIT,
    attack,
    hit,
    lost,
    lost_in,
    set_scene,
    until,
)
from tests.harness.loopback.standin import FIRST_RESPONSE


def files(exchange):
    return [file["filename"] for message in exchange.messages for file in message["attachments"]]


async def test_a_long_lock_only_delays_and_keeps_each_reply_s_privacy(standin, bot, database_url):
    await standin.ask("character create", name="Goblin", stats="hearts 77", npc=True)
    await standin.ask("character create", name="Spare", stats="level 1")
    earlier = await standin.ask("damage", amount="1", target="Mira")
    question = await standin.ask("character delete", character="Spare")
    form = await standin.ask("character create", AS_GM, name="Tor")
    rulebook = standin.upload("game.toml", b'extends = "breakrpg"\nname = "Saltbreak"\n')

    async with locked(database_url):
        public = {
            f"/{HEARTS}": await attack(standin),
            "Undone": await standin.press(earlier, "Undo"),
            "Spare": await standin.press(question, "Delete"),
            "Tor": await standin.submit(form, Name="Tor"),
            "Saltbreak": await standin.slash("rules import", file=rulebook),
            "Mean": (chart := await standin.slash("odds", dice="2d6")),
        }
        private = {
            "Hush": await standin.slash("roll", AS_ANN, dice="1d20", label="Hush", secret=True),
            "77": await standin.slash("sheet", character="Goblin"),
            "Nobody": await standin.slash("attack", AS_ANN, target="Nobody"),
            "GM": await standin.press(earlier, "Undo", AS_ANN),
        }
        export = await standin.slash("campaign export")
        late_form = await standin.slash("character create", name="Late")
        typing = await standin.complete("attack", "target", "Du", AS_ANN)
        for each in (*public.values(), *private.values(), export, late_form, typing):
            assert (await each.acknowledged()).seconds < FIRST_RESPONSE

    for words, each in public.items():
        await until(lambda: words in each.public_text)  # noqa: B023
    for words, each in private.items():
        await each.shows(words)
        assert words not in each.public_text
    await export.answered()
    assert (len(files(export)), export.private) == (1, True)
    assert files(chart) == ["odds.png"]
    # A form can't follow a defer.
    await late_form.answered()
    assert late_form.form or (late_form.private and "nothing changed" in late_form.text)
    assert await lost(standin) == HIT


async def test_a_full_database_says_that_nothing_changed_and_recovers(standin, process, database_url):
    earlier = await hit(standin)
    form = await standin.ask("character create", name="Tor")
    async with full(database_url, process.pid):
        for refused in (
            await attack(standin),
            await standin.press(earlier, "Undo", AS_GM),
            await standin.submit(form, Name="Tor"),
            await standin.slash("roll", dice="1d20", secret=True),
        ):
            await refused.shows("nothing changed")
            assert refused.private
            assert refused.callback.seconds < FIRST_RESPONSE
        assert await lost(standin) == HIT
    assert lost_in((await hit(standin)).text) == 2 * HIT
    assert "Tor" not in (await standin.ask("party")).text
    assert "can't be used" in process.output


@needs_postgres
async def test_an_unreachable_database_says_what_is_known_and_recovers(standin, database_url):
    async with aclosing(Line(database_url)) as line, launch(standin, await line.open()) as bot:
        await bot.ready()
        await set_scene(standin)
        earlier = await hit(standin)

        line.silent = True
        waiting = [await attack(standin), await standin.slash("sheet", AS_ANN)]
        waiting.append(await standin.press(earlier, "Undo", AS_GM))
        for each in waiting:
            assert (await each.acknowledged()).seconds < FIRST_RESPONSE
        # Every message has a zero byte, so one that was still waiting its turn meets the fault too.
        line.silent, line.cut_at = False, b"\0"
        line.cut()
        for each in waiting:
            await each.shows("nothing changed")
            assert "nothing changed" not in each.public_text
        line.cut_at = None
        assert await lost(standin) == HIT

        line.cut_at = b"COMMIT"
        in_doubt = await attack(standin)
        await in_doubt.shows("/history")
        assert in_doubt.private
        assert "nothing changed" not in in_doubt.text

        # The action stands and its card is posted, so to say that nothing changed would be false.
        line.cut_at = b"board:"
        fight = await standin.slash("fight start")
        await fight.shows("/fight show")
        assert "nothing changed" not in fight.text

        line.cut_at = None
        assert lost_in((await hit(standin)).text) == 2 * HIT
        assert "Round 1" in (await standin.ask("fight show")).text
        assert "Traceback" not in bot.output
