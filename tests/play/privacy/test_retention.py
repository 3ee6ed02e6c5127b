"""A server's data goes 30 days after the bot is removed, and for no other reason."""

from datetime import UTC, datetime, timedelta

import pytest
from simcord.backend import serializers
from sqlalchemy import insert, select, update

from bot.storage.models import CampaignRow, ChannelRow, EventRow
from tests.harness.loopback.launcher import launch
from tests.harness.loopback.scene import until
from tests.scenes.privacy import everything, gather


def ago(table, days):
    """By the bot's clock, which simcord sets."""
    return table.env.now() - timedelta(days=days)


async def run(table, statement):
    async with table.database.writing() as connection:
        await connection.execute(statement)


async def add_campaign(database, id, guild_id, left_at=None):
    async with database.writing() as connection:
        await connection.execute(insert(CampaignRow).values(id=id, guild_id=guild_id, left_at=left_at))
        await connection.execute(insert(ChannelRow).values(id=id, campaign_id=id))


async def marks(database):
    """For each server that has a campaign, whether its countdown runs."""
    async with database.reading() as connection:
        rows = await connection.execute(select(CampaignRow.guild_id, CampaignRow.left_at))
    return {guild_id: left_at is not None for guild_id, left_at in rows}


async def age(table, *, left, played):
    await run(
        table, update(CampaignRow).where(CampaignRow.left_at.is_not(None)).values(left_at=ago(table, left))
    )
    await run(table, update(EventRow).values(at=ago(table, played)))


async def emit(table, event, payload):
    table.env.backend.emit(event, payload)
    await table.env.settle()


def refuse_commands(table, guild_id, status=403, times=None):
    """The simulator lists the commands of any server. Discord does so only where the app is installed."""
    table.env.inject_error("GET", f"*/guilds/{guild_id}/commands", status=status, code=50001, times=times)


async def next_sweep(table):
    await table.env.advance_time(6 * 3600)


@pytest.fixture
async def inn(table):
    """A second server, which has removed the bot."""
    inn = await table.new_server()
    await table.gm("campaign start", name="Stays", ruleset="rise")
    await gather(inn)
    await inn.gm("rules import", file=b'extends = "d6pool" # Homebrew')
    await inn.ann("macro save", name="lucky", dice="3d20")
    refuse_commands(table, inn.guild.id)
    table.env.backend.remove_guild(inn.guild.id)
    await table.env.settle()
    return inn


async def test_it_goes_after_30_days_and_not_before(table, inn):
    assert await marks(table.database) == {table.guild.id: False, inn.guild.id: True}
    await age(table, left=29.7, played=90)  # The sweep comes a quarter of a day later.
    await next_sweep(table)
    assert "Saltmarsh" in await everything(table)

    await age(table, left=29.8, played=90)
    await next_sweep(table)
    stored = await everything(table)
    assert [
        mark for mark in (str(inn.guild.id), str(inn.channel.id), "Orc", "Homebrew") if mark in stored
    ] == []
    assert "Stays" in stored
    assert "lucky" in stored


async def test_recent_play_keeps_it(table, inn):
    await age(table, left=90, played=29)
    await table.restart()
    assert inn.guild.id in await marks(table.database)
    await age(table, left=90, played=31)
    await table.restart()
    assert inn.guild.id not in await marks(table.database)


@pytest.mark.parametrize("unavailable", [False, None])
async def test_coming_back_stops_the_countdown(table, unavailable):
    await gather(table)
    backend = table.env.backend
    await emit(table, "GUILD_DELETE", {"id": str(table.guild.id)})
    assert await marks(table.database) == {table.guild.id: True}
    guild = serializers.guild_create_payload(backend, backend.get_guild(table.guild.id))
    await emit(table, "GUILD_CREATE", guild | {"unavailable": unavailable})
    assert await marks(table.database) == {table.guild.id: False}


async def test_an_outage_starts_no_countdown(table):
    await gather(table)
    await emit(table, "GUILD_DELETE", {"id": str(table.guild.id), "unavailable": True})
    assert table.bot.get_guild(table.guild.id).unavailable
    await next_sweep(table)
    assert await marks(table.database) == {table.guild.id: False}


async def test_starting_up_catches_up_on_removals_and_returns(table):
    await gather(table)
    await run(table, update(CampaignRow).values(left_at=ago(table, 90)))
    await add_campaign(table.database, id=1, guild_id=99)
    refuse_commands(table, 99)
    await age(table, left=90, played=90)
    await table.restart()
    await next_sweep(table)
    assert await marks(table.database) == {table.guild.id: False, 99: True}


async def test_a_server_with_the_commands_and_no_bot_has_not_left(table):
    # An earlier version marked such a server as gone.
    await add_campaign(table.database, id=1, guild_id=98, left_at=ago(table, 90))
    await add_campaign(table.database, id=2, guild_id=99)
    refuse_commands(table, 98, status=503, times=1)
    await next_sweep(table)
    assert await marks(table.database) == {98: True, 99: False}
    await next_sweep(table)
    assert await marks(table.database) == {98: False, 99: False}

    refuse_commands(table, 99)
    await next_sweep(table)
    assert await marks(table.database) == {98: False, 99: True}


async def test_a_disconnected_shard_deletes_nothing(table, inn):
    await age(table, left=90, played=90)
    await table.bot.get_shard(0).disconnect()
    await next_sweep(table)
    assert inn.guild.id in await marks(table.database)


async def test_a_process_speaks_only_for_its_own_shards(standin, database, database_url):
    # The sweep's last word is logged, so by then it has passed over the others.
    long_ago = datetime.now(UTC) - timedelta(days=90)
    ours, theirs, theirs_unmarked = 2 << 22, 1 << 22, 3 << 22
    for guild_id, left_at in ((ours, long_ago), (theirs, long_ago), (theirs_unmarked, None)):
        await add_campaign(database, guild_id, guild_id, left_at)
    async with launch(standin, database_url, SHARD_COUNT="2", SHARD_IDS="0") as process:
        await until(lambda: "Deleted" in process.output)
        assert await process.stop() == 0
    assert await marks(database) == {theirs: True, theirs_unmarked: False}
