"""One attack on one target: met, rolled, applied and told."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from bot.play.combat import rewards
from bot.play.model.pieces import Character, PendingAttack
from bot.play.reports import sentences
from bot.play.reports.lines import Line, Strong, line, small
from bot.play.reports.report import Offer, Report, Tone
from bot.play.status import tracks
from bot.play.table.table import Table
from rules.resolution import combat
from rules.resolution.procedure import Attack, Guard, Outcome, Weapon
from rules.resolution.throws import Thrown
from rules.sheets.working import Part, needs_telling, summed
from rules.text.spelling import listed


def sides(table: Table, blow: PendingAttack) -> tuple[Character, Character]:
    attacker, target = table.character(blow.attacker), table.character(blow.target)
    table.concerns(attacker, target)
    return attacker, target


def meet(table: Table, blow: PendingAttack) -> tuple[Attack, list[Guard]]:
    """The attack between the sheets as they are now, and what the target may meet it with."""
    attacker, target = sides(table, blow)
    own = table.sheet(attacker)
    if not attacker.secret:
        # What the attacker lacks is found before the target's sheet is read, so that it can be said.
        combat.declare(own, own, Weapon(blow.weapon.name, blow.weapon.fields))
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
    return attack, combat.guards(attack)


def opening_lines(table: Table, blows: Sequence[PendingAttack], attack: Attack) -> Iterator[Line]:
    """Who attacks whom with what, said once for all of an attack's targets."""
    blow, procedure = blows[0], table.rules.procedure
    attacker, targets = table.character(blow.attacker), (table.character(each.target).name for each in blows)
    far = f", {blow.distance} away" if blow.distance and procedure.ranged else ""
    yield line(
        Strong(attacker.name),
        " attacks ",
        Strong(listed(targets, "and", 4)),
        f" with {blow.weapon.name}{far}",
    )
    if blow.distance and not procedure.ranged:
        yield small("Distance changes nothing in this game.")
    if down := [state.label for state in attack.attacker.states() if state.down]:
        yield small(f"⚠ {attacker.name}: {down[0]}.")
    if remark := procedure.remark(attack):
        yield small(remark)


def introduced(table: Table, blows: Sequence[PendingAttack], attack: Attack, result: Report) -> Report:
    """The whole card, coloured by how it went for the players."""
    against_them = table.character(blows[0].attacker).npc and not table.character(blows[0].target).npc
    tone: Tone = "good" if (result.tone == "good") != against_them else "bad"
    return replace(result, lines=(*opening_lines(table, blows, attack), *result.lines), tone=tone).settled()


def resolve(table: Table, blow: PendingAttack, attack: Attack, guard: Guard) -> Report:
    """Roll it and apply it. The report lacks its opening lines."""
    attacker, target = sides(table, blow)
    rules = table.rules
    strike = combat.strike(attack, guard, table.die)
    outcome, track = strike.outcome, guard.rule.track or rules.health
    lines = list(_throws((_judged(thrown, outcome) for thrown in strike.contest), attacker, target))
    if strike.contest and not any(thrown.side == "target" for thrown in strike.contest):
        lines += _defence(table, attack, guard, target, attacker)
    if outcome.detail:
        lines.append(small(outcome.detail).secret(when=attacker.secret or target.secret))
    lines += _throws(strike.damage_rolls, attacker, target)

    offers: tuple[Offer, ...] = ()
    if strike.contest and not outcome.succeeds and guard.key in rules.declared.reactions:
        result = f"{target.name}'s {guard.rule.label} holds"
    elif not outcome.succeeds:
        result = f"{target.name} escapes {attacker.name}'s attack"
    elif strike.damage is None:
        result = f"{attacker.name}'s {blow.weapon.name} lands on {target.name}"
    elif guard.rule.absorbs:
        result = f"{target.name}'s item takes {strike.damage}"
        lines.append(sentences.health(target, table.sheet(target), track))
    else:
        lines += tracks.hurt(table, target, track, strike.damage)
        worse = sentences.worsening(target, attack.target, table.sheet(target))
        result = f"{target.name} takes {sentences.damage(rules, track, strike.damage)}{worse}"
    if strike.contest and not outcome.succeeds:
        earned, offers = rewards.earn(table, blow, attack, guard)
        lines += earned
    return Report(f"{outcome.label}: {result}", tuple(lines), "good" if outcome.succeeds else "bad", offers)


def _judged(thrown: Thrown, outcome: Outcome) -> Thrown:
    """A defender's throw says how it went, since an NPC's has no total to read that from."""
    verdict = "fails" if outcome.succeeds else "holds"
    return replace(thrown, label=f"{thrown.label} {verdict}") if thrown.side == "target" else thrown


def _throws(throws: Iterable[Thrown], attacker: Character, target: Character) -> Iterator[Line]:
    for thrown in throws:
        own = attacker if thrown.side == "actor" else target
        # What a die must beat may be worked out from both sheets, so its marks tell of either.
        yield from sentences.throw(thrown, secret=own.secret, against_secret=attacker.secret or target.secret)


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
    if needs_telling(guard.parts):
        yield small(summed(guard.parts)).secret(when=target.secret)
