"""The turn order: whose turn comes next, and what happens between turns."""

from bot.play.model.pieces import Character, Fight, PendingAttack
from bot.play.reports import sentences
from bot.play.reports.lines import Line, Place, all_of, tell
from bot.play.reports.report import Offer, Report, reference
from bot.play.status import effects, tracks
from bot.play.table.table import Table


def order(table: Table, fight: Fight) -> list[Character]:
    return [table.character(id) for id in sorted(fight.fighters, key=lambda id: fight.fighters[id].rank)]


def is_out(table: Table, character: Character) -> bool:
    """Whether an NPC is down. A player's character keeps its turn, since the player may have a say."""
    return character.npc and any(state.down for state in table.sheet(character).states())


def advance(table: Table, fight: Fight) -> Report:
    """End the turn in progress, if there is one, and begin the next."""
    lines = _end_turn(table, fight)
    everyone = order(table, fight)
    able = {each.id for each in everyone if not is_out(table, each)} or set(fight.fighters)
    while True:
        waiting = next((each for each in everyone if fight.fighters[each.id].acted < fight.round), None)
        if waiting is None:
            for character in everyone:
                lines += tracks.return_to_zero(table, character, "when a round ends")
            fight.round, fight.reached, fight.left = fight.round + 1, (), []
            continue
        fighter = fight.fighters[waiting.id]
        fighter.acted, fight.reached = fight.round, max(fight.reached, fighter.rank)
        if waiting.id in able:
            break
    fight.acting, fight.turn = waiting.id, table.new_id()
    table.concerns(waiting)
    lines += effects.expire(everyone, fight)
    return announce(table, fight, lines + unanswered(table, fight))


def announce(table: Table, fight: Fight, lines: list[Line]) -> Report:
    acting = table.character(fight.acting)
    title = tell("{who}'s turn · round {round}", who=acting, round=fight.round)
    if fight.id != str(table.visit.channel_id):
        lines = [*lines, tell("The fight is in {channel}", channel=Place(int(fight.id))).small()]
    return Report(title, tuple(lines), offers=(next_button(fight),), ping=acting.owner)


def unanswered(table: Table, fight: Fight) -> list[Line]:
    """A reminder of the attacks that still wait, whose cards may have scrolled away."""
    waiting = [blow for blow in table.state.all(PendingAttack) if str(blow.channel) == fight.id]
    defenders = [table.character(id) for id in dict.fromkeys(blow.target for blow in waiting)]
    reminder = tell("Still to defend: {who}. /fight show brings the buttons back.", who=all_of(defenders, 3))
    return [reminder.small()] if waiting else []


def next_button(fight: Fight) -> Offer:
    return Offer("Next", reference("next", fight.id, fight.turn), "main")


def _end_turn(table: Table, fight: Fight) -> list[Line]:
    if fight.acting not in fight.fighters:
        return []
    acting = table.character(fight.acting)
    over = [id for id, hindrance in sorted(acting.hindrances.items()) if hindrance.turn != fight.turn]
    return [effects.ended(acting.hindrances.pop(id).name, acting) for id in over]


def stand_down(table: Table, fight: Fight, character: Character) -> list[Line]:
    """Stop the fight's clock for one character."""
    for effect in character.effects.values():
        effect.rounds, effect.expiry = effects.rounds_left(effect, fight), None
    character.hindrances.clear()
    return sentences.naming(character, tracks.return_to_zero(table, character, "outside a fight"))


def leave(table: Table, leaving: list[Character]) -> tuple[Report, ...]:
    """Take characters out of their fights. The reports are of the turns that begin as a result."""
    begun = []
    for fight in table.state.all(Fight):
        for character in leaving:
            if character.id in fight.fighters:
                stand_down(table, fight, character)
                if fight.fighters.pop(character.id).acted == fight.round:
                    fight.left = sorted({*fight.left, character.id})
        if not fight.fighters:
            table.state.remove(fight)
            begun.append(Report(tell("The fight is over: no one is left in it")))
        elif fight.acting not in fight.fighters:
            begun.append(advance(table, fight))
    return tuple(begun)
