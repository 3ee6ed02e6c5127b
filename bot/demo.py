"""The real bot at a simulated table, in the browser. Nothing here talks to Discord, and nothing is kept."""

import asyncio
import signal
import sys
import webbrowser
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import discord
import simcord
from simcord import ChannelHandle, Env, MemberActor

from bot.cards.card import card
from bot.client import Tableside
from bot.play.house_rules import playtest
from bot.play.reports.lines import Line, Strong, Typed, line, small
from bot.play.reports.report import Report
from bot.settings import SetupError
from bot.storage.database import Database
from bot.storage.schema import migrate
from rules.loading import library
from rules.sheets.declaration import Declaration

#: With no stats at all, /character create would open its form.
_DEFAULT_STATS = ","


class _Game(NamedTuple):
    declared: Declaration
    #: The text of its file, unless it is built in.
    source: str | None = None


def run(game: str | None, port: int | None, browser: bool) -> None:
    _play(_Game(library.load(game or _ask()).declared), port, browser)


def run_file(source: str, port: int | None, browser: bool) -> None:
    _play(_Game(playtest.examine(source).game.declared, source), port, browser)


def _play(game: _Game, port: int | None, browser: bool) -> None:
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    with TemporaryDirectory(prefix="tableside-demo-") as folder:
        asyncio.run(_serve(f"sqlite:///{Path(folder, 'demo.db')}", game, port, browser))


def _ask() -> str:
    games, picked = {str(number): game for number, game in enumerate(library.GAMES, 1)}, ""
    if sys.stdin.isatty():
        for number, game in games.items():
            print(f"  {number}  {library.load(game).name}")
        with suppress(EOFError):
            picked = input("Which game? [1] ").strip()
    return games.get(picked or "1", picked)


async def _serve(url: str, game: _Game, port: int | None, browser: bool) -> None:
    await migrate(url)
    database = Database(url)
    # The simulator holds each command until the bot is idle, so the boards take no pause.
    env = Env(Tableside(database, board_pause=0, shard_count=1), settle_timeout=20)
    env.backend.bot_user.name = "Tableside"
    guild = env.create_guild("Demo")
    channel = guild.create_text_channel("table")
    people = [guild.add_member(env.create_user(name)) for name in ("Player 1", "Player 2", "GM")]
    await env.start()
    try:
        with env.time_context():
            await _set_the_table(env, channel, people, game)
            await _show(env, channel, people, port, browser)
    finally:
        await env.shutdown()
        await database.close()


async def _set_the_table(env: Env, channel: ChannelHandle, people: list[MemberActor], game: _Game) -> None:
    first, second, gm = people
    declared, source = game
    stats = declared.example or _DEFAULT_STATS
    await gm.slash(
        channel, "campaign start", name="Saltmarsh", ruleset=library.GAMES[0] if source else declared.name
    )
    if source:
        await gm.slash(channel, "rules import", file=("rules.toml", source.encode()))
    await first.slash(channel, "character create", name="Mira", stats=stats)
    await second.slash(channel, "character create", name="Tor", stats=stats)
    await gm.slash(channel, "character create", name="Goblin", stats=stats, npc=True)
    await gm.slash(channel, "character use", character="Goblin")
    # The page opens on the suggestions alone.
    for message in list(env.backend.messages[channel.id]):
        env.backend.delete_message(channel.id, message)
    welcome = card(_welcome(declared)).to_send()["view"]
    await env.bot.get_partial_messageable(channel.id).send(view=welcome)
    await env.settle()


def _welcome(declared: Declaration) -> Report:
    lines = (
        line(
            "Player 1 plays ",
            Strong("Mira"),
            ", Player 2 ",
            Strong("Tor"),
            " and the GM a ",
            Strong("Goblin"),
            ".",
        ),
        line("Three things to try. Type /, pick the command, and press Send:"),
        line("① ", Typed("/sheet"), ", then press one of its rolls"),
        *_further_steps(declared),
        small("“Viewing as”, above, changes who you are. /help always gives the next step."),
    )
    return Report(f"A game of {declared.name} is ready", lines)


def _further_steps(declared: Declaration) -> tuple[Line, Line]:
    if declared.attack is None:
        return (
            line("② ", Typed("/check"), " a roll, with odds set to True"),
            line("③ As the GM, ", Typed("/fight start")),
        )
    answer = ", then press a reaction as Player 1" if declared.reactions else ", then press Undo"
    return (
        line("② ", Typed("/attack"), " the Goblin"),
        line("③ As the GM, ", Typed("/attack"), " Mira", answer),
    )


async def _show(
    env: Env, channel: ChannelHandle, people: list[MemberActor], port: int | None, browser: bool
) -> None:
    preview = env.preview(channel, viewers=people, layout="channel", port=port)
    try:
        await preview.__aenter__()  # The simulator closes it when it shuts down.
    except (OSError, simcord.SetupError) as error:
        raise SetupError(f"The demo's page couldn't start: {error}\nTry another --port, or none.") from None
    stop = asyncio.Event()
    with suppress(NotImplementedError):  # Windows has no such handlers.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    print(f"The demo is at {preview.url}\nIt is a simulation on this machine. Ctrl-C ends it.", flush=True)
    if browser:
        webbrowser.open(preview.url)
    endings = [asyncio.create_task(stop.wait()), asyncio.create_task(preview.wait_closed())]
    await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
