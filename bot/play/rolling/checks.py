"""Rolls from the sheet, for one character or several."""

from dataclasses import replace
from typing import NamedTuple

from bot.play.model.pieces import Character
from bot.play.reports import throws
from bot.play.reports.lines import Line, all_of, bold, joined, line, named, say, small, tell
from bot.play.reports.report import Offer, Report, Tone, reference
from bot.play.rolling import chances, redoing
from bot.play.rolling.redoing import CheckMade, Memo
from bot.play.status import applying, tracks
from bot.play.status.consequences import Narrative
from bot.play.status.story import Story
from bot.play.table.table import Table
from bot.play.table.transaction import action, view
from rules.errors import OpenError
from rules.resolution import checks, shown
from rules.resolution.checks import Options
from rules.resolution.playing import Played, Tape
from rules.resolution.scene import Scene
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
    return roll(Narrative(table), _memo(table, call, table.targets(call.character)))


@action
def check_from_sheet(table: Table, id: str, key: str) -> Report:
    character = table.character(id)
    # One tap on a private sheet should not give a hidden NPC away.
    return roll(Narrative(table), _memo(table, Call(key, secret=character.hidden), [character]))


@action
def again(table: Table, memo: Memo) -> Report:
    """The same roll, for whoever first made it."""
    return roll(Narrative(table), memo)


def _memo(table: Table, call: Call, called: list[Character]) -> Memo:
    key = table.rules.roll_names.find(call.roll)
    made = CheckMade(
        characters=[each.id for each in called], roll=key, versus=call.versus, secret=call.secret
    )
    return Memo(check=made, options=Options.typed(call.dice, call.bonus))


@view
def odds(table: Table, call: Call) -> Report:
    called = table.targets(call.character)
    private = chances.require_sight(table, *called) or call.secret
    memo, story = _memo(table, call, called), Narrative(table)
    rolling, excused = _able(table, memo, called)
    lines: list[Line] = []
    for character in rolling[:_MOST_ODDS]:
        scene = declare(table, memo, character)
        outlook = checks.outlook(scene)
        figures = list(chances.figures(outlook, "Mean"))
        if len(called) == 1:
            lines += [line(*figure) for figure in figures]
        else:
            # With nothing to beat, the mean stands for a whole table of totals.
            brief = figures if outlook.mean is None else figures[-1:]
            lines.append(line(*joined([(bold(named(character)),), *brief])))
    lines += [*_terms(story, scene), *excused, *chances.left_out(len(rolling), _MOST_ODDS)]
    asked = [f"{name} {signed(n)}" for name, n in (("dice", call.dice), ("bonus", call.bonus)) if n]
    lines.append(small(f"With {listed(asked, 'and')}. " if asked else "", "Nothing was rolled."))
    sentence = "Odds: {who}'s {roll}" if len(called) == 1 else "Odds: {roll}"
    return Report(
        say(sentence, who=called[0], roll=str(scene[shown.ROLL_NAME])), tuple(lines), private=private
    )


def _made(table: Table, memo: Memo) -> CheckMade:
    if memo.check is None or memo.check.roll not in table.rules.declared.rolls:
        raise OpenError("The rules have changed, and no longer have that roll. Pick one with /check.")
    return memo.check


def _able(table: Table, memo: Memo, called: list[Character]) -> tuple[list[Character], list[Line]]:
    """Those who have this roll, and a line for the rest. If no one has it, `declare` says why."""
    rule = table.rules.declared.rolls[_made(table, memo).roll]
    able = [each for each in called if table.sheet(each).passes(rule.when)] or called
    unable = [each for each in called if each not in able]
    said = say("{who} can't roll {roll}.", who=all_of(unable), roll=rule.label).small()
    return able, [said.about(*unable)] if unable else []


def declare(table: Table, memo: Memo, character: Character) -> Scene:
    made = _made(table, memo)
    return checks.declare(table.side(character), made.roll, memo.options, made.versus)


def roll(story: Story, memo: Memo, *, is_second_chance: bool = False) -> Report:
    """Any dice that the memo holds fall again as they did."""
    table = story.table
    made = _made(table, memo)
    called = [table.character(id) for id in made.characters]
    table.require_control(*called)
    rolling, excused = _able(table, memo, called)
    table.concerns(*rolling)
    rule = table.rules.declared.rolls[made.roll]
    rolled = []
    for character in rolling:
        character.hidden = character.hidden and made.secret
        if not is_second_chance:
            tracks.pay(story, character, tracks.priced(rule.cost, story.scene(character)))
        rolled.append(_roll_one(story, memo, character, is_alone=len(rolling) == 1))
    story.say(*(_terms(story, rolled[0].scene) if len(rolling) > 1 else ()), *excused)
    if rule.reminder:
        story.say(small(rule.reminder).seen())
    if not is_second_chance:
        number = table.remember(Memo(check=made, options=memo.options).model_dump_json(exclude_defaults=True))
        story.offer(Offer("Roll again", reference("recheck", table.visit.id, number)))
    return _card(story, rolling, rolled, rule.label, private=made.secret)


def _roll_one(story: Story, memo: Memo, character: Character, *, is_alone: bool) -> Played:
    table, scene = story.table, declare(story.table, memo, character)
    has_second_chances = is_alone and scene.plan is not None and bool(scene.plan.rule.second_chances)
    before = redoing.status_of(table, [character]) if has_second_chances else {}
    tape = Tape(table.die, memo.draws)
    played = story.play(scene, tape)
    if not is_alone:
        result = story.worded(shown.result_of(played)) if played.outcome is None else line(played.label)
        story.say(throws.together(bold(named(character)), ": ", result))
    story.say(
        *story.throw_lines(played, brief=not is_alone), *(_terms(story, played.scene) if is_alone else ())
    )
    story.conclude(played)
    applying.end_spent(story)
    if has_second_chances:
        was, now = redoing.changes(before, redoing.status_of(table, [character]))
        made = _made(table, memo).model_copy(update={"characters": [character.id]})
        kept = memo.model_copy(update={"check": made, "draws": tape.draws, "before": was, "after": now})
        redoing.offer_second_chances(story, played, kept)
    return played


def _card(
    story: Story, rolling: list[Character], rolled: list[Played], label: str, *, private: bool
) -> Report:
    lines, offers = story.take()
    who, played = rolling[0], rolled[0]
    if len(rolled) > 1:
        passed = sum(each.succeeded for each in rolled)
        sentence = "{roll}: {passed} of {all} succeed" if played.outcome else "{roll}"
        title = tell(sentence, roll=label, passed=passed, all=len(rolled))
        return Report(title, lines, "plain", offers, private=private)
    result = line(played.label) if played.outcome else story.worded(shown.result_of(played))
    title = tell("{result}: {who}'s {roll}", result=result.spans, who=who, roll=label)
    if result.cover is None or private:
        return Report(title, lines, _tone(played), offers, private=private)
    # The table sees an NPC's dice. Its total, which is the point of the roll, goes to the GM.
    report = Report(
        title.secret(*say("{who} rolls {roll}", who=who, roll=label).spans), lines, "plain", offers
    )
    return replace(report, then=(replace(report.unveiled(), offers=()),))


def _terms(story: Story, scene: Scene) -> list[Line]:
    difficulty = checks.difficulty(scene)
    return [throws.together("Against ", throws.in_bold(story.worded(difficulty)))] if difficulty else []


def _tone(played: Played) -> Tone:
    if played.outcome is None:
        return "plain"
    return "good" if played.succeeded else "bad"
