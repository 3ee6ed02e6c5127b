"""Free notation: rolling it and giving its odds, with or without a campaign."""

import json
from typing import NamedTuple

from bot.play.reports.dice import total, working
from bot.play.reports.lines import Line, Person, Strong, line, small
from bot.play.reports.odds import Reckoning, reckon
from bot.play.reports.report import Offer, Report, Tone, reference
from bot.play.rolling import chances, macros
from bot.play.table import names
from bot.play.table.stats import SheetStats
from bot.play.table.table import Table
from bot.play.table.transaction import commit, look, present, record, take
from bot.play.table.visit import Visit
from bot.storage import events
from bot.storage.database import Connection
from rules import dice
from rules.errors import RulesError
from rules.text.spelling import did_you_mean, quoted, show

LONGEST_LABEL = 100


class Asked(NamedTuple):
    """The options of /roll. An event keeps them, for its Again button."""

    dice: str
    label: str | None = None
    versus: int | None = None
    secret: bool = False
    character: str | None = None


async def roll(visit: Visit, asked: Asked) -> Report:
    async with visit.database.writing() as connection:
        return await _roll(connection, visit, await take(connection, visit), asked)


async def again(visit: Visit, earlier: str) -> Report:
    """The same dice, for whoever presses, with their own character's stats."""
    async with visit.database.writing() as connection:
        table = await take(connection, visit)
        event = await events.find(connection, int(earlier))
        if event is None or event.asked is None:
            raise RulesError("That roll is no longer on record. Type it again with /roll.")
        asked = Asked(**json.loads(event.asked))
        if event.user_id != visit.user_id:
            asked = asked._replace(character=None)
        # Discord shows who used a command, but not who pressed a button.
        return await _roll(connection, visit, table, asked, small("Rolled by ", Person(visit.user_id)))


async def _roll(
    connection: Connection, visit: Visit, table: Table | None, asked: Asked, *footnotes: Line
) -> Report:
    label = names.tidy(asked.label or "")
    if len(label) > LONGEST_LABEL:
        raise RulesError(f"That label is past the limit of {LONGEST_LABEL} characters. Shorten it.")
    stats, asked = await _prepare(connection, visit, table, asked._replace(label=label))
    rolled = dice.roll(asked.dice, visit.die, stats=stats, versus=asked.versus)
    label = " · ".join(dict.fromkeys(filter(None, (asked.label, rolled.label))))

    lines = [working(each) for each in rolled.repeats or [rolled]]
    if rolled.repeats:
        lines.insert(0, small(rolled.reading))
    if stats and stats.used and stats.character:
        lines.append(small(f"With {stats.character.name}'s stats."))
    lines += [*map(small, rolled.notes), *footnotes]
    tone: Tone = "plain" if rolled.passed is None else "good" if rolled.passed else "bad"
    report = Report(
        f"{_result(rolled)} · {names.tidy(label)}" if label else _result(rolled),
        tuple(lines),
        tone,
        (Offer("Roll again", reference("again", visit.id)),),
        private=asked.secret or bool(stats and stats.secret),
    )
    options = json.dumps(asked._asdict())
    if table:
        return await commit(connection, table, report, asked=options)
    return await record(connection, visit, report, asked=options)


async def _prepare(
    connection: Connection, visit: Visit, table: Table | None, asked: Asked
) -> tuple[SheetStats | None, Asked]:
    """Whose stats to use, and the roll with any macro spelt out."""
    stats = SheetStats(present(table), asked.character) if table or asked.character else None
    character = stats.character if stats else None
    saved = await macros.candidates(connection, visit, character, asked.dice)
    if macro := names.exact(saved, asked.dice):
        # A secret NPC's macro holds its numbers, as its sheet does.
        veiled = bool(character and character.secret and names.exact(character.macros.values(), macro.name))
        label = asked.label or macro.name
        asked = asked._replace(dice=macro.dice, label=label, secret=asked.secret or veiled)
    if stats:
        asked = asked._replace(dice=stats.joined(asked.dice))
    if not macro and (hint := did_you_mean(asked.dice, [each.name for each in saved])):
        try:
            dice.plan(asked.dice, stats)
        except RulesError:
            raise RulesError(f"You have no macro called {quoted(asked.dice)}.{hint}") from None
    return stats, asked


def _result(rolled: dice.Roll) -> str:
    if rolled.repeats and rolled.test:
        return f"{sum(bool(each.passed) for each in rolled.repeats)} of {len(rolled.repeats)} succeed"
    if rolled.repeats:
        totals = ", ".join(show(each.total) for each in rolled.repeats)
        return totals if len(totals) <= 120 else f"{show(rolled.total)} in all"
    if rolled.passed is None:
        return total(rolled)
    return f"{'Success' if rolled.passed else 'Failure'}: {total(rolled)}"


async def odds(visit: Visit, asked: Asked) -> Report:
    async with visit.database.reading() as connection:
        stats, asked = await _prepare(connection, visit, await look(connection, visit), asked)
    dice.plan(asked.dice, stats, asked.versus)
    found = await reckon(asked.dice, stats.used if stats else {}, asked.versus)
    mean = chances.decimal(found.mean)
    lines = [line(found.reading), line("Mean ", Strong(mean), " · range ", Strong(_range(found)))]
    if found.cut_off:
        lines.append(
            small(f"Explosions are followed until the chance of more is {float(found.cut_off):.0e}.")
        )
    lines += map(small, found.notes)
    title = (
        f"Mean {mean}" if found.chance is None else f"{chances.percent(found.chance)} to roll {found.test}"
    )
    label = names.tidy(asked.label or found.label or "")
    private = asked.secret or bool(stats and stats.secret)
    return Report(f"{title} · {label}" if label else title, tuple(lines), chart=found, private=private)


def _range(found: Reckoning) -> str:
    if found.lowest is None:
        return "without limit" if found.highest is None else f"up to {show(found.highest)}"
    return f"{show(found.lowest)} " + ("and up" if found.highest is None else f"to {show(found.highest)}")
