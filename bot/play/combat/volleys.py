"""Several characters attacking in one command: one attack each, dealt out among the targets."""

from collections.abc import Callable
from dataclasses import replace
from itertools import cycle, islice, pairwise
from typing import TypeAlias

from bot.play.model.pieces import Character
from bot.play.reports import sentences
from bot.play.reports.lines import Named, Span, all_of, tell
from bot.play.reports.report import Report
from bot.play.table import names
from bot.play.table.table import Table
from rules.errors import OpenError

MOST_ATTACKERS = 20
_MOST_NAMED, _MOST_KINDS = 12, 3

#: Makes one character's attack on one target, and gives its card.
Attacking: TypeAlias = Callable[[Character, Character], Report]


def as_a_gang(characters: list[Character]) -> tuple[Span, ...]:
    """`Goblin 1, 2, 3 and Ogre`: a numbered copy that follows another goes by its number."""
    shown, whole = characters[:1], [0]
    for before, each in pairwise(characters):
        stem = names.stem(each.name)
        if stem == names.stem(before.name) and stem not in (each.name, before.name):
            shown.append(each.model_copy(update={"name": each.name.removeprefix(f"{stem} ")}))
        else:
            whole.append(len(shown))
            shown.append(each)
    return all_of(shown, min([_MOST_NAMED, *whole[_MOST_KINDS:]]))


def able(table: Table, attackers: list[Character]) -> list[Character]:
    """A group leaves out its fallen, and in a fight here whoever isn't in it."""
    fighting = table.fight.fighters if table.fight else {}
    present = [each for each in attackers if each.id in fighting] or attackers
    standing = [each for each in present if not table.sheet(each).is_down]
    if not standing:
        raise OpenError("All of those are down. Name one, if it is to attack even so.")
    if len(standing) > MOST_ATTACKERS:
        raise OpenError(f"At most {MOST_ATTACKERS} can attack in one command. Name fewer.")
    return standing


def make(table: Table, attackers: list[Character], targets: list[Character], attack: Attacking) -> Report:
    """Targets are taken in turn. One that is down is passed over, unless all were down to begin with."""
    targets = [each for each in targets if each not in attackers]
    if not targets:
        raise OpenError("Those are the attackers themselves. Name someone else as the target.")
    spares_the_fallen = not all(table.sheet(each).is_down for each in targets)
    queue, cards = cycle(targets), []
    for attacker in attackers:
        once_round = islice(queue, len(targets))
        target = next(
            (each for each in once_round if not (spares_the_fallen and table.sheet(each).is_down)), None
        )
        if target is None:
            break
        card = attack(attacker, target)
        cards.append(card if card.tone == "asking" else _naming_once(card, attacker, target))
    return _together(attackers, targets, cards)


def _naming_once(card: Report, attacker: Character, target: Character) -> Report:
    """A row's heading names the target, so the lines under it don't."""
    opening, *rest = card.lines
    last_name = max(place for place, span in enumerate(opening.spans) if isinstance(span, Named))
    byline = tell("{who:bold}{means}", who=attacker, means=opening.spans[last_name + 1 :])
    return replace(card, lines=(byline, *(sentences.unnamed(each, target) for each in rest)))


def _together(attackers: list[Character], targets: list[Character], cards: list[Report]) -> Report:
    """The attacks that are settled share a card. Each that waits for a defender keeps its own."""
    settled = [card for card in cards if card.tone != "asking"]
    prompts = [card for card in cards if card.tone == "asking"]
    if not settled:
        return replace(prompts[0], then=tuple(prompts[1:]))
    attacking, holding = attackers[: len(cards)], attackers[len(cards) :]
    sentence = "{who} attacks {whom}" if len(attacking) == 1 else "{who} attack {whom}"
    title = tell(sentence, who=as_a_gang(attacking), whom=all_of(targets[: len(cards)], 3))
    lines = [each for card in settled for each in card.as_a_row()]
    if holding:
        lines.append(tell("No target is left standing for {who}.", who=all_of(holding)))
    offers = {offer.reference: offer for card in settled for offer in card.offers}
    tones = {card.tone for card in settled}
    tone = tones.pop() if len(tones) == 1 else "plain"
    return Report(title, tuple(lines), tone, tuple(offers.values()), then=tuple(prompts), is_folded=True)
