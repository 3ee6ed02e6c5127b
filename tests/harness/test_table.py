"""The harness's checks are worth having only if they can fail, so a careless bot trips each."""

import asyncio
import io
import logging
from collections.abc import AsyncIterator, Callable
from importlib.util import find_spec
from pathlib import Path

import discord
import pytest
from discord import Interaction, app_commands, ui
from PIL import Image
from sqlalchemy import select

from bot.storage.database import Database
from tests.harness import limits, openapi
from tests.harness.preview import CHROMIUM, screenshot
from tests.harness.table import Table
from tests.harness.text import plain


class Form(ui.Modal, title="Form"):
    stats = ui.Label(text="Stats", component=ui.TextInput())

    async def on_submit(self, interaction: Interaction) -> None:
        await interaction.response.send_message(self.stats.component.value)


class Undo(ui.DynamicItem[ui.Button], template="undo"):
    @classmethod
    async def from_custom_id(cls, interaction, item, match):
        return cls(item)

    async def callback(self, interaction: Interaction) -> None:
        await interaction.response.edit_message(content="~~Undone~~", view=None)


def careless_bot(database: Database, die: Callable[[int], int]) -> discord.Client:
    client = discord.Client(
        intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none()
    )
    client.add_dynamic_items(Undo)
    tree = client.tree = app_commands.CommandTree(client)
    client.setup_hook = tree.sync

    @tree.command()
    async def roll(interaction: Interaction, label: str = "") -> None:
        async with database.writing() as connection:
            face = await connection.scalar(select(die(6)))
        view = ui.View(timeout=None).add_item(Undo(ui.Button(label="Undo roll", custom_id="undo")))
        await interaction.response.send_message(f"**−{face}** in {interaction.channel.type}", view=view)

    @roll.autocomplete("label")
    async def labels(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return [app_commands.Choice(name=f"{typed}blin", value="1")]

    @tree.command()
    async def post(interaction: Interaction, to: discord.User, file: discord.Attachment) -> None:
        await interaction.response.send_message(
            to.mention, allowed_mentions=discord.AllowedMentions(users=[to])
        )
        copy = discord.File(io.BytesIO(await file.read()), "copy")
        await interaction.followup.send(embed=discord.Embed(title="Yours"), file=copy, ephemeral=True)

    @tree.command()
    async def form(interaction: Interaction) -> None:
        await interaction.response.send_modal(Form())

    @tree.command()
    async def slip(interaction: Interaction, how: str) -> None:
        match how:
            case "stall":
                await interaction.response.defer()
            case "log":
                logging.getLogger("bot").error("Oops")
                await interaction.response.send_message("Fine")
            case "background":
                client.forgotten = asyncio.create_task(asyncio.to_thread(int, "one"))
                await interaction.response.send_message("Fine")
            case "ping":
                await interaction.response.send_message("Hi", allowed_mentions=discord.AllowedMentions.all())
            case "long":
                await interaction.response.send_message("🐉" * 1001)

    return client


@pytest.fixture
async def table(database_url: str) -> AsyncIterator[Table]:
    async with Table.open(database_url, careless_bot) as table:
        yield table


async def test_a_button_is_pressed_after_a_restart(table: Table) -> None:
    table.dice(4, 5)
    reply = await table.ann("roll")
    await table.restart()
    undone = await table.bob.press(reply, "Undo")
    assert (reply.text, reply.raw, reply.buttons) == ("-4 in text", "**−4** in text", ["Undo roll"])
    assert (undone.text, undone.buttons, table.read(reply)) == ("Undone", [], "Undone")
    assert (await table.ann("roll")).text == "-5 in text"


async def test_people_play_in_threads_posts_other_servers_and_dms(table: Table) -> None:
    table.any_dice()
    inn = await table.new_server()
    assert inn.ann.id == table.ann.id
    assert "in text" in (await inn.ann("roll")).text
    assert "in text" in (await table.ann("roll", channel=table.new_channel())).text
    assert "in public_thread" in (await table.ann("roll", channel=await table.thread())).text
    assert "in public_thread" in (await table.ann("roll", channel=await table.forum_post())).text
    assert "in private" in (await table.ann.dm("roll")).text


async def test_files_pings_forms_and_suggestions(table: Table) -> None:
    reply = await table.ann("post", to=table.bob, file=b"abc")
    assert (reply.pinged, reply.files) == ([table.bob.id], {"copy": b"abc"})
    assert (reply.text, reply.public_text) == (f"{table.bob.mention}\nYours", table.bob.mention)
    assert (await table.ann.submit(await table.ann("form"), {"Stats": "str 2"})).text == "str 2"
    assert await table.ann.complete("roll", "label", "go") == ["goblin"]


@pytest.mark.parametrize(
    ("how", "fault"),
    [
        ("ignore", "unanswered"),
        ("stall", "unanswered"),
        ("log", "Oops"),
        ("background", "invalid literal"),
        ("ping", "would ping"),
        ("long", "2002 UTF-16 units"),
    ],
)
async def test_a_slip_fails_the_test(table: Table, how: str, fault: str) -> None:
    with pytest.raises(AssertionError, match=fault):
        await table.ann("slip", how=how)


async def test_an_error_can_be_expected(table: Table) -> None:
    with table.expecting_errors() as errors:
        await table.ann("slip", how="log")
    assert errors == ["Oops"]


@pytest.mark.parametrize(
    ("faces", "fault"), [((), "no face scripted"), ((7,), "is 7"), ((1, 2), "never rolled")]
)
async def test_dice_must_match_their_script(database_url: str, faces: tuple[int, ...], fault: str) -> None:
    async def session() -> None:
        async with Table.open(database_url, careless_bot) as table:
            table.dice(*faces)
            await table.ann("roll")

    with pytest.raises(AssertionError, match=fault):
        await session()


def test_a_command_tree_has_a_total_size() -> None:
    options = [{"type": 3, "name": f"o{number}", "description": "x" * 100} for number in range(20)]
    leaves = [{"type": 1, "name": name, "description": "x", "options": options} for name in "abcd"]
    body = [{"name": "big", "description": "x", "options": leaves}]
    assert "characters in /big" in next(limits.faults("PUT", "/applications/1/commands", body))


@pytest.mark.skipif(not openapi.SPEC, reason="DISCORD_OPENAPI is not set")
def test_a_request_must_fit_discords_schema() -> None:
    assert openapi.faults("POST", "/webhooks/1/token", {"embeds": [{"color": -1}]})
    assert not openapi.faults("POST", "/webhooks/1/token", {"embeds": [{"color": 1}]})

    def card(label):
        button = {"type": 2, "style": 1, "custom_id": "undo", "label": label}
        container = {"type": 17, "components": [{"type": 1, "components": [button]}]}
        return {"type": 4, "data": {"flags": 1 << 15, "components": [container]}}

    assert openapi.faults("POST", "/interactions/1/token/callback", card("x" * 81))
    assert not openapi.faults("POST", "/interactions/1/token/callback", card("x" * 80))


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("## Hit\n-# by ***Ann*** ~~3~~ __4__ _5_", "Hit\nby Ann 3 4 5"),
        (r"**\*\_x\_\*** \# big \\", "*_x_* # big \\"),
        ("very_fast_one 2 * 3 * 4", "very_fast_one 2 * 3 * 4"),
        ("```\n*a* \\_ −1\n```", "```\n*a* \\_ -1\n```"),
    ],
)
def test_markdown_is_read_as_discord_shows_it(markdown: str, text: str) -> None:
    assert plain(markdown) == text


@pytest.mark.skipif(not (CHROMIUM and find_spec("playwright")), reason="needs Playwright and Chromium")
async def test_a_screenshot_holds_every_message(table: Table, tmp_path: Path) -> None:
    table.any_dice()
    for _ in range(12):
        await table.ann("roll")
    await screenshot(table, tmp_path / "all.png")
    await screenshot(table, tmp_path / "two.png", last=2)
    with Image.open(tmp_path / "all.png") as whole, Image.open(tmp_path / "two.png") as part:
        assert whole.width == part.width == 2 * 390
        assert whole.height > 5 * part.height
