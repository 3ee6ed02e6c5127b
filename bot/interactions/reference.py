"""The command reference, which is read from the commands themselves."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from discord import app_commands
from discord.ext import commands

from bot.play.reports.lines import Line, Typed, line, small
from bot.play.reports.report import Report, reference
from bot.play.table.visit import Visit
from rules.text.spelling import Lexicon

Command: TypeAlias = app_commands.Command[Any, ..., Any]


def every_command(cogs: Iterable[commands.Cog]) -> list[Command]:
    found: list[object] = []
    for cog in cogs:
        found += cog.app_command.commands if cog.app_command else cog.get_app_commands()
    return [command for command in found if isinstance(command, app_commands.Command)]


def usage(command: Command) -> str:
    """`/stat stat [character]`."""
    options = (
        each.display_name if each.required else f"[{each.display_name}]" for each in command.parameters
    )
    return " ".join((f"/{command.qualified_name}", *options))


async def overview(visit: Visit, every: list[Command]) -> Report:
    lines: list[Line] = []
    for command in every:
        lines += [line(Typed(f"/{command.qualified_name}")), small(command.description)]
    title = "Commands. /help command: gives each one's options"
    return Report(title, tuple(lines), private=True, source=reference("commands"))


async def explain(visit: Visit, every: list[Command], name: str) -> Report:
    group = name.strip("/ ").lower()
    chosen = [command for command in every if command.parent and command.parent.name == group]
    if chosen:
        title = f"/{group}"
    else:
        chosen = [by_name(every).find(name)]
        title = f"/{chosen[0].qualified_name}"
    return Report(title, tuple(each for command in chosen for each in _lines(command)), private=True)


def _lines(command: Command) -> Iterator[Line]:
    yield line(Typed(usage(command)))
    yield line(command.description)
    yield from (small(f"{option.display_name}: {option.description}") for option in command.parameters)


def by_name(every: list[Command]) -> Lexicon[Command]:
    return Lexicon("command", ((command, (command.qualified_name,)) for command in every))
