"""The buttons that make a turn's card its player's controller."""

from collections.abc import Iterator
from dataclasses import replace

from bot.play.characters import moves
from bot.play.characters.moves import Control
from bot.play.model.pieces import Character, Fight
from bot.play.reports.report import Offer, Report, reference
from bot.play.table.table import Table

_MOST_MOVES, _MOST_SHARING = 4, 8


def offers(table: Table, fight: Fight, acting: list[Character]) -> Iterator[Offer]:
    """A secret NPC's weapons and abilities are a tap away, in private."""
    turn = moves.token(fight.turn)
    if len(acting) > 1:
        sharing = acting[:_MOST_SHARING]
        yield from (Offer(each.name, reference("moves", Control(each.id, turn), 0)) for each in sharing)
        return
    (character,) = acting
    control = Control(character.id, turn)
    every = [] if table.sheet(character).is_down else moves.moves_of(table, character)
    yield from moves.repeat_button(control, moves.repeat_of(table, character, every))
    if character.secret:
        yield Offer("Act…", reference("moves", control, 0))
        return
    shown = moves.favourites(character, every, _MOST_MOVES)
    yield from (moves.button(control, each) for each in shown)
    if len(every) > len(shown):
        yield Offer("Other…" if shown else "Act…", reference("moves", control, 0))
    yield from moves.checks_button(table, control)
    yield from moves.ending_menu(control, character)


def with_next(table: Table, character: Character, report: Report) -> Report:
    """The card of what was done in a turn pushes the turn's own off a phone's screen, so it gets Next too."""
    fight = table.fight_of(character)
    if fight is None or character.id not in (fight.acting, *fight.acting_with) or report.tone == "asking":
        return report
    button = next_button(fight)
    return replace(report, offers=(*(each for each in report.offers if each != button), button))


def next_button(fight: Fight) -> Offer:
    return Offer("Next", reference("next", fight.id, fight.turn), "main")
