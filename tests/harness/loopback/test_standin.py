"""The stand-in, against a small bot of its own."""

import os
from collections.abc import AsyncIterator

import discord
import pytest
from discord import Interaction, app_commands, ui

from tests.harness.loopback.launcher import Process, launch
from tests.harness.loopback.payloads import ANN, Origin
from tests.harness.loopback.standin import RATE_LIMITED, UNKNOWN_INTERACTION, StandIn


def main() -> None:
    client = discord.AutoShardedClient(intents=discord.Intents(guilds=True), shard_count=2)
    tree = app_commands.CommandTree(client)
    client.setup_hook = tree.sync
    tree.add_command(group := app_commands.Group(name="say", description="Say"))

    @group.command()
    async def where(interaction: Interaction, word: str = "") -> None:
        place = f"{interaction.user.id} {interaction.channel.type} {interaction.is_guild_integration()}"
        await interaction.response.send_message(place)

    @where.autocomplete("word")
    async def words(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return [app_commands.Choice(name=typed * 2, value=typed)]

    @group.command()
    async def later(interaction: Interaction, to: discord.User) -> None:
        button = ui.Button(label="Again")
        button.callback = lambda press: press.response.edit_message(content="Pressed")
        await interaction.response.defer(ephemeral=True)
        await interaction.followup.send(to.mention, view=ui.View().add_item(button))

    client.run(os.environ["DISCORD_TOKEN"])


@pytest.fixture
async def bot(standin: StandIn) -> AsyncIterator[Process]:
    async with launch(standin, "", main="tests.harness.loopback.test_standin:main") as bot:
        await bot.ready(shards=2)
        yield bot


async def test_it_speaks_for_anyone_anywhere(standin: StandIn, bot: Process) -> None:
    for origin, place in {
        Origin(user=ANN): "102 text True",
        Origin(channel=5, parent=6): "101 public_thread True",
        Origin(guild=2 << 22, user_install=True): "101 text False",
        Origin(guild=None): "101 private False",
    }.items():
        assert (await standin.ask("say where", origin)).text == place

    typing = await standin.complete("say where", "word", "go")
    await typing.answered()
    assert typing.choices == ["gogo"]

    deferred = await standin.ask("say later", to=ANN)
    assert (deferred.text, deferred.private) == ("<@102>", True)
    assert deferred.callback.seconds < deferred.answer.seconds
    await standin.ask("say where")  # The bot has now seen its follow-up's id, and knows the button.
    await (await standin.press(deferred, "Again")).answered()
    assert deferred.text == "Pressed"
    assert "Traceback" not in bot.output


async def test_it_misbehaves_on_request(standin: StandIn, bot: Process) -> None:
    standin.refuse("POST /interactions/*", RATE_LIMITED)
    twice = await standin.ask("say where")
    await standin.deliver(twice)
    await twice.called(3)
    assert [call.status for call in twice.calls] == [429, 200, 400]

    standin.refuse("POST /interactions/*", UNKNOWN_INTERACTION)
    lost = await standin.slash("say where")
    await lost.called(1)
    assert lost.callback is None

    await standin.gateway.drop(shard=1)
    assert (await standin.ask("say where")).text == "101 text True"
    assert (standin.gateway.identifies, standin.gateway.resumes) == (2, 1)
