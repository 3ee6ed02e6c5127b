"""Many people, or one person twice."""

import asyncio

from tests.harness.databases import needs_postgres
from tests.harness.loopback.launcher import launch
from tests.harness.loopback.payloads import Origin
from tests.harness.loopback.scene import AS_ANN, AS_GM, HIT, attack, hit, lost, lost_in, set_scene, until


async def crowd(standin, shards=(None,)):
    """Fifty people with a character each, spread over some shards."""
    people = [Origin(user=1000 + n, shard=shards[n % len(shards)]) for n in range(50)]
    await asyncio.gather(
        *(standin.ask("character create", each, name=f"P{each.user}", stats="level 1") for each in people)
    )
    return people


async def everyone_hits(standin, people):
    hits = await asyncio.gather(*(hit(standin, each) for each in people))
    # Each card saw a total that no other did, so each hit began where another ended.
    assert sorted(lost_in(each.public_text) for each in hits) == list(range(HIT, 51 * HIT, HIT))
    assert await lost(standin, origin=people[0]) == 50 * HIT
    return hits


async def click_twice(standin, card, label, first, second):
    """The click that counted. The other must have been refused in private."""
    clicks = [await standin.press(card, label, origin) for origin in (first, second)]
    await asyncio.gather(*(click.answered() for click in clicks))
    counted, refused = sorted(clicks, key=lambda click: click.private)
    assert (counted.private, refused.private) == (False, True)
    return counted


async def test_fifty_hits_at_once_all_count(standin, bot):
    await everyone_hits(standin, await crowd(standin))


async def test_a_double_click_applies_once(standin, bot):
    first, _ = await hit(standin), await hit(standin)
    await click_twice(standin, first, "Undo", AS_GM, AS_GM)
    assert await lost(standin) == HIT

    turn = await standin.ask("fight start")
    await click_twice(standin, turn, "Next", AS_GM, AS_GM)
    # There are two fighters, so a second step would have begun round 2.
    assert "Round 1" in (await standin.ask("fight show")).text


async def test_two_gms_who_start_a_campaign_in_one_channel_make_one(standin, served):
    starts = await asyncio.gather(
        *(standin.ask("campaign start", each, name="Saltmarsh", ruleset="rise") for each in (AS_GM, AS_ANN))
    )
    assert sorted(start.private for start in starts) == [False, True]


async def test_a_defender_and_the_gm_who_both_react_settle_it_once(standin, served):
    await standin.ask("campaign start", name="Saltmarsh", ruleset="d6pool")
    await standin.ask("character create", AS_ANN, name="Mira", stats="vit 30")
    await standin.ask("character create", name="Goblin", stats="str 30", npc=True)
    waiting = await standin.ask("attack", target="Mira", character="Goblin")
    await click_twice(standin, waiting, "Dodge", AS_ANN, AS_GM)
    # The attack is on record once as it waited, and once as it was settled.
    assert (await standin.ask("history")).text.count("attacks Mira") == 2


async def test_an_interaction_delivered_twice_applies_once(standin, bot):
    again = await attack(standin)
    await standin.deliver(again)
    await again.answered()
    await hit(standin)

    await standin.deliver(again)
    await until(lambda: "came again" in bot.output)
    assert await lost(standin) == 2 * HIT
    assert len(again.calls) == 1


async def test_a_roll_outside_any_campaign_is_not_rolled_again(standin, served):
    alone = Origin(guild=None, channel=7)
    roll = await standin.ask("roll", alone, dice="1d20", label="Luck")
    await standin.deliver(roll)
    await until(lambda: "came again" in served.output)
    assert (await standin.ask("history", alone)).text.count("Luck") == 1


@needs_postgres
async def test_two_processes_start_together_and_share_a_campaign(standin, empty_url):
    left, right = Origin(shard=0), Origin(shard=1)
    async with (
        launch(standin, empty_url, SHARD_COUNT="2", SHARD_IDS="0") as one,
        launch(standin, empty_url, SHARD_COUNT="2", SHARD_IDS="1") as other,
    ):
        await one.ready(shards=2)
        assert (one.output + other.output).count("Migrated") == 1
        await set_scene(standin)
        hits = await everyone_hits(standin, await crowd(standin, shards=(0, 1)))

        await click_twice(standin, hits[0], "Undo", left, right)
        assert await lost(standin, origin=left) == await lost(standin, origin=right) == 49 * HIT

        both = await standin.slash("damage", left, amount="5", target="Dummy")
        await standin.gateway.shards[1].dispatch("INTERACTION_CREATE", both.payload)
        await until(lambda: "came again" in one.output + other.output)
        assert await lost(standin, origin=left) == 49 * HIT + 5

        # Each process has built these rules by now, and neither may go on using them.
        await standin.ask("rules set", left, name="settings.critical_damage", value="7")
        assert lost_in((await hit(standin, Origin(user=AS_ANN.user, shard=0))).text) == 49 * HIT + 5 + 8
        assert lost_in((await hit(standin, Origin(user=AS_ANN.user, shard=1))).text) == 49 * HIT + 5 + 16
        assert "Traceback" not in one.output + other.output


async def test_a_calls_card_shows_both_rolls_when_the_earlier_edit_arrives_last(standin, bot):
    await standin.ask("character create", name="Tor", stats="level 1")
    card = await standin.ask("call", roll="attack")
    slow = standin.stall("POST /interactions/*")
    first = await standin.press(card, "Mira", AS_ANN)
    await slow.met.wait()
    slow.times = 0
    second = await standin.press(card, "Tor", AS_GM)
    await second.shows("Tor: ")
    slow.end()
    await first.called(2)
    assert "Mira: " in card.text
    assert "Tor: " in card.text


async def test_two_taps_for_one_character_roll_once(standin, bot):
    card = await standin.ask("call", roll="attack")
    taps = [await standin.press(card, "Mira", origin) for origin in (AS_ANN, AS_GM)]
    await asyncio.gather(*(tap.shows("Mira: ") for tap in taps))
    assert (await standin.ask("history")).text.count("answers the call") == 1


async def test_past_the_rate_a_command_is_refused_in_private_and_changes_nothing(standin, bot):
    replies = standin.stall("POST /interactions/*")
    flood = [await attack(standin) for _ in range(100)]
    other = await standin.slash("damage", amount="1000", target="Dummy")
    await until(lambda: len(bot.client._in_flight) == 101)
    replies.end()
    await asyncio.gather(*(each.answered() for each in (*flood, other)))

    refused = [each for each in flood if each.private]
    # Sixty at once, and five more for each second that it took to send them.
    assert 20 <= len(refused) <= 40
    assert all("past the limit of 60 commands" in each.text for each in refused)
    assert await lost(standin) == (100 - len(refused)) * HIT + 1000
    await hit(standin)


async def test_someone_who_waits_for_each_reply_is_never_refused(standin, bot):
    for _ in range(80):
        assert not (await standin.ask("roll", dice="1d6")).private
