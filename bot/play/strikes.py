"""One attack on one target: met, rolled, applied and told."""

from collections.abc import Iterable, Iterator

from bot.play import rewards, telling, tracks
from bot.play.pieces import Blow, Character
from bot.play.report import Line, Offer, Report, Strong, line, small
from bot.play.table import Table
from rules import combat
from rules.procedure import Attack, Guard, Weapon
from rules.throws import Thrown
from rules.working import Part


def sides(table: Table, blow: Blow) -> tuple[Character, Character]:
    attacker, target = table.character(blow.attacker), table.character(blow.target)
    table.concerns(attacker, target)
    return attacker, target


def meet(table: Table, blow: Blow) -> tuple[Attack, list[Guard]]:
    """The attack between the sheets as they are now, and what the target may meet it with."""
    attacker, target = sides(table, blow)
    attack = combat.declare(
        table.sheet(attacker),
        table.sheet(target),
        Weapon(blow.weapon.name, blow.weapon.fields),
        against=blow.against,
        dice=blow.dice,
        bonus=blow.bonus,
        distance=blow.distance,
        attacks_made=blow.attacks_made,
        hindrances=tuple(Part(each.name, -each.dice) for each in blow.hindrances),
    )
    with table.discretion(target, attacker):
        return attack, combat.guards(attack)


def opening_lines(table: Table, blow: Blow, attack: Attack) -> Iterator[Line]:
    attacker, target = sides(table, blow)
    procedure = table.rules.procedure
    far = f", {blow.distance} away" if blow.distance and procedure.ranged else ""
    yield line(Strong(attacker.name), " attacks ", Strong(target.name), f" with {blow.weapon.name}{far}")
    if blow.distance and not procedure.ranged:
        yield small("Distance changes nothing in this game.")
    if remark := procedure.remark(attack):
        yield small(remark)


def resolve(table: Table, blow: Blow, attack: Attack, guard: Guard) -> Report:
    attacker, target = sides(table, blow)
    rules = table.rules
    with table.discretion(target, attacker):
        strike = combat.strike(attack, guard, table.die)
        outcome, track = strike.outcome, guard.rule.track or rules.health
        lines = [*opening_lines(table, blow, attack), *_throws(strike.contest, attacker, target)]
        if strike.contest and not any(thrown.side == "target" for thrown in strike.contest):
            lines += _defence(table, attack, guard, target, attacker)
        if outcome.detail:
            lines.append(small(outcome.detail).secret(when=attacker.secret or target.secret))
        lines += _throws(strike.damage_rolls, attacker, target)

        offers: tuple[Offer, ...] = ()
        if strike.damage is None:
            result = f"{attacker.name} on {target.name}"
        elif guard.rule.absorbs:
            result = f"{target.name}'s braced item takes {strike.damage}"
            lines.append(telling.health(target, table.sheet(target), track))
        else:
            result = f"{target.name} takes {telling.damage(rules, track, strike.damage)}"
            lines += tracks.hurt(table, target, track, strike.damage)
        if strike.contest and not outcome.succeeds:
            earned, offers = rewards.earn(table, blow, attack, guard)
            lines += earned
    return Report(f"{outcome.label}: {result}", tuple(lines), "good" if outcome.succeeds else "bad", offers)


def _throws(throws: Iterable[Thrown], attacker: Character, target: Character) -> Iterator[Line]:
    for thrown in throws:
        own, other = (attacker, target) if thrown.side == "actor" else (target, attacker)
        yield from telling.throw(thrown, secret=own.secret, against_secret=other.secret)


def _defence(
    table: Table, attack: Attack, guard: Guard, target: Character, attacker: Character
) -> Iterator[Line]:
    aim = table.rules.procedure.aim(attack, guard)
    plain = f"{guard.rule.label} {guard.value}"
    # A game may work the attacker's own numbers into what the attack must meet.
    cover = guard.rule.label if target.secret else plain
    yield line("Against ", Strong(aim)).secret(
        f"Against {cover}", when=target.secret or (attacker.secret and aim != plain)
    )
    if len(guard.parts) > 1 or any("(" in part.label for part in guard.parts):
        yield small(telling.summed(guard.parts)).secret(when=target.secret)
