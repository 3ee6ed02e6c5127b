"""What a defender earns when a reaction holds."""

from bot.play import harm, telling, tracks, turns
from bot.play.pieces import Blow, Character, Hindrance, Opening
from bot.play.report import Line, Offer, Report, Strong, line, reference
from bot.play.sitting import action
from bot.play.table import Table
from rules import checks
from rules.procedure import Attack, Guard
from rules.spelling import counted

#: The roll that a game with a `deflect` reward declares.
DEFLECTED = "deflect_damage"

_MOST_OPENINGS, _MOST_CHOICES = 5, 25
_USED = "That has been used already, or has lapsed."


def earn(table: Table, blow: Blow, attack: Attack, guard: Guard) -> tuple[list[Line], tuple[Offer, ...]]:
    attacker, defender = table.character(blow.attacker), table.character(blow.target)
    rules, rule = table.rules, guard.rule
    amount = max(0, attack.target.compute(rule.amount))
    units = counted(amount, "unit")

    def says(full: str, cover: str) -> Line:
        label = Strong(rule.label)
        return telling.about(defender, line(label, f": {full}"), label, f": {cover}")

    match rule.reward:
        case "step":
            return [
                says(f"{defender.name} may move {units} to a free space.", f"{defender.name} may move.")
            ], ()
        case "shove":
            shoved = f"{attacker.name} is shoved back"
            return [says(f"{shoved} {units} in a straight line.", f"{shoved}, if it is strong enough.")], ()
        case "riposte":
            struck = line(Strong(rule.label), f": {attacker.name} takes {amount} damage.")
            return [struck, *tracks.hurt(table, attacker, rules.health, amount)], ()
        case "recover":
            track = next((key for key, each in rules.declared.tracks.items() if each.spend), rules.health)
            gained = says(
                f"{defender.name} recovers {amount} {rules.short(track)}.", f"{defender.name} recovers."
            )
            return [gained, telling.about(defender, tracks.restore(table, defender, track, amount))], ()
        case "taunt":
            cost = f"{attacker.name} loses {counted(amount, 'die', 'dice')} against {defender.name}"
            contest = says(f"{rule.note} If it works, {cost} until its next turn ends.", rule.note)
            id = _open(table, blow, rule.label, amount)
            return [contest], (Offer(f"{rule.label} contest won: {defender.name}", reference("taunt", id)),)
        case "deflect":
            outcome, throws = checks.gamble(checks.declare(attack.target, DEFLECTED)).play(table.die)
            lines = [each for thrown in throws for each in telling.throw(thrown, secret=defender.secret)]
            if outcome.degree <= 0:
                return lines, ()
            sends = f"{defender.name} sends {outcome.degree} damage at one target within"
            reach = counted(attack.target.compute(rule.reach), "unit")
            id = _open(table, blow, rule.label, outcome.degree)
            menu = Offer(
                f"{rule.label} at…", reference("deflect", id), choices=_others(table, defender, attacker)
            )
            return [*lines, says(f"{sends} {reach}.", f"{sends} range.")], (menu,)
    return [], ()


def _open(table: Table, blow: Blow, name: str, amount: int) -> str:
    unused = [each for each in table.state.all(Opening) if each.target == blow.target]
    for lapsed in unused[: 1 - _MOST_OPENINGS]:
        table.state.remove(lapsed)
    opening = Opening(
        id=table.new_id(),
        name=name,
        attacker=blow.attacker,
        target=blow.target,
        amount=amount,
        turn=blow.turn,
    )
    return table.state.put(opening).id


def _others(table: Table, defender: Character, attacker: Character) -> tuple[tuple[str, str], ...]:
    """The attacker first, then those in the fight, then everyone else in sight."""
    fight = table.fight_of(defender)
    near = [*(turns.order(table, fight) if fight else ()), *table.characters]
    choices = {attacker.id: attacker.name} | {
        c.id: c.name for c in near if c is not defender and not c.hidden
    }
    return tuple((name, id) for id, name in choices.items())[:_MOST_CHOICES]


def _use(table: Table, id: str) -> tuple[Opening, Character]:
    opening = table.need(Opening, id, _USED)
    defender = table.character(opening.target)
    table.require_control(defender)
    table.concerns(defender)
    table.state.remove(opening)
    return opening, defender


@action
def taunt(table: Table, id: str) -> Report:
    opening, defender = _use(table, id)
    attacker = table.character(opening.attacker)
    name = f"{defender.name}'s {opening.name}"
    # A second one from the same defender renews the first.
    attacker.hindrances[defender.id] = Hindrance(
        name=name, target=defender.id, dice=opening.amount, turn=opening.turn
    )
    until = "until its next turn ends" if table.fight_of(attacker) else "on its next attack"
    said = line(f"It loses {counted(opening.amount, 'die', 'dice')} against {defender.name} {until}.")
    said = telling.about(defender, said, f"It loses dice against {defender.name} {until}.")
    return harm.report_on([attacker], f"{attacker.name} is shaken by {name}", [said], "plain")


@action
def deflect(table: Table, id: str, target_id: str) -> Report:
    opening, defender = _use(table, id)
    target, track = table.character(target_id), table.rules.health
    with table.discretion(target):
        taken, lines = harm.resist(table, target, track, opening.amount)
        lines += tracks.hurt(table, target, track, taken)
    table.concerns(target)
    return harm.report_on(
        [target], f"{defender.name}'s {opening.name}: {target.name} takes {taken} damage", lines
    )
