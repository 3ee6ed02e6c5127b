"""Joining a fight: a character's side, and its place in the order."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from bot.play.combat import turns
from bot.play.model.pieces import FOES, PARTY_SIDE, Character, Fight, Fighter, Grouping
from bot.play.reports import throws
from bot.play.reports.lines import Line, tell
from bot.play.status import applying
from bot.play.status.story import Story
from bot.play.table import names
from rules.errors import OpenError, RulesError
from rules.resolution import shown
from rules.resolution.phrases import Bit
from rules.text.spelling import fold

_USUAL_SIDES = {
    **dict.fromkeys(("party", "the party", "players", "ally", "allies", "friends", "friendly"), PARTY_SIDE),
    **dict.fromkeys(("foe", "foes", "enemy", "enemies", "hostile", "monsters", "npcs"), FOES),
}
_SHARED_ROLLS = {"kind": "The first NPC of each kind rolls for them all.", "side": "One rolls for each side."}


class Entrant(NamedTuple):
    character: Character
    #: Empty for the usual one: the party for a player's character, and else its foes.
    side: str = ""


def side_called(fight: Fight, text: str) -> str:
    """One of the usual two, or a third side, spelt as it was when it was first named."""
    name = names.clean(text)
    known = {fold(each.side): each.side for each in fight.fighters.values()} | _USUAL_SIDES
    return known.get(fold(name), name)


def open_fight(
    story: Story, entrants: Iterable[Entrant], grouping: Grouping | None = None
) -> tuple[Fight, list[Line]]:
    """A fight in this channel, before its first turn, with the lines of its rolls in order."""
    table = story.table
    fight = table.state.put(Fight(id=str(table.visit.channel_id), grouping=grouping))
    if grouping == "side":
        # Joining settles a tie, and must not split a side.
        entrants = sorted(entrants, key=lambda each: (each.side or each.character.usual_side) != PARTY_SIDE)
    rolled = {each.character.id: join(story, fight, each) for each in entrants}
    lines = [each for character in turns.order(table, fight) for each in rolled[character.id]]
    if grouping and lines and not all(rolled.values()):
        lines.append(tell(_SHARED_ROLLS[grouping]).small())
    return fight, lines


def join(story: Story, fight: Fight, entrant: Entrant, score: int | None = None) -> list[Line]:
    table, character = story.table, entrant.character
    if other := table.fight_of(character):
        where = "this fight" if other is fight else "a fight in another channel or thread"
        raise OpenError(f"{character.name} is already in {where}. /fight remove takes it out.")
    character.hidden = False
    table.concerns(character)
    fighter, lines = _placed(story, fight, entrant, score)
    has_gone_by = fighter.rank < fight.reached and turns.kind_of_order(table.rules) != "picked"
    if (has_gone_by and not fighter.delayed) or character.id in fight.left:
        fighter.acted = fight.round
    fight.fighters[character.id] = fighter
    for effect in character.effects.values():
        applying.start_counting(effect, fight)
    return lines


def _placed(story: Story, fight: Fight, entrant: Entrant, given: int | None) -> tuple[Fighter, list[Line]]:
    character = entrant.character
    joined = 1 + max((each.joined for each in fight.fighters.values()), default=0)
    mates = _group_of(story, fight, entrant)
    fighters = [fight.fighters[each.id] for each in mates]
    for mate, fighter in zip(mates, fighters, strict=True):
        if character.npc and mate.npc and given in (None, fighter.initiative):
            return fighter.model_copy(update={"side": entrant.side}), []
    if fighters and given is None:
        return Fighter(score=fighters[0].score, tie=fighters[0].tie, joined=joined, side=entrant.side), []
    try:
        score, tie, lines = _rolled(story, entrant, given)
    except RulesError as error:
        score, tie, lines = given or 0, 0, [story.spare(character, "Initiative", error)]
    return Fighter(score=score, tie=tie, joined=joined, side=entrant.side), lines


def _group_of(story: Story, fight: Fight, entrant: Entrant) -> list[Character]:
    """Those in the fight whose initiative a newcomer shares."""
    character = entrant.character
    if fight.grouping is None:
        return []
    side = entrant.side or character.usual_side
    allies = [each for each in map(story.who, fight.fighters) if fight.side_of(each) == side]
    if fight.grouping == "side":
        return allies
    kind = fold(names.stem(character.name))
    return [each for each in allies if character.npc and each.npc and fold(names.stem(each.name)) == kind]


def _rolled(story: Story, entrant: Entrant, given: int | None) -> tuple[int, int, list[Line]]:
    """Its score, its tie-break, and one line for its dice: a whole table rolls on one card."""
    character = entrant.character
    rules, roller = story.table.rules, story.table.side(character)
    kind, rule = turns.kind_of_order(rules), rules.declared.rolls.get(turns.INITIATIVE)
    tie = roller.sheet.compute(rule.ties) if rule else 0
    if given is not None:
        return given, tie, []
    if kind == "sides":
        return score_of_side(rules.declared.turns.first, entrant.side or character.usual_side), tie, []
    if rule is None or kind == "joined":
        return 0, tie, []
    played = story.play(story.table.declare.roll(roller, turns.INITIATIVE))
    thrown = [] if story.silent else [each for each in shown.throws_of(played) if each.faces]
    label = (Bit("", who=character.id),)
    lines = [throws.throw_lines(story.table.state, replace(each, label=label))[0] for each in thrown]
    return played.result, tie, lines


def score_of_side(first: str, side: str) -> int:
    """In a game whose sides take turns. `first` is `players` or `npcs`, and any third side goes last."""
    leading = PARTY_SIDE if first == "players" else FOES
    if side == leading:
        return 1
    return 0 if side in (PARTY_SIDE, FOES) else -1
