"""A fight from its first turn to its end, and the tracker that shows it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bot.play.combat import reactions, turns
from bot.play.model.pieces import Character, Fight, Fighter, PendingAttack
from bot.play.reports import sentences, throws
from bot.play.reports.lines import (
    Line,
    Span,
    all_of,
    heading,
    joined,
    line,
    named,
    say,
    tell,
)
from bot.play.reports.report import Live, Offer, Report, reference
from bot.play.status import applying, describing, rests, timing
from bot.play.status.consequences import Narrative
from bot.play.status.story import Story
from bot.play.table.table import Table
from bot.play.table.transaction import action, view
from rules.errors import OpenError, RulesError
from rules.resolution import checks, shown
from rules.resolution.phrases import Bit
from rules.text.spelling import counted, show


@action
def start(table: Table, who: str | None) -> Report:
    table.require_gm("start a fight")
    if table.fight:
        raise OpenError(
            "There is a fight here already. End it with /fight end, or start this one in a thread."
        )
    ready = [each for each in table.characters if not each.hidden and _is_ready(table, each)]
    joining = table.targets(who, partial(_is_ready, table)) if who else ready
    if not joining:
        raise OpenError(
            "No one is ready to fight. Name who takes part, or make someone with /character create."
        )
    return begin(Narrative(table), joining, _left_out(table, who, joining))


def begin(story: Story, joining: list[Character], remarks: Sequence[Line] = ()) -> Report:
    table = story.table
    fight = table.state.put(Fight(id=str(table.visit.channel_id)))
    rolled = {character.id: _join(story, fight, character, None) for character in joining}
    first = turns.advance(story, fight)
    lines = [each for character in turns.order(table, fight) for each in rolled[character.id]]
    title = tell("The fight begins: {turn}", turn=first.headline.spans)
    return replace(
        first, title=title, lines=(*lines, *first.lines), then=(live_tracker(table), *_aside(remarks))
    )


def _is_ready(table: Table, character: Character) -> bool:
    return not (table.fight_of(character) or turns.is_out(table, character))


def _left_out(table: Table, who: str | None, joining: list[Character]) -> list[Line]:
    """The hidden whom a group passed over, and whom a GM may have meant."""
    if who is None or not table.is_gm or not any(each.hidden for each in table.characters):
        return []
    meant = table.targets(who, lambda each: each.hidden and _is_ready(table, each))
    hidden = [each for each in meant if each.hidden and each not in joining]
    return (
        [say("Still hidden, and so left out: {who}. /fight add brings them in.", who=all_of(hidden))]
        if hidden
        else []
    )


def _aside(remarks: Sequence[Line]) -> tuple[Report, ...]:
    """For the GM alone: even a veiled line would tell the table that there is something to hide."""
    return (Report("Not in the fight", tuple(remarks)).unveiled(),) if remarks else ()


@action
def add(table: Table, who: str | None, initiative: int | None) -> Report:
    fight, joining = _here(table), table.targets(who, partial(_is_ready, table))
    table.require_control(*joining)
    story, remarks = Narrative(table), _left_out(table, who, joining)
    joining = [each for each in joining if each.id not in fight.fighters] or joining
    lines = []
    for character in joining:
        lines += _join(story, fight, character, initiative)
        if fight.fighters[character.id].acted:
            lines.append(
                tell("{who} next acts in round {round}.", who=character, round=fight.round + 1).small()
            )
    title = tell(
        "{who} joins the fight" if len(joining) == 1 else "{who} join the fight", who=sentences.whom(joining)
    )
    return Report(title, tuple(lines), then=_aside(remarks))


def _join(story: Story, fight: Fight, character: Character, score: int | None) -> list[Line]:
    table = story.table
    if other := table.fight_of(character):
        where = "this fight" if other is fight else "a fight in another channel or thread"
        raise OpenError(f"{character.name} is already in {where}. /fight remove takes it out.")
    character.hidden = False
    table.concerns(character)
    try:
        score, tie, lines = _initiative(story, character, score)
    except RulesError as error:
        score, tie, lines = score or 0, 0, [sentences.fault(character, "Initiative", error)]
    joined = 1 + max((each.joined for each in fight.fighters.values()), default=0)
    fighter = Fighter(score=score, tie=tie, joined=joined)
    if fighter.rank < fight.reached or character.id in fight.left:
        fighter.acted = fight.round
    fight.fighters[character.id] = fighter
    for effect in character.effects.values():
        applying.start_counting(effect, fight)
    return lines


def _initiative(story: Story, character: Character, given: int | None) -> tuple[int, int, list[Line]]:
    """Its score, its tie-break, and one line for its dice: a whole table rolls on one card."""
    rules, side = story.table.rules, story.table.side(character)
    kind, rule = turns.kind_of_order(rules), rules.declared.rolls.get(turns.INITIATIVE)
    tie = side.sheet.compute(rule.ties) if rule else 0
    if given is not None:
        return given, tie, []
    if kind == "sides":
        return int(character.npc == (rules.declared.turns.first == "npcs")), tie, []
    if rule is None or kind == "joined":
        return 0, tie, []
    played = story.play(checks.declare(side, turns.INITIATIVE))
    thrown = [] if story.silent else [each for each in shown.throws_of(played) if each.faces]
    label = (Bit("", who=character.id),)
    lines = [throws.throw_lines(story.table.state, replace(each, label=label))[0] for each in thrown]
    return played.result, tie, lines


@action
def remove(table: Table, who: str | None) -> Report:
    called = table.own_targets(who)
    leaving = [each for each in called if table.fight_of(each)]
    if not leaving:
        raise OpenError(f"{called[0].name} isn't in a fight. /fight show lists who is.")
    title = tell(
        "{who} leaves the fight" if len(leaving) == 1 else "{who} leave the fight",
        who=sentences.whom(leaving),
    )
    story = Narrative(table)
    begun = turns.leave(story, leaving)
    return Report(title, tuple(story.lines), then=begun)


@action
def set_initiative(table: Table, score: int, who: str | None) -> Report:
    fight, moving = _here(table), table.own_targets(who)
    for character in moving:
        if character.id not in fight.fighters:
            raise OpenError(f"{character.name} isn't in this fight. Bring it in with /fight add.")
        fight.fighters[character.id].score = score
    lines = [line(*joined(([named(each)] for each in turns.order(table, fight)[:30]), " → ")).seen()]
    lines += [say("{who}: initiative {score}", who=each, score=score).small().about(each) for each in moving]
    return Report(tell("The order changes"), tuple(lines), then=_reopen(table, fight))


def _reopen(table: Table, fight: Fight) -> tuple[Report, ...]:
    """Until someone has attacked or passed the turn, the order is still being set, and its top goes first."""
    acting, top = table.character(fight.acting), turns.order(table, fight)[0]
    if sum(each.acted for each in fight.fighters.values()) > 1 or fight.turn in acting.attacks_made:
        return ()
    was, fight.reached = fight.reached, fight.fighters[top.id].rank
    # What was cast in this first turn lasts from the top of the order, wherever that now is.
    for effect in (each for one in turns.order(table, fight) for each in one.effects.values()):
        if effect.expiry and effect.expiry.rank == was:
            effect.expiry.rank = fight.reached
    if top is acting:
        return ()
    fight.fighters[acting.id].acted, fight.acting = 0, ""
    return (turns.advance(Narrative(table), fight),)


@action
def next_turn(
    table: Table, fight_id: str | None = None, turn: str | None = None, chosen: str | None = None
) -> Report:
    fight = _here(table) if fight_id is None else table.need(Fight, fight_id, "That fight is over.")
    acting = table.character(fight.acting)
    if turn not in (None, fight.turn):
        raise OpenError(f"That turn is over, and it is {acting.name}'s now. Use the newest Next button.")
    if not table.controls(acting):
        raise OpenError(
            f"It is {acting.name}'s turn. Only its player or a {table.rules.declared.gm} ends it."
        )
    picked = table.character(chosen) if chosen else None
    if picked and picked not in turns.candidates(table, fight):
        raise OpenError(f"{picked.name} can't go next now. Pick someone from the newest menu.")
    return turns.advance(Narrative(table), fight, picked)


@view
def show_tracker(table: Table) -> Report:
    """Post the tracker anew, and each attack that still waits here or on the visitor."""
    waiting = [
        blow
        for blow in table.state.all(PendingAttack)
        if blow.channel == table.visit.channel_id
        or table.character(blow.target).owner == table.visit.user_id
        or (table.is_gm and not table.fight)
    ]
    prompts = [reactions.prompt_again(table, blow) for blow in waiting[-10:]]
    if prompts and not table.fight:
        return replace(prompts[0], then=tuple(prompts[1:]))
    _here(table)
    return replace(live_tracker(table), then=tuple(prompts))


@view
def tracker_again(table: Table, fight_id: str) -> Report:
    return tracker(table, fight_id)


def live_tracker(table: Table) -> Report:
    visit = table.visit
    return replace(tracker(table, str(visit.channel_id)), live=Live(visit.home_id, visit.channel_id, "fight"))


def tracker(table: Table, fight_id: str) -> Report:
    fight = table.state.get(Fight, fight_id)
    if fight is None:
        return Report(tell("The fight is over"))
    everyone, lines = turns.order(table, fight), []
    scored = turns.kind_of_order(table.rules) != "sides" and any(
        each.score for each in fight.fighters.values()
    )
    for character in everyone:
        health = sentences.health(character, table.sheet(character))
        mark: tuple[Span, ...] = ("▶ ",) if character.id == fight.acting else ()
        score = f" · init {show(fight.fighters[character.id].score)}" if scored else ""
        lines.append(
            line(*mark, *health.spans, score).about(character, cover=line(*mark, *health.for_players))
        )
        lines += describing.summary(table, character)
    title = tell("Round {round} · {who} is acting", round=fight.round, who=table.character(fight.acting))
    return Report(
        title, tuple(lines), offers=turns.next_buttons(table, fight), source=reference("fight", fight.id)
    )


@action
def end(table: Table) -> Report:
    table.require_gm("end a fight")
    fight = _here(table)
    everyone = turns.order(table, fight)
    table.concerns(*everyone)
    table.state.remove(fight)
    story = Narrative(table)
    afterwards = {key: rest for key, rest in table.rules.declared.rests.items() if rest.after_fight}
    story.say(*(heading(rest.label).seen() for rest in afterwards.values()))
    for character in everyone:
        place = len(story.lines)
        timing.finish_fight(story, fight, character)
        for key in () if turns.is_out(table, character) else afterwards:
            rests.take(story, character, key)
        story.lines.insert(place, sentences.health(character, table.sheet(character)))
    lines = [*story.lines, *turns.unanswered(table, fight)]
    npcs = sum(character.npc for character in everyone)
    offers = (
        (Offer(f"Clear {counted(npcs, 'NPC')}", reference("clear_npcs", table.visit.id), "danger"),)
        if npcs
        else ()
    )
    return Report(
        tell("The fight is over after {rounds}", rounds=sentences.rounds(fight.round)),
        tuple(lines),
        offers=offers,
    )


def _here(table: Table) -> Fight:
    if table.fight is None:
        elsewhere = " The campaign has one in another channel or thread." if table.state.all(Fight) else ""
        gm = table.rules.declared.gm
        raise OpenError(f"There is no fight here.{elsewhere} A {gm} starts one with /fight start.")
    return table.fight
