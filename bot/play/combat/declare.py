"""Declaring an attack, or asking what its odds would be."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from bot.play.characters import weapons
from bot.play.combat import reactions, resolve
from bot.play.model.pieces import Character, PendingAttack, in_order
from bot.play.reports.lines import Line, heading, joined, line, small
from bot.play.reports.report import Report
from bot.play.rolling import chances
from bot.play.table.table import Table
from bot.play.table.transaction import action, view
from rules.errors import OpenError
from rules.resolution import combat
from rules.resolution.procedure import Attack, Guard
from rules.text.spelling import counted, listed

MOST_TARGETS = 20
MOST_WAITING = 10


class Aim(NamedTuple):
    """The options of /attack."""

    target: str
    weapon: str | None = None
    against: str | None = None
    dice: int = 0
    bonus: int = 0
    distance: int = 0
    character: str | None = None


@action
def attack(table: Table, aim: Aim) -> Report:
    attacker, blows = _declare(table, aim)
    _count(table, attacker, blows)
    results, struck, prompts = [], [], []
    for blow in blows:
        table.character(blow.target).hidden = False
        declared, guards = resolve.meet(table, blow)
        if reactions.is_a_choice(table, blow, declared, guards):
            _require_room(table, blow)
            prompts.append(reactions.prompt(table, table.state.put(blow)))
        else:
            results.append(resolve.resolve(table, blow, declared, combat.best(guards)))
            struck.append(blow)
    told = [resolve.introduced(table, struck, declared, _together(attacker, results))] if results else []
    first, *others = told + prompts
    return replace(first, then=tuple(others)).settled()


@view
def odds(table: Table, aim: Aim) -> Report:
    attacker, blows = _declare(table, aim)
    private = chances.require_sight(table, attacker, *(table.character(blow.target) for blow in blows))
    lines: list[Line] = []
    for blow in blows[: chances.MOST_SUBJECTS]:
        declared, guards = resolve.meet(table, blow)
        if not reactions.is_a_choice(table, blow, declared, guards):
            guards = [combat.best(guards)]
        if blow is blows[0]:
            lines += map(small, combat.working(declared, guards[0]))
        lines += _outlooks(table, table.character(blow.target), declared, guards)
    lines += chances.left_out(len(blows))
    lines.append(small("Nothing was rolled."))
    return Report(f"Odds: {attacker.name} with {blows[0].weapon.name}", tuple(lines), private=private)


def _outlooks(table: Table, target: Character, attack: Attack, guards: list[Guard]) -> list[Line]:
    """One block for each strength of guard."""
    equals = defaultdict(list)
    for guard in guards:
        equals[guard.value, guard.rule.absorbs].append(guard)
    lines = []
    for (_, absorbs), alike in equals.items():
        aims = listed(table.rules.procedure.aim(attack, guard) for guard in alike)
        mean = "Expected damage to the item" if absorbs else "Expected damage"
        # All on one line, so that every defence of every target fits on a card.
        figures = chances.figures(combat.outlook(attack, alike[0]), mean)
        lines += [heading(f"{target.name}: {aims}"), line(*joined(figures))]
    return lines


def _declare(table: Table, aim: Aim) -> tuple[Character, list[PendingAttack]]:
    rules, attacker, targets = table.rules, table.own(aim.character), table.targets(aim.target)
    if len(targets) > 1:
        targets = [target for target in targets if target is not attacker]
    if len(targets) > MOST_TARGETS:
        raise OpenError(f"An attack has at most {MOST_TARGETS} targets. Name fewer, or use /damage.")
    weapon = weapons.choose(rules, attacker, aim.weapon)
    against = rules.defence_names.find(aim.against) if aim.against else None
    if against in rules.declared.reactions and not table.is_gm:
        label = rules.declared.reactions[against].label
        raise OpenError(f"{label} is a reaction, which the defender chooses. Leave against out.")
    fight = table.fight_of(attacker)
    turn = fight.turn if fight else ""
    return attacker, [
        PendingAttack(
            id=table.new_id(),
            attacker=attacker.id,
            target=target.id,
            channel=table.visit.channel_id,
            weapon=weapon,
            against=against,
            dice=aim.dice,
            bonus=aim.bonus,
            distance=aim.distance,
            attacks_made=attacker.attacks_made.get(turn, 0),
            turn=turn,
            hindrances=[each for each in in_order(attacker.hindrances) if each.target == target.id],
            alone=len(targets) == 1,
        )
        for target in targets
    ]


def _require_room(table: Table, blow: PendingAttack) -> None:
    if sum(each.target == blow.target for each in table.state.all(PendingAttack)) >= MOST_WAITING:
        name = table.character(blow.target).name
        raise OpenError(
            f"{MOST_WAITING} attacks wait on {name} already. /fight show brings their buttons back."
        )


def _count(table: Table, attacker: Character, blows: list[PendingAttack]) -> None:
    """Note one attack, however many targets it has."""
    first = blows[0]
    attacker.hidden, attacker.last_weapon = False, first.weapon.name
    if first.turn:
        attacker.attacks_made = {first.turn: first.attacks_made + 1}
    else:
        # With no turns to end it, a hindrance lasts for one attack.
        targets = {blow.target for blow in blows}
        attacker.hindrances = {
            id: each for id, each in attacker.hindrances.items() if each.target not in targets
        }


def _together(attacker: Character, results: list[Report]) -> Report:
    if len(results) == 1:
        return results[0]
    lines = [each for result in results for each in (result.headline.heading(), *result.lines)]
    hits = sum(result.tone == "good" for result in results)
    title = f"{attacker.name} hits {hits} of {counted(len(results), 'target')}"
    offers = tuple(offer for result in results for offer in result.offers)
    return Report(title, tuple(lines), "good" if hits else "bad", offers)
