"""The turn order: whose turn comes next, and what happens between turns."""

from bot.play.model.pieces import Character, Fight, PendingAttack
from bot.play.reports.lines import Line, Place, all_of, tell
from bot.play.reports.report import Offer, Report, reference
from bot.play.status import applying, timing, tracks
from bot.play.status.consequences import Narrative
from bot.play.status.story import Story
from bot.play.table.table import Table
from rules.sheets.ruleset import Ruleset

INITIATIVE = "initiative"
_MOST_CHOICES = 25


def kind_of_order(rules: Ruleset) -> str:
    return rules.declared.turns.order or ("rolled" if INITIATIVE in rules.declared.rolls else "joined")


def order(table: Table, fight: Fight) -> list[Character]:
    return [table.character(id) for id in sorted(fight.fighters, key=lambda id: fight.fighters[id].rank)]


def is_out(table: Table, character: Character) -> bool:
    """Whether its turn is passed over. A player's character keeps its turn while it lives, to have a say."""
    sheet = table.sheet(character)
    return sheet.is_down if character.npc else sheet.is_dead


def advance(story: Story, fight: Fight, chosen: Character | None = None) -> Report:
    """End the turn in progress, if there is one, and begin the next: by default, the next in the order."""
    table = story.table
    everyone = order(table, fight)
    table.forget_just_made()
    if fight.acting in fight.fighters:
        acting = table.character(fight.acting)
        timing.play_out_turn(story, acting)
        timing.end_turn(story, fight, everyone, acting)
    while True:
        acting = _call_next(story, fight, everyone, chosen)
        chosen = None
        timing.expire(story, fight, everyone, acting)
        if not is_out(table, acting):
            timing.begin_turn(story, acting)
        # What began its turn may have put it down.
        if not is_out(table, acting) or all(is_out(table, each) for each in everyone):
            break
        timing.end_turn(story, fight, everyone, acting)
    table.concerns(acting)
    applying.end_spent(story)
    lines, offers = story.take()
    return announce(table, fight, [*lines, *unanswered(table, fight)], offers)


def _call_next(story: Story, fight: Fight, everyone: list[Character], chosen: Character | None) -> Character:
    waiting = [each for each in everyone if fight.fighters[each.id].acted < fight.round]
    is_over = not waiting or (chosen is not None and chosen not in waiting)
    if is_over:
        for character in everyone:
            tracks.settle(story, character)
        fight.round, fight.reached, fight.left = fight.round + 1, (), []
    acting = chosen or (everyone if is_over else waiting)[0]
    fighter = fight.fighters[acting.id]
    fighter.acted, fight.reached = fight.round, max(fight.reached, fighter.rank)
    fight.acting, fight.turn = acting.id, story.table.new_id()
    return acting


def candidates(table: Table, fight: Fight) -> list[Character]:
    """Those who may be picked to go next: whoever is still to act, or anyone once the round is over."""
    standing = [each for each in order(table, fight) if not is_out(table, each)]
    waiting = [each for each in standing if fight.fighters[each.id].acted < fight.round]
    if kind_of_order(table.rules) == "sides":
        pool = waiting or standing
        return [each for each in pool if each.npc == pool[0].npc]
    return (waiting or standing) if kind_of_order(table.rules) == "picked" else []


def announce(table: Table, fight: Fight, lines: list[Line], offers: tuple[Offer, ...] = ()) -> Report:
    acting = table.character(fight.acting)
    title = tell("{who}'s turn · round {round}", who=acting, round=fight.round)
    if fight.id != str(table.visit.channel_id):
        lines = [*lines, tell("The fight is in {channel}", channel=Place(int(fight.id))).small()]
    return Report(title, tuple(lines), offers=(*offers, *next_buttons(table, fight)), ping=acting.owner)


def unanswered(table: Table, fight: Fight) -> list[Line]:
    """A reminder of the attacks that still wait, whose cards may have scrolled away."""
    waiting = [each for each in table.state.all(PendingAttack) if str(each.channel) == fight.id]
    defenders = [table.character(id) for id in dict.fromkeys(each.target for each in waiting)]
    reminder = tell("Still to defend: {who}. /fight show brings the buttons back.", who=all_of(defenders, 3))
    return [reminder.small()] if waiting else []


def next_buttons(table: Table, fight: Fight) -> tuple[Offer, ...]:
    """Next, and a menu where the table has a say in who that is."""
    button = Offer("Next", reference("next", fight.id, fight.turn), "main")
    choices = tuple((each.name, each.id) for each in candidates(table, fight)[:_MOST_CHOICES])
    menu = Offer("Who goes next?", reference("pass", fight.id, fight.turn), choices=choices)
    return (menu, button) if len(choices) > 1 else (button,)


def leave(story: Story, leaving: list[Character]) -> tuple[Report, ...]:
    """Take characters out of their fights. The reports are of the turns that begin as a result."""
    table, begun = story.table, []
    for fight in table.state.all(Fight):
        for character in (each for each in leaving if each.id in fight.fighters):
            if fight.fighters.pop(character.id).acted == fight.round:
                fight.left = sorted({*fight.left, character.id})
            timing.leave_fight(story, fight, character)
        if not fight.fighters:
            table.state.remove(fight)
            begun.append(Report(tell("The fight is over: no one is left in it")))
        elif fight.acting not in fight.fighters:
            begun.append(advance(Narrative(table), fight))
    return tuple(begun)
