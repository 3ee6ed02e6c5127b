"""Rolls from the sheet, for one character or several."""

from dataclasses import replace
from typing import NamedTuple

from bot.play import chances, telling
from bot.play.pieces import Character
from bot.play.report import Line, Report, Strong, Tone, heading, line, small
from bot.play.sitting import action, view
from bot.play.table import Table
from rules import checks
from rules.procedure import Check, Outcome


class Call(NamedTuple):
    """The options of /check."""

    roll: str
    dice: int = 0
    bonus: int = 0
    versus: int | None = None
    secret: bool = False
    character: str | None = None


@action
def check(table: Table, call: Call) -> Report:
    return _roll(table, call, table.targets(call.character))


@action
def check_from_sheet(table: Table, id: str, key: str) -> Report:
    return _roll(table, Call(key), [table.character(id)])


@view
def odds(table: Table, call: Call) -> Report:
    rolling = table.targets(call.character)
    private = chances.require_sight(table, *rolling) or call.secret
    lines: list[Line] = []
    for character in rolling[: chances.MOST_SUBJECTS]:
        declared = _declare(table, call, character)
        lines += [heading(character.name), *chances.lines(checks.outlook(declared), "Mean")]
    lines += [*chances.left_out(len(rolling)), *_terms(declared), small("Nothing was rolled.")]
    return Report(f"Odds: {declared.roll.label}", tuple(lines), private=private)


def _declare(table: Table, call: Call, character: Character) -> Check:
    key = table.rules.roll_names.find(call.roll)
    return checks.declare(table.sheet(character), key, dice=call.dice, bonus=call.bonus, versus=call.versus)


def _roll(table: Table, call: Call, rolling: list[Character]) -> Report:
    table.require_control(*rolling)
    table.concerns(*rolling)
    lines: list[Line] = []
    outcomes = []
    for character in rolling:
        character.hidden = character.hidden and call.secret
        declared = _declare(table, call, character)
        outcome, throws = checks.gamble(declared).play(table.die)
        outcomes.append(outcome)
        veiled = character.secret and not call.secret
        if len(rolling) > 1:
            name = Strong(character.name)
            lines.append(line(name, f": {outcome.label}").secret(name, when=veiled and not outcome.judged))
        for thrown in throws:
            told = telling.throw(thrown, secret=veiled, against_secret=veiled)
            lines += [replace(each, style="small") for each in told] if len(rolling) > 1 else told
        if outcome.detail:
            lines.append(small(outcome.detail).secret(when=veiled))
    lines += _terms(declared)
    if declared.roll.reminder:
        lines.append(small(declared.roll.reminder))

    label, unseen = declared.roll.label, rolling[0].secret and not call.secret and not outcomes[0].judged
    if len(rolling) > 1:
        passed = sum(outcome.succeeds for outcome in outcomes)
        title = f"{label}: {passed} of {len(rolling)} succeed" if outcomes[0].judged else label
    else:
        title = (
            f"{rolling[0].name} rolls {label}" if unseen else f"{outcome.label}: {rolling[0].name}'s {label}"
        )
    report = Report(title, tuple(lines), _tone(outcomes), private=call.secret)
    # The table sees an NPC's dice. Its total, which is the point of the roll, goes to the GM.
    return replace(report, then=(report.unveiled(),)) if unseen and len(rolling) == 1 else report


def _terms(declared: Check) -> list[Line]:
    difficulty = checks.difficulty(declared)
    return [line("Against ", Strong(difficulty))] if difficulty else []


def _tone(outcomes: list[Outcome]) -> Tone:
    if len(outcomes) > 1 or not outcomes[0].judged:
        return "plain"
    return "good" if outcomes[0].succeeds else "bad"
