"""One function for each kind of figure. Each yields rows of work, target and result."""

import asyncio
import re
from collections import defaultdict
from collections.abc import AsyncIterator, Hashable, Mapping, Sequence
from datetime import UTC, datetime
from itertools import cycle
from pathlib import Path
from random import Random
from statistics import median, quantiles
from time import perf_counter

from benchmarks.commands import population, work
from benchmarks.commands.population import Campaign, campaigns, running
from benchmarks.commands.work import Work
from bot.play.campaign import party
from bot.play.characters.roster import MOST_CHARACTERS
from bot.play.table.visit import CountingDie, Visit
from bot.storage.database import Database
from rules.dice import fair_die
from rules.loading import library
from tests.harness.databases import statements
from tests.harness.standin import StandIn

Rows = AsyncIterator[tuple[str, str, str]]
#: What to time, on which bot, in which campaigns.
Trial = tuple[Work, StandIn, Sequence[Campaign]]

SMALL, LARGE, LONG = 50, 10_000, 20_000

_BLOCK = 20


async def medians(trials: Mapping[Hashable, Trial], rounds: int) -> dict[Hashable, float]:
    """Milliseconds. Trials take turns, so that whatever else the machine does falls on all alike.

    A turn is a block of commands: a process that had just been woken would make the yardstick slow.
    """
    random, samples = Random(0), defaultdict(list)
    for round in range(rounds + 1):
        for name, (do, standin, among) in trials.items():
            block = [await do(standin, random.choice(among)) for _ in range(_BLOCK)]
            samples[name] += block if round else []
            standin.forget()
    return {name: 1000 * median(seconds) for name, seconds in samples.items()}


async def latency(small: Path, rounds: int = 15) -> Rows:
    targets = {work.stat: 6, work.sheet: 6, work.autocomplete: 6, work.attack: 15}
    games = {game: [each for each in campaigns(SMALL) if each.game == game] for game in population.GAMES}
    async with running(small, "benchmarks.commands.idle:main") as (idle, _), running(small) as (bot, _):
        trials: dict[Hashable, Trial] = {}
        for game, among in games.items():
            trials[work.nothing, game] = work.nothing, idle, among
            trials |= {(do, game): (do, bot, among) for do in targets}
        found = await medians(trials, rounds)
    yardstick = median(found[work.nothing, game] for game in games)
    yield "A command that does nothing", "", f"{yardstick:.2f} ms"
    for do, target in targets.items():
        times = {game: found[do, game] for game in games}
        worst, best = max(times.values()), min(times.values())
        slowest = library.load(max(times, key=times.__getitem__)).name
        result = f"{best / yardstick:.1f}x to {worst / yardstick:.1f}x ({worst:.1f} ms in {slowest})"
        yield name_of(do), f"{target}x", result


async def throughput(small: Path, seconds: float = 20) -> Rows:
    async def keep_attacking(campaign: Campaign) -> None:
        while perf_counter() < start + seconds:
            times.append(await work.attack(bot, campaign))

    async with running(small) as (bot, _):
        start, times = perf_counter(), []
        await asyncio.gather(*map(keep_attacking, campaigns(SMALL)))
        rate = len(times) / (perf_counter() - start)
    yield (
        f"{SMALL} campaigns attacking without pause",
        "100 a second, p99 under 1 s, none past 3 s",
        f"{rate:.0f} a second, p99 {quantiles(times, n=100)[-1]:.2f} s, slowest {max(times):.2f} s",
    )


async def scale(small: Path, large: Path, rounds: int = 15) -> Rows:
    *every, long = campaigns(LARGE)
    size = population.census(large)
    population.lengthen(large, long, LONG)
    # /history is first, so that it meets the same number of events on both sides.
    groups = (work.history,), (work.stat, work.sheet, work.autocomplete, work.attack, work.undo)
    found = {}
    async with running(small) as (few, _), running(large) as (many, _):
        sides = {"small": (few, campaigns(SMALL)), "large": (many, every)}
        for group in groups:
            trials = {(do, side): (do, *where) for do in group for side, where in sides.items()}
            found |= await medians(trials, rounds)
        found |= await medians({do: (do, many, [long]) for do in (work.undo, work.history)}, 2)
    ratios = (f"{name_of(do)} {found[do, 'large'] / found[do, 'small']:.2f}x" for do in groups[1] + groups[0])
    yield size, f"1.3x of {SMALL} campaigns", ", ".join(ratios)
    times = (f"{name_of(do)} {found[do]:.1f} ms" for do in (work.undo, work.history))
    yield f"One campaign of {LONG:,} events, among those", "", ", ".join(times)


async def crowds(small: Path) -> Rows:
    six, sixty, _, _, _, full = campaigns(6)
    async with running(small) as (bot, _):
        for campaign, more in ((sixty, 54), (full, MOST_CHARACTERS - 6)):
            stats = library.load(campaign.game).declared.example
            for number in range(more):
                made = await bot.ask("character create", campaign.gm, name=f"P{number}", stats=stats)
                assert not made.private, made.text
        found = await medians({do: (do, bot, [full]) for do in (work.stat, work.attack, work.party)}, 1)
    counts = f"{await _party_queries(small, sixty)} against {await _party_queries(small, six)}"
    yield "/party for 60 characters against 6", "The same number of queries", counts
    times = (f"{name_of(do)} {milliseconds:.0f} ms" for do, milliseconds in found.items())
    yield (
        f"One campaign of {MOST_CHARACTERS} characters, in {library.load(full.game).name}",
        "",
        ", ".join(times),
    )


async def _party_queries(file: Path, campaign: Campaign) -> int:
    database, here = Database(f"sqlite:///{file}"), campaign.number
    with statements() as sent:
        await party.party(
            Visit(database, CountingDie(fair_die), 0, datetime.now(UTC), campaign.gm.user, None, here, here)
        )
    await database.close()
    return len(sent)


async def memory(small: Path, commands: int = 50_000) -> Rows:
    usual = work.stat, work.autocomplete, work.sheet, work.attack, work.autocomplete, work.party, work.roll
    mix = cycle([*usual * 70, work.undo, work.history, work.odds])

    async def play(campaign: Campaign, until: int) -> None:
        while bot.sent < until:
            await next(mix)(bot, campaign)

    def megabytes(field: str) -> float:
        status = Path(f"/proc/{process.pid}/status").read_text()
        return int(re.findall(rf"{field}:\s*(\d+)", status)[0]) * 1024 / 1e6

    async with running(small) as (bot, process):
        sizes = {}
        for until in range(commands // 10, commands + 1, commands // 10):
            await asyncio.gather(*(play(campaign, until) for campaign in campaigns(10)))
            sizes[until] = megabytes("VmRSS")
            bot.forget()
        peak = megabytes("VmHWM")
    marks = (commands // 10, commands // 2, commands)
    shown = ", ".join(f"{sizes[mark]:.0f} MB after {mark:,}" for mark in marks)
    yield "Memory", f"Under 150 MB, and flat over {commands:,} commands", f"{shown}; peak {peak:.0f} MB"


def name_of(do: Work) -> str:
    names = {
        work.attack_odds: "/attack odds:True",
        work.autocomplete: "Autocomplete",
        work.history: "/history by character",
    }
    return names.get(do, f"/{do.__name__}")
