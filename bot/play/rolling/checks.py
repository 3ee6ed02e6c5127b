"""Rolls from the sheet, for one character or several."""

from dataclasses import replace
from typing import NamedTuple

from bot.play.model.pieces import Character
from bot.play.reports import sentences
from bot.play.reports.lines import Line, Strong, joined, line, small
from bot.play.reports.report import Report, Tone
from bot.play.rolling import chances
from bot.play.table.table import Table
from bot.play.table.transaction import action, view
from rules.resolution import checks
from rules.resolution.procedure import Check, Outcome
from rules.text.spelling import listed, signed

#: A large party. Odds are worked out while everyone waits.
_MOST_ODDS = 8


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
    character = table.character(id)
    # One tap on a private sheet should not give a hidden NPC away.
    return _roll(table, Call(key, secret=character.hidden), [character])


@view
def odds(table: Table, call: Call) -> Report:
    called = table.targets(call.character)
    private = chances.require_sight(table, *called) or call.secret
    rolling, excused = _able(table, call, called)
    lines: list[Line] = []
    for character in rolling[:_MOST_ODDS]:
        declared = _declare(table, call, character)
        outlook = checks.outlook(declared)
        figures = list(chances.figures(outlook, "Mean"))
        if len(called) == 1:
            lines += [line(*figure) for figure in figures]
        else:
            # With nothing to beat, the mean stands for a whole table of totals.
            brief = figures if outlook.mean is None else figures[-1:]
            lines.append(line(*joined([(Strong(character.name),), *brief])))
    lines += [*_terms(declared), *excused, *chances.left_out(len(rolling), _MOST_ODDS)]
    asked = [f"{name} {signed(n)}" for name, n in (("dice", call.dice), ("bonus", call.bonus)) if n]
    lines.append(small(f"With {listed(asked, 'and')}. " if asked else "", "Nothing was rolled."))
    whose = f"{called[0].name}'s " if len(called) == 1 else ""
    return Report(f"Odds: {whose}{declared.roll.label}", tuple(lines), private=private)


def _able(table: Table, call: Call, called: list[Character]) -> tuple[list[Character], list[Line]]:
    """Those who have this roll, and a line for the rest. If no one has it, `_declare` says why."""
    roll = table.rules.declared.rolls[table.rules.roll_names.find(call.roll)]
    able = [each for each in called if table.sheet(each).passes(roll.when)] or called
    unable = [each for each in called if each not in able]
    if not unable:
        return able, []
    said = small(f"{listed((each.name for each in unable), 'and')} can't roll {roll.label}.")
    return able, [said.secret(when=any(each.secret for each in unable))]


def _declare(table: Table, call: Call, character: Character) -> Check:
    key = table.rules.roll_names.find(call.roll)
    return checks.declare(table.sheet(character), key, dice=call.dice, bonus=call.bonus, versus=call.versus)


def _roll(table: Table, call: Call, called: list[Character]) -> Report:
    table.require_control(*called)
    rolling, excused = _able(table, call, called)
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
            told = list(sentences.throw(thrown, secret=veiled, against_secret=veiled))
            lines += [sentences.in_small_print(told)] if len(rolling) > 1 else told
        if outcome.detail:
            lines.append(small(outcome.detail).secret(when=veiled))
    lines += [*_terms(declared), *excused]
    if declared.roll.reminder:
        lines.append(small(declared.roll.reminder))

    label, unseen = declared.roll.label, rolling[0].secret and not call.secret and not outcomes[0].judged
    if len(rolling) > 1:
        passed = sum(outcome.succeeds for outcome in outcomes)
        title = f"{label}: {passed} of {len(rolling)} succeed" if outcomes[0].judged else label
    else:
        result = outcome.label if outcome.judged else throws[0].result
        title = f"{rolling[0].name} rolls {label}" if unseen else f"{result}: {rolling[0].name}'s {label}"
    report = Report(title, tuple(lines), _tone(outcomes), private=call.secret).settled()
    # The table sees an NPC's dice. Its total, which is the point of the roll, goes to the GM.
    return replace(report, then=(report.unveiled(),)) if unseen and len(rolling) == 1 else report


def _terms(declared: Check) -> list[Line]:
    difficulty = checks.difficulty(declared)
    return [line("Against ", Strong(difficulty))] if difficulty else []


def _tone(outcomes: list[Outcome]) -> Tone:
    if len(outcomes) > 1 or not outcomes[0].judged:
        return "plain"
    return "good" if outcomes[0].succeeds else "bad"
